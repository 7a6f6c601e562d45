"""The map panel: zoom, pan, and click a camera to watch it."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget

from tracer_core.model.map_layout import Point
from tracer_gui.look.badges import LEG_DASHES, kind_pen
from tracer_gui.look.drawing import SMOOTH, draw_text, sized
from tracer_gui.look.map_background import MapBackground, backdrop_image
from tracer_gui.look.parts import Panel
from tracer_gui.look.plain_text import tooltip
from tracer_gui.look.theme import colours
from tracer_gui.look.zoomable import Zoomable
from tracer_gui.panels.map_drawing import MapDrawing, Placed
from tracer_gui.session.session import Session
from tracer_gui.state.viewport import Viewport

_REACH_PX = 16
_MARGIN_PX = 40
_MAX_ZOOM = 200.0


class CameraMap(Zoomable):
    def __init__(self, session: Session) -> None:
        super().__init__(Viewport(session.layout.bounds, _MAX_ZOOM, _MARGIN_PX))
        self._session = session
        self._background = MapBackground(session.layout.roads)
        self._placed: Placed | None = None
        self._camera = ""
        self._pressed_at = self._dragged_to = QPointF()
        self.setMouseTracking(True)
        self.setMinimumSize(180, 140)
        self.setAccessibleName("Camera map")
        session.searches.changed.listen(self.update)
        session.player.changed.listen(self._on_player)

    def position_of(self, camera: str) -> Point:
        return self.view.to_widget(*self._session.layout.cameras[camera])

    def zoom_by(self, factor: float, anchor: Point | None = None) -> None:
        super().zoom_by(factor, anchor or self.position_of(self._session.player.camera))

    def _on_player(self) -> None:
        """The clock ticks many times a second, and the map shows nothing of it."""
        if self._camera == self._session.player.camera:
            return
        self._camera = self._session.player.camera
        x, y = self.position_of(self._camera)
        if not QRectF(self.rect()).contains(x, y):
            self.view.pan(self.width() / 2 - x, self.height() / 2 - y)
        self.update()

    def _camera_at(self, point: QPointF) -> str | None:
        distance_px, camera = min(
            (math.dist(self.position_of(camera), (point.x(), point.y())), camera)
            for camera in self._session.layout.cameras
        )
        return camera if distance_px <= _REACH_PX else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._dragged_to = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            moved, self._dragged_to = event.position() - self._dragged_to, event.position()
            self.view.pan(moved.x(), moved.y())
            self.update()
            return
        camera = self._camera_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if camera else Qt.CursorShape.ArrowCursor)
        self.setToolTip(tooltip(self._session.words.camera(camera)) if camera else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        moved_px = (event.position() - self._pressed_at).manhattanLength()
        camera = self._camera_at(event.position())
        if camera and moved_px < QApplication.startDragDistance():
            self._session.player.go_to(camera)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            picture = backdrop_image(self._session.investigation.map.plan.backdrop)
            self._background.draw(painter, self.view, picture, self._session.layout.picture)
            if not (self._placed and self._placed.is_current(area)):
                self._placed = Placed(self._session, self.view, area)
            MapDrawing(painter, self._session, self._placed).draw()


class _Legend(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._searches = session.searches
        self.setAccessibleName("Solid: confirmed. Dashed: proposed. Dotted: inferred.")
        self.setToolTip(
            "A leg is confirmed once both its ends are. "
            "An inferred leg runs past a camera where the vehicle was not seen."
        )
        session.searches.changed.listen(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._searches.legs:
            return
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setFont(sized(self.font(), 11))
            x, y = 2.0, self.height() / 2
            for kind in LEG_DASHES:
                area = QRectF(x + 20, 0, painter.fontMetrics().horizontalAdvance(kind) + 4, 2 * y)
                if area.right() <= self.width():
                    painter.setPen(kind_pen(kind, self._searches.colour, 2))
                    painter.drawLine(QLineF(x, y, x + 16, y))
                    draw_text(painter, area, kind, colours().muted)
                x = area.right() + 6


class MapPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Map")
        self.map = CameraMap(session)
        self.header.addWidget(_Legend(session), 1)
        self.add_zoom_buttons("map", "Alt+", self.map.zoom_by)
        self.body.addWidget(self.map, 1)
