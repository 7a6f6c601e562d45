"""Where a vehicle can be a moment past the end of its track, and when to look for it there.

`inward` is always a track's views from the end in question, so these rules run both ways in time.
"""

import math
from collections.abc import Sequence

import numpy as np

from tracer_core.model.picture import overlaps
from tracer_core.search.examiner import View
from tracer_core.search.track import STILL_LENGTHS, distance_in_lengths

FIRST_GAP_S = 0.5
SHORTEST_GAP_S, LONGEST_MOVING_GAP_S = 0.2, 1.5
END_WITHIN_S = 0.8
STRIDE_LENGTHS = 1.3  # how far a gap lets the vehicle go; further saves frames and loses tracks
MOST_MISSES = 6
UNKNOWN_SPEED_LENGTHS_S = 4.0
LEAST_SCORE = 0.05
SCORE_PER_S = 0.2  # the longer the gap, the more likely another vehicle has taken its place
MOST_SCORE = 0.65
UNFOLLOWED_SCORE, UNFOLLOWED_GAP_S = 0.8, 20.0
UNMISTAKABLE_SCORE = 0.97
STOOD_OVERLAP = 0.6


def next_gap_s(inward: Sequence[View], misses_s: Sequence[float]) -> float | None:
    """How far past the end to look next, or None once the vehicle counts as gone."""
    if len(misses_s) >= MOST_MISSES or _is_leaving(inward):
        return None
    gap_s = _usual_gap_s(inward)
    if not misses_s:
        return gap_s
    nearest_s = min(misses_s)
    # Of one view nothing is known: near the camera it may cross the picture within a second.
    if nearest_s > (SHORTEST_GAP_S if len(inward) == 1 else END_WITHIN_S):
        return min(gap_s, nearest_s / 2)
    near_s = [miss_s for miss_s in misses_s if miss_s <= 2 * END_WITHIN_S]
    if len(near_s) == 1 and inward[0].is_whole:  # one miss in mid-view may be the detector's
        return nearest_s + FIRST_GAP_S
    return None


def continuation(
    inward: Sequence[View], views: Sequence[View], neighbours: Sequence[View]
) -> View | None:
    """Which of a frame's vehicles, if any, is the track's. `neighbours` share its end's frame."""
    views = [view for view in views if not _is_a_neighbour(view, inward[0], neighbours)]
    if not views:
        return None
    best = max(views, key=lambda view: _score(inward, view))
    gap_s = abs(best.time_s - inward[0].time_s)
    return (
        best if _score(inward, best) >= min(LEAST_SCORE + SCORE_PER_S * gap_s, MOST_SCORE) else None
    )


def is_seen_again(views: Sequence[View], view: View) -> bool:
    """Whether a detection that nobody was following is plainly a track's own vehicle."""
    nearest = min(views, key=lambda known: abs(known.time_s - view.time_s))
    gap_s, similarity = abs(nearest.time_s - view.time_s), float(nearest.vector @ view.vector)
    if not 0 < gap_s <= UNFOLLOWED_GAP_S or similarity < UNFOLLOWED_SCORE:
        return False
    if _score([nearest], view) < UNFOLLOWED_SCORE:
        return False
    # A twin that drives by later looks as alike, but it does not stand on the same spot.
    has_stood = distance_in_lengths(nearest, view) < STILL_LENGTHS
    return gap_s <= LONGEST_MOVING_GAP_S or has_stood or similarity >= UNMISTAKABLE_SCORE


def _is_a_neighbour(view: View, end: View, neighbours: Sequence[View]) -> bool:
    """It is where another vehicle stood, and looks more like that one: the track passed it."""
    own = float(end.vector @ view.vector)
    return any(
        _overlap(other, view) > STOOD_OVERLAP > _overlap(other, end)
        and float(other.vector @ view.vector) > own
        for other in neighbours
    )


def _overlap(first: View, second: View) -> float:
    return float(overlaps(np.array([first.box.corners]), np.array([second.box.corners]))[0, 0])


def _usual_gap_s(inward: Sequence[View]) -> float:
    if len(inward) == 1:
        return FIRST_GAP_S
    last_s = abs(inward[0].time_s - inward[1].time_s)
    moved = distance_in_lengths(inward[0], inward[1])
    gap_s = 2 * last_s
    if moved > STILL_LENGTHS:
        gap_s = min(gap_s, last_s * STRIDE_LENGTHS / moved, LONGEST_MOVING_GAP_S)
    return max(gap_s, SHORTEST_GAP_S)


def _is_leaving(inward: Sequence[View]) -> bool:
    """Cut by the frame's edge and on its way out: what shows there next is another vehicle."""
    if len(inward) == 1 or inward[0].is_whole:
        return False
    end, before = inward[:2]
    return end.box.area < 0.7 * before.box.area and distance_in_lengths(end, before) > 0.4


def _score(inward: Sequence[View], view: View) -> float:
    """Similarity to the track's nearest views, less a charge for being out of place or size."""
    end = inward[0]
    length = math.sqrt(max(end.box.area, view.box.area))
    gap_s = abs(view.time_s - end.time_s)
    moved = np.subtract(view.box.centre, end.box.centre) / length
    expected, slack = np.zeros(2), 0.5 + UNKNOWN_SPEED_LENGTHS_S * min(gap_s, 1.0)
    if len(inward) > 1:
        before = inward[1]
        speed = np.subtract(end.box.centre, before.box.centre) / abs(end.time_s - before.time_s)
        expected = speed * gap_s / length
        slack = 0.4 + min(gap_s, 1.5) + math.hypot(*expected) / 2
        if math.hypot(*expected) > 0.5 and moved @ expected < 0:
            return -1.0
    growth = math.log(view.box.area / end.box.area)
    similarity = max(float(known.vector @ view.vector) for known in inward[:3])
    if gap_s <= END_WITHIN_S:  # too soon for another to have taken its place, however it looks
        similarity += 0.3 * _overlap(end, view)
    return similarity - 0.2 * (math.dist(moved, expected) / slack) ** 2 - 0.03 * growth**2
