"""Drawing masks, or the panes of a split screen, on a camera's own footage."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QDialogButtonBox, QHBoxLayout, QPushButton, QWidget
from shiboken6 import isValid

from tracer_core.model.picture import Box
from tracer_core.model.wording import count
from tracer_core.site.editing import cameras
from tracer_core.site.store import Site
from tracer_core.workflow.network import sample_frame
from tracer_gui.look.box_canvas import BoxCanvas
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.drawing import CENTRE, draw_plate, draw_text, sized
from tracer_gui.look.parts import Scrubber
from tracer_gui.look.plain_text import label
from tracer_gui.look.theme import colours
from tracer_gui.map_editor.state import Editor
from tracer_gui.session.background import Background

_KEYS = (
    "Right-click an area to remove it. With keys: A adds one, the arrows move it, Shift and the "
    "arrows size it, and Delete removes the newest."
)
_TIME_STEPS = 100


def frame_image(site: Site, camera: str, share: float) -> QImage:
    """This blocks."""
    pixels = np.ascontiguousarray(sample_frame(site, camera, share))
    height, width = pixels.shape[:2]
    return QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_BGR888).copy()


class _ShadedCanvas(BoxCanvas):
    def paint_boxes(self, painter: QPainter, rects: list[QRectF]) -> None:
        painter.setBrush(QColor(0, 0, 0, 150))
        super().paint_boxes(painter, rects)


class _NumberedCanvas(BoxCanvas):
    def paint_boxes(self, painter: QPainter, rects: list[QRectF]) -> None:
        super().paint_boxes(painter, rects)
        painter.resetTransform()
        painter.setFont(sized(self.font(), 14, bold=True))
        for number, rect in enumerate(rects, 1):
            corner = self.to_widget.map(rect.topLeft())
            plate = QRectF(corner.x() + 5, corner.y() + 5, 28, 24)
            draw_plate(painter, plate, colours().route)
            draw_text(painter, plate, str(number), colours().on_route, CENTRE)


class AreasOfView(Dialog):
    """Areas are in shares of the frame, since a camera's recordings may differ in size."""

    TITLE = HOW = DONE = ""
    CANVAS = BoxCanvas

    def __init__(self, parent: QWidget, editor: Editor, background: Background) -> None:
        super().__init__(parent, f"{self.TITLE}: {editor.camera.name[:60]}")
        self._editor, self._background, self._camera = editor, background, editor.camera
        self._areas: Sequence[Box] = ()
        self._is_loading = False
        self.canvas, self.problem = self.CANVAS(), label("Reading a frame…", "muted", wrap=True)
        self.time = Scrubber("Time in the footage", lambda _: self._load())
        self.time.show_position(0, _TIME_STEPS)
        self.tools = QHBoxLayout()
        self.tools.addWidget(label("Time", "muted"))
        self.tools.addWidget(self.time, 1)
        self.add_preset("&Remove all", ())
        self.body.addWidget(label(f"{self.HOW} {_KEYS}", "muted", wrap=True))
        self.body.addWidget(self.canvas, 1)
        self.body.addLayout(self.tools)
        self.body.addWidget(self.problem)
        self.dismiss.setText("Cancel")
        self.keep = self.buttons.addButton(self.DONE, QDialogButtonBox.ButtonRole.AcceptRole)
        self.keep.setDefault(True)
        self.buttons.accepted.connect(self._finish)
        self.resize(900, 660)
        self.canvas.setFocus()
        self._load()

    @property
    def areas(self) -> Sequence[Box]:
        if self.canvas.image.isNull():
            return self._areas
        return [_in_shares(box, self.canvas.image) for box in self.canvas.boxes]

    def show_areas(self, areas: Sequence[Box]) -> None:
        self._areas, image = areas, self.canvas.image
        self.canvas.boxes = [_in_pixels(area, image) for area in areas]
        self.canvas.update()

    def add_preset(self, caption: str, areas: Sequence[Box]) -> None:
        preset = QPushButton(caption, autoDefault=False)
        preset.clicked.connect(lambda: self.show_areas(areas))
        self.tools.addWidget(preset)

    def apply(self) -> bool:
        raise NotImplementedError

    def _finish(self) -> None:
        if self.apply():
            self.accept()
        else:
            self.problem.setText(self._editor.problem)

    def _load(self) -> None:
        if not self._is_loading:
            self._is_loading, step = True, self.time.value()
            read = partial(frame_image, self._editor.edit.site, self._camera.id, step / _TIME_STEPS)
            self._background.run(
                lambda _: read(), partial(self._loaded, step, ""), partial(self._loaded, step)
            )

    def _loaded(self, step: int, problem: str, image: QImage | None = None) -> None:
        self._is_loading = False
        if not isValid(self):
            return
        self.problem.setText(problem)
        if image:
            areas, self.canvas.image = self.areas, image
            self.show_areas(areas)
        if step != self.time.value():
            self._load()


class Masks(AreasOfView):
    TITLE, DONE, CANVAS = "Mask", "Done", _ShadedCanvas
    HOW = "Drag over what to ignore, such as a car park. No vehicle centred there is found."

    def __init__(self, parent: QWidget, editor: Editor, background: Background) -> None:
        super().__init__(parent, editor, background)
        self.show_areas(self._camera.masks)

    def apply(self) -> bool:
        words = f"{self._camera.name} has {count(len(self.areas), 'mask')}."
        return self._editor.do(words, lambda site: cameras.mask(site, self._camera.id, self.areas))


class Panes(AreasOfView):
    TITLE, DONE, CANVAS = "Cut a split screen", "Cut", _NumberedCanvas
    HOW = (
        "Choose a grid, or drag around each pane. Each becomes a camera in place of this one, and "
        "the files stay as they are."
    )

    def __init__(self, parent: QWidget, editor: Editor, background: Background) -> None:
        super().__init__(parent, editor, background)
        for side in (2, 3, 4):
            self.add_preset(f"&{side} × {side}", cameras.grid_panes(side, side))

    def apply(self) -> bool:
        words = f"Cut {self._camera.name} into {count(len(self.areas), 'camera')}."
        return self._editor.do(words, lambda site: cameras.cut(site, self._camera.id, self.areas))


def _in_pixels(area: Box, image: QImage) -> Box:
    width, height = image.width(), image.height()
    return Box(area.x1 * width, area.y1 * height, area.x2 * width, area.y2 * height)


def _in_shares(box: Box, image: QImage) -> Box:
    sides = (image.width(), image.height()) * 2
    return Box(*(round(corner / side, 6) for corner, side in zip(box.corners, sides, strict=True)))
