"""The list of keys, read from the commands themselves."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QVBoxLayout, QWidget

from tracer_gui.look.parts import key_name
from tracer_gui.look.plain_text import label

_ROWS = 17


def commands_of(window: QWidget) -> list[QAction]:
    return [action for action in window.findChildren(QAction) if action.shortcuts()]


class KeysDialog(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        grid = QGridLayout()
        grid.setHorizontalSpacing(10)
        for index, action in enumerate(commands_of(window)):
            block, row = divmod(index, _ROWS)
            grid.addWidget(
                label(key_name(action), "strong"), row, 3 * block, Qt.AlignmentFlag.AlignRight
            )
            grid.addWidget(label(action.text()), row, 3 * block + 1)
            grid.setColumnMinimumWidth(3 * block + 2, 12)
        buttons = QDialogButtonBox()
        buttons.addButton("Close", QDialogButtonBox.ButtonRole.RejectRole)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setContentsMargins(20, 18, 20, 14)
        column.addLayout(grid)
        column.addWidget(buttons)
