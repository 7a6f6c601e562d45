"""The detector and the embedder together, on the fastest runtime this machine has."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from tracer_core.model.detections import Detections
from tracer_core.model.picture import Box, Floats, Image
from tracer_core.model.plates import Plate, PlateView
from tracer_core.model.progress import OnProgress, ignore_progress
from tracer_core.vision import detector
from tracer_core.vision.backends import detector_backend, embedder_backend
from tracer_core.vision.choice import ModelChoice, remembered_choice
from tracer_core.vision.cuts import Cut
from tracer_core.vision.features import COLOUR_TRUST, CROP_PX, FEATURE_SIZE, TAIL_SIZE
from tracer_core.vision.light import COLOUR_TRUSTS, colour_trust, light_of
from tracer_core.vision.paint import colour_shares
from tracer_core.vision.runtime import Runtime
from tracer_core.vision.whitening import unit

if TYPE_CHECKING:
    from tracer_core.vision.plates.reader import PlateReader

_SQUARE = CROP_PX, CROP_PX


class Models:
    """Implements `Vision` in this process. `runtime` runs the networks that `choice` names."""

    def __init__(self, choice: ModelChoice, runtime: Runtime) -> None:
        self.choice, self.runtime = choice, runtime

    @property
    def identity(self) -> str:
        return self.choice.identity

    @property
    def device(self) -> str:
        return self.runtime.device

    @property
    def precision(self) -> str:
        return self.runtime.precision

    def detect(self, frames: Sequence[Image]) -> list[Detections]:
        """Its boxes are steady enough to track from frame to frame."""
        return self._detect(frames, steadily=True)

    def _detect(self, frames: Sequence[Image], steadily: bool) -> list[Detections]:
        sizes = [(frame.shape[1], frame.shape[0]) for frame in frames]
        with ThreadPoolExecutor(1) as meanwhile:
            lights = meanwhile.map(light_of, frames)
            cuts = [Cut(frame, detector.fitted_size(frame)) for frame in frames]
            proposals = self.runtime.detect(cuts, steadily)
        least = self.choice.least_score
        found = (detector.vehicles(p, *s, least) for p, s in zip(proposals, sizes, strict=True))
        return [
            Detections(boxes, scores, kinds, np.empty((len(boxes), 0), np.float32), size, light)
            for (boxes, scores, kinds), size, light in zip(found, sizes, lights, strict=True)
        ]

    def examine(self, frames: Sequence[Image]) -> list[Detections]:
        found = self._detect(frames, steadily=False)
        squares = [
            Cut(frame, _SQUARE, Box(*box))
            for frame, each in zip(frames, found, strict=True)
            for box in each.boxes
        ]
        features = np.split(self._describe(squares), list(accumulate(map(len, found))))[:-1]
        for each, rows in zip(found, features, strict=True):
            rows[:, COLOUR_TRUST] *= COLOUR_TRUSTS[each.light]
        return [replace(each, features=rows) for each, rows in zip(found, features, strict=True)]

    def read_plates(self, views: Sequence[PlateView]) -> list[Plate | None]:
        return self._plates.read_plates(views) if self.choice.read_plates else [None] * len(views)

    def read_text(self, picture: Image) -> list[str]:
        return self._plates.read_text(picture)

    @cached_property
    def _plates(self) -> "PlateReader":
        from tracer_core.vision.plates.reader import PlateReader

        return PlateReader(bf16="bf16" in self.precision)

    def describe(self, crops: Sequence[Image]) -> Floats:
        return self._describe([Cut(crop, _SQUARE) for crop in crops])

    def _describe(self, squares: Sequence[Cut]) -> Floats:
        features = np.empty((len(squares), self._feature_size), np.float32)
        for row, square, values in zip(features, squares, self._embed(squares), strict=True):
            colours = colour_shares(square.picture), [colour_trust(square.picture)]
            np.concatenate([values, *colours], out=row)
        return features

    def _embed(self, squares: Sequence[Cut]) -> list[Floats]:
        """A chosen model's values are scaled to length 1, since they are stored as halves."""
        if self.choice.embedder is None:
            return self.runtime.embed(squares)
        cuts = [Cut(each.frame, self.choice.embedder.size, each.box) for each in squares]
        return [unit(values.reshape(1, -1))[0] for values in self.runtime.embed(cuts)]

    @cached_property
    def _feature_size(self) -> int:
        if self.choice.embedder is None:
            return FEATURE_SIZE
        blank = Cut(np.zeros((CROP_PX, CROP_PX, 3), np.uint8), _SQUARE)
        return len(self._embed([blank])[0]) + TAIL_SIZE


def load_models(
    on_progress: OnProgress = ignore_progress, choice: ModelChoice | None = None
) -> Models:
    """By default, those that the user last chose."""
    choice = choice or remembered_choice()
    backends = detector_backend(choice), embedder_backend(choice)
    return Models(choice, Runtime(*backends, choice.device, on_progress))
