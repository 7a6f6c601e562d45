"""A street plan as a person would write it down: junctions, and streets through them."""

from dataclasses import dataclass
from importlib import resources

import msgspec

Point = tuple[float, float]  # metres east, metres north


@dataclass(frozen=True)
class PlannedJunction:
    id: str
    at: Point
    camera: bool = False
    signals: bool = False


@dataclass(frozen=True)
class Street:
    """Runs `through` junction ids and bends. The higher `rank` has right of way."""

    name: str
    rank: int
    through: tuple[str | Point, ...]


@dataclass(frozen=True)
class StreetPlan:
    latitude: float
    longitude: float
    junctions: tuple[PlannedJunction, ...]
    streets: tuple[Street, ...]


def demo_street_plan() -> StreetPlan:
    file = resources.files("tracer_resources") / "demo_town" / "streets.toml"
    return msgspec.toml.decode(file.read_bytes(), type=StreetPlan)
