"""A site's real footage, read by the real models, as the world that a search sees."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tracer_core.model.detections import Detections
from tracer_core.model.errors import UnreadableFootage
from tracer_core.model.picture import Box, Floats
from tracer_core.model.plates import Plate, view_of
from tracer_core.model.recording import Moment, Span
from tracer_core.model.vision import Vision
from tracer_core.site.playback import Playback
from tracer_core.workflow.detection_cache import Check, DetectionCache

# Decoding this many pixels takes as long as examining a frame on a CPU. A constant, and not a
# timing, so that the same query probes the same frames on every machine.
DECODED_PIXELS_PER_FRAME = 25 * 1920 * 1080
KEYFRAME_LOOKBACK_S = 10.0


class PixelWorld:
    """Implements `World`, for one thread. `check` lets a stop take effect within a round."""

    def __init__(
        self,
        playback: Playback,
        vision: Vision,
        cache: DetectionCache | None = None,
        check: Check = lambda: None,
    ) -> None:
        self._playback, self._vision, self._check = playback, vision, check
        self._cache = cache or DetectionCache(vision)

    def spans(self, camera: str) -> Sequence[Span]:
        return self._playback.spans(camera)

    def frames(self, camera: str, span: Span) -> tuple[Floats, Floats]:
        times_s, is_keyframe = self._playback.frames_between(
            camera, span.start_s - KEYFRAME_LOOKBACK_S, span.end_s
        )
        wanted = times_s >= span.start_s
        first = self.locate(camera, float(times_s[wanted][0])) if wanted.any() else None
        if first is None:
            return np.empty(0), np.empty(0)
        numbers = np.arange(len(times_s))
        since_keyframe = numbers - np.maximum.accumulate(numbers * is_keyframe)
        recording = self._playback.recording(first.recording)
        decoding = since_keyframe * recording.width * recording.height / DECODED_PIXELS_PER_FRAME
        return times_s[wanted], 1 + decoding[wanted]

    def locate(self, camera: str, time_s: float) -> Moment | None:
        return self._playback.locate(camera, time_s)

    def examine(self, moments: Sequence[Moment]) -> list[Detections]:
        return self._cache.examine(moments, self._playback, self._check)

    def describe(self, moment: Moment, boxes: Sequence[Box]) -> Floats:
        self._check()
        frame = self._playback.read(moment)
        return self._vision.describe([box.crop(frame) for box in boxes])

    def read_plate(self, moment: Moment, box: Box, others: Sequence[Box]) -> Plate | None:
        self._check()
        return self._vision.read_plates([view_of(self._playback.read(moment), box, others)])[0]

    def pass_over(self, unreadable: UnreadableFootage) -> bool:
        """Not where the file's folder has gone too: that is a drive to plug in again."""
        if not os.path.isdir(Path(self._playback.recording(unreadable.recording).path).parent):  # noqa: PTH112
            return False
        self._playback.skip(unreadable)
        return True

    def frame_size(self, moment: Moment) -> tuple[int, int]:
        recording = self._playback.recording(moment.recording)
        return recording.width, recording.height
