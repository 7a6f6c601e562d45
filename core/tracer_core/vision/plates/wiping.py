"""A row of lettering without its seals, crests, bolts and dashes, which spell as characters."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tracer_core.model.picture import Image
from tracer_core.vision.plates.lines import Line, cut_out
from tracer_core.vision.plates.networks import LINE_HEIGHT_PX
from tracer_core.vision.plates.panel import tones_of

_MARGIN = 0.3  # in heights
_INK = 0.55  # of the way from the ground's tone to the ink's
_LEAST_CHARACTER = 0.42  # of the row's height
_SMALL, _SAME_HEIGHT = 0.7, 0.2  # of the characters' height


@dataclass(frozen=True, eq=False)
class Wiped:
    """`row` is its place in `picture`. `characters` counts the marks of full height."""

    picture: Image
    row: Line
    characters: int


def wiped(picture: Image, row: Line, upright: bool) -> Wiped:
    """Level, with every mark that is lower than its characters painted over."""
    height, width = LINE_HEIGHT_PX, LINE_HEIGHT_PX * row.width / row.height
    size = math.floor(width + _MARGIN * height), height
    strip = cut_out(picture, row.grown(_MARGIN, 0), size, upright)
    place = Line(size[0] / 2, height / 2, width, height, 0, row.score)
    ground, ink = tones_of(picture, row)
    inked = (strip - ground) @ (ink - ground) > _INK * math.dist(ink, ground) ** 2
    _, marks, stats, _ = cv2.connectedComponentsWithStats(inked.astype(np.uint8))
    widths, heights = stats[1:, cv2.CC_STAT_WIDTH], stats[1:, cv2.CC_STAT_HEIGHT]
    tall = heights[(heights > _LEAST_CHARACTER * height) & (widths < height)]
    if not len(tall):
        return Wiped(strip, place, 0)
    usual = np.median(tall)
    small = np.isin(marks, np.flatnonzero(heights < _SMALL * usual) + 1)
    around_small, around_rest = (
        cv2.dilate(part.astype(np.uint8), np.ones((px, px), np.uint8)) > 0
        for part, px in ((small, 7), (inked & ~small, 3))
    )
    strip[around_small & ~around_rest] = ground
    return Wiped(strip, place, int(np.count_nonzero(abs(tall / usual - 1) < _SAME_HEIGHT)))
