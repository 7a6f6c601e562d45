"""The lit lamps of a junction's signals, in step with the traffic that obeys them."""

from collections.abc import Sequence

import cv2
import numpy as np

from tracer_core.simulate.render.arms import Arm
from tracer_core.simulate.render.backdrop import Backdrop
from tracer_core.simulate.render.furniture import LENS_FORWARD_M, LENS_HEIGHTS_M
from tracer_core.simulate.render.layers import Layer, Rectangle
from tracer_core.simulate.render.projection import SUBPIXEL_BITS, subpixels
from tracer_core.simulate.roads import Aspect

_GLOW_BGR = {
    Aspect.GREEN: (150, 255, 70),
    Aspect.AMBER: (40, 190, 255),
    Aspect.RED: (56, 64, 255),
}
_LENS = np.array([(0, np.cos(a), np.sin(a)) for a in np.linspace(0, 2 * np.pi, 12)]) * 0.1
_HEAD_REACH_M = 0.45  # a surface further than this from a lens is something in front of it


class SignalLamps:
    def __init__(self, backdrop: Backdrop, arms: Sequence[Arm]) -> None:
        self._cycles: list[list[Layer | None]] = []
        for arm in arms:
            if arm.aspects:
                lamps = {aspect: _lamp(backdrop, arm, aspect) for aspect in Aspect}
                self._cycles.append([lamps[aspect] for aspect in arm.aspects])

    def lit(self, traffic_s: float) -> list[Layer]:
        """`traffic_s` counts from the start of the simulation, warm-up included."""
        return [lamp for cycle in self._cycles if (lamp := cycle[int(traffic_s) % len(cycle)])]


def _lamp(backdrop: Backdrop, arm: Arm, aspect: Aspect) -> Layer | None:
    post = arm.sign_post
    lens = post.place(_LENS + np.array([LENS_FORWARD_M, 0, LENS_HEIGHTS_M[aspect] - 0.02]))
    pixels = backdrop.view.project(lens)[:, :2]
    area = Rectangle.around(pixels[:, 0], pixels[:, 1], margin_px=4).overlap(backdrop.frame)
    if not area or post.along @ (backdrop.eye[:2] - post.at) <= 0:
        return None
    disc = np.zeros((area.height, area.width), np.uint8)
    corners = subpixels(pixels - (area.left, area.top))
    cv2.fillConvexPoly(disc, corners, (255,), cv2.LINE_AA, SUBPIXEL_BITS)
    disc[np.linalg.norm(backdrop.places[area.window] - lens[0], axis=2) > _HEAD_REACH_M] = 0
    opacity = np.asarray(cv2.GaussianBlur(disc, (0, 0), 0.8), np.uint8)
    colour = (opacity[..., None] / 255 * _GLOW_BGR[aspect]).astype(np.uint8)
    return Layer.of(area, opacity, colour)
