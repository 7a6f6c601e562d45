"""A widget that shows one picture, whole."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tracer_gui.look.drawing import SMOOTH, draw_crop


class Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("First frame")
        self.image = QImage()

    def show_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            draw_crop(painter, QRectF(self.rect()), self.image)
