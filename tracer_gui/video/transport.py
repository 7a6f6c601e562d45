"""Play, step and scrub, and the timer that drives the clock."""

from PySide6.QtCore import QElapsedTimer, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QWidget

from tracer_gui.look import theme
from tracer_gui.look.parts import Scrubber, button, command, drop_down
from tracer_gui.look.plain_text import label
from tracer_gui.session.session import Session
from tracer_gui.state.player import SPEEDS

_TICK_MS = 33
_SKIP_S = 5
_SCRUB_STEPS = 1_000_000


class Transport(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        player = self._player = session.player
        self._elapsed = QElapsedTimer()
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        self._add_commands(row)

        self.speed = drop_down("Speed", "[ and ]", lambda row: player.set_speed(SPEEDS[row]))
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.scrubber = Scrubber("Time", self._scrub)
        self.scrubber.setSingleStep(_SCRUB_STEPS // 500)
        self.clock = label(role="muted")
        for widget, stretch in ((self.speed, 0), (self.scrubber, 1), (self.clock, 0)):
            row.addSpacing(6)
            row.addWidget(widget, stretch)
        player.changed.listen(self._refresh)

    def _add_commands(self, row: QHBoxLayout) -> None:
        session, player = self._session, self._player
        self._forwards = command(self, "Play or pause", "Space", self._play_or_pause, "play")
        self._backwards = command(
            self, "Play backwards", "Shift+Space", lambda: player.toggle_play(-1), "rewind"
        )
        back = command(
            self, "Previous frame", "Left", lambda: session.feed.step(-1), "step-backward"
        )
        on = command(self, "Next frame", "Right", lambda: session.feed.step(1), "step-forward")
        self.clip_controls = [back, self._forwards, on]
        for action in (back, self._backwards, self._forwards, on):
            row.addWidget(button(action))
        command(self, f"Back {_SKIP_S} seconds", "Shift+Left", lambda: player.skip(-_SKIP_S))
        command(self, f"On {_SKIP_S} seconds", "Shift+Right", lambda: player.skip(_SKIP_S))
        command(self, "Slower", "[", lambda: player.shift_speed(-1))
        command(self, "Faster", "]", lambda: player.shift_speed(1))
        command(self, "Go to this camera’s next recording", "G", player.go_to_nearest_footage)

    def _play_or_pause(self) -> None:
        self._player.toggle_play(self._player.direction or 1)

    def _tick(self) -> None:
        self._player.advance(self._elapsed.restart() / 1000)

    def _scrub(self, position: int) -> None:
        extent = self._player.extent
        share = position / _SCRUB_STEPS
        self._player.go_to(time_s=extent.start_s + share * (extent.end_s - extent.start_s))

    def _refresh(self) -> None:
        player, extent = self._player, self._player.extent
        if not player.direction:
            self._timer.stop()
        elif not self._timer.isActive():
            self._elapsed.start()
            self._timer.start()
        theme.set_icon(self._forwards, "pause" if player.direction > 0 else "play")
        theme.set_icon(self._backwards, "pause" if player.direction < 0 else "rewind")
        self.speed.setCurrentIndex(SPEEDS.index(player.speed))
        self.clock.setText(self._session.words.full_time(player.time_s))
        share = (player.time_s - extent.start_s) / (extent.end_s - extent.start_s)
        self.scrubber.show_position(round(share * _SCRUB_STEPS), _SCRUB_STEPS)
