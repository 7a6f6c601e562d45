"""The list of keys, read from the commands themselves."""

from collections import defaultdict

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QWidget

from tracer_gui.look.dialog import Dialog
from tracer_gui.look.parts import key_name
from tracer_gui.look.plain_text import label

_ROWS = 26


def commands_of(window: QWidget) -> list[QAction]:
    return [action for action in window.findChildren(QAction) if action.shortcuts()]


def _by_panel(commands: list[QAction]) -> dict[str, list[QAction]]:
    groups = defaultdict(list)
    for action in commands:
        owner = action.parent()
        while isinstance(owner, QWidget) and not owner.accessibleName():
            owner = owner.parent()
        groups[owner.accessibleName() if isinstance(owner, QWidget) else "Case"].append(action)
    return groups


def _table(commands: list[QAction]) -> QGridLayout:
    """A panel's commands stay together, and start a new column where they would not fit."""
    grid, row, left = QGridLayout(), 0, 0
    grid.setHorizontalSpacing(10)
    grid.setVerticalSpacing(2)
    for panel, actions in _by_panel(commands).items():
        if row and row + len(actions) >= _ROWS:
            grid.setColumnMinimumWidth(left + 2, 12)
            row, left = 0, left + 3
        grid.addWidget(label(panel, "heading"), row, left + 1)
        for line, action in enumerate(actions, start=row + 1):
            key = label(key_name(action), "strong")
            grid.addWidget(key, line, left, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(label(action.text()), line, left + 1)
        row += len(actions) + 2
    return grid


class KeysDialog(Dialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, "Keys")
        self.body.addLayout(_table(commands_of(window)))
