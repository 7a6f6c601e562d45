"""Drawing the areas of a camera's view that an export leaves unblurred."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QTransform,
)
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QWidget
from shiboken6 import isValid

from tracer_core.model.picture import Box
from tracer_core.model.review import ReviewState
from tracer_core.model.route import Waypoint, waypoints_of
from tracer_core.model.trajectory import Trajectory
from tracer_core.report.choices import Area
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.drawing import SMOOTH, pen, rect_of
from tracer_gui.look.plain_text import label
from tracer_gui.look.theme import colours
from tracer_gui.session.session import Session

_HOW = (
    "What is darkened will be blurred. Drag to show an area in every picture and video from this "
    "camera, whoever passes through it. Or press A, move the area with the arrow keys, and "
    "size it with Shift and the arrow keys. Delete removes the newest."
)
_SMALLEST_PX = 4
_KEY_STEPS = 50  # across the frame
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class AreaCanvas(QWidget):
    def __init__(self, areas: Sequence[Area]) -> None:
        super().__init__()
        self.areas = list(areas)
        self.image = QImage()
        self._waypoint: Waypoint | None = None
        self._drag: tuple[QPointF, QPointF] | None = None
        self.setMinimumSize(480, 270)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName("The frame")

    def show_frame(self, waypoint: Waypoint, image: QImage) -> None:
        self._waypoint, self.image = waypoint, image
        self.update()

    @property
    def to_widget(self) -> QTransform:
        width, height = max(self.image.width(), 1), max(self.image.height(), 1)
        scale = min(self.width() / width, self.height() / height)
        left, top = (self.width() - scale * width) / 2, (self.height() - scale * height) / 2
        return QTransform(scale, 0, 0, scale, left, top)

    def remove_newest(self) -> Area | None:
        if not self._own:
            return None
        newest = self._own[-1]
        self.areas.remove(newest)
        self.update()
        return newest

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._waypoint:
            return
        rects = [rect_of(area.box) for area in self._own]
        rects += [QRectF(*self._drag).normalized()] if self._drag else []
        hidden = _path(self.image.rect().toRectF())
        for rect in (rect_of(self._waypoint.sighting.box), *rects):
            hidden -= _path(rect)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setTransform(self.to_widget)
            painter.drawImage(0, 0, self.image)
            painter.fillPath(hidden, QColor(0, 0, 0, 140))
            painter.setPen(pen(colours().route, 2 / self.to_widget.m11()))
            painter.drawRects(rects)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = self._in_frame(event), self._in_frame(event)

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
        elif key in _ARROWS and (area := self.remove_newest()):
            right, down = (way * max(width // _KEY_STEPS, 1) for way in _ARROWS[key])
            sizes = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            rect = rect_of(area.box)
            rect = rect.adjusted(0, 0, right, down) if sizes else rect.translated(right, down)
            if not (rect.isValid() and self._add(rect)):
                self.areas.append(area)
        else:
            super().keyPressEvent(event)

    @property
    def _own(self) -> list[Area]:
        camera = self._waypoint.moment.camera if self._waypoint else None
        return [area for area in self.areas if area.camera == camera]

    def _in_frame(self, event: QMouseEvent) -> QPointF:
        return self.to_widget.inverted()[0].map(event.position())

    def _add(self, rect: QRectF) -> bool:
        self.update()
        inside = rect.toRect().intersected(self.image.rect()).toRectF()
        if not self._waypoint or min(inside.width(), inside.height()) < _SMALLEST_PX:
            return False
        box = Box(inside.left(), inside.top(), inside.right(), inside.bottom())
        self.areas.append(Area(self._waypoint.moment.camera, box))
        return True


def _path(rect: QRectF) -> QPainterPath:
    path = QPainterPath()
    path.addRect(rect)
    return path


class AreasDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        trajectories: Sequence[Trajectory],
        areas: Sequence[Area],
        on_chosen: Callable[[tuple[Area, ...]], None],
    ) -> None:
        super().__init__(parent, "Unmask an area")
        self._session, self._waypoints = session, list[Waypoint]()
        self.sightings, self.canvas = QComboBox(), AreaCanvas(areas)
        self.sightings.setAccessibleName("Sighting")
        self.sightings.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        for trajectory in trajectories:
            for each in waypoints_of(trajectory):
                if each.state is not ReviewState.REJECTED:
                    self._waypoints.append(each)
                    camera = session.words.camera(each.moment.camera)
                    time = session.words.time(each.moment.time_s)
                    self.sightings.addItem(f"{camera}, {time} · {trajectory.name}")
        self.body.addWidget(label(_HOW, "muted", wrap=True))
        self.body.addWidget(self.sightings)
        self.body.addWidget(self.canvas, 1)
        self.dismiss.setText("Cancel")
        remove = self.buttons.addButton("&Remove the newest", QDialogButtonBox.ButtonRole.ResetRole)
        remove.clicked.connect(self.canvas.remove_newest)
        self.keep = self.buttons.addButton("Done", QDialogButtonBox.ButtonRole.AcceptRole)
        self.keep.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.accepted.connect(lambda: on_chosen(tuple(self.canvas.areas)))
        self.sightings.currentIndexChanged.connect(self._load)
        self.resize(900, 660)
        self.canvas.setFocus()
        self._load(0)

    def _load(self, number: int) -> None:
        jpeg, session = self._waypoints[number].frame_jpeg, self._session
        show = partial(self._show, number)
        session.background.run(lambda _: QImage.fromData(jpeg), show, session.notice.notify)

    def _show(self, number: int, image: QImage) -> None:
        if isValid(self) and number == self.sightings.currentIndex():
            self.canvas.show_frame(self._waypoints[number], image)
