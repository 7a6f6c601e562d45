"""Joining detections into tracks, and choosing the few frames that follow a vehicle to its ends."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tracer_core.model.recording import Moment
from tracer_core.search.examiner import Examiner, View
from tracer_core.search.track import Track, distance_in_lengths

FIRST_STEP_S = 0.5
SHORTEST_STEP_S, LONGEST_MOVING_STEP_S = 0.3, 1.5
STRIDE_LENGTHS = 1.0  # how far a step lets the vehicle go; further saves frames and loses tracks
STILL_LENGTHS = 0.15
LONGEST_FOLLOW_S = 4 * 3600.0
TOP_SPEED_LENGTHS_S = 4.0
JOIN_SCORE = 0.25
BEFORE, AFTER = -1, 1


@dataclass(frozen=True)
class Step:
    """A frame in which to look for a track, on one side of what is known of it."""

    track: Track
    side: int
    moment: Moment


class Follower:
    """Every detection belongs to one track. Tracks that prove to be one vehicle are merged."""

    def __init__(self, examiner: Examiner) -> None:
        self._examiner = examiner
        self._track_of: dict[View, Track] = {}
        self._absent_s: defaultdict[Track, list[float]] = defaultdict(list)
        self._opened = 0
        self.tracks: defaultdict[str, list[Track]] = defaultdict(list)
        self.kept: set[Track] = set()  # on a trail, so never merged away
        self.target = self._open(examiner.clicked)
        self.kept.add(self.target)
        self.take_in([examiner.clicked.moment])

    def take_in(self, moments: Iterable[Moment]) -> None:
        """Start a track for each detection that has none."""
        for moment in moments:
            for view in self._examiner.views[moment]:
                if view not in self._track_of:
                    self._open(view)

    def next_steps(self, track: Track, sides: Iterable[int] = (BEFORE, AFTER)) -> list[Step]:
        """None once the track has been followed out of view on those sides."""
        steps = (self._next_step(track, side) for side in sides)
        return [step for step in steps if step]

    def take_steps(self, steps: Sequence[Step]) -> list[Moment]:
        """Examine the steps' frames and extend their tracks. Returns the frames that were new."""
        new = self._examiner.examine([step.moment for step in steps])
        self.take_in(new)
        for step in steps:
            self._take_step(step)
        return new

    def _take_step(self, step: Step) -> None:
        track = step.track
        if track not in self.tracks[track.camera]:  # merged away by an earlier step
            return
        views = self._examiner.views[step.moment]
        inward = track.views[:: -step.side]
        if (step.moment.time_s - inward[0].time_s) * step.side <= 0:  # or grown past this frame
            return
        scores = [_join_score(inward, view) for view in views]
        found = max(scores, default=0.0) >= JOIN_SCORE
        if not (found and self._merge(track, self._track_of[views[int(np.argmax(scores))]])):
            self._absent_s[track].append(step.moment.time_s)

    def _open(self, view: View) -> Track:
        track = self._track_of[view] = Track(self._opened, view)
        self._opened += 1
        self.tracks[track.camera].append(track)
        return track

    def _merge(self, track: Track, other: Track) -> bool:
        shares_a_frame = {v.moment for v in track.views} & {v.moment for v in other.views}
        if shares_a_frame or {track, other} <= self.kept:
            return False
        if other in self.kept:
            track, other = other, track
        for view in other.views:
            track.add(view)
            self._track_of[view] = track
        self._absent_s[track] += self._absent_s.pop(other, [])
        self.tracks[track.camera].remove(other)
        return True

    def _next_step(self, track: Track, side: int) -> Step | None:
        inward = track.views[::-side]
        end_s = inward[0].time_s
        if abs(end_s - inward[-1].time_s) > LONGEST_FOLLOW_S:
            return None
        absent_s = sorted(gap for t in self._absent_s[track] if (gap := (t - end_s) * side) > 0)
        step_s = _step_s(inward, absent_s)
        while step_s:
            moment = self._frame_near(track.camera, end_s, side * step_s)
            if moment and moment.time_s not in self._absent_s[track]:
                return Step(track, side, moment)
            # The footage ends there, or has no other frame: close in as if the vehicle were gone.
            absent_s = sorted([*absent_s, step_s])
            step_s = _step_s(inward, absent_s)
        return None

    def _frame_near(self, camera: str, end_s: float, offset_s: float) -> Moment | None:
        """A frame about that far from the track's end, preferring one already examined."""
        wanted_s = end_s + offset_s
        known = min(self._examiner.by_camera[camera], key=lambda m: abs(m.time_s - wanted_s))
        if abs(known.time_s - wanted_s) <= 0.4 * abs(offset_s):
            return known
        for stretch in (1, 2, 4):  # at a low frame rate a short step stays on the same frame
            moment = self._examiner.world.locate(camera, end_s + stretch * offset_s)
            if moment is None or moment.time_s != end_s:
                return moment
        return None


def _step_s(inward: list[View], absent_s: list[float]) -> float | None:
    """How far past `inward[0]` to look next, given how far past it the vehicle was not found."""
    end = inward[0]
    step_s = FIRST_STEP_S
    if len(inward) > 1:
        last_s = abs(end.time_s - inward[1].time_s)
        moved = distance_in_lengths(end, inward[1])
        step_s = 2 * last_s
        if moved > STILL_LENGTHS:
            step_s = min(step_s, last_s * STRIDE_LENGTHS / moved, LONGEST_MOVING_STEP_S)
        step_s = max(step_s, SHORTEST_STEP_S)
    if not absent_s:
        return step_s
    if absent_s[0] > min(1.5 * step_s, LONGEST_MOVING_STEP_S) and absent_s[0] > FIRST_STEP_S * 1.5:
        return min(step_s, absent_s[0] / 2)
    near_s = [gap for gap in absent_s if gap <= 2 * LONGEST_MOVING_STEP_S]
    if len(near_s) == 1 and end.is_whole:  # one miss in mid-view may be the detector's
        return near_s[0] + FIRST_STEP_S
    return None


def _join_score(inward: list[View], view: View) -> float:
    """Similarity to the track's nearest views, less a charge for being out of place or size."""
    end = inward[0]
    elapsed_s = view.time_s - end.time_s
    expected = np.array(end.box.centre)
    slack = 0.5 + TOP_SPEED_LENGTHS_S * min(abs(elapsed_s), 1.0)
    if len(inward) > 1:
        before = inward[1]
        shift = (expected - before.box.centre) * elapsed_s / (end.time_s - before.time_s)
        expected = expected + shift
        slack = 0.5 + min(abs(elapsed_s), 2.0) + math.hypot(*shift) / math.sqrt(end.box.area) / 2
    off = math.dist(expected, view.box.centre) / math.sqrt(max(end.box.area, view.box.area))
    growth = math.log(view.box.area / end.box.area)
    similarity = max(float(known.vector @ view.vector) for known in inward[:3])
    return similarity + 0.15 - 0.3 * (off / slack) ** 2 - 0.05 * growth**2
