"""What a vehicle's direction of travel says about the camera it heads for or comes from."""

import math

import numpy as np

SHARPNESS = 6.0  # of a von Mises curve: bearings good to about 25 degrees
DOUBT = 0.08  # roads bend and vehicles turn out of view, so no direction rules a camera out
COURSE_SHARPNESS = 1.2
_PEAK_MEAN = float(np.i0(SHARPNESS))


def direction_ratio(seen_deg: float | None, expected_deg: float | None) -> float:
    """How much more often a vehicle on the expected bearing is seen heading this way than any."""
    if seen_deg is None or expected_deg is None:
        return 1.0
    peak = math.exp(SHARPNESS * math.cos(math.radians(seen_deg - expected_deg)))
    return DOUBT + (1 - DOUBT) * peak / _PEAK_MEAN


def course_ratio(course_deg: float | None, move_deg: float | None) -> float:
    """How much likelier a move is than a right-angled turn, given the course held so far."""
    if course_deg is None or move_deg is None:
        return 1.0
    return math.exp(COURSE_SHARPNESS * math.cos(math.radians(course_deg - move_deg)))
