"""The rounds panel: a slider over every round, with the frames it examined and why."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout

from tracer_gui.look import theme
from tracer_gui.look.parts import Panel, Scrubber, button, command
from tracer_gui.look.plain_text import ShortenedLabel, label
from tracer_gui.panels.frames_examined import PAGE, FramesExamined
from tracer_gui.session.session import Session
from tracer_gui.state import wording

_ROUND_SHOWN_MS = 700  # long enough for its frames to be decoded and glanced at
_NO_ROUNDS = "Follow a vehicle in the video. Each round of the search can then be replayed here."


class RoundsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Rounds")
        self._session = session
        self.heading = ShortenedLabel(role="strong")
        self._legend = ShortenedLabel("On each vehicle: its similarity, not a chance", "aside")
        self.frames = FramesExamined(session)
        self.sentence = label(wrap=True)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self._more = command(self, "More frames of the round", "Shift+J", self._turn, "page-next")
        self._more_button = button(self._more, "More")
        self._timer = QTimer(self, interval=_ROUND_SHOWN_MS)
        self._timer.timeout.connect(session.replay.advance)
        self.header.addWidget(self.heading, 1)
        self.header.addWidget(self._legend)
        self.header.addWidget(self._more_button)
        self.body.addWidget(self.sentence)
        self.body.addWidget(self.frames, 1)
        self.body.addLayout(self._controls())
        for source in (session.searches, session.replay):
            source.changed.listen(self._refresh)
        self._refresh()

    def _controls(self) -> QHBoxLayout:
        replay, row = self._session.replay, QHBoxLayout()
        row.setSpacing(2)
        self.moves = [
            command(self, *each)
            for each in (
                ("Previous hop", "<", partial(replay.step_hop, -1), "skip-previous"),
                ("Previous round", ",", partial(replay.step, -1), "step-backward"),
                ("Play the rounds, or pause", "/", replay.toggle_playing, "play"),
                ("Next round", ".", partial(replay.step, 1), "step-forward"),
                ("Next hop", ">", partial(replay.step_hop, 1), "skip-next"),
            )
        ]
        self._play = self.moves[2]
        for action in self.moves:
            row.addWidget(button(action))
        self.slider = Scrubber("Round", replay.go_to)
        row.addSpacing(6)
        row.addWidget(self.slider, 1)
        return row

    def _turn(self) -> None:
        self.frames.next_page()
        self._refresh()

    def _refresh(self) -> None:
        session, searches = self._session, self._session.searches
        rounds = searches.shown.rounds if searches.shown else []
        self.slider.setEnabled(bool(rounds))
        for action in self.moves:
            action.setEnabled(bool(rounds))
        theme.set_icon(self._play, "pause" if session.replay.playing else "play")
        if not session.replay.playing:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        if not searches.stepping:
            return
        round_ = searches.round
        self.frames.show_round(round_)
        self.slider.show_position(searches.place, max(len(rounds) - 1, 0))
        self.sentence.setText(round_.reason if round_ else _NO_ROUNDS)
        total = len(round_.probes) if round_ else 0
        self.heading.setText(
            f"{wording.round_of(round_, rounds[-1])} · {wording.count(total, 'frame')}"
            if round_
            else ""
        )
        self._legend.setVisible(bool(round_ and any(each.boxes for each in round_.probes)))
        first = self.frames.first
        self._more.setIconText(f"{first + 1} to {first + len(self.frames.probes)} of {total}")
        self._more.setEnabled(total > PAGE)
        self._more_button.setVisible(total > PAGE)
