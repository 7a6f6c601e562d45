"""What the toolbar offers for checking and correcting clocks."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_gui.clocks.dialog import ClocksDialog
from tracer_gui.look.parts import command
from tracer_gui.session.session import Session


def clocks_commands(owner: QWidget, session: Session) -> list[QAction]:
    def show() -> None:
        ClocksDialog(owner, session).open()

    clocks = command(owner, "Check and correct clocks…", "Ctrl+K", show, "clock-edit-outline")
    clocks.setEnabled(not session.investigation.site_problem)
    return [clocks]
