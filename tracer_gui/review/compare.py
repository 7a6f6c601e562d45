"""The clicked vehicle beside a hit or runner-up. Both zoom and move as one."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from tracer_core.model.map_layout import Point
from tracer_core.model.picture import Box
from tracer_core.model.plates import Plate
from tracer_gui.look.drawing import SMOOTH, draw_crop, draw_text, rect_of, sized
from tracer_gui.look.theme import colours
from tracer_gui.look.zoomable import Zoomable
from tracer_gui.session.comparing import Side
from tracer_gui.session.frames import crop_image
from tracer_gui.session.session import Session
from tracer_gui.video import overlay

_PLATE = QRectF(0, 2, 150, 42)


class VehiclePane(Zoomable):
    """Shows a `side`, or else says what to do."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session.comparing.view)
        self.side: Side | None = None
        self._advice = ""
        self._session = session
        self._pointer = QPointF()
        self.setMinimumSize(200, 150)
        self.setAccessibleName(name)
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def show_side(self, side: Side | None, advice: str) -> None:
        self.side, self._advice = side, advice
        self.update()

    def to_widget(self, box: Box) -> QTransform:
        """From the frame's pixels, given that one unit of the shared view just holds the box."""
        shorter_px = min(self.width(), self.height())
        unit_px = shorter_px * max(box.width / self.width(), box.height / self.height())
        scale, (x, y) = self.view.scale / unit_px, box.centre
        origin = QTransform.fromTranslate(*self.view.to_widget(0, 0))
        return origin.scale(scale, scale).translate(-x, -y)

    def zoom_by(self, factor: float, anchor: Point | None = None) -> None:
        self._session.comparing.zoom_by(factor, anchor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._pointer = self._pointer - event.position(), event.position()
        self._session.comparing.pan(moved.x() / self.width(), moved.y() / self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area, side, words = QRectF(self.rect()), self.side, self._session.words
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.fillRect(area, QColor(overlay.BACKDROP))
            if side is None:
                overlay.draw_problem(painter, area, self._advice)
                return
            self._draw_vehicle(painter, side)
            moment = side.sighting.moment
            overlay.draw_title(painter, area, side.title, words.time(moment.time_s, tenths=True))
            size = f"{side.sighting.box.width:.0f}×{side.sighting.box.height:.0f} pixels"
            overlay.draw_footnote(painter, area, f"{words.camera(moment.camera)} · {size}")

    def _draw_vehicle(self, painter: QPainter, side: Side) -> None:
        """With no frame, the crop that the case holds stands in its place."""
        box, still = side.sighting.box, side.still
        to_widget = self.to_widget(box)
        outline = to_widget.mapRect(rect_of(box))
        if still and still.image:
            painter.drawImage(to_widget.mapRect(rect_of(still.bounds)), still.image)
        else:
            painter.drawImage(outline, crop_image(side.sighting.crop_jpeg))
        overlay.draw_corners(painter, outline, overlay.WHITE)


class PlateStrip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._plate: Plate | None = None
        self.setFixedHeight(round(_PLATE.bottom()) + 2)

    def show_side(self, side: Side | None) -> None:
        plate = self._plate = side.plate if side else None
        unread = "Plate found, and not read" if plate else "No plate found" if side else ""
        self.setAccessibleName(plate.text if plate and plate.text else unread)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        plate, area = self._plate, QRectF(self.rect())
        read = bool(plate and plate.text)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            if plate and plate.crop_jpeg:
                draw_crop(painter, _PLATE, crop_image(plate.crop_jpeg))
                area.setLeft(_PLATE.right() + 10)
            painter.setFont(sized(self.font(), 15 if read else 12, bold=read))
            text = f"Read as {self.accessibleName()}" if read else self.accessibleName()
            draw_text(painter, area, text, colours().text if read else colours().muted)
