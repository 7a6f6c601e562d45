"""What the toolbar offers for editing cameras and links."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_gui.look.parts import command
from tracer_gui.map_editor.dialog import MapEditor
from tracer_gui.session.session import Session


def map_editor_commands(owner: QWidget, session: Session) -> list[QAction]:
    def show() -> None:
        session.player.pause()
        MapEditor(owner, session).open()

    edit = command(owner, "Edit cameras and map…", "Ctrl+M", show, "map-marker-path")
    edit.setEnabled(not session.investigation.site_problem)
    return [edit]
