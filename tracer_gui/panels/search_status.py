"""What a search is doing or why it ended, and what the analyst can do next."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from tracer_core.model.events import RoundDone, Unreadable
from tracer_core.model.trajectory import Trajectory
from tracer_gui.look.parts import button, command
from tracer_gui.look.plain_text import ShortenedLabel, label, tooltip
from tracer_gui.panels.wanted_dialog import WantedDialog
from tracer_gui.session.session import Session
from tracer_gui.state import wording

_INTERRUPTED = "Tracer closed before this search ended. What it had found by then is kept."
_MARKS = "The mark on each bar is where it stood before this round."
_CLOCKS = (
    "Also look minutes and whole hours off (Alt+K). "
    "The trail ends by cameras whose clocks nobody has checked: "
)
_KEEP_LOOKING = (
    "Keep looking",
    "Look further before and after, for a vehicle that stopped out of view",
)
_CONTINUE = "Continue", "Carry on from where the search stopped"
_REPLAN = "Re-plan", "Search on from the hits that stand after your decisions"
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
        column.setContentsMargins(0, 4, 0, 4)
        column.setSpacing(2)
        self.stale = label(role="warning", wrap=True)
        self.unreadable = label(role="warning", wrap=True)
        for text in (
            self.state,
            self.effort,
            self.reason,
            self.caveat,
            self.stale,
            self.unreadable,
        ):
            column.addWidget(text)
        column.addLayout(self._offers())
        for offer in self.findChildren(QToolButton):
            offer.hide()  # or they would all count towards the window's least height

    def _offers(self) -> QGridLayout:
        session, go_on = self._session, self._session.run.keep_looking
        self.keep_looking = _offer(
            command(self, "Keep looking, or continue", "K", session.run.go_on), "Keep looking"
        )
        sweep = command(self, "Thorough sweep", "Shift+K", partial(go_on, sweep=True))
        sweep.setToolTip(_SWEEP)
        self.sweep = _offer(sweep, "Thorough sweep")
        closest = command(
            self, "Vehicles that fell short", "E", session.view_closest, "car-search-outline"
        )
        wanted = command(self, "Footage to ask for", "A", self._list_wanted, "help-box-outline")
        self.closest, self.wanted = button(closest, closest.text()), button(wanted, wanted.text())
        wider = partial(go_on, doubt_clocks=True)
        clocks = command(self, "Allow for wrong clocks", "Alt+K", wider, "clock-alert-outline")
        rerun = command(
            self, "Search again, as the site is now", "F5", session.run.rerun, "refresh"
        )
        self.clocks, self.rerun = button(clocks, clocks.text()), _offer(rerun, "Search again")
        grid = QGridLayout()
        grid.setContentsMargins(0, 2, 0, 0)
        grid.setHorizontalSpacing(3)
        grid.setVerticalSpacing(1)
        for row, offer in enumerate((self.rerun, self.closest, self.wanted, self.clocks)):
            grid.addWidget(offer, row, 0, 1, 2)
        for place, offer in enumerate((self.keep_looking, self.sweep)):
            offer.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            grid.addWidget(offer, 4, place)
        return grid

    def show_search(self, trajectory: Trajectory) -> None:
        searches, ended = self._session.searches, trajectory.ended
        live, round_ = searches.shown_is_live, searches.round
        self._show_offers(wording.ran_to_its_end(trajectory))
        self._show_unreadable(ended.unreadable if ended and searches.replayed is None else ())
        if round_ and searches.replayed is not None:
            self._show_replayed(round_)
            return
        self.state.setText(wording.search_state(trajectory, searches.phase if live else None))
        self.effort.setText(wording.effort(trajectory))
        # While live it keeps four lines' room, so that the bars hold still as reasons change.
        self.reason.setMinimumHeight(4 * self.fontMetrics().lineSpacing() if live else 0)
        if live and searches.stepping:
            self.reason.setText(_MARKS)
        elif live:
            self.reason.setText(round_.reason if round_ else "Choosing where to look first.")
        else:
            self.reason.setText(ended.reason if ended else _INTERRUPTED)
        left = ended.unexamined if ended else None
        self.caveat.setText(wording.ONLY_A_SAMPLE if left is None else wording.unexamined(left))
        self.caveat.setVisible(not live)

    def _show_unreadable(self, stretches: Sequence[Unreadable]) -> None:
        """The panel has room for the first. All are in the tooltip, with their causes."""
        words = self._session.words
        places = [f"{words.camera(each.camera)}, {words.span(each.span)}" for each in stretches]
        more = f", and {len(places) - 1:,} more" if len(places) > 1 else ""
        self.unreadable.setText(f"Unreadable: {places[0]}{more}" if places else "")
        causes = (f"{place}: {each.reason}" for place, each in zip(places, stretches, strict=True))
        self.unreadable.setToolTip(tooltip("\n".join(causes)))
        self.unreadable.setVisible(bool(places))

    def _show_replayed(self, round_: RoundDone) -> None:
        self.state.setText("Replay")
        self.effort.setText(f"{wording.count(round_.frames_examined, 'frame')} examined so far")
        self.reason.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        self.reason.setText(_MARKS)
        self.caveat.hide()

    def _show_offers(self, finished: bool) -> None:
        session, searches = self._session, self._session.searches
        is_now = searches.replayed is None
        can_go_on, stale = session.run.can_go_on and is_now, session.checks.stale_reason
        self.stale.setText(stale)
        self.stale.setVisible(bool(stale) and is_now and not searches.shown_is_live)
        self.reason.setVisible(self.stale.isHidden())  # why it ended no longer holds
        action = self.keep_looking.defaultAction()
        caption, meaning = (
            _REPLAN if session.run.replan_is_due else _KEEP_LOOKING if finished else _CONTINUE
        )
        action.setIconText(caption)
        action.setToolTip(f"{meaning} (K)")
        unchecked = ", ".join(map(session.words.camera, session.checks.unchecked_clocks))
        self.clocks.defaultAction().setToolTip(tooltip(_CLOCKS + unchecked))
        for offer, found in ((self.closest, searches.closest), (self.wanted, searches.wanted)):
            offer.defaultAction().setIconText(f"{offer.defaultAction().text()} ({len(found)})")
        can_search = is_now and not (searches.busy or session.investigation.site_problem)
        for offer, possible in (
            (self.keep_looking, can_go_on),
            (self.sweep, can_go_on),
            (self.clocks, can_go_on and bool(unchecked)),
            (self.rerun, can_search and bool(stale)),
            (self.closest, bool(searches.closest)),
            (self.wanted, bool(searches.wanted)),
        ):
            offer.defaultAction().setEnabled(possible)
            offer.setVisible(possible)

    def _list_wanted(self) -> None:
        WantedDialog(self, self._session.searches.wanted, self._session.words).open()
