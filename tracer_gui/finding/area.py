"""Picking the cameras to search on the map."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QApplication

from tracer_gui.look.drawing import SMOOTH, draw_plate, pen
from tracer_gui.look.theme import colours, translucent
from tracer_gui.panels.camera_map import CameraMap
from tracer_gui.session.session import Session

_LEFT = Qt.MouseButton.LeftButton
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
_TICK = QPolygonF([QPointF(-3.5, 0), QPointF(-1, 2.8), QPointF(3.8, -2.8)])


class AreaMap(CameraMap):
    """With no camera `picked`, all are searched. The right button pans."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picked: set[str] = set()
        points = session.layout.cameras
        self._cameras = sorted(points, key=points.__getitem__)
        self._cursor = 0
        self._band: QRectF | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Area. Arrows go from camera to camera, and Space picks one.")

    def pick(self, cameras: set[str]) -> None:
        self.picked = cameras
        self.update()
        self.changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(Qt.Key(event.key())):
            self._cursor = (self._cursor + step) % len(self._cameras)
            self.update()
        elif event.key() == Qt.Key.Key_Space:
            self.pick(self.picked ^ {self._cameras[self._cursor]})
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & _LEFT:
            self._band = QRectF(self._pressed_at, event.position()).normalized()
            self.update()
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._band, at = None, event.position()
        if event.button() != _LEFT:
            return
        if (at - self._pressed_at).manhattanLength() < QApplication.startDragDistance():
            camera = self._camera_at(at)
            self.pick(self.picked ^ {camera} if camera else self.picked)
            return
        band = QRectF(self._pressed_at, at).normalized()
        inside = {each for each in self._cameras if band.contains(*self.position_of(each))}
        is_adding = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        self.pick(inside | self.picked if is_adding else inside)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        scheme = colours()
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for x, y in map(self.position_of, self.picked):
                draw_plate(painter, QRectF(x - 8, y - 8, 16, 16), scheme.accent, 8)
                painter.setPen(pen(scheme.on_accent, 1.8))
                painter.drawPolyline(_TICK.translated(x, y))
            painter.setPen(pen(scheme.accent, 1.2, dashed=True))
            painter.setBrush(translucent(scheme.accent, 0.12))
            if self._band:
                painter.drawRect(self._band)
            if self.hasFocus():
                painter.drawEllipse(QPointF(*self.position_of(self._cameras[self._cursor])), 13, 13)
