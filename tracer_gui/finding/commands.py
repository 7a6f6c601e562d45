"""What the toolbar offers for finding a vehicle from a photo or a plate."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_gui.session.session import Session


def finding_commands(owner: QWidget, session: Session) -> list[QAction]:
    return []
