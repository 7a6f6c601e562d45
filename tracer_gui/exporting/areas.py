"""Drawing the areas of a camera's view that an export leaves unblurred."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath
from PySide6.QtWidgets import QDialogButtonBox, QWidget
from shiboken6 import isValid

from tracer_core.model.review import ReviewState
from tracer_core.model.route import Waypoint, waypoints_of
from tracer_core.model.trajectory import Trajectory
from tracer_core.report.choices import Area
from tracer_gui.look.box_canvas import BoxCanvas
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.drawing import rect_of
from tracer_gui.look.plain_text import label
from tracer_gui.look.shortened_combo import ShortenedCombo
from tracer_gui.session.session import Session

_HOW = (
    "What is darkened will be blurred. Drag to show an area in every picture and video from this "
    "camera, whoever passes through it. Or press A, move the area with the arrow keys, and "
    "size it with Shift and the arrow keys. Delete removes the newest."
)


class AreaCanvas(BoxCanvas):
    def __init__(self, areas: Sequence[Area]) -> None:
        super().__init__()
        self._elsewhere = list(areas)
        self._waypoint: Waypoint | None = None

    @property
    def areas(self) -> list[Area]:
        camera = self._waypoint.moment.camera if self._waypoint else ""
        return [*self._elsewhere, *(Area(camera, box) for box in self.boxes)]

    def show_frame(self, waypoint: Waypoint, image: QImage) -> None:
        areas, camera = self.areas, waypoint.moment.camera
        self._elsewhere = [area for area in areas if area.camera != camera]
        self.boxes = [area.box for area in areas if area.camera == camera]
        self._waypoint, self.image = waypoint, image
        self.update()

    def paint_boxes(self, painter: QPainter, rects: list[QRectF]) -> None:
        assert self._waypoint is not None
        hidden = _path(self.image.rect().toRectF())
        for rect in (rect_of(self._waypoint.sighting.box), *rects):
            hidden -= _path(rect)
        painter.fillPath(hidden, QColor(0, 0, 0, 140))
        super().paint_boxes(painter, rects)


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
        self.sightings, self.canvas = ShortenedCombo(), AreaCanvas(areas)
        self.sightings.setAccessibleName("Sighting")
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
