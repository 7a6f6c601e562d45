"""What is painted over the video. Its colours suit footage, so they ignore the theme."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from tracer_core.model.picture import Box
from tracer_gui.look.drawing import CENTRE, draw_plate, draw_text, pen, sized
from tracer_gui.look.theme import DARK, translucent

BACKDROP = "#0a0c10"
WHITE = "#ffffff"
POINTED = "#6fd3ff"
TITLE_HEIGHT = 30


def fitting(frame: Box, area: QRectF) -> QTransform:
    """From a frame's pixels to the middle of the area, with all of it showing."""
    scale, (x, y) = min(area.width() / frame.width, area.height() / frame.height), frame.centre
    centred = QTransform.fromTranslate(area.center().x(), area.center().y())
    return centred.scale(scale, scale).translate(-x, -y)


def draw_box(
    painter: QPainter, area: QRectF, colour: str, width: float = 2, dashed: bool = False
) -> None:
    """The dark edge keeps the line visible on any background."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for stroke in (pen(translucent(BACKDROP, 0.55), width + 2), pen(colour, width, dashed)):
        painter.setPen(stroke)
        painter.drawRoundedRect(area.adjusted(-2, -2, 2, 2), 3, 3)


def draw_corners(painter: QPainter, area: QRectF, colour: str) -> None:
    """Marks a vehicle without drawing over any of it."""
    area = area.adjusted(-4, -4, 4, 4)
    arm = min(area.width(), area.height()) / 8
    for stroke in (pen(translucent(BACKDROP, 0.55), 4), pen(colour, 2)):
        painter.setPen(stroke)
        for x, right in ((area.left(), arm), (area.right(), -arm)):
            for y, down in ((area.top(), arm), (area.bottom(), -arm)):
                painter.drawPolyline([QPointF(x + right, y), QPointF(x, y), QPointF(x, y + down)])


def draw_caption(painter: QPainter, box: QRectF, text: str, colour: str, pane: QRectF) -> None:
    """Above the box, or below it where there is no room, and always inside the pane."""
    if not pane.intersects(box):
        return
    painter.setFont(sized(painter.font(), 12, bold=True))
    area = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 14, 20)
    top = box.top() - 25 if box.top() - 25 > TITLE_HEIGHT else box.bottom() + 5
    left = min(box.center().x() - area.width() / 2, pane.right() - area.width() - 2)
    area.moveTopLeft(QPointF(max(left, 2), min(top, pane.bottom() - 22)))
    draw_plate(painter, area, colour)
    draw_text(painter, area, text, BACKDROP, CENTRE)


def draw_title(painter: QPainter, pane: QRectF, camera: str, time: str) -> None:
    painter.setFont(sized(painter.font(), 12))
    time_area = _chip(painter, time, pane.width() / 2)
    time_area.moveTopRight(pane.topRight() + QPointF(-6, 6))
    _draw_chip(painter, time_area, time)
    painter.setFont(sized(painter.font(), 12, bold=True))
    _draw_chip(painter, _chip(painter, camera, time_area.left() - 12).translated(6, 6), camera)


def draw_footnote(painter: QPainter, pane: QRectF, text: str) -> None:
    painter.setFont(sized(painter.font(), 12))
    area = _chip(painter, text, pane.width() - 12)
    area.moveBottomLeft(pane.bottomLeft() + QPointF(6, -6))
    _draw_chip(painter, area, text)


def draw_problem(painter: QPainter, pane: QRectF, text: str) -> None:
    painter.setFont(sized(painter.font(), 14))
    painter.setPen(QColor(DARK.muted))
    painter.drawText(pane.adjusted(20, 20, -20, 0), CENTRE | Qt.TextFlag.TextWordWrap, text)


def _chip(painter: QPainter, text: str, most_width: float) -> QRectF:
    return QRectF(0, 0, min(painter.fontMetrics().horizontalAdvance(text) + 16, most_width), 22)


def _draw_chip(painter: QPainter, area: QRectF, text: str) -> None:
    draw_plate(painter, area, translucent(BACKDROP, 0.72))
    draw_text(painter, area.adjusted(5, 0, -5, 0), text, WHITE, CENTRE)
