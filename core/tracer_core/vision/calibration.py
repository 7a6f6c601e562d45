"""Fitting similarity to one site's vehicles, with no labels, and weighing it as evidence."""

import io
from dataclasses import dataclass

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.model.world import Likeness
from tracer_core.vision.features import BLOCK_SIZES

BLOCK_WEIGHTS = (1.0, 1.0, 1.0, 1.0)
MOST_COMPONENTS = 60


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


class Calibration:
    """Implements `Matcher`."""

    def __init__(self, sample: SiteSample) -> None:
        self.vehicles_per_frame = sample.vehicles_per_frame
        features = sample.features
        self._mean = features.mean(axis=0)
        blocks = np.split(features.var(axis=0), np.cumsum(BLOCK_SIZES)[:-1])
        spreads = np.sqrt([block.sum() + 1e-6 for block in blocks])
        self._scale = np.repeat(BLOCK_WEIGHTS / spreads, BLOCK_SIZES).astype(np.float32)
        _, strengths, axes = np.linalg.svd(
            _unit((features - self._mean) * self._scale), full_matrices=False
        )
        kept = min(MOST_COMPONENTS, len(features) // 3)
        self._axes = axes[:kept]
        self._shrink = (strengths[kept] / strengths[:kept]) ** 0.8 - 1
        self._others = self.vectors(features)

    def vectors(self, features: Floats) -> Floats:
        scaled = (features - self._mean) * self._scale
        return _unit(scaled + (scaled @ self._axes.T * self._shrink) @ self._axes)

    def compare(self, target: Floats, other: Floats) -> Likeness:
        pair = _unit(np.stack([target.mean(axis=0), other.mean(axis=0)]))
        similarity = float(pair[0] @ pair[1])
        middle, high = np.quantile(pair @ self._others.T, [0.5, 0.84], axis=1)
        z = float(((similarity - middle) / (high - middle)).mean())
        return Likeness(similarity, float(np.exp(min(1.5 * (z - 2), 7))))


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))
