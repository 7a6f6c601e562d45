"""Choosing footage, by dropping it or by picking it."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QRectF, Qt, QTimeZone
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QListWidget,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from tracer_core.footage.header import VIDEO_SUFFIXES
from tracer_gui.look import theme
from tracer_gui.look.drawing import CENTRE, SMOOTH, draw_text, pen, sized
from tracer_gui.look.dropping import accept_copy, dropped_paths
from tracer_gui.look.parts import command

_PATTERNS = " ".join(f"*{suffix}" for suffix in sorted({*VIDEO_SUFFIXES, ".zip"}))
_FILES = f"Videos and ZIP exports ({_PATTERNS});;All files (*)"


def zone_chooser(name: str) -> QComboBox:
    chooser = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    chooser.setAccessibleName(name)
    chooser.addItems([zone.toStdString() for zone in QTimeZone.availableTimeZoneIds()])
    chooser.setCurrentText(QTimeZone.systemTimeZoneId().toStdString() or "UTC")
    if completer := chooser.completer():
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
    return chooser


class _List(QListWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        scheme, area = theme.colours(), QRectF(self.viewport().rect()).adjusted(1, 1, -1, -1)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setPen(
                pen(scheme.accent if self.hasFocus() else scheme.faint, 1.5, dashed=True)
            )
            painter.drawRoundedRect(area, 7, 7)
            if not self.count():
                painter.setFont(sized(self.font(), 15, bold=True))
                text = "Drop folders, videos or ZIP exports here"
                draw_text(painter, area.adjusted(0, 0, 0, -24), text, scheme.text, CENTRE)
                painter.setFont(self.font())
                text = "As the recorders wrote them. Tracer sorts them into cameras."
                draw_text(painter, area.adjusted(0, 24, 0, 0), text, scheme.muted, CENTRE)


class SourceList(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._list = _List()
        self._list.setAccessibleName("Footage")
        self._list.setFrameShape(QListWidget.Shape.NoFrame)
        self._list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setStyleSheet("::item { margin: 6px 8px 0; padding: 3px }")
        self._list.setMinimumHeight(140)
        remove = command(self._list, "Remove", "Del", self._remove)
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        buttons = QVBoxLayout()
        for text, act in (
            ("Add a &folder…", self._pick_folder),
            ("Add f&iles…", self._pick_files),
            ("&Remove", self._remove),
        ):
            made = QPushButton(text, autoDefault=False)
            made.clicked.connect(act)
            buttons.addWidget(made)
        buttons.addStretch()
        made.setEnabled(False)
        self._list.itemSelectionChanged.connect(
            lambda: made.setEnabled(bool(self._list.selectedItems()))
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._list, 1)
        row.addLayout(buttons)
        self.setFocusProxy(self._list)

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(Path(self._list.item(row).text()) for row in range(self._list.count()))

    def add(self, paths: Iterable[Path]) -> None:
        there = set(self.paths)
        self._list.addItems([str(path) for path in dict.fromkeys(paths) if path not in there])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_copy(event, bool(dropped_paths(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        accept_copy(event, True)
        self.add(dropped_paths(event.mimeData()))

    def _pick_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Add a folder of footage"):
            self.add([Path(folder)])

    def _pick_files(self) -> None:
        self.add(map(Path, QFileDialog.getOpenFileNames(self, "Add footage", "", _FILES)[0]))

    def _remove(self) -> None:
        for item in self._list.selectedItems():
            self._list.takeItem(self._list.row(item))
