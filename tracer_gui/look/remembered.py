"""What the window remembers from one start to the next."""

from PySide6.QtCore import QByteArray, QObject, QSettings
from PySide6.QtWidgets import QSplitter, QWidget

from tracer_core.model.folders import data_folder
from tracer_core.search.policy import WINDOW_POLICIES
from tracer_gui.state.choices import DIRECTIONS, SearchChoices
from tracer_gui.state.player import PANE_COUNTS, Player


def _settings(owner: QObject) -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat, owner)


def remember_sizes(splitter: QSplitter, name: str) -> None:
    """Only once the analyst has dragged it, so that until then it follows the defaults."""
    stored, key = _settings(splitter), f"layout/{name}"
    if isinstance(state := stored.value(key), QByteArray):
        splitter.restoreState(state)
    splitter.splitterMoved.connect(lambda: stored.setValue(key, splitter.saveState()))


def remember_pane_count(owner: QObject, player: Player) -> None:
    stored, key = _settings(owner), "layout/panes"
    player.set_pane_count(next((n for n in PANE_COUNTS if str(n) == stored.value(key)), 1))
    player.panes_changed.listen(lambda: stored.setValue(key, str(player.pane_count)))


def remember_choices(owner: QObject, choices: SearchChoices) -> None:
    """A stored value that is none of the choices leaves the default."""
    stored = _settings(owner)

    def save() -> None:
        stored.setValue("search/direction", choices.preferred_direction.name)
        stored.setValue("search/method", choices.policy)
        stored.setValue("search/asks", "yes" if choices.asks else "no")

    for direction in DIRECTIONS:
        if direction.name == stored.value("search/direction"):
            choices.set_direction(direction)
    if (policy := str(stored.value("search/method"))) in WINDOW_POLICIES:
        choices.set_policy(policy)
    choices.asks = stored.value("search/asks") == "yes"
    choices.changed.listen(save)


def restore_place(window: QWidget) -> bool:
    """False if none was saved. Qt brings a window back from a screen that has gone."""
    place = _settings(window).value("layout/window")
    return isinstance(place, QByteArray) and window.restoreGeometry(place)


def save_place(window: QWidget) -> None:
    stored = _settings(window)
    stored.setValue("layout/window", window.saveGeometry())
    stored.sync()  # no event loop may be left to do it
