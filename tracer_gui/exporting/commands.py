"""What the toolbar offers for reports and exports."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_gui.session.session import Session


def exporting_commands(owner: QWidget, session: Session) -> list[QAction]:
    return []
