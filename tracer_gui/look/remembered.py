"""What the window remembers from one start to the next."""

from PySide6.QtCore import QByteArray, QObject, QSettings
from PySide6.QtWidgets import QSplitter, QWidget

from tracer_core.model.folders import data_folder


def settings(owner: QObject) -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat, owner)


def remember_sizes(splitter: QSplitter, name: str) -> None:
    """Only once the analyst has dragged it, so that until then it follows the defaults."""
    stored, key = settings(splitter), f"layout/{name}"
    if isinstance(state := stored.value(key), QByteArray):
        splitter.restoreState(state)
    splitter.splitterMoved.connect(lambda: stored.setValue(key, splitter.saveState()))


def restore_place(window: QWidget) -> bool:
    """False if none was saved. Qt brings a window back from a screen that has gone."""
    place = settings(window).value("layout/window")
    return isinstance(place, QByteArray) and window.restoreGeometry(place)


def save_place(window: QWidget) -> None:
    stored = settings(window)
    stored.setValue("layout/window", window.saveGeometry())
    stored.sync()
