"""What a search is doing or why it ended, and what the analyst can do next."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from tracer_core.model.trajectory import Trajectory
from tracer_gui.look.parts import button, command
from tracer_gui.look.plain_text import ShortenedLabel, label
from tracer_gui.panels.wanted_dialog import WantedDialog
from tracer_gui.session.session import Session
from tracer_gui.state import wording

_INTERRUPTED = "Tracer closed before this search ended. What it had found by then is kept."
_KEEP_LOOKING = "Look further before and after, for a vehicle that stopped out of view (K)"
_CONTINUE = "Carry on from where the search stopped (K)"
_SWEEP = "Examine what is left at a frame a second or closer. This takes longer (Shift+K)"


def _offer(action: QAction, caption: str) -> QToolButton:
    made = button(action, caption, "offer")
    made.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
    return made


class SearchStatus(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.state, self.effort = label(role="strong"), ShortenedLabel(role="muted")
        self.reason, self.caveat = label(role="small", wrap=True), label(role="aside", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 4)
        column.setSpacing(2)
        for text in (self.state, self.effort, self.reason, self.caveat):
            column.addWidget(text)
        column.addLayout(self._offers())

    def _offers(self) -> QGridLayout:
        session, go_on = self._session, self._session.run.keep_looking
        self.keep_looking = _offer(
            command(self, "Keep looking, or continue", "K", go_on), "Keep looking"
        )
        sweep = command(self, "Thorough sweep", "Shift+K", partial(go_on, sweep=True))
        sweep.setToolTip(_SWEEP)
        self.sweep = _offer(sweep, "Thorough sweep")
        closest = command(
            self, "Vehicles that fell short", "E", session.view_closest, "car-search-outline"
        )
        wanted = command(self, "Footage to ask for", "A", self._list_wanted, "help-box-outline")
        self.closest, self.wanted = button(closest, closest.text()), button(wanted, wanted.text())
        grid = QGridLayout()
        grid.setContentsMargins(0, 2, 0, 0)
        grid.setSpacing(3)
        grid.addWidget(self.closest, 0, 0, 1, 2)
        grid.addWidget(self.wanted, 1, 0, 1, 2)
        for place, offer in enumerate((self.keep_looking, self.sweep)):
            offer.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            grid.addWidget(offer, 2, place)
        return grid

    def show_search(self, trajectory: Trajectory) -> None:
        searches, ended = self._session.searches, trajectory.ended
        live, round_ = searches.shown_is_live, searches.round
        self.state.setText(wording.search_state(trajectory, searches.phase if live else None))
        self.effort.setText(wording.effort(trajectory))
        # While live it keeps four lines' room, so that the bars hold still as reasons change.
        self.reason.setMinimumHeight(4 * self.fontMetrics().lineSpacing() if live else 0)
        if live:
            self.reason.setText(round_.reason if round_ else "Choosing where to look first.")
        else:
            self.reason.setText(ended.reason if ended else _INTERRUPTED)
        left = ended.unexamined if ended else None
        self.caveat.setText(wording.ONLY_A_SAMPLE if left is None else wording.unexamined(left))
        self.caveat.setVisible(not live)
        self._show_offers(wording.ran_to_its_end(trajectory))

    def _show_offers(self, finished: bool) -> None:
        searches, can_go_on = self._session.searches, self._session.run.can_go_on
        action = self.keep_looking.defaultAction()
        action.setIconText("Keep looking" if finished else "Continue")
        action.setToolTip(_KEEP_LOOKING if finished else _CONTINUE)
        for offer, found in ((self.closest, searches.closest), (self.wanted, searches.wanted)):
            offer.defaultAction().setIconText(f"{offer.defaultAction().text()} ({len(found)})")
        for offer, possible in (
            (self.keep_looking, can_go_on),
            (self.sweep, can_go_on),
            (self.closest, bool(searches.closest)),
            (self.wanted, bool(searches.wanted)),
        ):
            offer.defaultAction().setEnabled(possible)
            offer.setVisible(possible)

    def _list_wanted(self) -> None:
        WantedDialog(self, self._session.searches.wanted, self._session.words).open()
