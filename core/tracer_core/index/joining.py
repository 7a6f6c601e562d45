"""Joining the tracks of one camera that are one vehicle: across pieces, files and occlusions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from tracer_core.index.doubles import without_doubles
from tracer_core.index.standing import continued, parked_at
from tracer_core.model.picture import Floats, overlaps
from tracer_core.model.plates import Agreement, agreement, vote
from tracer_core.model.tracks import Track
from tracer_core.vision.colours import colours

SAME_FRAME_S = 0.001
SAME_BOX = 0.9
MOVING_GAP_S, MOVING_OVERLAP = 2.5, 0.35
# Longer bridges a bus at its stop or a gap between files, and risks the next car in that place.
STANDING_GAP_S, STANDING_OVERLAP = 120.0, 0.5
STANDING_SPEED = 0.08  # of its own size, a second
SPEED_OVER_S, PARKED_OVER_S = 1.5, 15.0
SAME_COLOUR = 0.85


class _Ends:
    """How a track starts and ends. A `place` is where it stands there, or None if it moves."""

    def __init__(self, track: Track) -> None:
        self.track, points = track, track.points
        self.start_s, self.end_s = track.start_s, track.end_s
        self.first, self.last = points.boxes[0], points.boxes[-1]
        over_s = max(min(SPEED_OVER_S, track.duration_s), SAME_FRAME_S)
        self.arriving = _shift(self.first, points.box_at(self.start_s + over_s)) / over_s
        self.leaving = _shift(points.box_at(self.end_s - over_s), self.last) / over_s
        over_s = min(PARKED_OVER_S, track.duration_s)
        self.first_place = _place(
            parked_at(points, self.start_s, self.start_s + over_s), self.first, self.arriving
        )
        self.last_place = _place(
            parked_at(points, self.end_s - over_s, self.end_s), self.last, self.leaving
        )

    @cached_property
    def colours(self) -> Floats | None:
        if not self.track.clearest.crop_jpeg:
            return None
        encoded = np.frombuffer(self.track.clearest.crop_jpeg, np.uint8)
        return colours(np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR), np.uint8))


def joined(tracks: Sequence[Track]) -> list[Track]:
    """In time order. A track that was joined to none comes back as it is, id and all."""
    ends = sorted(map(_Ends, tracks), key=lambda each: (each.start_s, *each.first.tolist()))
    pairs = [
        (later.start_s - earlier.end_s, -fit, first, second)
        for first, earlier in enumerate(ends)
        for second, later in enumerate(ends[first + 1 :], first + 1)
        if (fit := _fit(earlier, later))
    ]
    following: dict[int, int] = {}
    for *_, first, second in sorted(pairs):
        if first not in following and second not in following.values():
            following[first] = second
    whole = []
    for number in sorted(set(range(len(ends))) - set(following.values())):
        track = ends[number].track
        while (number := following.get(number, -1)) >= 0:
            track = _both(track, ends[number].track)
        whole.append(track)
    return sorted(without_doubles(whole), key=lambda track: track.start_s)


def may_go_on(track: Track, time_s: float) -> bool:
    """Whether a track that starts at that time or later could be joined to this one."""
    reach_s = MOVING_GAP_S if _Ends(track).last_place is None else STANDING_GAP_S
    return time_s - track.end_s <= reach_s


def _fit(earlier: _Ends, later: _Ends) -> float:
    """How well the later continues the earlier, or 0 where it does not."""
    gap_s = later.start_s - earlier.end_s
    if not -SAME_FRAME_S < gap_s <= STANDING_GAP_S:
        return 0.0
    if gap_s < SAME_FRAME_S and (fit := _overlap(earlier.last, later.first, SAME_BOX)):
        return fit
    if earlier.last_place is not None and later.first_place is not None:
        fit = _overlap(earlier.last_place, later.first_place, STANDING_OVERLAP)
    elif gap_s <= MOVING_GAP_S and not _turns_back(earlier, later):
        onward = earlier.last + np.tile(earlier.leaving, 2) * gap_s / 2
        backward = later.first - np.tile(later.arriving, 2) * gap_s / 2
        fit = _overlap(onward, backward, MOVING_OVERLAP)
    else:
        return 0.0
    return fit if fit and _look_alike(earlier, later) else 0.0


def _turns_back(earlier: _Ends, later: _Ends) -> bool:
    """One vehicle leaves the picture, and another enters there."""
    both_move = earlier.last_place is None and later.first_place is None
    return both_move and float(earlier.leaving @ later.arriving) < 0


def _look_alike(first: _Ends, second: _Ends) -> bool:
    if agreement(first.track.plate, second.track.plate) is Agreement.DIFFERENT:
        return False
    if first.colours is None or second.colours is None:  # its picture was deleted
        return True
    return bool(first.colours @ second.colours >= SAME_COLOUR)


def _both(earlier: Track, later: Track) -> Track:
    rest = later.points[later.points.times_s > earlier.end_s + SAME_FRAME_S]
    views = earlier.views + later.views
    clearer = max(
        (earlier, later), key=lambda each: (bool(each.clearest.crop_jpeg), each.clearest.box.area)
    )
    return replace(
        clearer,
        points=continued(earlier.points, rest),
        length=earlier.length + later.length - (len(later.points) - len(rest)),
        features=(earlier.features * earlier.views + later.features * later.views) / views,
        views=views,
        plate=vote([earlier.plate, later.plate]),
        id=0,
    )


def _overlap(first: Floats, second: Floats, least: float) -> float:
    overlap = float(overlaps(first[None], second[None])[0, 0])
    return overlap if overlap >= least else 0.0


def _shift(before: Floats, after: Floats) -> Floats:
    return np.asarray((after - before).reshape(2, 2).mean(axis=0))


def _place(parked: Floats | None, box: Floats, velocity: Floats) -> Floats | None:
    is_slow = np.linalg.norm(velocity) < STANDING_SPEED * np.linalg.norm(box[2:] - box[:2])
    return box if parked is None and is_slow else parked
