"""Pictures and boxes on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]  # height × width × 3, in blue, green, red order
Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Box:
    """A rectangle in the recording's own pixels."""

    x1: float
    y1: float
    x2: float
    y2: float

    @property
    def corners(self) -> tuple[float, float, float, float]:
        return self.x1, self.y1, self.x2, self.y2

    @property
    def width(self) -> float:
        return self.x2 - self.x1

    @property
    def height(self) -> float:
        return self.y2 - self.y1

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x1 + self.x2) / 2, (self.y1 + self.y2) / 2

    @property
    def text(self) -> str:
        """As the command line takes it."""
        return ",".join(f"{side:g}" for side in self.corners)

    def contains(self, x: float, y: float) -> bool:
        return self.x1 <= x <= self.x2 and self.y1 <= y <= self.y2

    def crop(self, image: Image) -> Image:
        return image[self.slices(image.shape)]

    def slices(self, shape: Sequence[int]) -> tuple[slice, slice]:
        """The rows and columns under the box: at least one, and never past the image's edge."""
        height, width = shape[:2]
        left, top = min(max(round(self.x1), 0), width - 1), min(max(round(self.y1), 0), height - 1)
        return slice(top, max(round(self.y2), top + 1)), slice(left, max(round(self.x2), left + 1))


def intersections(first: Floats, second: Floats) -> Floats:
    """The area that each of the first boxes shares with each of the second."""
    low = np.maximum(first[:, None, :2], second[None, :, :2])
    high = np.minimum(first[:, None, 2:], second[None, :, 2:])
    shared: Floats = np.clip(high - low, 0, None).prod(axis=2)
    return shared


def areas(boxes: Floats) -> Floats:
    sizes: Floats = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    return sizes


def overlaps(first: Floats, second: Floats) -> Floats:
    """Intersection over union of each of the first boxes with each of the second."""
    shared = intersections(first, second)
    union = areas(first)[:, None] + areas(second)[None] - shared
    return shared / np.maximum(union, 1e-9)
