"""The frame that the small dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from tracer_gui.look.plain_text import label


class Dialog(QDialog):
    """A headline, a `body` to fill, and `buttons` that start with one to close it."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.headline = label(title, "subtitle")
        self.body = QVBoxLayout()
        self.buttons = QDialogButtonBox()
        self.dismiss = self.buttons.addButton("Close", QDialogButtonBox.ButtonRole.RejectRole)
        self.buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setContentsMargins(22, 18, 22, 16)
        column.setSpacing(12)
        column.addWidget(self.headline)
        column.addLayout(self.body, 1)
        column.addWidget(self.buttons)
