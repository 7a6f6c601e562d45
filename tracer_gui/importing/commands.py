"""What the toolbar offers for bringing footage into a site."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_gui.session.session import Session


def importing_commands(owner: QWidget, session: Session) -> list[QAction]:
    return []
