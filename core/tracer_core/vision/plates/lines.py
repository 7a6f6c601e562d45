"""Where the lines of lettering are in a picture, and cutting them out level."""

import math
from collections.abc import Sequence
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

    def sides(self, upright: bool) -> Floats:
        """Columns: its length, and its height, either square to that or straight down."""
        along, down = self.axes
        sides = np.column_stack([along, (0, 1 / down[1]) if upright else down])
        return np.asarray(sides * (self.width, self.height))

    def offset_of(self, other: "Line") -> tuple[float, float]:
        """How far along and how far down the other's centre lies."""
        along, down = self.axes @ (other.x - self.x, other.y - self.y)
        return float(along), float(down)

    def contains(self, other: "Line") -> bool:
        """Whether the other's centre lies on it."""
        along, down = self.offset_of(other)
        return abs(along) <= self.width / 2 and abs(down) <= self.height / 2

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


def enclosing(lines: Sequence[Line]) -> Line:
    """The rectangle around them all, at the angle of the longest."""
    longest = max(lines, key=lambda line: line.width)
    places = np.vstack([line.corners for line in lines]) @ longest.axes.T
    x, y = (places.min(axis=0) + places.max(axis=0)) / 2 @ longest.axes
    width, height = np.ptp(places, axis=0)
    return Line(float(x), float(y), float(width), float(height), longest.angle, longest.score)


def cut_out(picture: Image, line: Line, size: tuple[int, int], upright: bool = False) -> Image:
    """The line, level. `upright` suits one that slopes because it is seen from aside and above:
    its strokes stay vertical, as they would not if the camera were tilted.
    """
    sides, size = line.sides(upright), (max(size[0], 1), max(size[1], 1))
    finer = math.ceil(line.height / size[1])  # a warp alone would alias large lettering
    fine = finer * size[0], finer * size[1]
    first = np.array([line.x, line.y]) + (sides / fine - sides).sum(axis=1) / 2 - 0.5
    matrix, flags = np.column_stack([sides / fine, first]), cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    level = cv2.warpAffine(picture, matrix, fine, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(level, size, interpolation=cv2.INTER_AREA), np.uint8)


def strip_of(picture: Image, line: Line, stretch: float = 1, upright: bool = False) -> Image:
    """As the speller takes it. Its widths are few, since OpenVINO prepares for each anew."""
    width_px = min(stretch * LINE_HEIGHT_PX * line.width / line.height, _WIDEST_LINE_PX)
    return cut_out(picture, line, (16 * math.ceil(width_px / 16), LINE_HEIGHT_PX), upright)


def _around_core(points: Floats, pixel: float, score: float) -> Line:
    (x, y), (width, height), degrees = cv2.minAreaRect(points.astype(np.float32))
    turns = round(degrees / 90)
    if turns % 2:
        width, height = height, width
    width, height = width + pixel, height + pixel
    margin = _UNCLIP * width * height / (width + height)
    return Line(x, y, width + margin, height + margin, math.radians(degrees - 90 * turns), score)
