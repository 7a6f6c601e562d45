"""Telling where a vehicle stands, from boxes that jitter and at times hold only a part of it."""

import numpy as np

from tracer_core.model.picture import Floats, overlaps
from tracer_core.model.tracks import Points

STANDING_OVERLAP = 0.85
# A standing vehicle's points thin out as it stays, so that a day's parking takes a few hundred.
STANDING_STEP_S, STANDING_STEP_SHARE = 1.0, 0.05
SHORTEST_PARKED_S = 4.0
PARKED_OVERLAP, PARKED_SHARE = 0.6, 0.6
_SAMPLES = 21


def parked_at(points: Points, start_s: float, end_s: float) -> Floats | None:
    """Its usual box in that time, or None if it has none or is not there at both ends."""
    if end_s - start_s < SHORTEST_PARKED_S:
        return None
    boxes = points.boxes_at(np.linspace(start_s, end_s, _SAMPLES))
    usual: Floats = np.median(boxes, axis=0)
    centres = (boxes[[0, -1], :2] + boxes[[0, -1], 2:]) / 2
    stays = ((usual[:2] < centres) & (centres < usual[2:])).all()
    is_usual = overlaps(usual[None], boxes) >= PARKED_OVERLAP
    return usual if stays and is_usual.mean() >= PARKED_SHARE else None


def thinned(points: Points) -> Points:
    """Without most of the points at which the vehicle stood where it had been."""
    times_s, boxes = points.times_s, points.boxes
    kept, since_s = [0], times_s[0]
    for row in range(1, len(points) - 1):
        if overlaps(boxes[[kept[-1]]], boxes[row : row + 2]).min() < STANDING_OVERLAP:
            since_s = times_s[row]
        step_s = max(STANDING_STEP_S, STANDING_STEP_SHARE * (times_s[row] - since_s))
        if since_s == times_s[row] or times_s[row + 1] - times_s[kept[-1]] > step_s:
            kept.append(row)
    return points[sorted({*kept, len(points) - 1})]


def continued(earlier: Points, later: Points) -> Points:
    """Both in turn. If parked throughout the later, it keeps few of those, however they jitter."""
    times_s = later.times_s
    if len(later) and parked_at(later, times_s[0], times_s[-1]) is not None:
        step_s = max(STANDING_STEP_S, STANDING_STEP_SHARE * float(np.ptp(earlier.times_s)))
        later = later[np.diff((times_s - times_s[0]) // step_s, append=np.inf) > 0]
    return thinned(earlier + later)
