"""The list of keys, read from the commands themselves."""

from collections import defaultdict
from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QVBoxLayout, QWidget

from tracer_gui.look.parts import key_name
from tracer_gui.look.plain_text import label

_ROWS = 21


def commands_of(window: QWidget) -> list[QAction]:
    return [action for action in window.findChildren(QAction) if action.shortcuts()]


def _lines(commands: list[QAction]) -> Iterator[tuple[str, str]]:
    """Each command's key and text, under the name of the panel that it belongs to."""
    groups = defaultdict(list)
    for action in commands:
        owner = action.parent()
        while isinstance(owner, QWidget) and not owner.accessibleName():
            owner = owner.parent()
        groups[owner.accessibleName() if isinstance(owner, QWidget) else "Case"].append(action)
    for name, actions in groups.items():
        yield "", name
        yield from ((key_name(action), action.text()) for action in actions)


class KeysDialog(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        grid = QGridLayout()
        grid.setHorizontalSpacing(10)
        for index, (key, text) in enumerate(_lines(commands_of(window))):
            block, row = divmod(index, _ROWS)
            grid.addWidget(label(key, "strong"), row, 3 * block, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(label(text, "" if key else "heading"), row, 3 * block + 1)
            grid.setColumnMinimumWidth(3 * block + 2, 12)
        buttons = QDialogButtonBox()
        buttons.addButton("Close", QDialogButtonBox.ButtonRole.RejectRole)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setContentsMargins(20, 18, 20, 14)
        column.addLayout(grid)
        column.addWidget(buttons)
