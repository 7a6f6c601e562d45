"""The vehicles found in one frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Box, Floats, areas

KINDS = ("car", "truck", "bus", "motorcycle")


class Light(StrEnum):
    GOOD = "good"
    POOR = "poor"
    INFRARED = "infrared"


@dataclass(frozen=True, eq=False)
class Detections:
    """Parallel arrays, one row a vehicle. `kinds` index KINDS; `features` are uncalibrated."""

    boxes: Floats
    scores: Floats
    kinds: NDArray[np.intp]
    features: Floats
    frame_size: tuple[int, int]  # width, height
    light: Light = Light.GOOD

    def __len__(self) -> int:
        return len(self.boxes)

    def box(self, row: int) -> Box:
        return Box(*(round(float(side), 1) for side in self.boxes[row]))

    def every_box(self) -> tuple[Box, ...]:
        return tuple(map(self.box, range(len(self))))

    def box_at(self, x: float, y: float) -> Box | None:
        """The vehicle under a point: the smallest, since a car in front of a bus lies within it."""
        boxes = (self.box(int(row)) for row in np.argsort(areas(self.boxes)))
        return next((box for box in boxes if box.contains(x, y)), None)

    def outside(self, masks: Sequence[Box]) -> "Detections":
        """Without the vehicles whose centre lies in one of a camera's masks."""
        if not masks:
            return self
        centres = (self.boxes[:, :2] + self.boxes[:, 2:]) / 2 / self.frame_size
        rows = [row for row, at in enumerate(centres) if not any(m.contains(*at) for m in masks)]
        return Detections(
            self.boxes[rows],
            self.scores[rows],
            self.kinds[rows],
            self.features[rows],
            self.frame_size,
            self.light,
        )
