"""What the toolbar offers for bringing footage into a site."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_gui.importing.adding import AddFootageDialog
from tracer_gui.importing.correcting import CorrectFootageDialog
from tracer_gui.importing.relinking import ask_to_relink
from tracer_gui.look.parts import command
from tracer_gui.session.session import Session


def importing_commands(owner: QWidget, session: Session) -> list[QAction]:
    def add() -> None:
        AddFootageDialog(owner, session).open()

    def correct() -> None:
        CorrectFootageDialog(owner, session).open()

    def relink() -> None:
        ask_to_relink(owner, session)

    commands = [
        command(owner, "Add footage…", "Ctrl+Shift+F", add, "folder-plus-outline"),
        command(owner, "Correct or label files…", "Ctrl+Shift+T", correct, "file-clock-outline"),
        command(owner, "Relink moved footage…", "Ctrl+Shift+L", relink, "folder-search-outline"),
    ]
    for each in commands:
        each.setEnabled(not session.investigation.site_problem)
    return commands
