"""Showing the query's picture, and picking the vehicle in a photo."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget

from tracer_core.model.picture import Box
from tracer_gui.finding.subject import Subject
from tracer_gui.look.drawing import CENTRE, SMOOTH, draw_crop, pen
from tracer_gui.look.theme import DARK, colours, translucent
from tracer_gui.state.viewport import Viewport

_EMPTY = "Drop a photo here, or take the vehicle\nthat is marked or selected in the video."
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class PictureView(QWidget):
    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self._subject = subject
        self._drag: tuple[QPointF, QPointF] | None = None
        self.setMinimumHeight(130)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("The picture. Left and right pick another vehicle in a photo.")
        subject.changed.connect(self.update)

    @property
    def view(self) -> Viewport | None:
        if not (photo := self._subject.photo):
            return None
        view = Viewport(photo.whole, 1.0)
        view.resize(self.width(), self.height())
        return view

    def keyPressEvent(self, event: QKeyEvent) -> None:
        photo, step = self._subject.photo, _STEPS.get(Qt.Key(event.key()))
        if not (photo and photo.vehicles and step):
            super().keyPressEvent(event)
            return
        boxes, picked = sorted(photo.vehicles, key=lambda box: box.centre), self._subject.box
        place = boxes.index(picked) + step if picked in boxes else 0
        self._subject.pick(boxes[place % len(boxes)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = event.position(), event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = self._drag[0], event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag, view, photo = self._drag, None, self.view, self._subject.photo
        if not (drag and view and photo):
            return
        start, end = drag[0], event.position()
        if (end - start).manhattanLength() >= QApplication.startDragDistance():
            self._subject.pick(view.box_between((start.x(), start.y()), (end.x(), end.y())))
            return
        at = view.to_content(end.x(), end.y())
        if under := [box for box in photo.vehicles if box.contains(*at)]:
            self._subject.pick(under[-1])

    def paintEvent(self, event: QPaintEvent) -> None:
        subject, scheme, area = self._subject, colours(), QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            draw_crop(painter, area, subject.image)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if subject.image.isNull() or self.hasFocus():
                edge = scheme.accent if self.hasFocus() else scheme.faint
                painter.setPen(pen(edge, 1, dashed=subject.image.isNull()))
                painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            if subject.image.isNull():
                painter.setPen(pen(scheme.muted))
                painter.drawText(area, CENTRE, "Opening…" if subject.is_busy else _EMPTY)
            elif (view := self.view) and subject.photo:
                self._draw_boxes(painter, view, subject.photo.vehicles)

    def _draw_boxes(self, painter: QPainter, view: Viewport, vehicles: tuple[Box, ...]) -> None:
        def placed(box: Box) -> QRectF:
            corners = view.to_widget(box.x1, box.y1), view.to_widget(box.x2, box.y2)
            return QRectF(*(QPointF(*corner) for corner in corners))

        painter.setPen(pen(translucent(DARK.text, 0.9), 1, dashed=True))
        painter.drawRects([placed(box) for box in vehicles])
        picked = placed(self._subject.box) if self._subject.box else None
        if outline := QRectF(*self._drag).normalized() if self._drag else picked:
            for ink in (pen(translucent(DARK.window, 0.7), 4.5), pen(DARK.route, 2.5)):
                painter.setPen(ink)
                painter.drawRect(outline)
