"""The video panel: one, two or four panes, and the controls that they share."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QWidget

from tracer_gui.look.parts import SHOW_ALL, Panel, button, command, drop_down
from tracer_gui.session.session import Session
from tracer_gui.video.notice import Notice
from tracer_gui.video.pane import VideoPane
from tracer_gui.video.transport import Transport

_WAYS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_PAN_SHARE = 0.2
_LAYOUTS = (
    (1, "One pane", "rectangle-outline"),
    (2, "Two panes", "view-column-outline"),
    (4, "Four panes", "view-grid-outline"),
)


class VideoPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Video")
        self._session = session
        self._cameras = [camera.id for camera in session.investigation.map.cameras]
        self.panes = [VideoPane(session, feed) for feed in session.feeds]
        stage = self.stage = QWidget()
        grid = QGridLayout(stage)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        for index, pane in enumerate(self.panes):
            grid.addWidget(pane, *divmod(index, 2))
        self.notice = Notice(stage)
        self.transport = Transport(session)
        self.body.addWidget(stage, 1)
        self.body.addWidget(self.transport)

        self._add_camera_choice()
        self._follow = command(
            self, "Move the video with the search", "F", session.toggle_following, "crosshairs-gps"
        )
        self._follow.setCheckable(True)
        self.header.addWidget(button(self._follow, "Follow search"))
        self.header.addSpacing(8)
        self._add_picture_commands()
        self._layouts = {layout[0]: self._add_layout(*layout) for layout in _LAYOUTS}
        session.notice.listen(self.notice.say)
        session.tip.listen(self.notice.say_briefly)
        session.player.changed.listen(self._refresh)

    @property
    def active_pane(self) -> VideoPane:
        return self.panes[self._session.player.active_pane]

    def _add_camera_choice(self) -> None:
        player = self._session.player
        self.camera = drop_down(
            "Camera", "PgUp and PgDown", lambda row: player.go_to(self._cameras[row])
        )
        self.camera.setMaximumWidth(260)
        self.camera.addItems([self._session.words.camera(camera) for camera in self._cameras])
        self.header.addWidget(self.camera, 5)
        self.header.addStretch(1)
        command(self, "Previous camera", "PgUp", lambda: player.cycle_camera(-1))
        command(self, "Next camera", "PgDown", lambda: player.cycle_camera(1))
        command(self, "Next pane", "N", lambda: player.activate(player.active_pane + 1))

    def _add_picture_commands(self) -> None:
        """The Review view shares them."""
        shift = self._session.player.shift_brightness
        self.picture_controls = [
            command(self, "Darken the display", "Shift+B", partial(shift, -1), "brightness-4"),
            command(self, "Brighten the display", "B", partial(shift, 1), "white-balance-sunny"),
        ]
        for action in self.picture_controls:
            self.header.addWidget(button(action))
        self.header.addSpacing(8)
        self.picture_controls += self.add_zoom_buttons("picture", "", self._zoom_by)
        self.header.addSpacing(8)
        self.pans = [
            command(self, f"Look {way.lower()} when zoomed", f"Ctrl+{way}", partial(self._pan, *to))
            for way, to in _WAYS.items()
        ]

    def _zoom_by(self, factor: float) -> None:
        comparing = self._session.comparing
        if not comparing.is_open:
            self.active_pane.zoom_by(factor)
        elif factor == SHOW_ALL:
            comparing.fit()
        else:
            comparing.zoom_by(factor)

    def _pan(self, right: int, down: int) -> None:
        comparing = self._session.comparing
        (comparing if comparing.is_open else self.active_pane).pan(
            right * _PAN_SHARE, down * _PAN_SHARE
        )

    def _add_layout(self, count: int, text: str, icon: str) -> QAction:
        choose = partial(self._session.player.set_pane_count, count)
        action = command(self, text, str(count), choose, icon)
        action.setCheckable(True)
        self.header.addWidget(button(action))
        return action

    def _refresh(self) -> None:
        player = self._session.player
        for index, pane in enumerate(self.panes):
            pane.setVisible(index < player.pane_count)
        for count, action in self._layouts.items():
            action.setChecked(count == player.pane_count)
        self._follow.setChecked(player.follows_search)
        self.camera.setCurrentIndex(self._cameras.index(player.camera))
