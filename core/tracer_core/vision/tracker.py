"""Ultralytics' ByteTrack, made to hold on to vehicles at two or three detections a second.

Its Kalman filter expects boxes to overlap from one detection to the next, which they do not at
that rate. So optical flow moves each box in between, and colour counts in the matching.
Importing this module imports torch.
"""

from dataclasses import dataclass, field
from itertools import count
from types import SimpleNamespace
from typing import Any

import numpy as np

from tracer_core.model.detections import Detections
from tracer_core.model.picture import Box, Floats, Image, overlaps
from tracer_core.vision import flow
from tracer_core.vision.colours import colours
from tracer_core.vision.ultralytics_setup import import_ultralytics

BYTETracker: Any = import_ultralytics("ultralytics.trackers.byte_tracker").BYTETracker
Boxes: Any = import_ultralytics("ultralytics.engine.results").Boxes

SURE_SCORE = 0.55  # a weaker detection may continue a track, and does not start one
LOST_S = 2.5  # more bridges longer misses, and hands more tracks to the next vehicle
MOST_COST = 0.65  # more breaks fewer tracks, and mixes more
COLOUR_WEIGHT, SAME_COLOUR = 2.0, 0.85
# Where flow has lost a vehicle, its box and the detections are widened by this many of their own
# sizes for each second, so that they still meet.
DOUBT_PER_S, MOST_DOUBT = 2.5, 1.2
DOUBT_COST = 0.2  # so that a vehicle that flow has kept has the first choice
EDGE_SHARE, LEAVING_SPEED = 0.3, 0.4  # of its own size, and of that a second
STANDING_SPEED = 0.25  # likewise; a parked car's box jitters about this much
UNSURE_COST = 0.3  # a weak detection beside a sure one is mostly a part of the same vehicle


@dataclass
class _Followed:
    """What is known of one of ByteTrack's tracks besides its own state."""

    number: int
    box: Floats
    colours: Floats
    seen_box: Floats
    seen_s: float
    velocity: Floats = field(default_factory=lambda: np.zeros(2))  # pixels a second
    doubt: float = 0.0
    is_leaving: bool = False
    stands: bool = False


class Tracker(BYTETracker):  # type: ignore[misc]
    """For one camera's frames in order: `advance` to each, and `assign` where it was detected."""

    def __init__(self) -> None:
        super().__init__(
            SimpleNamespace(
                track_high_thresh=0.0,
                track_low_thresh=0.0,
                new_track_thresh=SURE_SCORE,
                track_buffer=np.inf,  # it counts detections, and still frames get none
                match_thresh=MOST_COST,
            )
        )
        self._numbers = count()
        self._followed: dict[Any, _Followed] = {}
        self._sketch: Image | None = None
        self._time_s = self._assigned_s = -np.inf
        self._frame_size = (0, 0)
        self._boxes: Floats = np.empty((0, 4))
        self._colours: Floats = np.empty((0, 0))

    @property
    def alive(self) -> set[int]:
        """The numbers of the tracks that may yet go on."""
        return {each.number for each in self._followed.values()}

    def advance(self, sketch: Image, time_s: float, frame_size: tuple[int, int]) -> None:
        before, step_s = self._sketch, time_s - self._time_s
        self._sketch, self._time_s, self._frame_size = sketch, time_s, frame_size
        if before is None or step_s > LOST_S:
            self.reset()
            self._followed.clear()
        elif followed := [each for each in self._followed.values() if not self._is_pinned(each)]:
            scale = np.divide(sketch.shape[::-1], frame_size)
            boxes = np.array([each.box for each in followed]) * np.tile(scale, 2)
            expected = np.array([each.velocity for each in followed]) * step_s * scale
            moved, found = flow.shifts(before, sketch, boxes, expected)
            for each, shift, is_found in zip(followed, moved / scale, found, strict=True):
                each.box, each.velocity = each.box + np.tile(shift, 2), shift / step_s
                if not is_found:
                    each.doubt = min(each.doubt + DOUBT_PER_S * step_s, MOST_DOUBT)

    def assign(self, found: Detections, frame: Image) -> dict[int, int]:
        """The number of the track that each row belongs to, for the rows that belong to one."""
        self._boxes = found.boxes.astype(float)
        self._colours = np.array([colours(Box(*box).crop(frame)) for box in found.boxes])
        self.lost_stracks: list[Any] = [
            each
            for each in self.lost_stracks
            if self._time_s - self._followed[each].seen_s < LOST_S
        ]
        # Of two tracks in one place ByteTrack keeps the older. Here the one that is seen must stay.
        for track in self._followed:
            track.start_frame = self.frame_id + 1
        self.update(Boxes(np.column_stack([found.boxes, found.scores, found.kinds]), frame.shape))
        numbers = {}
        for track in self.tracked_stracks:
            track.is_activated = True  # or one miss would end a new track; brief ones go later
            numbers[int(track.idx)] = self._seen(track, int(track.idx)).number
        kept = (*self.tracked_stracks, *self.lost_stracks)
        self._followed = {track: self._followed[track] for track in kept}
        self._assigned_s = self._time_s
        for each in filter(self._is_pinned, self._followed.values()):
            each.box, each.velocity, each.doubt = each.seen_box, np.zeros(2), 0.0
        return numbers

    def get_dists(self, tracks: list[Any], detections: list[Any]) -> Floats:
        """ByteTrack's hook: the cost of giving each detection to each track."""
        if not tracks or not detections:
            return np.empty((len(tracks), len(detections)))
        rows = [int(detection.idx) for detection in detections]
        unsure = 1 - np.minimum([detection.score for detection in detections], 1)
        costs = np.array([self._costs(self._followed[track], rows) for track in tracks])
        return np.asarray(costs + UNSURE_COST * unsure)

    def _is_pinned(self, followed: _Followed) -> bool:
        """It stood, and was then missed. Flow would drag its box off with whatever hides it."""
        return followed.stands and followed.seen_s < self._assigned_s

    def _costs(self, followed: _Followed, rows: list[int]) -> Floats:
        in_view = followed.box.clip(0, np.tile(self._frame_size, 2))[None]
        boxes, doubt = self._boxes[rows], followed.doubt
        overlap = overlaps(in_view, boxes)[0]
        if followed.is_leaving:  # what appears where it left is another vehicle
            overlap *= followed.seen_s == self._assigned_s
        elif doubt:
            widened = overlaps(_widened(in_view, doubt), _widened(boxes, doubt))[0]
            overlap = np.maximum(overlap, widened - DOUBT_COST * doubt)
        unlike = np.maximum(SAME_COLOUR - self._colours[rows] @ followed.colours, 0)
        return np.asarray(1 - overlap + COLOUR_WEIGHT * unlike)

    def _seen(self, track: Any, row: int) -> _Followed:
        box = self._boxes[row]
        before = self._followed.get(track)
        number = before.number if before else next(self._numbers)
        now = self._followed[track] = _Followed(number, box, self._colours[row], box, self._time_s)
        if before:
            shift = (box - before.seen_box).reshape(2, 2).mean(axis=0)
            velocity, sizes = shift / (now.seen_s - before.seen_s), box[2:] - box[:2]
            now.velocity = velocity if before.doubt else before.velocity
            margins = np.abs(box - [0, 0, *self._frame_size]).reshape(2, 2) / sizes
            outward = np.array([-now.velocity, now.velocity]) / sizes
            now.is_leaving = bool(((margins < EDGE_SHARE) & (outward > LEAVING_SPEED)).any())
            now.stands = bool((np.abs(velocity) < STANDING_SPEED * sizes).all())
        return now


def _widened(boxes: Floats, sizes: float) -> Floats:
    margins = (boxes[:, 2:] - boxes[:, :2]) * sizes
    return np.hstack([boxes[:, :2] - margins, boxes[:, 2:] + margins])
