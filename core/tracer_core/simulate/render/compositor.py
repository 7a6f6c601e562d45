"""Keeping a video frame up to date by redrawing only where vehicles have moved."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from tracer_core.model.picture import Floats, Image
from tracer_core.simulate.render.layers import Layer, Rectangle
from tracer_core.simulate.render.sprites import Sprite


class Compositor:
    """`frame` is planar YUV 4:2:0, as the encoder takes it, and is redrawn in place."""

    def __init__(self, backdrop: Image, eye: Floats) -> None:
        self._backdrop, self._eye = backdrop, eye
        self._shown: list[Layer] = []
        height, width = backdrop.shape[:2]
        self.frame = np.empty((height * 3 // 2, width), np.uint8)
        self._redraw(Rectangle(0, 0, width, height))

    def compose(
        self, sprites: Sequence[Sprite], lamps: Sequence[Layer] = ()
    ) -> list[tuple[Sprite, float]]:
        """Show these sprites and no others, and return the share of each that can be seen."""
        ordered = self._far_to_near([sprite for sprite in sprites if sprite.body])
        bodies = [sprite.body for sprite in ordered if sprite.body]
        layers = [*lamps, *(sprite.shadow for sprite in sprites if sprite.shadow), *bodies]
        changed = [layer for layer in self._shown if layer not in layers]
        changed += [layer for layer in layers if layer not in self._shown]
        self._shown = layers
        for area in _merged(layer.area for layer in changed):
            self._redraw(area)
        return [
            (sprite, _visible_px(bodies[index], bodies[index + 1 :]) / sprite.area_px)
            for index, sprite in enumerate(ordered)
        ]

    def _far_to_near(self, sprites: list[Sprite]) -> list[Sprite]:
        """Distance alone would put a car behind the bus whose middle it has just passed."""
        east_m, north_m = self._eye[:2].tolist()
        waiting = sorted(
            sprites,
            key=lambda s: -((s.pose.east_m - east_m) ** 2 + (s.pose.north_m - north_m) ** 2),
        )
        ordered = []
        while waiting:
            clear = (s for s in waiting if not any(self._hides(s, other) for other in waiting))
            ordered.append(next(clear, waiting[0]))
            waiting.remove(ordered[-1])
        return ordered

    def _hides(self, near: Sprite, far: Sprite) -> bool:
        if near is far or not (near.body and far.body and near.body.area.overlap(far.body.area)):
            return False
        return bool(far.pose.shared_sides(self._eye, near.pose.footprint).all(axis=0).any())

    def _redraw(self, area: Rectangle) -> None:
        picture = self._backdrop[area.window].copy()
        for layer in self._shown:
            layer.lay_over(picture, area)
        planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
        self.frame[area.window] = planes[: area.height]
        height, width = self._backdrop.shape[:2]
        chroma = self.frame[height:].reshape(2, height // 2, width // 2)
        patch = chroma[:, area.top // 2 : area.bottom // 2, area.left // 2 : area.right // 2]
        patch[:] = planes[area.height :].reshape(patch.shape)


def _merged(areas: Iterable[Rectangle]) -> list[Rectangle]:
    merged: list[Rectangle] = []
    for area in areas:
        for other in [other for other in merged if other.overlap(area)]:
            merged.remove(other)
            area = area.joined(other)
        merged.append(area)
    return merged


def _visible_px(body: Layer, nearer: Sequence[Layer]) -> float:
    opacity = body.opacity.copy()
    for other in nearer:
        if shared := body.area.overlap(other.area):
            target = opacity[shared.inside(body.area)]
            cv2.subtract(target, other.opacity[shared.inside(other.area)], target)
    return cv2.sumElems(opacity)[0] / 255
