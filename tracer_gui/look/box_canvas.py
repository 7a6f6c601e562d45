"""A frame on which rectangles are drawn, with the mouse or with keys."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from tracer_core.model.picture import Box
from tracer_gui.look.drawing import SMOOTH, pen, rect_of
from tracer_gui.look.theme import colours

_SMALLEST_PX = 4
_KEY_STEPS = 50  # across the frame
ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class BoxCanvas(QWidget):
    """`boxes` are in the image's pixels, oldest first."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.boxes: list[Box] = []
        self._drag: tuple[QPointF, QPointF] | None = None
        self.setMinimumSize(480, 270)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName("The frame")

    @property
    def to_widget(self) -> QTransform:
        width, height = max(self.image.width(), 1), max(self.image.height(), 1)
        scale = min(self.width() / width, self.height() / height)
        left, top = (self.width() - scale * width) / 2, (self.height() - scale * height) / 2
        return QTransform(scale, 0, 0, scale, left, top)

    def remove_newest(self) -> Box | None:
        self.update()
        return self.boxes.pop() if self.boxes else None

    def paint_boxes(self, painter: QPainter, rects: list[QRectF]) -> None:
        painter.setPen(pen(colours().route, 2 / self.to_widget.m11()))
        painter.drawRects(rects)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        rects = [rect_of(box) for box in self.boxes]
        rects += [QRectF(*self._drag).normalized()] if self._drag else []
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setTransform(self.to_widget)
            painter.drawImage(0, 0, self.image)
            self.paint_boxes(painter, rects)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self._in_frame(event)
        if event.button() != Qt.MouseButton.RightButton:
            self._drag = at, at
        elif under := [box for box in self.boxes if box.contains(at.x(), at.y())]:
            self.boxes.remove(under[-1])
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = self._drag[0], self._in_frame(event)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            start, self._drag = self._drag[0], None
            self._add(QRectF(start, self._in_frame(event)).normalized())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, (width, height) = Qt.Key(event.key()), (self.image.width(), self.image.height())
        if key == Qt.Key.Key_A:
            self._add(QRectF(0.4 * width, 0.4 * height, 0.2 * width, 0.2 * height))
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove_newest()
        elif key in ARROWS and (box := self.remove_newest()):
            right, down = (way * max(width // _KEY_STEPS, 1) for way in ARROWS[key])
            sizes = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            rect = rect_of(box)
            rect = rect.adjusted(0, 0, right, down) if sizes else rect.translated(right, down)
            if not (rect.isValid() and self._add(rect)):
                self.boxes.append(box)
        else:
            super().keyPressEvent(event)

    def _in_frame(self, event: QMouseEvent) -> QPointF:
        return self.to_widget.inverted()[0].map(event.position())

    def _add(self, rect: QRectF) -> bool:
        self.update()
        inside = rect.toRect().intersected(self.image.rect()).toRectF()
        if min(inside.width(), inside.height()) < _SMALLEST_PX:
            return False
        self.boxes.append(Box(inside.left(), inside.top(), inside.right(), inside.bottom()))
        return True
