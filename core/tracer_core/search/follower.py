"""Joining detections into tracks, and choosing the few frames that follow a vehicle to its ends."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tracer_core.model.events import Sighting
from tracer_core.model.picture import Box, intersections
from tracer_core.model.recording import Moment
from tracer_core.search.examiner import Examiner, View
from tracer_core.search.motion import (
    END_WITHIN_S,
    UNFOLLOWED_GAP_S,
    continuation,
    is_seen_again,
    next_gap_s,
)
from tracer_core.search.track import TARGET_ID, Track

LONGEST_FOLLOW_S = 4 * 3600.0
SAME_VISIT_SIMILARITY = 0.5
PART_SHARE = 0.7  # a box that lies this far within another may be a cab, or a load
BEFORE, AFTER = -1, 1


@dataclass(frozen=True)
class Step:
    """A frame in which to look for a track, on one side of what is known of it."""

    track: Track
    side: int
    moment: Moment


class Follower:
    """Every detection belongs to one track. Tracks that prove to be one vehicle are merged."""

    def __init__(self, examiner: Examiner, last_id: int = TARGET_ID) -> None:
        self._examiner, self._last_id = examiner, last_id
        self._track_of: dict[View, Track] = {}
        # By a track's end and side: how far past it the vehicle was looked for in vain.
        self._misses_s: defaultdict[tuple[View, int], list[float]] = defaultdict(list)
        self.tracks: defaultdict[str, list[Track]] = defaultdict(list)
        self.target = self._open(TARGET_ID, examiner.clicked)
        self.kept = {self.target}  # on a trail, so never merged away
        self.barred: list[Track] = []
        self.take_in([examiner.clicked.moment])

    def restore(self, id_: int, path: Sequence[Sighting]) -> Track:
        """A track of an earlier run."""
        views = [self._examiner.view_of(sighting) for sighting in path]
        track = self.target if id_ == TARGET_ID else self._open(id_, views[0])
        for view in views:
            if all(view.moment != known.moment for known in track.views):
                self._add(track, view)
        return track

    def bar(self, track: Track) -> None:
        """The analyst rejected it, so learn its whole visit: no part of that may be a hit."""
        self.barred.append(track)
        while steps := self.next_steps(track):
            self.take_steps(steps)

    def is_barred(self, track: Track) -> bool:
        return any(track is barred or _is_part_of(track, barred) for barred in self.barred)

    def is_another(self, track: Track, known: Track) -> bool:
        """Whether two tracks at one camera are surely two vehicles, and not one that was lost."""
        boxes = {view.moment: view.box for view in known.views}
        if pairs := [(v.box, boxes[v.moment]) for v in track.views if v.moment in boxes]:
            return any(_share_inside(*pair) < PART_SHARE for pair in pairs)
        likeness = float((known.vectors @ track.vectors.T).max())
        may_be_a_piece = track.is_same_visit(known) and likeness >= SAME_VISIT_SIMILARITY
        return not may_be_a_piece and not self.next_steps(track)

    def take_in(self, moments: Iterable[Moment]) -> None:
        """Give each detection that has none a track: one that is plainly its own, or a new one."""
        for moment in moments:
            new = [view for view in self._examiner.views(moment) if view not in self._track_of]
            near = (
                [
                    t
                    for t in self.tracks[moment.camera]
                    if t.is_within(UNFOLLOWED_GAP_S, moment.time_s)
                ]
                if new
                else []
            )
            for view in new:
                if own := next((track for track in near if is_seen_again(track.views, view)), None):
                    self._add(own, view)
                else:
                    self._last_id += 1
                    self._open(self._last_id, view)

    def read_plates(self, track: Track) -> bool:
        """Returns whether there was a view left to read."""
        views = track.worth_reading()
        track.plates.update((view, self._examiner.plate_in(view)) for view in views)
        return bool(views)

    def has_ended(self, track: Track, side: int) -> bool:
        """Whether it has been followed out of view on that side."""
        return self._next_step(track, side) is None

    def next_steps(self, track: Track, sides: Iterable[int] = (BEFORE, AFTER)) -> list[Step]:
        """None once the track has been followed out of view on those sides."""
        steps = (self._next_step(track, side) for side in sides)
        return [step for step in steps if step]

    def take_steps(self, steps: Sequence[Step]) -> list[Moment]:
        """Examine the steps' frames and extend their tracks. Returns the frames that were new."""
        new = self._examiner.examine([step.moment for step in steps])
        for moment in new:
            self._examiner.discount(moment)
        self.take_in(step.moment for step in steps)
        for step in steps:
            self._take_step(step)
        return new

    def _take_step(self, step: Step) -> None:
        track = step.track
        if track not in self.tracks[track.camera]:  # merged away by an earlier step
            return
        inward = track.views[:: -step.side]
        gap_s = (step.moment.time_s - inward[0].time_s) * step.side
        if gap_s > 0:  # or an earlier step took it past this frame
            views, neighbours = map(self._examiner.views, (step.moment, inward[0].moment))
            view = continuation(inward, views, neighbours)
            if not (view and self._merge(track, self._track_of[view])):
                self._misses_s[inward[0], step.side].append(gap_s)

    def _open(self, id_: int, view: View) -> Track:
        track = self._track_of[view] = Track(id_, view)
        self.tracks[track.camera].append(track)
        return track

    def _add(self, track: Track, view: View) -> None:
        track.add(view)
        self._track_of[view] = track

    def _merge(self, track: Track, other: Track) -> bool:
        if _share_a_frame(track, other) or {track, other} <= self.kept:
            return False
        if other in self.kept:
            track, other = other, track
        for view in other.views:
            self._add(track, view)
        track.plates |= other.plates
        self.tracks[track.camera].remove(other)
        return True

    def _next_step(self, track: Track, side: int) -> Step | None:
        inward = track.views[::-side]
        end_s = inward[0].time_s
        if abs(end_s - inward[-1].time_s) > LONGEST_FOLLOW_S:
            return None
        misses_s = self._misses_s[inward[0], side]
        while gap_s := next_gap_s(inward, misses_s):
            moment = self._frame_near(track.camera, end_s, side * gap_s)
            if moment and abs(moment.time_s - end_s) not in misses_s:
                return Step(track, side, moment)
            misses_s.append(gap_s)  # the footage ends there, or has no other frame to try
        return None

    def _frame_near(self, camera: str, end_s: float, offset_s: float) -> Moment | None:
        """A frame about that far from the track's end, preferring one already examined."""
        wanted_s = end_s + offset_s
        known = min(self._examiner.by_camera[camera], key=lambda m: abs(m.time_s - wanted_s))
        if abs(known.time_s - wanted_s) <= 0.3 * abs(offset_s):
            return known
        for stretch in (1, 2, 4):  # at a low frame rate a short step stays on the same frame
            moment = self._examiner.world.locate(camera, end_s + stretch * offset_s)
            if moment is None or moment.time_s != end_s:
                return moment
        return None


def _share_a_frame(track: Track, other: Track) -> bool:
    return not {view.moment for view in track.views}.isdisjoint(v.moment for v in other.views)


def _share_inside(box: Box, other: Box) -> float:
    shared = intersections(np.array([box.corners]), np.array([other.corners]))
    return float(shared[0, 0]) / min(box.area, other.area)


def _is_part_of(track: Track, whole: Track) -> bool:
    return (
        track.camera == whole.camera
        and whole.is_within(END_WITHIN_S, track.clearest.time_s)
        and not _share_a_frame(track, whole)
        and float((whole.vectors @ track.clearest.vector).max()) >= SAME_VISIT_SIMILARITY
    )
