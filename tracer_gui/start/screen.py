"""The first screen: the demo, a new case, or one from before."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QVBoxLayout, QWidget

from tracer_gui.look import theme
from tracer_gui.look.drawing import RIGHT, SMOOTH, draw_text, pen, sized
from tracer_gui.look.parts import centred, key_name
from tracer_gui.look.plain_text import label, tooltip

_MOST_RECENT = 5


class Choice(QAbstractButton):
    """A wide button with an icon, a title, a line of explanation and its key."""

    def __init__(self, icon: str, title: str, detail: str, key: str, height: int) -> None:
        super().__init__()
        self.title, self._icon, self._detail, self._key = title, icon, detail, key
        self.setAccessibleName(title)
        self.setFixedHeight(height)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme, middle, width = theme.colours(), self.height() // 2, self.width()
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setPen(pen(scheme.accent, 2) if self.hasFocus() else pen(scheme.line))
            painter.setBrush(QColor(scheme.selected if self.underMouse() else scheme.panel))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 9, 9)
            theme.icon(self._icon, scheme.accent).paint(painter, QRect(16, middle - 14, 28, 28))
            painter.setFont(sized(self.font(), 14, bold=True))
            draw_text(painter, QRectF(58, middle - 20, width - 130, 20), self.title, scheme.text)
            painter.setFont(sized(self.font(), 12))
            draw_text(painter, QRectF(58, middle, width - 72, 20), self._detail, scheme.muted)
            draw_text(
                painter, QRectF(0, middle - 20, width - 14, 20), self._key, scheme.muted, RIGHT
            )


class StartScreen(QWidget):
    def __init__(
        self, demo: QAction, new: QAction, open_: QAction, on_recent: Callable[[Path], None]
    ) -> None:
        super().__init__()
        self.choices: list[Choice] = []
        self.recent: list[Choice] = []
        self._on_recent = on_recent
        starts = _column("Start")
        for action, icon, detail in (
            (demo, "city-variant-outline", "Follow a car through a made-up town."),
            (new, "folder-plus-outline", "Start from your own video files."),
            (open_, "folder-open-outline", "Carry on with a saved case."),
        ):
            choice = Choice(icon, action.text().rstrip("…"), detail, key_name(action), 76)
            choice.clicked.connect(action.trigger)
            starts.addWidget(choice)
            self.choices.append(choice)
        self._recent_column = _column("Recent cases")
        self._no_recent = label("Cases that you open will be listed here.", "muted")
        self._recent_column.addWidget(self._no_recent)

        columns = QHBoxLayout()
        columns.setSpacing(28)
        columns.addLayout(starts, 1)
        columns.addLayout(self._recent_column, 1)
        page = centred(self, 800)
        page.addLayout(_masthead())
        page.addSpacing(26)
        page.addLayout(columns)

    def show_recent(self, paths: Sequence[Path]) -> None:
        for choice in self.recent:
            choice.hide()
            choice.deleteLater()
        self.recent = []
        for number, path in enumerate(paths[:_MOST_RECENT], start=1):
            choice = Choice("file-outline", path.stem, str(path.parent), str(number), 55)
            choice.setShortcut(str(number))
            choice.setToolTip(tooltip(str(path)))
            choice.clicked.connect(partial(self._open_recent, path))
            self._recent_column.addWidget(choice)
            self.recent.append(choice)
        self._no_recent.setVisible(not paths)

    def _open_recent(self, path: Path, _checked: bool = False) -> None:
        self._on_recent(path)


def _column(heading: str) -> QVBoxLayout:
    column = QVBoxLayout()
    column.setSpacing(8)
    column.setAlignment(Qt.AlignmentFlag.AlignTop)
    column.addWidget(label(heading, "heading"))
    return column


def _masthead() -> QHBoxLayout:
    logo = label()
    logo.setPixmap(theme.app_icon().pixmap(64, 64))
    words = QVBoxLayout()
    words.setSpacing(0)
    words.addWidget(label("Tracer", "title"))
    words.addWidget(label("Follow a vehicle from camera to camera.", "muted"))
    row = QHBoxLayout()
    row.setSpacing(14)
    row.addWidget(logo)
    row.addLayout(words, 1)
    return row
