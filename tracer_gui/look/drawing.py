"""Small things that several panels paint: text, plates and crops."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPainterPath, QPen, QWheelEvent

from tracer_core.model.picture import Box
from tracer_gui.look.theme import colours

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


def sized(font: QFont, pixels: int, bold: bool = False) -> QFont:
    result = QFont(font)
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result


def pen(colour: str | QColor, width: float = 1.0, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def rect_of(box: Box) -> QRectF:
    return QRectF(box.x1, box.y1, box.width, box.height)


def wheel_zoom(event: QWheelEvent) -> float:
    """The zoom factor of a turn of the wheel: a quarter more per notch."""
    return float(1.25 ** (event.angleDelta().y() / 120))


def draw_text(
    painter: QPainter, area: QRectF, text: str, colour: str, align: Qt.AlignmentFlag = LEFT
) -> None:
    """One line in the painter's font, shortened to fit."""
    fitting = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.setPen(QColor(colour))
    painter.drawText(area, align | Qt.TextFlag.TextSingleLine, fitting)


def draw_plate(painter: QPainter, area: QRectF, colour: str | QColor, radius: float = 4) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(area, radius, radius)


def draw_crop(painter: QPainter, area: QRectF, image: QImage) -> None:
    """The whole crop, undistorted, in a rounded frame."""
    draw_plate(painter, area, colours().window, 5)
    if image.isNull():
        return
    fitted = QRectF(area)
    fitted.setSize(image.size().toSizeF().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    fitted.moveCenter(area.center())
    frame = QPainterPath()
    frame.addRoundedRect(area, 5, 5)
    painter.save()
    painter.setClipPath(frame)
    painter.drawImage(fitted, image)
    painter.restore()
