"""A widget that shows its content through a viewport, which the wheel zooms."""

from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from tracer_core.model.map_layout import Point
from tracer_gui.look.drawing import wheel_zoom
from tracer_gui.state.viewport import Viewport


class Zoomable(QWidget):
    def __init__(self, view: Viewport) -> None:
        super().__init__()
        self.view = view

    def zoom_by(self, factor: float, anchor: Point | None = None) -> None:
        self.view.zoom_by(factor, anchor)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.resize(self.width(), self.height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(wheel_zoom(event), (event.position().x(), event.position().y()))
