"""Pictures of walls and roofs: brick or render, windows, doors, shop fronts and tiles."""

from dataclasses import dataclass

import cv2
import numpy as np

from tracer_core.model.picture import Image
from tracer_core.simulate.fleet import Rgb
from tracer_core.simulate.render.solids import Extent

STOREY_M = 3.0
_PX_PER_M = 36
_FRAME = (232, 230, 222)


@dataclass(frozen=True)
class Style:
    """`shop` is the name over the shop front, or empty for a house."""

    wall: Rgb
    brick: bool
    trim: Rgb
    roof: Rgb
    shutters: bool
    shop: str


def wall_texture(
    style: Style, width_m: float, storeys: int, entrance: bool, rng: np.random.Generator
) -> Image:
    height_m = storeys * STOREY_M
    wall = _Wall(masonry(style, width_m, height_m, rng))
    wall.fill((0, width_m), (0, 0.4), _shaded(style.wall, 0.62))
    bays = max(int(width_m / 2.5), 1)
    for storey in range(1 if style.shop else 0, storeys):
        if storey:
            wall.fill((0, width_m), (storey * STOREY_M, storey * STOREY_M + 0.14), _FRAME)
        for bay in range(bays):
            middle_m = (bay + 0.5) * width_m / bays
            if entrance and storey == 0 and bay == bays // 2:
                wall.door(middle_m, style.trim)
            else:
                wall.window(middle_m, storey * STOREY_M + 0.95, style, rng)
    if style.shop:
        wall.shop_front(width_m, style, rng)
    return wall.pixels


def masonry(style: Style, width_m: float, height_m: float, rng: np.random.Generator) -> Image:
    if style.brick:
        return _courses(style.wall, (width_m, height_m), (12, 5), 0.07, 1.16, rng)
    return _courses(style.wall, (width_m, height_m), (3, 3), 0.015, 1.0, rng)


def roof_texture(colour: Rgb, width_m: float, slope_m: float, rng: np.random.Generator) -> Image:
    return _courses(colour, (width_m, slope_m), (10, 11), 0.07, 0.66, rng)


def _courses(
    colour: Rgb,
    size_m: Extent,
    unit_px: tuple[int, int],
    spread: float,
    joint: float,
    rng: np.random.Generator,
) -> Image:
    """Staggered rows of bricks or tiles. `joint` is the brightness of the lines between them."""
    width, height = (round(side_m * _PX_PER_M) for side_m in size_m)
    across, down = unit_px
    shades = rng.normal(128, 128 * spread, (height // down + 1, width // across + 2))
    gain = shades.astype(np.uint8).repeat(across, axis=1)
    gain[:, ::across] = 64 * (1 + joint)
    gain[::2] = np.roll(gain[::2], across // 2, axis=1)
    gain = gain.repeat(down, axis=0)[:height, :width]
    gain[::down] = 128 * joint
    planes = [cv2.convertScaleAbs(gain, alpha=channel / 128) for channel in colour]
    return np.asarray(cv2.merge(planes), np.uint8)


def _shaded(colour: Rgb, gain: float) -> Rgb:
    return colour[0] * gain, colour[1] * gain, colour[2] * gain


class _Wall:
    """Draws in metres from the wall's bottom left."""

    def __init__(self, pixels: Image) -> None:
        self.pixels = pixels

    def fill(self, x: Extent, z: Extent, colour: Rgb) -> None:
        cv2.rectangle(self.pixels, self._pixel(x[0], z[0]), self._pixel(x[1], z[1]), colour, -1)

    def glass(self, x: Extent, z: Extent, gain: float) -> None:
        levels = np.linspace(*z, 7)
        for step in range(6):
            colour = (40 + 8 * step, 52 + 10 * step, 62 + 13 * step)
            self.fill(x, (levels[step], levels[step + 1]), _shaded(colour, gain))
        self.fill(x, (z[1] - 0.09, z[1]), (30, 34, 40))

    def window(self, x: float, sill: float, style: Style, rng: np.random.Generator) -> None:
        top = sill + 1.45
        if style.shutters:
            self.fill((x - 0.98, x + 0.98), (sill, top), style.trim)
        self.fill((x - 0.6, x + 0.6), (sill, top + 0.06), _FRAME)
        self.glass((x - 0.5, x + 0.5), (sill + 0.1, top - 0.04), rng.uniform(0.7, 1.2))
        if rng.random() < 0.5:
            for left in (x - 0.5, x + 0.32):
                self.fill((left, left + 0.18), (sill + 0.1, top - 0.14), (176, 172, 160))
        self.fill((x - 0.02, x + 0.02), (sill, top), _FRAME)
        self.fill((x - 0.5, x + 0.5), (sill + 0.92, sill + 0.95), _FRAME)
        self.fill((x - 0.68, x + 0.68), (sill - 0.16, sill), _shaded(style.wall, 0.55))
        self.fill((x - 0.7, x + 0.7), (sill - 0.08, sill), (210, 206, 196))

    def door(self, x: float, colour: Rgb) -> None:
        self.fill((x - 0.64, x + 0.64), (0, 2.5), _FRAME)
        self.fill((x - 0.5, x + 0.5), (0.1, 2.05), colour)
        self.glass((x - 0.5, x + 0.5), (2.12, 2.42), 1)
        for left in (x - 0.38, x + 0.07):
            for z in ((0.3, 0.9), (1.1, 1.85)):
                self.fill((left, left + 0.3), z, _shaded(colour, 0.75))

    def shop_front(self, width_m: float, style: Style, rng: np.random.Generator) -> None:
        self.fill((0.35, width_m - 0.35), (0, 3.0), style.trim)
        panes = max(int(width_m / 1.7), 2)
        edges = np.linspace(0.5, width_m - 0.5, panes + 1)
        for pane in range(panes):
            left, right = edges[pane] + 0.07, edges[pane + 1] - 0.07
            is_door = pane == panes // 2
            self.glass((left, right), (0.15 if is_door else 0.55, 2.25), rng.uniform(0.8, 1.1))
            for x in () if is_door else np.arange(left + 0.12, right - 0.3, 0.34):
                red, green, blue = rng.uniform((110, 90, 70), (190, 150, 120))
                self.fill((x, x + 0.2), (0.58, rng.uniform(0.75, 1.15)), (red, green, blue))
        font, scale = cv2.FONT_HERSHEY_DUPLEX, 0.62
        (text_px, _), _ = cv2.getTextSize(style.shop, font, scale, 2)
        start = self._pixel((width_m - text_px / _PX_PER_M) / 2, 2.47)
        cv2.putText(self.pixels, style.shop, start, font, scale, (244, 236, 212), 2, cv2.LINE_AA)

    def _pixel(self, x: float, z: float) -> tuple[int, int]:
        return round(x * _PX_PER_M), len(self.pixels) - round(z * _PX_PER_M)
