"""The toolbar's menus that gather the commands of several parts of the window."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QWidget

from tracer_gui.adapting.commands import adapting_commands
from tracer_gui.clocks.commands import clocks_commands
from tracer_gui.exporting.commands import exporting_commands
from tracer_gui.finding.commands import finding_commands
from tracer_gui.importing.commands import importing_commands
from tracer_gui.indexing.commands import indexing_commands
from tracer_gui.look.parts import menu_button
from tracer_gui.map_editor.commands import map_editor_commands
from tracer_gui.models.commands import models_commands
from tracer_gui.session.session import Session

Part = Callable[[QWidget, Session], list[QAction]]


class _Menu(QWidget):
    def __init__(self, session: Session, name: str, keys: str, icon: str, *parts: Part) -> None:
        super().__init__()
        self.setAccessibleName(name)
        opener = menu_button(self, f"{name} menu", keys, icon, name)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(opener)
        for part in parts:
            opener.menu().addActions(part(self, session))
            opener.menu().addSeparator()


def case_menu(session: Session, commands: list[QAction]) -> QWidget:
    return _Menu(session, "Case", "Alt+C", "folder-outline", lambda *_: commands)


def site_menu(session: Session) -> QWidget:
    parts = importing_commands, clocks_commands, map_editor_commands
    return _Menu(session, "Site", "Alt+S", "cctv", *parts, adapting_commands, models_commands)


def find_menu(session: Session) -> QWidget:
    return _Menu(session, "Find", "Alt+F", "magnify", finding_commands, indexing_commands)


def export_menu(session: Session) -> QWidget:
    return _Menu(session, "Export", "Alt+E", "export-variant", exporting_commands)
