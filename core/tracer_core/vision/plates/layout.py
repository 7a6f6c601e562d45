"""Which lines of lettering make up one registration, seen from close to."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tracer_core.model.picture import Box, Image
from tracer_core.vision.plates.lines import Line, enclosing, find_lines
from tracer_core.vision.plates.networks import TextNetworks
from tracer_core.vision.plates.panel import on_same_ground

_CLOSE_HEIGHT_PX = 32  # the finder outlines lettering of about this height best
_CLOSE_MOST_PX = 448
_LEAST_SCORE = 0.55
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
    corners = seed.grown(5 if short else 3, 3 if short else 1.5).corners
    left, top = np.maximum(corners.min(axis=0), 0).round().tolist()
    patch = Box(left, top, *corners.max(axis=0).tolist()).crop(picture)
    scale = min(_CLOSE_HEIGHT_PX / seed.height, _CLOSE_MOST_PX / max(patch.shape))
    return [
        replace(line, x=line.x + left, y=line.y + top)
        for line in find_lines(networks, patch, scale)
        if line.score >= _LEAST_SCORE
    ]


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
