"""What adapting to a site learns: a linear change to centred features."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.vision.features import Layout
from tracer_core.vision.whitening import Whitening


@dataclass(frozen=True, eq=False)
class Metric:
    """`heads` holds a square matrix for the body and one for the shape."""

    detail: Whitening
    heads: Floats

    def __call__(self, rows: Floats) -> Floats:
        layout = Layout.of(rows.shape[1])
        changed = rows.copy()
        changed[:, layout.detail] = self.detail(rows[:, layout.detail])
        for block, matrix in zip((layout.body, layout.shape), self.heads, strict=True):
            changed[:, block] = rows[:, block] @ matrix
        return changed

    def to_arrays(self) -> dict[str, Floats]:
        return {"axes": self.detail.axes, "scales": self.detail.scales, "heads": self.heads}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> "Metric":
        return cls(Whitening(arrays["axes"], arrays["scales"]), arrays["heads"])

    @classmethod
    def unchanged(cls, feature_size: int) -> "Metric":
        layout = Layout.of(feature_size)
        none = Whitening(np.empty((0, layout.detail.stop), np.float32), np.empty(0, np.float32))
        same = np.eye(layout.body.stop - layout.body.start, dtype=np.float32)
        return cls(none, np.stack([same, same]))
