"""The panel behind lettering. A plate has a small one of its own, and signwriting has none."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tracer_core.model.picture import Floats, Image
from tracer_core.vision.plates.lines import Line, cut_out

_HEIGHT_PX = 24
_REACH_ALONG_PX, _REACH_ACROSS_PX = 40, 18  # how far from the lettering a plate's edge may be
_INSET_PX = 3  # a line's outline has a margin, which may already hold the edge
_FULL_EDGE = 0.3  # of the lettering's own contrast
_LEVEL = 0.025  # radians
_UNEVEN = 0.45  # of that contrast too. Few plates vary so much behind their characters.
_BANDED_LENGTH = 3.0  # in heights. Shorter plates have pictures behind their characters instead.
_BAND_TINT = 35  # levels away from any blend of the plate's ground and ink
_BAND_FILL = 0.3  # of what is cut off with a band, the share that must be coloured


@dataclass(frozen=True)
class Panel:
    """`enclosure` runs from 0, open bodywork, to 1, an edge on all four sides.

    `overlaid` is how recorders burn in captions: dead level, in pure white or black, on a black
    box or over whatever is there.
    """

    enclosure: float
    overlaid: bool


def panel_behind(picture: Image, line: Line) -> Panel:
    along, across = _REACH_ALONG_PX, _REACH_ACROSS_PX
    width = max(round(_HEIGHT_PX * line.width / line.height), 4 * _INSET_PX)
    around = line.grown(2 * along / _HEIGHT_PX, 2 * across / _HEIGHT_PX)
    patch = cut_out(picture, around, (width + 2 * along, _HEIGHT_PX + 2 * across))
    along, across = along + _INSET_PX, across + _INSET_PX
    ground, ink = _ground_and_ink(patch[across:-across, along:-along])
    unlike = np.linalg.norm(patch - ground, axis=2) / max(np.linalg.norm(ink - ground), 20)
    rays = (
        unlike[:across, along:-along].max(axis=0),
        unlike[-across:, along:-along].max(axis=0),
        unlike[across:-across, :along].max(axis=1),
        unlike[across:-across, -along:].max(axis=1),
    )
    # An edge stops nearly every ray that leaves a side. Other lettering stops only some.
    edges = np.minimum([np.quantile(side, 0.15) / _FULL_EDGE for side in rays], 1)
    return Panel(float(np.sort(edges)[:2].mean()), _is_overlaid(picture, line))


def _is_overlaid(picture: Image, line: Line) -> bool:
    if abs(line.angle) > _LEVEL:
        return False
    lettering = _level(picture, line.grown(-0.4, 0))
    ground, ink = _ground_and_ink(lettering)
    if ground.max() < 12 and ink.min() > 150:
        return True
    grey = cv2.cvtColor(lettering, cv2.COLOR_BGR2GRAY)
    erase = cv2.MORPH_CLOSE if ground.mean() > ink.mean() else cv2.MORPH_OPEN
    low, high = np.quantile(cv2.morphologyEx(grey, erase, np.ones((7, 7), np.uint8)), (0.1, 0.9))
    darkest, lightest = np.quantile(grey, (0.03, 0.97))
    pure = darkest <= 5 or lightest >= 250
    return bool(pure and high - low > _UNEVEN * abs(ground.mean() - ink.mean()))


def tones_of(picture: Image, line: Line) -> tuple[Floats, Floats]:
    """The colours of its ground and of its ink."""
    return _ground_and_ink(_level(picture, line))


def on_same_ground(picture: Image, first: Line, second: Line) -> bool:
    (ground, ink), (other, _) = tones_of(picture, first), tones_of(picture, second)
    return bool(np.linalg.norm(other - ground) < 0.5 * np.linalg.norm(ink - ground))


def without_bands(picture: Image, line: Line) -> Line:
    """Less the coloured country band or crest at either end, which spells as a letter."""
    if line.width < _BANDED_LENGTH * line.height:
        return line
    level = _level(picture, line)
    ground, ink = _ground_and_ink(level)
    shade = (ink - ground) / max(math.dist(ink, ground), 1)
    tint = np.linalg.norm(np.cross(level - ground, shade), axis=2)
    coloured = (tint > _BAND_TINT).mean(axis=0) > 0.25
    left, right = (
        _band_px(np.flatnonzero(end[:_HEIGHT_PX]).tolist()) * line.width / len(coloured)
        for end in (coloured, coloured[::-1])
    )
    x, y = np.array([line.x, line.y]) + line.axes[0] * (left - right) / 2
    return replace(line, x=float(x), y=float(y), width=float(line.width - left - right))


def _band_px(columns: list[int]) -> int:
    """How far in the coloured columns form a band. A speck among the characters is none."""
    ends = (at + 1 for count, at in enumerate(columns, 1) if count >= _BAND_FILL * (at + 1))
    return max(ends, default=0)


def _level(picture: Image, line: Line) -> Image:
    core = line.grown(0, -0.3)
    return cut_out(picture, core, (math.ceil(_HEIGHT_PX * line.width / line.height), 16))


def _ground_and_ink(lettering: Image) -> tuple[Floats, Floats]:
    """The ground is the tone that runs between the characters and along their top and bottom."""
    grey = cv2.cvtColor(lettering, cv2.COLOR_BGR2GRAY)
    dark, light = np.quantile(grey, (0.1, 0.9))
    darks, lights = (np.median(lettering[tone], axis=0) for tone in (grey <= dark, grey >= light))
    tones = np.clip((grey - dark) / max(light - dark, 1), 0, 1)
    on_light = np.quantile(tones.mean(axis=0), (0.1, 0.9)).mean() + tones.mean() > 1
    ground = np.median(lettering[(tones > 0.5) == on_light], axis=0) if light > dark else darks
    return ground, darks if on_light else lights
