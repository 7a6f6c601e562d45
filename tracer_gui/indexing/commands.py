"""What the toolbar offers for indexing footage."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_gui.session.session import Session


def indexing_commands(owner: QWidget, session: Session) -> list[QAction]:
    return []
