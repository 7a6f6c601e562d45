"""What a vehicle's direction of travel says about the camera it heads for or comes from."""

import math
from dataclasses import dataclass

import numpy as np

SHARPNESS = 6.0  # of a von Mises curve: bearings good to about 25 degrees
# No direction rules a camera out: vehicles turn round out of view, a track may be lost before a
# turn, and a straight line may stand for a road that bends.
LEAST_DOUBT, TRACK_DOUBT, LINE_DOUBT = 0.01, 0.2, 0.1
COURSE_SHARPNESS = 1.2
_PEAK_MEAN = float(np.i0(SHARPNESS))


@dataclass(frozen=True)
class Bearing:
    """Clockwise from north: a vehicle's, or that of each road it may take."""

    degrees: tuple[float, ...]
    is_sure: bool = False


def direction_ratio(seen: Bearing | None, expected: Bearing | None) -> float:
    """How much more often a vehicle on the expected bearing is seen heading this way than any."""
    if seen is None or expected is None:
        return 1.0
    doubt = LEAST_DOUBT + TRACK_DOUBT * (not seen.is_sure) + LINE_DOUBT * (not expected.is_sure)
    offsets = [math.radians(one - other) for one in seen.degrees for other in expected.degrees]
    peak = sum(math.exp(SHARPNESS * math.cos(offset)) for offset in offsets) / len(offsets)
    return doubt + (1 - doubt) * peak / _PEAK_MEAN


def course_ratio(course_deg: float | None, move_deg: float | None) -> float:
    """How much likelier a move is than a right-angled turn, given the course held so far."""
    if course_deg is None or move_deg is None:
        return 1.0
    return math.exp(COURSE_SHARPNESS * math.cos(math.radians(course_deg - move_deg)))
