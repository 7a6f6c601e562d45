"""Adding footage to the open case's site."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from tracer_core.model.wording import count
from tracer_core.site.create import ImportReport
from tracer_core.site.importing.draft import Draft
from tracer_core.workflow.footage import draft_addition, save_addition
from tracer_gui.importing.review import ReviewDialog
from tracer_gui.importing.sources import SourceList
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.plain_text import label
from tracer_gui.panels.work_dialog import WorkDialog
from tracer_gui.session.session import Session

_AGAIN = "Look &again for new and left-out files"


def left_out_tip(report: ImportReport) -> str:
    waiting = sum(not each.settled for each in report.skipped)
    return (
        f"{count(waiting, 'file')} not imported. Site ▸ Add footage has the list."
        if waiting
        else ""
    )


class AddFootageDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Add footage")
        self.setMinimumWidth(680)
        self._owner, self._session = parent, session
        self.sources, self.problem = SourceList(), label(role="problem", wrap=True)
        self.body.addWidget(label("Your footage stays where it is and is never changed.", "muted"))
        self.body.addWidget(self.sources, 1)
        self.body.addWidget(self.problem)
        self.dismiss.setText("Cancel")
        self.rescan = self.buttons.addButton(_AGAIN, QDialogButtonBox.ButtonRole.ResetRole)
        self.rescan.setToolTip("In the folders that this site’s footage came from")
        self.rescan.clicked.connect(lambda: self._read(()))
        self.next = self.buttons.addButton("Next", QDialogButtonBox.ButtonRole.ActionRole)
        self.next.setDefault(True)
        self.next.clicked.connect(self._read_chosen)

    def _read_chosen(self) -> None:
        if self.sources.paths:
            self._read(self.sources.paths)
        else:
            self.problem.setText("Drop the footage above, or add a folder or files.")

    def _read(self, paths: Sequence[Path]) -> None:
        if self._session.searches.busy:
            self.problem.setText("A search is running. Stop it, or let it end, first.")
            return
        self.accept()
        WorkDialog(self._owner, "Reading the footage").run(
            self._session.background,
            partial(draft_addition, self._session.investigation.site, paths, None),
            _Addition(self._owner, self._session).present,
        )


class _Addition:
    def __init__(self, owner: QWidget, session: Session) -> None:
        self._owner, self._session = owner, session

    def present(self, reading: WorkDialog, draft: Draft) -> None:
        reading.say("There is no video there that the site does not have already.")
        if draft.entries or draft.unreadable:
            reading.accept()
            self._review(draft)

    def _review(self, draft: Draft, problem: str = "") -> None:
        background = self._session.background
        dialog = ReviewDialog(self._owner, draft, background, "Add to the site", problem)
        dialog.accepted.connect(lambda: self._save(draft))
        dialog.rejected.connect(lambda: background.start_thread(draft.discard))
        dialog.open()

    def _save(self, draft: Draft) -> None:
        site = self._session.investigation.site
        self._session.background.run(
            lambda _: save_addition(site, draft), self._saved, partial(self._review, draft)
        )

    def _saved(self, report: ImportReport) -> None:
        added = f"Added {count(report.recordings, 'recording')}"
        cameras = f" and {count(report.cameras, 'camera')}" if report.cameras else ""
        self._session.site_changed.notify(f"{added}{cameras}. {left_out_tip(report)}".strip())
