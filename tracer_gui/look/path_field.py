"""Naming a file or folder: by typing, by dropping it, or in the system's chooser."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QLineEdit, QPushButton, QWidget

from tracer_core.model.errors import TracerError
from tracer_core.workflow.cases import CASE_SUFFIX
from tracer_gui.look.dropping import accept_copy, dropped_paths

CASE_FILES = f"Tracer cases (*{CASE_SUFFIX})"
TABLES = "Tables (*.csv *.xlsx);;All files (*)"


def browse_for_file(kinds: str) -> Callable[[QWidget, str], str]:
    return lambda parent, title: QFileDialog.getOpenFileName(parent, title, "", kinds)[0]


def documents_folder() -> str:
    return QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)


class PathField(QWidget):
    def __init__(self, name: str, hint: str, browse: Callable[[QWidget, str], str]) -> None:
        super().__init__()
        self.name = name
        self.edit = QLineEdit(placeholderText=hint)
        self.edit.setAccessibleName(name)
        chooser = QPushButton("Browse…", autoDefault=False)
        chooser.clicked.connect(lambda: self.edit.setText(browse(self, name) or self.edit.text()))
        row = self._row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.edit, 1)
        row.addWidget(chooser)
        self.setFocusProxy(self.edit)
        self.edit.setAcceptDrops(False)  # it would take a file's address for text
        self.setAcceptDrops(True)

    def add_button(self, caption: str) -> QPushButton:
        added = QPushButton(caption, autoDefault=False)
        self._row.insertWidget(1, added)
        return added

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_copy(event, len(dropped_paths(event.mimeData())) == 1)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_copy(event, True)
        self.edit.setText(str(dropped_paths(event.mimeData())[0]))

    @property
    def path(self) -> Path | None:
        text = self.edit.text().strip()
        return Path(text).expanduser().absolute() if text else None

    def required(self, what: str) -> Path:
        if self.path is None:
            self.setFocus()
            raise TracerError(f"Choose {what}.")
        return self.path
