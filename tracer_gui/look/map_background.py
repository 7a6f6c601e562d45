"""What lies behind a map's cameras: the user's picture and the roads."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF, QTransform

from tracer_core.model.network import Backdrop
from tracer_core.model.picture import Box, Floats
from tracer_gui.look.drawing import SMOOTH, pen, rect_of
from tracer_gui.look.theme import DARK, colours
from tracer_gui.state.viewport import Viewport

_ROAD_WIDTH_M = 12.0


def backdrop_image(backdrop: Backdrop | None) -> QImage:
    """The first call for a picture decodes it, so make that one off the GUI thread."""
    return _decoded(backdrop.jpeg) if backdrop else _decoded(b"")


@lru_cache(maxsize=4)
def _decoded(jpeg: bytes) -> QImage:
    return QImage.fromData(jpeg)


class MapBackground:
    """A city has thousands of roads, so they are painted again only when the view moves."""

    def __init__(self, roads: Sequence[Floats]) -> None:
        self._roads = roads
        self._bounds = np.reshape([(*r.min(axis=0), *r.max(axis=0)) for r in roads], (-1, 4))
        self._lines: dict[int, QPolygonF] = {}
        self._painted_for: object = None
        self._painted = QImage()
        self._small = (0, 0), QImage()

    def draw(self, painter: QPainter, view: Viewport, picture: QImage, box: Box | None) -> None:
        area, ratio = painter.window(), painter.device().devicePixelRatioF()
        to_widget = QTransform(view.scale, 0, 0, view.scale, *view.to_widget(0, 0))
        wanted = area, ratio, to_widget, picture.cacheKey(), box, colours()
        if wanted != self._painted_for:
            self._painted_for = wanted
            self._painted = QImage(area.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            self._painted.setDevicePixelRatio(ratio)
            self._painted.fill(Qt.GlobalColor.transparent)
            with QPainter(self._painted) as own:
                own.setRenderHints(SMOOTH)
                own.setTransform(to_widget)
                self._paint(own, to_widget.inverted()[0].mapRect(area.toRectF()), picture, box)
        painter.drawImage(0, 0, self._painted)

    def _paint(self, painter: QPainter, seen: QRectF, picture: QImage, box: Box | None) -> None:
        scale = painter.transform().m11()
        painter.setPen(pen(colours().track, min(max(_ROAD_WIDTH_M, 2 / scale), 22 / scale)))
        low, high = self._bounds[:, :2], self._bounds[:, 2:]
        in_view = (low <= (seen.right(), seen.bottom())) & (high >= (seen.left(), seen.top()))
        for row in np.flatnonzero(in_view.all(axis=1)).tolist():
            if row not in self._lines:
                self._lines[row] = QPolygonF([QPointF(x, y) for x, y in self._roads[row].tolist()])
            painter.drawPolyline(self._lines[row])
        if box:
            painter.setOpacity(0.35 if colours() is DARK else 0.7)  # so that the marks stand out
            painter.drawImage(
                rect_of(box),
                self._shrunk(picture, box.width * scale * self._painted.devicePixelRatio()),
            )

    def _shrunk(self, picture: QImage, width_px: float) -> QImage:
        """To the next power of two. A painter that shrinks by more than half drops thin lines."""
        wanted = picture.cacheKey(), min(2 ** int(width_px).bit_length(), picture.width())
        if wanted != self._small[0]:
            smooth = Qt.TransformationMode.SmoothTransformation
            self._small = wanted, picture.scaledToWidth(wanted[1], smooth)
        return self._small[1]
