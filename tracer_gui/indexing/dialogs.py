"""Asking what to index, and what to delete from the index."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QWidget

from tracer_core.model.tracks import Scope
from tracer_gui.indexing.scope_form import ScopeForm
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.plain_text import label
from tracer_gui.session.background import NewestOnly
from tracer_gui.session.session import Session

_WHY_INDEX = (
    "Tracer reads the footage once and notes every vehicle, so that later searches are much "
    "quicker. It runs in the background, and goes on from where it was stopped."
)
_WHAT_IS_DELETED = (
    "This removes what indexing noted at these cameras and times. It cannot be undone, but you "
    "can index again. Footage and cases stay as they are."
)


class _ScopeDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, counter: NewestOnly, title: str, about: str
    ) -> None:
        super().__init__(parent, title)
        self.resize(580, 540)
        self.form = ScopeForm(session, counter)
        self.body.setSpacing(12)
        self.body.addWidget(label(about, "muted", wrap=True))
        self.body.addWidget(self.form, 1)
        self.dismiss.setText("Cancel")
        self.go = self.buttons.addButton("", QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setEnabled(False)
        self.buttons.accepted.connect(self.accept)
        self.form.cameras.setFocus()
        self.finished.connect(lambda _: counter.drop_answers())

    def _chosen(self) -> Scope:
        assert self.form.scope  # or `go` would be disabled
        return self.form.scope


class IndexDialog(_ScopeDialog):
    def __init__(
        self, parent: QWidget, session: Session, counter: NewestOnly, start: Callable[[Scope], None]
    ) -> None:
        super().__init__(parent, session, counter, "Index footage", _WHY_INDEX)
        self.go.setText("Start indexing")
        self.dismiss.setAutoDefault(False)
        self.go.setDefault(True)
        self.form.changed.connect(self._refresh)
        self.accepted.connect(lambda: start(self._chosen()))

    def _refresh(self) -> None:
        self.go.setEnabled(self.form.holdings is not None and not self.form.holdings.is_complete)


class DeleteDialog(_ScopeDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        counter: NewestOnly,
        delete: Callable[[Scope, bool], None],
    ) -> None:
        super().__init__(parent, session, counter, "Delete from the index", _WHAT_IS_DELETED)
        self.plates_only = QCheckBox("Only the &plates; keep the vehicles")
        self.body.addWidget(self.plates_only)
        self.go.setText("&Delete for good")
        self.go.setAutoDefault(False)
        self.dismiss.setDefault(True)  # Enter in a time field must not delete
        # Also where nothing is counted: an index made with other models may hold something there.
        self.form.changed.connect(lambda: self.go.setEnabled(self.form.scope is not None))
        self.accepted.connect(lambda: delete(self._chosen(), self.plates_only.isChecked()))
