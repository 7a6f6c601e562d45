"""One camera's footage with a clock of its own, for finding a moment in it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_core.model.times import local_time, parse_time
from tracer_gui.look.drawing import SMOOTH
from tracer_gui.look.parts import Scrubber, button, command, drop_down
from tracer_gui.look.plain_text import label
from tracer_gui.look.zoomable import Zoomable
from tracer_gui.session.background import Background
from tracer_gui.session.frames import FrameFeed
from tracer_gui.session.session import Session
from tracer_gui.state.notifier import Notifier
from tracer_gui.state.player import Player
from tracer_gui.state.searches import Searches
from tracer_gui.state.viewport import Viewport
from tracer_gui.video import overlay

_MAX_ZOOM = 16.0
_SCRUB_STEPS = 1_000_000


class MomentView(QWidget):
    """Its keys work while the focus is within it."""

    def __init__(self, session: Session, background: Background, title: str) -> None:
        super().__init__()
        self.problem: Notifier[str] = Notifier()
        investigation = session.investigation
        self._words, self._zone = session.words, investigation.map.timezone
        self._cameras: list[str] = []
        every = [camera.id for camera in investigation.map.cameras]
        self.player = Player(every, investigation.spans, session.player.extent)
        self.player.time_s = session.player.time_s
        self.feed = FrameFeed(0, investigation, self.player, Searches([]), background)
        self.camera = drop_down(title, "Up and Down", lambda row: self._show(self._cameras[row]))
        self.picture = _Picture(self.feed)
        self.scrubber = Scrubber(f"{title}: time", self._scrub)
        self.time = QLineEdit()
        self.time.setAccessibleName(f"{title}: go to a time")
        self.time.setFixedWidth(
            self.fontMetrics().horizontalAdvance("2026-05-04 09:01:23.400") + 24
        )
        self.time.editingFinished.connect(self._go_to_typed)

        heading = QHBoxLayout()
        heading.addWidget(label(title, "heading"))
        heading.addWidget(self.camera, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(heading)
        column.addWidget(self.picture, 1)
        column.addLayout(self._controls())
        self.feed.changed.listen(self._refresh)

    @property
    def moment(self) -> Moment | None:
        """Of the frame on screen."""
        frame = self.feed.frame
        return frame.moment if frame and frame.moment.camera in self._cameras else None

    def offer(self, cameras: Sequence[str]) -> None:
        """It shows the first."""
        self._cameras = list(cameras)
        self.camera.clear()
        self.camera.addItems([self._words.camera(camera) for camera in cameras])
        if cameras:
            self._show(cameras[0])

    def _controls(self) -> QHBoxLayout:
        row = QHBoxLayout()
        row.setSpacing(2)
        for text, keys, act, icon in (
            ("Back a second", "Shift+Left", partial(self.player.skip, -1), "rewind"),
            ("Previous frame", "Left", partial(self.feed.step, -1), "step-backward"),
            ("Next frame", "Right", partial(self.feed.step, 1), "step-forward"),
            ("On a second", "Shift+Right", partial(self.player.skip, 1), "fast-forward"),
            ("Back a minute", "PgUp", partial(self.player.skip, -60), ""),
            ("On a minute", "PgDown", partial(self.player.skip, 60), ""),
            ("Zoom in", "+ =", partial(self.picture.zoom_by, 1.5), ""),
            ("Zoom out", "-", partial(self.picture.zoom_by, 1 / 1.5), ""),
        ):
            action = command(self, text, keys, act, icon)
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            if icon:
                row.addWidget(button(action))
        row.addSpacing(6)
        row.addWidget(self.scrubber, 1)
        row.addSpacing(6)
        row.addWidget(self.time)
        return row

    def _show(self, camera: str) -> None:
        self.player.go_to(camera)
        if not any(s.start_s <= self.player.time_s < s.end_s for s in self.player.footage):
            self.player.go_to_nearest_footage()

    def _scrub(self, position: int) -> None:
        """Along this camera’s footage without its gaps, since a wrong clock can be years off."""
        left_s = self._footage_s(float("inf")) * position / (_SCRUB_STEPS + 1)
        for span in self.player.footage:
            if left_s < span.end_s - span.start_s:
                return self.player.go_to(time_s=span.start_s + left_s)
            left_s -= span.end_s - span.start_s
        return None

    def _footage_s(self, before_s: float) -> float:
        return sum(max(min(s.end_s, before_s) - s.start_s, 0) for s in self.player.footage)

    def _go_to_typed(self) -> None:
        if self.time.isModified():
            self.time.setModified(False)
            try:
                self.player.go_to(time_s=parse_time(self.time.text(), self._zone))
            except TracerError as error:
                self.problem.notify(str(error))

    def _refresh(self) -> None:
        time_s = self.moment.time_s if self.moment else self.player.time_s
        shown = local_time(time_s, self._zone).replace(tzinfo=None)
        self.time.setText(shown.isoformat(" ", "milliseconds"))
        share = self._footage_s(time_s) / (self._footage_s(float("inf")) or 1)
        if not self.scrubber.isSliderDown():
            self.scrubber.show_position(round(share * _SCRUB_STEPS), _SCRUB_STEPS)


class _Picture(Zoomable):
    def __init__(self, feed: FrameFeed) -> None:
        super().__init__(Viewport(Box(0, 0, 16, 9), _MAX_ZOOM))
        self._feed = feed
        self._pointer = QPointF()
        self.setMinimumSize(240, 135)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Picture")
        feed.changed.listen(self._refresh)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._pointer = event.position() - self._pointer, event.position()
        self.view.pan(moved.x(), moved.y())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame, area = self._feed.frame, QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.fillRect(area, QColor(overlay.BACKDROP))
            if frame:
                corners = (0, 0), (frame.bounds.x2, frame.bounds.y2)
                first, last = (QPointF(*self.view.to_widget(*corner)) for corner in corners)
                painter.drawImage(QRectF(first, last), frame.image)
            else:
                overlay.draw_problem(painter, area, self._feed.problem)
            if self.hasFocus():
                overlay.draw_footnote(painter, area, "← → a frame · Shift a second · + − zoom")

    def _refresh(self) -> None:
        if (frame := self._feed.frame) and frame.bounds != self.view.content:
            self.view.reset(frame.bounds)
        self.update()
