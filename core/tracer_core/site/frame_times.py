"""The frames of one recording along wall time."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tracer_core.footage.packets import packet_index
from tracer_core.model.clock import Clock
from tracer_core.model.recording import Moment, Recording, Span
from tracer_core.model.times import SAME_INSTANT_S


class FrameTimes:
    """Making one reads the whole file the first time, and is cheap after that."""

    def __init__(self, recording: Recording, clock: Clock) -> None:
        self.index = packet_index(Path(recording.path))
        self._recording = recording
        self._clock = clock
        # Frames without timestamps are spread evenly over the length given at import.
        assumed = self.index.rate_assumed
        self._scale = recording.duration_s / self.index.duration_s if assumed else 1.0

    @property
    def duration_s(self) -> float:
        return self.index.duration_s * self._scale

    def in_recording(self, span: Span) -> Span:
        """A span of the index, in seconds from the first frame on the recorder's clock."""
        end_s = span.end_s * self._scale
        if span.end_s >= self.index.duration_s:
            end_s = max(end_s, self._recording.duration_s)
        return Span(span.start_s * self._scale, end_s)

    def on_screen_at(self, time_s: float) -> int:
        offset_s = self._offset_s(time_s + SAME_INSTANT_S)
        return max(int(np.searchsorted(self.index.offsets_s, offset_s, side="right")) - 1, 0)

    def count_before(self, time_s: float) -> int:
        return int(np.searchsorted(self.index.offsets_s, self._offset_s(time_s - SAME_INSTANT_S)))

    def within(self, span: Span) -> range:
        """The frames that are on screen at some time in the span."""
        return range(self.on_screen_at(span.start_s), self.count_before(span.end_s))

    def times_s(self, frames: range, span: Span) -> NDArray[np.float64]:
        """When each comes on screen, which is never before the span starts."""
        offsets_s = self.index.offsets_s[frames.start : frames.stop] * self._scale
        recorder_s = self._recording.recorder_start_s + offsets_s
        wall_s = self._clock.wall_s(recorder_s)  # type: ignore[arg-type]  # it is plain arithmetic
        return np.maximum(np.asarray(wall_s, np.float64), span.start_s)

    def moment(self, frame: int, span: Span) -> Moment:
        [time_s] = self.times_s(range(frame, frame + 1), span)
        recording, pts = self._recording, int(self.index.pts[frame])
        return Moment(recording.camera, recording.id, pts, float(time_s), int(frame))

    def _offset_s(self, time_s: float) -> float:
        return (self._clock.recorder_s(time_s) - self._recording.recorder_start_s) / self._scale
