"""Making one track of two that lie on one vehicle at once, as a detector boxes its parts too."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tracer_core.index.standing import parked_at
from tracer_core.model.picture import Floats, areas
from tracer_core.model.plates import Agreement, agreement
from tracer_core.model.tracks import Track

SAME_OVERLAP = 0.5
# A part lies within its vehicle for much of its time. A smaller share may be a car before a bus.
PART_INSIDE, PART_TIME, PART_SIZE = 0.7, 0.4, 0.25


def without_doubles(tracks: Sequence[Track]) -> list[Track]:
    """The fuller of two doubles stays, and takes the other's points from before and after it."""
    kept: list[Track] = []
    for track in sorted(tracks, key=lambda each: -(each.length**0.5) * each.clearest.box.area):
        at = next((at for at, fuller in enumerate(kept) if _is_double(fuller, track)), None)
        if at is None:
            kept.append(track)
        else:
            kept[at] = _extended(kept[at], track)
    return kept if len(kept) == len(tracks) else without_doubles(kept)


def _is_double(fuller: Track, other: Track) -> bool:
    if other.start_s > fuller.end_s or other.end_s < fuller.start_s:
        return False
    times_s = other.points.times_s
    together = (times_s >= fuller.start_s) & (times_s <= fuller.end_s)
    if not together.any() or agreement(fuller.plate, other.plate) is Agreement.DIFFERENT:
        return False
    theirs = fuller.points.boxes_at(times_s[together])
    shared, is_part = _compared(other.points.boxes[together], theirs)
    if shared.mean() >= SAME_OVERLAP or is_part.sum() >= PART_TIME * len(times_s):
        return True
    if not shared.any():
        return False
    places = [parked_at(each.points, each.start_s, each.end_s) for each in (fuller, other)]
    if places[0] is None or places[1] is None:
        return False
    [overlap], [is_part] = _compared(places[0][None], places[1][None])
    return bool(overlap >= SAME_OVERLAP or is_part)


def _compared(first: Floats, second: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Row by row: their overlap, and whether one is a part of the other."""
    low, high = np.maximum(first[:, :2], second[:, :2]), np.minimum(first[:, 2:], second[:, 2:])
    shared = np.clip(high - low, 0, None).prod(axis=1)
    smaller, larger = np.sort([areas(first), areas(second)], axis=0)
    is_part = (shared >= PART_INSIDE * smaller) & (smaller >= PART_SIZE * larger)
    return shared / (smaller + larger - shared), is_part


def _extended(fuller: Track, other: Track) -> Track:
    before = other.points[other.points.times_s < fuller.start_s]
    after = other.points[other.points.times_s > fuller.end_s]
    return replace(
        fuller,
        points=before + fuller.points + after,
        length=len(before) + fuller.length + len(after),
        plate=fuller.plate or other.plate,
        id=0,
    )
