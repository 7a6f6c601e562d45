"""Tracks' looks, made ready to compare."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Floats
from tracer_core.vision.calibration import Calibration
from tracer_core.vision.features import COLOUR_NAMES, TAIL_SIZE
from tracer_core.vision.paint import may_be

# One model of car, seen from one side, scores high in any paint. Odd light can still change a
# colour's name, so a clash lowers a track and does not rule it out.
CLASH_RATIO = 0.05


def paint_ratios(colours: NDArray[np.bool_], others: NDArray[np.bool_]) -> Floats:
    return np.where(colours @ others.T, 1.0, CLASH_RATIO)


@dataclass(frozen=True, eq=False)
class Looks:
    """A row for each track: its calibrated vector, and which of COLOUR_NAMES it may be."""

    calibration: Calibration
    vectors: Floats
    colours: NDArray[np.bool_]

    @classmethod
    def of(
        cls, calibration: Calibration, features: Floats, cameras: Sequence[str | None]
    ) -> "Looks":
        """A photo has no camera."""
        names, features = np.array(cameras, object), features.astype(np.float32)
        colours = np.column_stack([may_be(features, name) for name in COLOUR_NAMES])
        if len(set(cameras)) == 1:
            return cls(calibration, calibration.vectors(features, cameras[0]), colours)
        vectors = np.empty((len(features), features.shape[1] - TAIL_SIZE), np.float32)
        for camera in set(cameras):
            vectors[names == camera] = calibration.vectors(features[names == camera], camera)
        return cls(calibration, vectors, colours)

    @classmethod
    def joined(cls, parts: Sequence["Looks"]) -> "Looks":
        vectors, colours = zip(*((part.vectors, part.colours) for part in parts), strict=True)
        return cls(parts[0].calibration, np.vstack(vectors), np.vstack(colours))

    def ratios(self, others: "Looks") -> Floats:
        """The likelihood ratio of each of these with each of the others."""
        paints = paint_ratios(self.colours, others.colours)
        return np.asarray(self.calibration.ratios(self.vectors, others.vectors) * paints)
