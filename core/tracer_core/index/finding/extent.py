"""How much footage a scope holds, and how much of that is not indexed."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tracer_core.index.sections import Section
from tracer_core.index.store import EVERYTHING, TrackStore
from tracer_core.model.picture import Floats
from tracer_core.model.tracks import Scope


class Extent:
    """Valid until something is deleted from the index."""

    def __init__(self, store: TrackStore) -> None:
        self._store = store
        self._footage = self._by_camera(store.timetable.sections(EVERYTHING))
        self._missing = self._footage

    def refresh(self) -> None:
        """A camera that was all indexed stays so, and need not be looked at again."""
        self._missing = self._by_camera(self._store.missing(Scope(tuple(self._missing))))

    def footage_s(self, scope: Scope) -> float:
        return _within_s(self._footage, scope)

    def missing_s(self, scope: Scope) -> float:
        return _within_s(self._missing, scope)

    def _by_camera(self, sections: Sequence[Section]) -> dict[str, Floats]:
        timetable, spans = self._store.timetable, defaultdict(list)
        for section in sections:
            span = timetable.span(section)
            spans[timetable.camera(section.recording)].append((span.start_s, span.end_s))
        return {camera: np.array(own) for camera, own in spans.items()}


def _within_s(spans: dict[str, Floats], scope: Scope) -> float:
    cameras = spans.keys() if scope.cameras is None else spans.keys() & set(scope.cameras)
    ends_s = (spans[camera].clip(scope.span.start_s, scope.span.end_s) for camera in cameras)
    return float(sum(np.diff(each).sum() for each in ends_s))
