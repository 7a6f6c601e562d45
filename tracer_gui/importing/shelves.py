"""The list at the side: each camera, and the files that need attention."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from tracer_core.model.wording import count
from tracer_core.site.importing.draft import Draft
from tracer_core.site.importing.entry import Entry, Skipped
from tracer_gui.importing.thumbnails import Thumbnails
from tracer_gui.importing.words import needs_answer, period_of
from tracer_gui.look import theme
from tracer_gui.look.drawing import RIGHT, SMOOTH, draw_crop, draw_plate, draw_text, sized

Index = QModelIndex | QPersistentModelIndex
File = Entry | Skipped


@dataclass(frozen=True)
class Shelf:
    """A camera's files, with its id in `camera`, or those of one state, with an `icon`."""

    title: str
    files: Sequence[File]
    icon: str = ""
    is_alert: bool = False
    camera: str = ""
    picture: Path | None = None
    lines: tuple[str, ...] = ()


def shelves_of(draft: Draft) -> list[Shelf]:
    entries = draft.entries
    waiting = [entry for entry in entries if needs_answer(entry)]
    states = (
        Shelf("All files", entries, "file-multiple-outline"),
        Shelf("Start not settled", waiting, "help-circle-outline", True),
        Shelf("Cannot be used", draft.unreadable, "alert-outline", True),
        Shelf("Left out", [entry for entry in entries if entry.left_out], "minus-circle-outline"),
    )
    by_camera = defaultdict(list)
    for entry in entries:
        by_camera[entry.camera].append(entry)
    cameras = (_camera_shelf(draft, id_, files) for id_, files in by_camera.items())
    by_name = sorted(cameras, key=lambda shelf: shelf.title.casefold())
    return [*(shelf for shelf in states if shelf.files), *by_name]


def _camera_shelf(draft: Draft, id_: str, entries: list[Entry]) -> Shelf:
    facts, waiting = [count(len(entries), "file")], sum(map(needs_answer, entries))
    if waiting:
        facts.append(f"{waiting:,} with no start")
    if draft.listed and id_ not in draft.listed:
        facts.append("new camera")
    lines = " · ".join(facts), period_of(draft, entries)
    return Shelf(draft.cameras[id_].name, entries, "", bool(waiting), id_, entries[0].path, lines)


class _Model(QAbstractListModel):
    def __init__(self, view: QListView) -> None:
        super().__init__(view)
        self.shelves: list[Shelf] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.shelves)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.shelves[index.row()].title if role == Qt.ItemDataRole.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: _Model, thumbnails: Thumbnails) -> None:
        super().__init__(model)
        self._model, self._thumbnails = model, thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 62 if self._model.shelves[index.row()].picture else 30)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shelf, scheme = self._model.shelves[index.row()], theme.colours()
        area = QRectF(option.rect).adjusted(0, 1, 0, -1)
        ink = scheme.danger if shelf.is_alert else scheme.muted
        painter.save()
        painter.setRenderHints(SMOOTH)
        if option.state & QStyle.StateFlag.State_Selected:
            draw_plate(painter, area, scheme.selected, 6)
            draw_plate(painter, QRectF(0, area.top() + 6, 3, area.height() - 12), scheme.accent, 1)
        painter.setFont(sized(option.font, 13, bold=True))
        if shelf.picture:
            draw_crop(
                painter, QRectF(8, area.top() + 7, 80, 46), self._thumbnails.of(shelf.picture)
            )
            line = QRectF(96, area.top() + 4, area.width() - 100, 18)
            draw_text(painter, line, shelf.title, scheme.text)
            painter.setFont(sized(option.font, 11))
            draw_text(painter, line.translated(0, 18), shelf.lines[0], ink)
            draw_text(painter, line.translated(0, 34), shelf.lines[1], scheme.muted)
        else:
            theme.icon(shelf.icon, ink).paint(painter, 9, int(area.top()) + 5, 18, 18)
            draw_text(painter, area.adjusted(34, 0, -56, 0), shelf.title, scheme.text)
            draw_text(painter, area.adjusted(0, 0, -8, 0), f"{len(shelf.files):,}", ink, RIGHT)
        painter.restore()


class ShelfList(QListView):
    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.setAccessibleName("Cameras")
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self._model, thumbnails))
        thumbnails.arrived.listen(self.viewport().update)

    @property
    def shelves(self) -> list[Shelf]:
        return self._model.shelves

    @property
    def current(self) -> Shelf | None:
        row = self.currentIndex().row()
        return self.shelves[row] if row >= 0 else None

    def show_shelves(self, shelves: list[Shelf]) -> None:
        self._model.beginResetModel()
        self._model.shelves = shelves
        self._model.endResetModel()

    def choose(self, shelf: Shelf) -> None:
        row = next(row for row, each in enumerate(self.shelves) if each is shelf)
        self.setCurrentIndex(self._model.index(row))
