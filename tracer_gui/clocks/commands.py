"""What the toolbar offers for checking and correcting clocks."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_gui.session.session import Session


def clocks_commands(owner: QWidget, session: Session) -> list[QAction]:
    return []
