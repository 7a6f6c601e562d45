"""Panels, commands and buttons, made the same way everywhere."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QMouseEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QMenu,
    QProgressBar,
    QSlider,
    QStyle,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from tracer_core.model.progress import Progress
from tracer_gui.look import theme
from tracer_gui.look.plain_text import label
from tracer_gui.look.shortened_combo import ShortenedCombo

SHOW_ALL = 1e-9  # a zoom factor small enough to undo any zoom
_HEADER_PX = 28


def command(
    owner: QWidget, text: str, keys: str, act: Callable[[], object], icon: str = ""
) -> QAction:
    """Something the analyst can do. Its `keys`, space-separated, work while `owner` is shown."""
    action = QAction(text, owner)
    action.setShortcuts([QKeySequence(key) for key in keys.split()])
    action.setToolTip(f"{text} ({key_name(action)})")
    action.triggered.connect(lambda: act())
    if icon:
        theme.set_icon(action, icon)
    owner.addAction(action)
    return action


def key_name(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def button(action: QAction, caption: str = "", role: str = "labelled") -> QToolButton:
    """`role` picks the theme's style for one with a caption."""
    made = QToolButton()
    made.setDefaultAction(action)
    made.setIconSize(QSize(17, 17))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAccessibleName(action.text())
    if caption:
        action.setIconText(caption)
        made.setProperty("role", role)
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def menu_button(owner: QWidget, text: str, keys: str, icon: str, caption: str) -> QToolButton:
    """Its `menu()` is empty, for the caller to fill."""
    made = button(command(owner, text, keys, lambda: made.showMenu(), icon), f"{caption} ▾")
    made.setMenu(QMenu(made))
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


def drop_down(name: str, keys: str, on_choice: Callable[[int], object]) -> ShortenedCombo:
    """Long entries do not widen it. `keys` are those of the commands that do the same."""
    made = ShortenedCombo()
    made.setAccessibleName(name)
    made.setToolTip(f"{name} ({keys})")
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.activated.connect(on_choice)
    return made


def centred(screen: QWidget, width: int) -> QVBoxLayout:
    """A column a little above the middle of an otherwise empty screen."""
    content = QWidget()
    content.setFixedWidth(width)
    outer = QVBoxLayout(screen)
    outer.addStretch(2)
    outer.addWidget(content, 0, Qt.AlignmentFlag.AlignHCenter)
    outer.addStretch(3)
    return QVBoxLayout(content)


class ProgressLine(QProgressBar):
    _STEPS = 1000

    def __init__(self) -> None:
        super().__init__()
        self.setTextVisible(False)

    def show_progress(self, progress: Progress) -> None:
        self.setRange(0, 0 if progress.share is None else self._STEPS)
        self.setValue(round((progress.share or 0) * self._STEPS))


class Scrubber(QSlider):
    """Jumps to where it is pressed. A plain slider only pages towards it."""

    def __init__(self, name: str, on_move: Callable[[int], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.valueChanged.connect(on_move)

    def show_position(self, position: int, last: int) -> None:
        """Without calling `on_move`."""
        with QSignalBlocker(self):
            self.setRange(0, last)
            self.setValue(position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            x, width = round(event.position().x()) - 6, self.width() - 12  # less the handle
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x, width))


class Panel(QFrame):
    """A titled box. Controls go in `header`, after the title, and the content in `body`."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.setAccessibleName(title)
        self.title = label(title, "heading")
        self.title.setMinimumHeight(_HEADER_PX)  # so that nothing shifts as buttons come and go
        self.header = QHBoxLayout()
        self.header.setSpacing(2)
        self.header.addWidget(self.title)
        self.header.addSpacing(10)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(10, 3, 10, 4)
        self.body.setSpacing(3)
        self.body.addLayout(self.header)

    def add_zoom_buttons(
        self, subject: str, modifier: str, zoom_by: Callable[[float], None]
    ) -> list[QAction]:
        """`zoom_by` gets a factor, which for "show all" is SHOW_ALL."""
        actions = []
        for text, keys, factor, icon in (
            (f"Zoom the {subject} out", "-", 1 / 1.5, "magnify-minus-outline"),
            (f"Zoom the {subject} in", "+ =", 1.5, "magnify-plus-outline"),
            (f"Show the whole {subject}", "0", SHOW_ALL, "fit-to-screen-outline"),
        ):
            keys = " ".join(modifier + key for key in keys.split())
            actions.append(command(self, text, keys, partial(zoom_by, factor), icon))
            self.header.addWidget(button(actions[-1]))
        return actions
