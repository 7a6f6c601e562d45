"""What the toolbar offers for editing cameras and links."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_gui.session.session import Session


def map_editor_commands(owner: QWidget, session: Session) -> list[QAction]:
    return []
