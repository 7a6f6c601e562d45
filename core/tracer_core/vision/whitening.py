"""Shrinking the directions in which features vary for reasons other than identity."""

from dataclasses import dataclass

import numpy as np

from tracer_core.model.picture import Floats


@dataclass(frozen=True, eq=False)
class Whitening:
    """`axes` are orthonormal rows. A row's part along each is multiplied by its one of `scales`."""

    axes: Floats
    scales: Floats

    @classmethod
    def of(cls, rows: Floats, components: int) -> "Whitening":
        """Levels the largest `components` of the rows with the next one, and keeps the rest."""
        # There are far fewer rows than columns, so this is much quicker than an SVD of the rows.
        squares, mixes = np.linalg.eigh(rows @ rows.T)
        sizes = np.sqrt(np.maximum(squares[::-1], 0)) + 1e-3
        axes = mixes[:, ::-1][:, :components].T @ rows / sizes[:components, None]
        return cls(axes, sizes[components] / sizes[:components])

    def __call__(self, rows: Floats) -> Floats:
        return np.asarray(rows + (rows @ self.axes.T * (self.scales - 1)) @ self.axes)


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9))
