"""Where the cameras are mounted, and what they look at."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.simulate.roads import RoadNetwork

WIDTH, HEIGHT = 960, 540
SHARP_EVERY = 3  # of so many cameras, one films at twice that size, and so can read plates
# The top of the picture meets the ground this far beyond the junction. More shows more of the
# town, and sooner overlaps the next camera's view.
_SIGHT_BEYOND_M = 46.0
# From a wider junction the camera stands back, but not so far that vehicles are too small to match.
_JUNCTION_IN_VIEW_M, _FURTHEST_BACK = 24.0, 1.35


@dataclass(frozen=True)
class Viewpoint:
    """A camera on a pole. `number` counts from 0; `tilt_deg` is down from level.

    Its frames are `scale` times WIDTH by HEIGHT.
    """

    number: int
    name: str
    junction: str
    east_m: float
    north_m: float
    height_m: float
    heading_deg: float
    tilt_deg: float
    view_deg: float
    scale: int = 1

    @property
    def camera(self) -> str:
        return camera_id(self.number)

    @property
    def position(self) -> Floats:
        return np.array([self.east_m, self.north_m, self.height_m])


def mount_cameras(
    network: RoadNetwork, junctions: Sequence[str], rng: np.random.Generator
) -> list[Viewpoint]:
    return [_mount(network, junction, number, rng) for number, junction in enumerate(junctions)]


def camera_id(number: int) -> str:
    return f"cam{number + 1:02}"


def junction_name(network: RoadNetwork, junction: str, number: int) -> str:
    return " / ".join(network.streets_at(junction)[:2]) or f"Junction {number + 1}"


def _mount(network: RoadNetwork, junction: str, number: int, rng: np.random.Generator) -> Viewpoint:
    """Stand beside one of the junction's streets and look across it at the junction."""
    centre, arms = network.junctions[junction].at, network.lanes_into(junction)
    east, north = centre - arms[rng.integers(len(arms))].centre_line[-2]
    heading = math.atan2(east, north) + math.radians(rng.uniform(17, 34)) * rng.choice([-1, 1])
    distance_m, height_m, view_deg = rng.uniform((21.5, 9.6, 61), (24, 11, 65))
    if not network.planned:
        across_m = np.ptp(network.junctions[junction].outline, axis=0).max()
        stand_back = np.clip(across_m / _JUNCTION_IN_VIEW_M, 1, _FURTHEST_BACK)
        distance_m, height_m = stand_back * distance_m, stand_back * height_m
    half_height = math.atan(math.tan(math.radians(view_deg) / 2) * HEIGHT / WIDTH)
    return Viewpoint(
        number=number,
        name=junction_name(network, junction, number),
        junction=junction,
        east_m=float(centre[0] - distance_m * math.sin(heading)),
        north_m=float(centre[1] - distance_m * math.cos(heading)),
        height_m=float(height_m),
        heading_deg=math.degrees(heading) % 360,
        tilt_deg=math.degrees(half_height + math.atan2(height_m, distance_m + _SIGHT_BEYOND_M)),
        view_deg=float(view_deg),
        scale=1 if number % SHARP_EVERY else 2,
    )
