"""Where every generated vehicle really was. Benchmarks read this; a search never does."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from tracer_core.model.errors import TracerError


@dataclass(frozen=True)
class TrueFrame:
    """`box` is the whole vehicle, hidden parts too, clipped to the frame.

    `visible` is the share of its outline that is inside the frame and behind nothing.
    """

    time_s: float
    box: tuple[float, float, float, float]
    visible: float


@dataclass(frozen=True)
class TrueVisit:
    """From the first frame that shows any part of the vehicle to the end of the last one."""

    camera: str
    enter_s: float
    leave_s: float
    frames: tuple[TrueFrame, ...]


@dataclass(frozen=True)
class TrueVehicle:
    """`visits` are in time order, and there is at least one."""

    id: str
    body: str
    colour: str
    visits: tuple[TrueVisit, ...]
    plate: str = ""


@dataclass(frozen=True)
class Truth:
    """Times are seconds since 1970-01-01 UTC."""

    seed: int
    start_s: float
    end_s: float
    vehicles: tuple[TrueVehicle, ...]


def save_truth(truth: Truth, path: Path) -> None:
    path.write_bytes(msgspec.json.encode(truth))


def load_truth(path: Path) -> Truth:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Truth)
    except (OSError, msgspec.DecodeError) as error:
        raise TracerError(
            f"Cannot read the ground truth {path} ({error}). Generate the town again."
        ) from error
