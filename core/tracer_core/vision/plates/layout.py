"""Which lines of lettering make up one registration, seen from close to."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tracer_core.model.picture import Box, Image
from tracer_core.vision.plates.lines import Line, cut_out, enclosing, find_lines
from tracer_core.vision.plates.networks import TextNetworks
from tracer_core.vision.plates.panel import on_same_ground

_CLOSE_HEIGHT_PX = 32  # the finder outlines lettering of about this height best
_CLOSE_MOST_PX = 448
_LEAST_SCORE = 0.55
_STEEP = math.radians(12)  # the finder loses steeper lettering, or outlines only a part of it
# A state's name or a dealer's frame is lower than this share of the registration's height.
_SAME_SIZE = 0.68
_WIDEST_GAP = 0.9  # in heights: room for a seal or a sticker
_LONGEST_ROW = 4.2  # in heights: each row of a two-line plate is short


def rows_at(networks: TextNetworks, picture: Image, seed: Line) -> list[Line]:
    """The one or two rows of the largest lettering where `seed` is, top first."""
    lines = _close_look(networks, picture, seed)
    here = [line for line in lines if seed.contains(line) or line.contains(seed)]
    if not here:
        return []
    main = max(here, key=lambda line: line.height * line.width**0.3)
    lines = [line for line in lines if line is main or on_same_ground(picture, main, line)]
    row = _whole_row(main, lines)
    others = [_whole_row(line, lines) for line in lines if not row.contains(line)]
    second = next((other for other in others if _stacked(row, other)), None)
    return sorted([row, second], key=lambda line: row.offset_of(line)[1]) if second else [row]


def _close_look(networks: TextNetworks, picture: Image, seed: Line) -> list[Line]:
    short = seed.width < _LONGEST_ROW * seed.height
    around = seed.grown(5 if short else 3, 3 if short else 1.5)
    look = _lines_levelled if abs(seed.angle) > _STEEP else _lines_as_they_lie
    lines = look(networks, picture, around, _CLOSE_HEIGHT_PX / seed.height)
    return [line for line in lines if line.score >= _LEAST_SCORE]


def _lines_as_they_lie(
    networks: TextNetworks, picture: Image, around: Line, scale: float
) -> list[Line]:
    left, top = np.maximum(around.corners.min(axis=0), 0).round().tolist()
    patch = Box(left, top, *around.corners.max(axis=0).tolist()).crop(picture)
    lines = find_lines(networks, patch, min(scale, _CLOSE_MOST_PX / max(patch.shape)))
    return [replace(line, x=line.x + left, y=line.y + top) for line in lines]


def _lines_levelled(
    networks: TextNetworks, picture: Image, around: Line, scale: float
) -> list[Line]:
    scale = min(scale, _CLOSE_MOST_PX / max(around.width, around.height))
    size = math.ceil(around.width * scale), math.ceil(around.height * scale)
    found = []
    for line in find_lines(networks, cut_out(picture, around, size, upright=True), 1):
        shares = np.array([line.x, line.y]) / size - 0.5
        x, y = (around.sides(upright=True) @ shares + (around.x, around.y)).tolist()
        angle = around.angle + line.angle
        found.append(Line(x, y, line.width / scale, line.height / scale, angle, line.score))
    return found


def _whole_row(line: Line, lines: Sequence[Line]) -> Line:
    """With the pieces that a wide gap has parted from it."""
    pieces = [line]
    for other in sorted(lines, key=lambda other: abs(line.offset_of(other)[0])):
        row = enclosing(pieces)
        along, down = row.offset_of(other)
        gap = abs(along) - (row.width + other.width) / 2
        level = abs(down) < 0.3 * line.height
        if (
            other is not line
            and _same_size(line, other)
            and level
            and gap < _WIDEST_GAP * row.height
        ):
            pieces.append(other)
    return enclosing(pieces)


def _stacked(first: Line, second: Line) -> bool:
    along, down = first.offset_of(second)
    height = (first.height + second.height) / 2
    return (
        _same_size(first, second)
        and max(first.width, second.width) < _LONGEST_ROW * height
        and abs(along) < 0.3 * max(first.width, second.width)
        and 0.5 * height < abs(down) < 1.4 * height
    )


def _same_size(first: Line, second: Line) -> bool:
    return abs(math.log(first.height / second.height)) < -math.log(_SAME_SIZE)
