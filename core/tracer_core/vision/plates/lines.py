"""Where the lines of lettering are in a picture, and cutting them out level."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tracer_core.model.picture import Floats, Image
from tracer_core.vision.plates.networks import LINE_HEIGHT_PX, STRIDE_PX, TextNetworks

_CORE_CHANCE = 0.2
_UNCLIP = 1.5  # the finder marks a line's shrunken core, and this grows it back
_LEAST_CORE_PX = 3
_WIDEST_LINE_PX = 2400


@dataclass(frozen=True)
class Line:
    """A rectangle about (x, y), turned clockwise by `angle` radians."""

    x: float
    y: float
    width: float
    height: float
    angle: float
    score: float

    @property
    def axes(self) -> Floats:
        """Unit rows: along the line, and down across it."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.array([(cos, sin), (-sin, cos)])

    @property
    def corners(self) -> Floats:
        """Clockwise from the top left."""
        half = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (self.width / 2, self.height / 2)
        corners: Floats = half @ self.axes + (self.x, self.y)
        return corners

    def offset_of(self, other: "Line") -> tuple[float, float]:
        """How far along and how far down the other's centre lies."""
        along, down = self.axes @ (other.x - self.x, other.y - self.y)
        return float(along), float(down)

    def grown(self, along: float, across: float) -> "Line":
        """By these shares of its height."""
        return replace(
            self, width=self.width + along * self.height, height=self.height * (1 + across)
        )


def find_lines(networks: TextNetworks, picture: Image, scale: float) -> list[Line]:
    """In the picture's own pixels, having looked at it `scale` times as large."""
    height, width = picture.shape[:2]
    size = [max(round(side * scale / STRIDE_PX), 1) * STRIDE_PX for side in (width, height)]
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    chances = networks.find(np.asarray(cv2.resize(picture, size, interpolation=how), np.uint8))
    cores = (chances > _CORE_CHANCE).astype(np.uint8)
    lines = []
    for outline in cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        if min(cv2.minAreaRect(outline)[1]) + 1 >= _LEAST_CORE_PX:
            left, top, across, down = cv2.boundingRect(outline)
            patch = chances[top : top + down, left : left + across]
            points = (outline[:, 0] + 0.5) * (width / size[0], height / size[1])
            score = float(patch[patch > _CORE_CHANCE].mean())
            lines.append(_around_core(points, width / size[0], score))
    return lines


def cut_out(
    picture: Image, line: Line, height_px: int = LINE_HEIGHT_PX, stretch: float = 1
) -> Image:
    """Level, `height_px` high, and `stretch` times as wide as that would make it."""
    width_px = 8 * math.ceil(
        min(stretch * height_px * line.width / line.height, _WIDEST_LINE_PX) / 8
    )
    width_px = max(width_px, 16)
    finer = math.ceil(line.height / height_px)  # a warp alone would alias large lettering
    size = finer * width_px, finer * height_px
    steps = line.axes.T * (line.width / size[0], line.height / size[1])
    matrix = np.column_stack([steps, line.corners[0] + steps.sum(axis=1) / 2 - 0.5])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    level = cv2.warpAffine(picture, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(
        cv2.resize(level, (width_px, height_px), interpolation=cv2.INTER_AREA), np.uint8
    )


def _around_core(points: Floats, pixel: float, score: float) -> Line:
    (x, y), (width, height), degrees = cv2.minAreaRect(points.astype(np.float32))
    turns = round(degrees / 90)
    if turns % 2:
        width, height = height, width
    width, height = width + pixel, height + pixel
    margin = _UNCLIP * width * height / (width + height)
    return Line(x, y, width + margin, height + margin, math.radians(degrees - 90 * turns), score)
