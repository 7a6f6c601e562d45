"""Ground truth as the `World` and `Matcher` that a search sees: boxes and vectors, nothing else.

Each visit has a random vector of its own, whichever vehicle makes it. One component, too small to
move a dot product, carries the matcher's score, so a vector tells no more than `compare` does.
"""

import math
from collections.abc import Sequence

import numpy as np

from tracer_core.bench.search.scene import (
    DETECTED_SHARE,
    FRAME_SIZE,
    FRAMES_PER_S,
    SEPARATION,
    Appearance,
    Conditions,
    Scene,
    frame_at,
    frame_from,
    moment_of,
)
from tracer_core.model.detections import Detections
from tracer_core.model.errors import UnreadableFootage
from tracer_core.model.picture import Box, Floats
from tracer_core.model.recording import Moment, Span
from tracer_core.model.world import Likeness

DIMENSIONS = 256  # two visits' vectors have a dot product of 0 ± 0.06
SCORE_SCALE = 1e-3
CERTAIN_RATIO = 1e6
CHUNK_FRAMES = 100  # who is in view is looked up once for this many frames


class TruthWorld:
    """Implements `World`. Every frame costs 1."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._chunks: dict[tuple[str, int], list[Appearance]] = {}
        self._vectors: dict[Appearance, Floats] = {}
        self._detections: dict[tuple[Appearance, ...], Detections] = {}

    def spans(self, camera: str) -> Sequence[Span]:
        return () if camera in self._scene.off else (self._scene.footage,)

    def frames(self, camera: str, span: Span) -> tuple[Floats, Floats]:
        footage = self._scene.footage
        first = frame_from(max(span.start_s, footage.start_s))
        stop = frame_from(min(span.end_s, footage.end_s)) if self.spans(camera) else first
        times_s = np.arange(first, stop) / FRAMES_PER_S
        return times_s, np.ones(len(times_s))

    def locate(self, camera: str, time_s: float) -> Moment | None:
        scene = self._scene
        if camera in scene.off or not scene.footage.start_s <= time_s < scene.footage.end_s:
            return None
        return moment_of(camera, frame_at(time_s))

    def examine(self, moments: Sequence[Moment]) -> list[Detections]:
        found = []
        for moment in moments:
            near = self._near(moment)
            shown = tuple([each for each in near if each.shows_in(moment.pts)]) if near else ()
            if shown not in self._detections:
                self._detections[shown] = self._detect(shown)
            found.append(self._detections[shown])
        return found

    def describe(self, moment: Moment, boxes: Sequence[Box]) -> Floats:
        """A box in which the detector found nothing looks like nothing."""
        shown = {each.box: each for each in self._near(moment) if each.shows_in(moment.pts)}
        rows = [self._vector(shown[box]) if box in shown else _unit_vector(0) for box in boxes]
        return np.reshape(rows, (-1, DIMENSIONS))

    def read_plate(self, moment: Moment, box: Box, others: Sequence[Box]) -> None:
        return None

    def pass_over(self, unreadable: UnreadableFootage) -> bool:
        return False

    def frame_size(self, moment: Moment) -> tuple[int, int]:
        return FRAME_SIZE

    def _near(self, moment: Moment) -> list[Appearance]:
        key = camera, chunk = moment.camera, moment.pts // CHUNK_FRAMES
        if key not in self._chunks:
            first = chunk * CHUNK_FRAMES
            self._chunks[key] = self._scene.in_view(camera, first, first + CHUNK_FRAMES)
        return self._chunks[key]

    def _detect(self, shown: Sequence[Appearance]) -> Detections:
        return Detections(
            np.array([each.box.corners for each in shown]).reshape(-1, 4),
            np.ones(len(shown)),
            np.zeros(len(shown), np.intp),
            np.array([self._vector(each) for each in shown]).reshape(-1, DIMENSIONS),
            FRAME_SIZE,
        )

    def _vector(self, appearance: Appearance) -> Floats:
        if appearance not in self._vectors:
            vector = self._vectors[appearance] = _unit_vector(appearance.key)
            vector[0] = appearance.score * SCORE_SCALE
        return self._vectors[appearance]


class ScoreMatcher:
    """Implements `Matcher`. It weighs `other` against the query's vehicle, whatever `target` is,
    so more views of a visit prove no more than one does."""

    def __init__(self, conditions: Conditions) -> None:
        self.vehicles_per_frame = conditions.others_per_frame * DETECTED_SHARE
        self._errs = conditions.erring_matcher

    def vectors(self, features: Floats, camera: str | None = None) -> Floats:
        return features

    def compare(self, target: Floats, other: Floats, at_one_camera: bool = False) -> Likeness:
        score = sum(other[:, 0].tolist()) / len(other) / SCORE_SCALE
        return Likeness(math.tanh(score / SEPARATION), self._likelihood_ratio(score))

    def least_score(self, likelihood_ratio: float) -> float:
        """What a visit must score to reach that ratio."""
        return SEPARATION / 2 + (math.log(likelihood_ratio) / SEPARATION if self._errs else 0.0)

    def _likelihood_ratio(self, score: float) -> float:
        if self._errs:
            return math.exp(SEPARATION * (score - SEPARATION / 2))
        return CERTAIN_RATIO if score > SEPARATION / 2 else 0.0


def _unit_vector(key: int) -> Floats:
    vector = np.random.default_rng([key, 1]).normal(size=DIMENSIONS)
    vector[0] = 0.0
    return vector / math.sqrt(vector @ vector)
