"""Rectangles of the frame, and see-through pictures that cover them."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tracer_core.model.picture import Floats, Image


@dataclass(frozen=True)
class Rectangle:
    """Its sides are even, because the video stores one colour for each 2 × 2 pixels."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, x: Floats, y: Floats, margin_px: float) -> "Rectangle":
        left, top = (2 * math.floor((side.min() - margin_px) / 2) for side in (x, y))
        right, bottom = (2 * math.ceil((side.max() + margin_px) / 2) for side in (x, y))
        return cls(left, top, right, bottom)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def window(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def inside(self, outer: "Rectangle") -> tuple[slice, slice]:
        """Its rows and columns in a picture that covers `outer`."""
        top, left = self.top - outer.top, self.left - outer.left
        return slice(top, top + self.height), slice(left, left + self.width)

    def overlap(self, other: "Rectangle") -> "Rectangle | None":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Rectangle(left, top, right, bottom) if left < right and top < bottom else None

    def joined(self, other: "Rectangle") -> "Rectangle":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Rectangle(left, top, max(self.right, other.right), max(self.bottom, other.bottom))


@dataclass(frozen=True, eq=False)
class Layer:
    """`through` is how much of what is behind shows; `colour`, if any, is then added."""

    area: Rectangle
    opacity: Image
    through: Image
    colour: Image | None

    @classmethod
    def of(cls, area: Rectangle, opacity: Image, colour: Image | None = None) -> "Layer":
        through = cv2.cvtColor(cv2.bitwise_not(opacity), cv2.COLOR_GRAY2BGR)
        return cls(area, opacity, np.asarray(through, np.uint8), colour)

    def lay_over(self, picture: Image, covered: Rectangle) -> None:
        """Blend into a picture of the rectangle `covered`."""
        if shared := self.area.overlap(covered):
            target, own = picture[shared.inside(covered)], shared.inside(self.area)
            cv2.multiply(target, self.through[own], target, scale=1 / 255)
            if self.colour is not None:
                cv2.add(target, self.colour[own], target)
