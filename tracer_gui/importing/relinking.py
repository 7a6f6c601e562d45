"""Finding footage that has moved."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QPlainTextEdit, QWidget

from tracer_core.model.wording import count
from tracer_core.workflow.footage import Relinked, missing_files, relink
from tracer_gui.panels.work_dialog import WorkDialog
from tracer_gui.session.session import Session

_TITLE = "Relink moved footage"
_MOST_LISTED = 200


def ask_to_relink(owner: QWidget, session: Session) -> None:
    def present(dialog: WorkDialog, missing: list[Path]) -> None:
        if not missing:
            dialog.say("No footage is missing.")
            return
        choose = dialog.buttons.addButton(
            "Choose the folder…", QDialogButtonBox.ButtonRole.ActionRole
        )
        choose.clicked.connect(lambda: _choose(dialog, owner, session))
        dialog.say(
            f"Missing: {count(len(missing), 'file')}. Choose the folder that holds the footage "
            "now. Tracer finds each file under any name, and checks that it is the same.",
            _listed([str(path) for path in missing]),
        )
        choose.setFocus()

    work = partial(missing_files, session.investigation.site)
    WorkDialog(owner, _TITLE).run(session.background, work, present)


def _choose(asking: WorkDialog, owner: QWidget, session: Session) -> None:
    def present(dialog: WorkDialog, result: Relinked) -> None:
        lines = [f"{each.path}: {each.reason}" for each in result.missing]
        dialog.say(result.summary, _listed(lines) if lines else None)
        if result.found:
            dialog.finished.connect(lambda: session.site_changed.notify("The footage is relinked."))

    if folder := QFileDialog.getExistingDirectory(asking, "Where is the footage now?"):
        asking.accept()
        work = partial(relink, session.investigation.site, Path(folder))
        WorkDialog(owner, _TITLE).run(session.background, work, present)


def _listed(lines: list[str]) -> QPlainTextEdit:
    more = [f"and {len(lines) - _MOST_LISTED:,} more"] if len(lines) > _MOST_LISTED else []
    text = QPlainTextEdit("\n".join([*lines[:_MOST_LISTED], *more]), readOnly=True)
    text.setAccessibleName("Missing files")
    text.setFixedHeight(150)
    return text
