"""What the toolbar offers for reports and exports."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_core.workflow.export_originals import Originals, copy_originals
from tracer_gui.exporting.dialog import ExportDialog
from tracer_gui.exporting.verifying import verify_command
from tracer_gui.look.parts import command
from tracer_gui.panels.work_dialog import WorkDialog
from tracer_gui.session.session import Session

_COPY = "Copy the cited originals beside the case"


def exporting_commands(owner: QWidget, session: Session) -> list[QAction]:
    def copy() -> None:
        work = partial(copy_originals, session.investigation)
        WorkDialog(owner, _COPY).run(session.background, work, _copied)

    def export() -> None:
        ExportDialog(owner, session).open()

    report = command(owner, "Export a report or video…", "Ctrl+E", export, "file-document-outline")
    originals = command(owner, _COPY, "Ctrl+Shift+E", copy, "content-copy")
    originals.setEnabled(not session.investigation.site_problem)
    return [report, originals, verify_command(owner, session)]


def _copied(dialog: WorkDialog, originals: Originals) -> None:
    dialog.say("\n\n".join([originals.summary, *originals.problems]))
