"""The world that a search sees, from stored tracks wherever footage is indexed."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache
from statistics import mode

import numpy as np

from tracer_core.index.store import TrackStore
from tracer_core.model.detections import Detections, Light
from tracer_core.model.errors import UnreadableFootage
from tracer_core.model.picture import Box, Floats, overlaps
from tracer_core.model.plates import Plate
from tracer_core.model.recording import Moment, Span
from tracer_core.model.times import SAME_INSTANT_S
from tracer_core.model.tracks import Scope, Track
from tracer_core.model.world import World

INDEXED_COST = 0.01  # of a keyframe's
SAME_BOX_OVERLAP = 0.5
_READ_AT_ONCE_S, _READS_KEPT = 60.0, 64


class IndexedWorld:
    """Implements `World`, for one search. Elsewhere, or for a box on no track, it asks `frames`."""

    def __init__(self, frames: World, store: TrackStore) -> None:
        self._frames, self._store = frames, store
        # Read once, so that indexing in the background cannot change a search under way.
        self._edges_s = cache(self._read_edges)
        self._tracks = lru_cache(_READS_KEPT)(self._read_tracks)

    def spans(self, camera: str) -> Sequence[Span]:
        return self._frames.spans(camera)

    def frames(self, camera: str, span: Span) -> tuple[Floats, Floats]:
        times_s, costs = self._frames.frames(camera, span)
        is_indexed = np.searchsorted(self._edges_s(camera), times_s, side="right") % 2
        return times_s, np.where(is_indexed, INDEXED_COST, costs)

    def locate(self, camera: str, time_s: float) -> Moment | None:
        return self._frames.locate(camera, time_s)

    def examine(self, moments: Sequence[Moment]) -> list[Detections]:
        unindexed = [moment for moment in moments if not self.is_indexed(moment)]
        examined = iter(self._frames.examine(unindexed) if unindexed else ())
        return [self._stored(m) if self.is_indexed(m) else next(examined) for m in moments]

    def describe(self, moment: Moment, boxes: Sequence[Box]) -> Floats:
        tracks = [self.track_at(moment, box) for box in boxes]
        unknown = [box for box, track in zip(boxes, tracks, strict=True) if track is None]
        described = iter(self._frames.describe(moment, unknown) if unknown else ())
        return np.array([track.features if track else next(described) for track in tracks])

    def read_plate(self, moment: Moment, box: Box, others: Sequence[Box]) -> Plate | None:
        track = self.track_at(moment, box)
        return track.plate if track else self._frames.read_plate(moment, box, others)

    def pass_over(self, unreadable: UnreadableFootage) -> bool:
        return self._frames.pass_over(unreadable)

    def frame_size(self, moment: Moment) -> tuple[int, int]:
        return self._frames.frame_size(moment)

    def is_indexed(self, moment: Moment) -> bool:
        return bisect_right(self._edges_s(moment.camera), moment.time_s) % 2 == 1

    def track_at(self, moment: Moment, box: Box) -> Track | None:
        """The stored track that the box lies on."""
        tracks, boxes = self._in_view(moment) if self.is_indexed(moment) else ([], np.empty((0, 4)))
        shared = overlaps(np.array([box.corners]), boxes)[0]
        return tracks[int(shared.argmax())] if tracks and shared.max() >= SAME_BOX_OVERLAP else None

    def _stored(self, moment: Moment) -> Detections:
        tracks, boxes = self._in_view(moment)
        nearby = self._tracks(moment.camera, moment.time_s // _READ_AT_ONCE_S)
        found = Detections(
            boxes,
            np.ones(len(tracks)),
            np.array([track.kind for track in tracks], np.intp),
            np.array([track.features for track in tracks]) if tracks else np.empty((0, 0)),
            self.frame_size(moment),
            mode([track.light for track in nearby] or [Light.GOOD]),
        )
        return found.outside(self._store.site.camera(moment.camera).masks)

    def _in_view(self, moment: Moment) -> tuple[list[Track], Floats]:
        time_s = moment.time_s
        tracks = [
            track
            for track in self._tracks(moment.camera, time_s // _READ_AT_ONCE_S)
            if track.start_s - SAME_INSTANT_S <= time_s <= track.end_s + SAME_INSTANT_S
        ]
        return tracks, np.reshape([track.points.box_at(time_s) for track in tracks], (-1, 4))

    def _read_edges(self, camera: str) -> list[float]:
        """Where indexed footage starts and ends, in turn."""
        spans = self._store.indexed_spans(camera)
        return [edge_s - SAME_INSTANT_S for span in spans for edge_s in (span.start_s, span.end_s)]

    def _read_tracks(self, camera: str, number: float) -> list[Track]:
        span = Span(number * _READ_AT_ONCE_S, (number + 1) * _READ_AT_ONCE_S)
        return list(self._store.tracks(Scope((camera,), span)))
