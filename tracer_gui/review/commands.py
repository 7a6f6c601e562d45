"""The commands of a review. The Hits panel and the Review view both make buttons of them."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from tracer_core.model.review import Basis, ReviewState
from tracer_gui.look.parts import command, key_name
from tracer_gui.review.dialogs import NoteDialog
from tracer_gui.session.session import Session

BASES = {
    Basis.PLATE: ("Plate", "Shift+P", "card-text-outline"),
    Basis.MARK: ("Mark that is distinctive", "Shift+M", "star-four-points-outline"),
    Basis.TYPE_AND_COLOUR: ("Type and colour only", "Shift+T", "palette-outline"),
}


class ReviewCommands:
    """`owner` is always on screen. The menu of bases opens at the end of `anchor`."""

    def __init__(self, owner: QWidget, anchor: QWidget, session: Session) -> None:
        self._owner, self._anchor, self._session = owner, anchor, session
        reviewing = session.reviewing
        self.verdicts = {
            ReviewState.CONFIRMED: command(owner, "Confirm the hit…", "C", self._ask, "check"),
            ReviewState.UNSURE: self._verdict("Mark it unsure", "U", "help", ReviewState.UNSURE),
            ReviewState.REJECTED: self._verdict("Reject it", "R", "close", ReviewState.REJECTED),
        }
        self.bases = {
            basis: self._verdict(
                f"Confirm: {name.lower()}", key, icon, ReviewState.CONFIRMED, basis
            )
            for basis, (name, key, icon) in BASES.items()
        }
        self.choose = command(
            owner,
            "Put this runner-up on the route",
            "Y",
            reviewing.choose_runner_up,
            "swap-horizontal",
        )
        self.note = command(owner, "Add a note", "Shift+N", self._note, "note-plus-outline")
        self.add = command(
            owner, "Add a sighting by hand", "I", session.toggle_adding, "map-marker-plus-outline"
        )
        self.undo = command(owner, "Undo the last decision", "Ctrl+Z", reviewing.undo, "undo")
        self.next = command(owner, "Next hit to review", "J", reviewing.view_next_unreviewed)
        for action in (*self.verdicts.values(), *self.bases.values(), self.add):
            action.setCheckable(True)
        for action in (*self.verdicts.values(), *self.bases.values(), self.choose, self.undo):
            action.setAutoRepeat(False)
        self.menu = self._menu()
        for source in (session.searches, reviewing, session.picking):
            source.changed.listen(self._refresh)
        self._refresh()

    def _verdict(
        self, text: str, key: str, icon: str, state: ReviewState, basis: Basis | None = None
    ) -> QAction:
        toggle = partial(self._session.reviewing.toggle, state, basis)
        return command(self._owner, text, key, toggle, icon)

    def _menu(self) -> QMenu:
        """No basis is a default: each takes a key or a click of its own."""
        menu = QMenu(self._owner)
        menu.addAction("What shows it is the same vehicle?").setEnabled(False)
        for basis, action in self.bases.items():
            entry = menu.addAction(f"&{BASES[basis][0]}\t{key_name(action)}")
            entry.triggered.connect(action.trigger)
        return menu

    def _ask(self) -> None:
        if hit := self._session.reviewing.hit:
            self._session.view(hit.candidate.sighting)  # so that a live search cannot move on
            corner = QPoint(self._anchor.width(), -self.menu.sizeHint().height() - 4)
            self.menu.popup(self._anchor.mapToGlobal(corner))

    def _note(self) -> None:
        searches = self._session.searches
        if shown := searches.shown:
            waypoint, hit = searches.selected_waypoint, self._session.reviewing.hit
            subject = f"hit {waypoint.number}" if hit and waypoint else shown.name
            save = partial(
                self._session.reviewing.add_note, shown, hit.candidate.id if hit else None
            )
            NoteDialog(self._owner, subject, save).open()

    def _refresh(self) -> None:
        session, shown = self._session, self._session.searches.shown
        hit = session.reviewing.hit
        for state, action in self.verdicts.items():
            action.setEnabled(hit is not None)
            action.setChecked(hit is not None and hit.state is state)
        for basis, action in self.bases.items():
            action.setEnabled(hit is not None)
            action.setChecked(bool(hit and hit.review and hit.review.basis is basis))
        self.choose.setEnabled(session.reviewing.runner_up is not None)
        self.note.setEnabled(shown is not None)
        self.next.setEnabled(shown is not None)
        self.add.setEnabled(shown is not None and not session.investigation.site_problem)
        self.add.setChecked(session.picking.adding)
        self.undo.setEnabled(session.reviewing.can_undo)
