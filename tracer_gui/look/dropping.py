"""Taking files that are dropped on the window."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDropEvent


def dropped_paths(data: QMimeData) -> list[Path]:
    """Only what is on this machine. An address dragged from a browser is never opened."""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def accept_copy(event: QDropEvent, wanted: bool) -> None:
    """Never as a move, after which the file manager would delete the footage."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(wanted)
