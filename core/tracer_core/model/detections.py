"""The vehicles found in one frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Box, Floats, areas

KINDS = ("car", "truck", "bus", "motorcycle")


@dataclass(frozen=True, eq=False)
class Detections:
    """Parallel arrays, one row a vehicle. `kinds` index KINDS; `features` are uncalibrated."""

    boxes: Floats
    scores: Floats
    kinds: NDArray[np.intp]
    features: Floats
    frame_size: tuple[int, int]  # width, height

    def __len__(self) -> int:
        return len(self.boxes)

    def box(self, row: int) -> Box:
        return Box(*(round(float(side), 1) for side in self.boxes[row]))

    def box_at(self, x: float, y: float) -> Box | None:
        """The vehicle under a point: the smallest, since a car in front of a bus lies within it."""
        boxes = (self.box(int(row)) for row in np.argsort(areas(self.boxes)))
        return next((box for box in boxes if box.contains(x, y)), None)
