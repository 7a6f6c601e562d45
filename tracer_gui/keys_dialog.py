"""The list of keys, read from the commands themselves."""

from collections import defaultdict

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from tracer_gui.look.dialog import Dialog
from tracer_gui.look.parts import key_name
from tracer_gui.look.plain_text import label

_COLUMNS = 4
_AROUND_TABLE = QSize(60, 120)
_LARGEST = QSize(1340, 680)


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


def _table(commands: list[QAction]) -> QWidget:
    """A panel's commands stay together, in whichever column is the shortest so far."""
    table, rows = QWidget(), [0] * _COLUMNS
    grid = QGridLayout(table)
    grid.setContentsMargins(0, 0, 8, 0)
    grid.setHorizontalSpacing(10)
    grid.setVerticalSpacing(2)
    longest_first = sorted(_by_panel(commands).items(), key=lambda group: -len(group[1]))
    for panel, actions in longest_first:
        column = rows.index(min(rows))
        top, left = rows[column], 2 * column
        grid.addWidget(label(panel, "heading"), top, left + 1)
        for line, action in enumerate(actions, start=top + 1):
            key = label(key_name(action), "strong")
            grid.addWidget(key, line, left, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(label(action.text()), line, left + 1)
        rows[column] += len(actions) + 2
    return table


class KeysDialog(Dialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, "Keys")
        table, scrolling = _table(commands_of(window)), QScrollArea(widgetResizable=True)
        scrolling.setWidget(table)
        self.body.addWidget(scrolling)
        wanted = table.sizeHint() + _AROUND_TABLE
        self.resize(wanted.boundedTo(_LARGEST))
