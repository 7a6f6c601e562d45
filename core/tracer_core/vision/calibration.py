"""Fitting similarity to one site's vehicles, with no labels, and weighing it as evidence."""

import io
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.model.world import Likeness
from tracer_core.vision.features import BLOCK_SIZES, COLOUR_SIZE

DETAIL_COMPONENTS, COLOUR_COMPONENTS = 50, 12
ROWS_PER_COMPONENT = 4  # fewer would fit single vehicles, and erase what tells them apart
COLOUR_WEIGHT = (
    0.35  # against 1 for detail; more holds up across viewpoints, less tells twins apart
)
# Past these, the sample shows the same few vehicles many times, and not many that look alike.
SPREAD_RANGE, MOST_LOOK_ALIKE = (0.05, 0.075), 0.1
# A pair's standing is its similarity in units of how alike the site's other vehicles look, to
# each other and to this pair. The top ranks are left out: they may be the same vehicle.
LOOK_ALIKE_RANKS = (0.7, 0.97)
LOOK_ALIKE_WEIGHT = 0.3
EVEN_STANDING = 2.2  # where same and other are equally likely
STEEPNESS = 4.0
TWIN_SHARE = 0.01  # of other vehicles that look just the same, which caps what looks can prove


@dataclass(frozen=True, eq=False)
class SiteSample:
    """Uncalibrated features of vehicles in frames drawn at random from the site."""

    features: Floats
    vehicles_per_frame: float

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, features=self.features.astype(np.float16), busy=self.vehicles_per_frame)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, blob: bytes) -> "SiteSample":
        with np.load(io.BytesIO(blob), allow_pickle=False) as arrays:
            return cls(arrays["features"].astype(np.float32), float(arrays["busy"]))


class _Whitening:
    """Shrinks the directions in which the site's vehicles differ most, which are viewpoint and
    light more than identity. At `strength` 1 they end up level with the first one left alone."""

    def __init__(self, rows: Floats, components: int, strength: float) -> None:
        _, sizes, axes = np.linalg.svd(_unit(rows), full_matrices=False)
        kept = min(components, len(rows) // ROWS_PER_COMPONENT)
        self._axes = axes[:kept]
        self._change = ((sizes[kept] + 1e-6) / (sizes[:kept] + 1e-6)) ** strength - 1

    def __call__(self, rows: Floats) -> Floats:
        return _unit(rows + (rows @ self._axes.T * self._change) @ self._axes)


class Calibration:
    """Implements `Matcher`."""

    def __init__(self, sample: SiteSample) -> None:
        self.vehicles_per_frame = sample.vehicles_per_frame
        self._mean = sample.features.mean(axis=0)
        blocks = np.split(sample.features.var(axis=0), np.cumsum(BLOCK_SIZES)[:-1])
        spreads = np.sqrt([block.sum() + 1e-6 for block in blocks], dtype=np.float32)
        self._spreads = np.repeat(spreads, BLOCK_SIZES)
        rows = self._standardised(sample.features)
        self._detail = _Whitening(rows, DETAIL_COMPONENTS, 1.0)
        self._colour = _Whitening(rows[:, -COLOUR_SIZE:], COLOUR_COMPONENTS, 0.5)
        self._others = self.vectors(sample.features)
        self._look_alikes = lru_cache(64)(self._typical_look_alike)
        among_others = (self._others @ self._others.T)[np.triu_indices(len(rows), 1)]
        self._spread = float(np.clip(among_others.std(), *SPREAD_RANGE))

    def vectors(self, features: Floats, camera: str | None = None) -> Floats:
        rows = self._standardised(features)
        colour = COLOUR_WEIGHT * self._colour(rows[:, -COLOUR_SIZE:])
        return _unit(np.hstack([self._detail(rows), colour]))

    def _typical_look_alike(self, vector: bytes) -> float:
        ranked = np.sort(self._others @ np.frombuffer(vector, np.float32))
        first, last = (round(share * len(ranked)) for share in LOOK_ALIKE_RANKS)
        return float(np.clip(ranked[first:last].mean(), 0.0, MOST_LOOK_ALIKE))

    def _standardised(self, features: Floats) -> Floats:
        return np.asarray((features - self._mean) / self._spreads)

    def compare(self, target: Floats, other: Floats) -> Likeness:
        first, second = _unit(np.stack([target.mean(axis=0), other.mean(axis=0)], dtype=np.float32))
        similarity, scale = float(first @ second), self._spread
        if similarity > scale:  # most pairs are below, and unlike on any scale
            look_alikes = sum(self._look_alikes(each.tobytes()) for each in (first, second)) / 2
            scale += LOOK_ALIKE_WEIGHT * (look_alikes - scale)
        standing = max(similarity / scale, 0.0)
        ratio = ((standing + 0.5) / (EVEN_STANDING + 0.5)) ** STEEPNESS
        return Likeness(similarity, ratio / (1 + ratio * TWIN_SHARE))


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))
