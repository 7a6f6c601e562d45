"""Checking in the window that a case, its sources and an export are unchanged."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from tracer_core.model.errors import TracerError
from tracer_core.model.verification import Finding, Result, Verification
from tracer_core.workflow.verify import head_digits, verify_case
from tracer_gui.look import theme
from tracer_gui.look.parts import command
from tracer_gui.look.plain_text import label, tooltip
from tracer_gui.panels.work_dialog import WorkDialog
from tracer_gui.session.session import Session

_TITLE = "Verify the case and its footage"
_ICONS = {
    Result.CHANGED: "alert-circle",
    Result.NOT_CHECKED: "help-circle-outline",
    Result.UNCHANGED: "check",
}
_LIMIT = (
    "Someone who rewrote the whole log would pass this check. To rule that out, enter the log’s "
    "head from a report that you kept, or check that report or its bundle."
)


def verify_command(owner: QWidget, session: Session) -> QAction:
    def verify() -> None:
        VerifyDialog(owner, session)

    return command(owner, f"{_TITLE}…", "Ctrl+Shift+V", verify, "shield-check-outline")


class VerifyDialog(WorkDialog):
    """It opens and starts at once."""

    def __init__(
        self, owner: QWidget, session: Session, export: Path | None = None, head: str = ""
    ) -> None:
        super().__init__(owner, _TITLE)
        self.resize(860, 600)
        self.body.addStretch(0)  # keeps the progress at the top until the table comes
        self._owner, self._session = owner, session
        self.table = QTreeWidget()
        self.table.setAccessibleName("Findings")
        self.head = QLineEdit(head, placeholderText="From a report")
        self.head.setAccessibleName("Log’s head")
        self.detail = label(wrap=True)
        for widget in (self.table, self.head, self.detail):
            widget.setParent(self)
            widget.hide()
        work = partial(verify_case, session.investigation.path, export, head.strip() or None)
        self.run(session.background, work, VerifyDialog._present)

    def check_again(self, export: Path | None = None) -> None:
        try:
            if self.head.text().strip():
                head_digits(self.head.text())
        except TracerError as error:
            self.detail.setText(str(error))
            return
        VerifyDialog(self._owner, self._session, export, self.head.text())
        self.accept()

    def _present(self, found: Verification) -> None:
        self.table.setRootIsDecorated(False)
        self.table.setMinimumHeight(230)
        self.table.setHeaderLabels(["Result", "What", "Detail"])
        self.table.addTopLevelItems(list(map(_item, found.worst_first)))
        self.table.resizeColumnToContents(0)
        self.table.setColumnWidth(1, 400)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.currentItemChanged.connect(
            lambda: self._explain(found.worst_first[self.table.currentIndex().row()])
        )
        self.table.setCurrentIndex(self.table.model().index(0, 0))
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.detail)
        self.body.addWidget(label(_LIMIT, "muted", wrap=True))
        row = QHBoxLayout()
        row.addWidget(label("Log’s head"))
        row.addWidget(self.head)
        self.body.addLayout(row)
        for widget in (self.table, self.head, self.detail):
            widget.show()
        role = QDialogButtonBox.ButtonRole.ActionRole
        self.buttons.addButton("Check an &export too…", role).clicked.connect(self._choose_export)
        again = self.buttons.addButton("Check &again", role)
        again.clicked.connect(lambda: self.check_again())
        again.setDefault(True)
        self.headline.setText(found.summary)
        self.say(f"The log’s head is now {found.head}")

    def _fit(self) -> None:
        """It opens at full size. Grown later, it would run off the bottom of a small screen."""

    def _explain(self, finding: Finding) -> None:
        self.detail.setText(f"{finding.subject}\n{finding.detail}")

    def _choose_export(self) -> None:
        folder = str(self._session.investigation.path.parent)
        path, _ = QFileDialog.getOpenFileName(self, "Choose a bundle or another export", folder)
        if path:
            self.check_again(Path(path))


def _item(finding: Finding) -> QTreeWidgetItem:
    item = QTreeWidgetItem([finding.result.capitalize(), finding.subject, finding.detail])
    colour = theme.colours().danger if finding.result is Result.CHANGED else None
    item.setIcon(0, theme.icon(_ICONS[finding.result], colour))
    item.setToolTip(1, tooltip(finding.subject))
    return item
