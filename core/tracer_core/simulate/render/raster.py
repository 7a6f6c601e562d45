"""Drawing solids with a depth test: in colour for a camera, or as heights for the sun."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Floats, Image
from tracer_core.simulate.render.projection import SUBPIXEL_BITS, Projection, subpixels
from tracer_core.simulate.render.solids import Foliage, Panel, Solid

Window = tuple[slice, slice]
_LEAF = np.array([(1.25, 0), (0.1, 0.8), (-1.25, 0), (0.1, -0.8)])
_GOLDEN_ANGLE = 2.39996


class DepthMap:
    """Keeps the nearness of the nearest surface at each pixel, starting from level ground."""

    def __init__(self, projection: Projection) -> None:
        self.projection = projection
        everything = (slice(0, projection.height), slice(0, projection.width))
        self.nearness = self._plane(np.array([0.0, 0, 1]), np.zeros(3), everything)

    def draw(self, solids: Iterable[Solid]) -> None:
        for solid in solids:
            if isinstance(solid, Panel):
                self._draw_panel(solid)
            else:
                self._draw_foliage(solid)

    def _paint_panel(self, panel: Panel, normal: Floats, window: Window, mask: Image) -> None:
        """Called with the pixels where a panel is nearest so far."""

    def _paint_foliage(
        self, foliage: Foliage, leaves: NDArray[np.int32], window: Window, mask: Image
    ) -> None:
        """Called with the pixels where foliage is nearest so far, and the leaf at each."""

    def _draw_panel(self, panel: Panel) -> None:
        outline = self.projection.outline(panel.corners)
        if not len(outline) or not (window := self._window(outline)):
            return
        (ax, ay, az), (bx, by, bz) = (panel.corners[[1, -1]] - panel.corners[0]).tolist()
        normal = np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
        # Clamped, or a panel seen edge-on would have any nearness at all at its rim.
        nearest = self.projection.project(panel.corners)[:, 2].max()
        nearness = np.minimum(self._plane(normal, panel.corners[0], window), np.float32(nearest))
        inside = np.zeros(nearness.shape, np.uint8)
        corners = subpixels(outline - (window[1].start, window[0].start))
        cv2.fillPoly(inside, [corners], (1,), cv2.LINE_8, SUBPIXEL_BITS)
        self._paint_panel(panel, normal, window, self._keep(nearness, inside, window))

    def _draw_foliage(self, foliage: Foliage) -> None:
        projected = self.projection.project(foliage.centres)
        middle = foliage.centres.mean(axis=0)
        steps = self.projection.project(middle + np.eye(3)[:2] * foliage.leaf_m)
        size_px = np.linalg.norm((steps - self.projection.project(middle))[:, :2], axis=1).max()
        turns = np.exp(1j * _GOLDEN_ANGLE * np.arange(len(projected)))[:, None]
        tips = turns * (_LEAF[:, 0] + 1j * _LEAF[:, 1]) * size_px
        outlines = projected[:, None, :2] + np.stack([tips.real, tips.imag], axis=2)
        if not (window := self._window(outlines.reshape(-1, 2))):
            return
        leaves = np.full(self.nearness[window].shape, -1, np.int32)
        corners = subpixels(outlines - (window[1].start, window[0].start))
        in_view = np.flatnonzero(self.projection.sees(foliage.centres, foliage.leaf_m))
        for leaf in in_view[np.argsort(projected[in_view, 2])].tolist():
            cv2.fillConvexPoly(leaves, corners[leaf], (leaf,), cv2.LINE_8, SUBPIXEL_BITS)
        nearness = projected[:, 2].astype(np.float32).take(leaves)
        mask = self._keep(nearness, (leaves >= 0).view(np.uint8), window)
        self._paint_foliage(foliage, leaves, window, mask)

    def _keep(self, nearness: Floats, inside: Image, window: Window) -> Image:
        mask: Image = inside & (nearness > self.nearness[window])
        cv2.copyTo(nearness, mask, self.nearness[window])
        return mask

    def _window(self, pixels: Floats) -> Window | None:
        (left, top), (right, bottom) = pixels.min(axis=0).tolist(), pixels.max(axis=0).tolist()
        rows = slice(max(int(top), 0), min(int(bottom) + 2, self.projection.height))
        columns = slice(max(int(left), 0), min(int(right) + 2, self.projection.width))
        return (rows, columns) if rows.start < rows.stop and columns.start < columns.stop else None

    def _plane(self, normal: Floats, point: Floats, window: Window) -> Floats:
        inverse = self.projection.inverse
        per_x, per_y, weight, offset = normal @ inverse[:3] - (normal @ point) * inverse[3]
        rows, columns = (np.arange(side.start, side.stop) for side in window)
        weight = -weight or 1e-12
        across = ((per_x * columns + offset) / weight).astype(np.float32)
        nearness: Floats = across + (per_y * rows / weight).astype(np.float32)[:, None]
        return nearness


class Surfaces(DepthMap):
    """Also keeps each pixel's unlit colour, with how squarely it faces the sun as a 4th channel."""

    def __init__(self, projection: Projection, ground: Image, eye: Floats, sun: Floats) -> None:
        super().__init__(projection)
        self._eye, self._sun = eye, sun
        self.colours = cv2.cvtColor(ground, cv2.COLOR_RGB2RGBA)
        self.colours[..., 3] = 255 * sun[2]

    def _paint_panel(self, panel: Panel, normal: Floats, window: Window, mask: Image) -> None:
        origin = panel.corners[0]
        outward = normal * np.sign(normal @ (self._eye - origin)) / np.linalg.norm(normal)
        facing = 255 * max(float(outward @ self._sun), 0)
        if panel.texture is None:
            paint = np.empty((*mask.shape, 4), np.uint8)
            cv2.rectangle(paint, (0, 0), mask.shape[::-1], (*panel.colour, facing), cv2.FILLED)
        else:
            paint = self._warp(panel, panel.texture, facing, window)
        cv2.copyTo(paint, mask, self.colours[window])

    def _warp(self, panel: Panel, texture: Image, facing: float, window: Window) -> Image:
        rows, columns = window
        origin = panel.corners[0]
        across, up = panel.corners[1] - origin, panel.corners[-1] - origin
        up = up - across * (up @ across) / (across @ across)
        height, width = texture.shape[:2]
        homography = self.projection.homography(origin + up, across / width, -up / height)
        shift = np.array([(1, 0, -columns.start), (0, 1, -rows.start), (0, 0, 1)])
        source = cv2.cvtColor(texture, cv2.COLOR_RGB2RGBA)
        source[..., 3] = facing
        size = (columns.stop - columns.start, rows.stop - rows.start)
        warped = cv2.warpPerspective(
            source, shift @ homography, size, borderMode=cv2.BORDER_REPLICATE
        )
        return np.asarray(warped, np.uint8)

    def _paint_foliage(
        self, foliage: Foliage, leaves: NDArray[np.int32], window: Window, mask: Image
    ) -> None:
        facing = 255 * np.clip(0.45 + 0.55 * foliage.normals @ self._sun, 0, 1)
        palette = np.column_stack([foliage.colours, facing]).clip(0, 255).astype(np.uint8)
        cv2.copyTo(palette.take(leaves, axis=0), mask, self.colours[window])
