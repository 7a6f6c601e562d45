"""The table of files. It asks only about the rows in view, so any number stay fluid."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from tracer_core.site.importing.draft import Draft
from tracer_core.site.importing.entry import Skipped
from tracer_gui.importing.shelves import File, Index
from tracer_gui.importing.thumbnails import Thumbnails
from tracer_gui.importing.words import length_of, needs_answer, start_of, state_of
from tracer_gui.look import theme
from tracer_gui.look.drawing import LEFT, SMOOTH, draw_crop, draw_text, sized
from tracer_gui.look.plain_text import tooltip

_HEADINGS = ("File and camera", "Start, and its source", "Length")
_WIDTHS_PX = {1: 210, 2: 76}
_ROW_PX = 46


class _Model(QAbstractTableModel):
    def __init__(self, view: QTableView, draft: Draft) -> None:
        super().__init__(view)
        self.files: Sequence[File] = ()
        self._draft = draft

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.files)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return _HEADINGS[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return ", ".join(self.lines(index))
        if role == Qt.ItemDataRole.ToolTipRole:
            path = self.files[index.row()].path
            return tooltip("\n".join(self.lines(index)) if index.column() else str(path))
        return None

    def lines(self, index: Index) -> tuple[str, str]:
        file, column = self.files[index.row()], index.column()
        if isinstance(file, Skipped):
            return ((file.path.name, file.reason), ("", ""), ("", ""))[column]
        if column == 0:
            return file.path.name, self._draft.cameras[file.camera].name
        if column == 1:
            return start_of(self._draft, file) or "Not known", state_of(file)
        return length_of(file), file.exhibit


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: _Model, thumbnails: Thumbnails) -> None:
        super().__init__(model)
        self._model, self._thumbnails = model, thumbnails

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        file, scheme = self._model.files[index.row()], theme.colours()
        area = QRectF(option.rect).adjusted(7, 5, -4, -5)
        painter.save()
        painter.setRenderHints(SMOOTH)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, scheme.selected)
        if isinstance(file, Skipped):
            first, second = scheme.text, scheme.danger
        else:
            first = scheme.muted if file.left_out else scheme.text
            second = scheme.danger if index.column() == 1 and needs_answer(file) else scheme.muted
            if index.column() == 0:
                picture = QRectF(area.left(), area.top(), 64, area.height())
                draw_crop(painter, picture, self._thumbnails.of(file.path))
                area.setLeft(picture.right() + 9)
        upper, lower = self._model.lines(index)
        painter.setFont(sized(option.font, 13))
        # Names differ at their ends as often as at their starts.
        upper = painter.fontMetrics().elidedText(
            upper, Qt.TextElideMode.ElideMiddle, int(area.width())
        )
        draw_text(painter, area.adjusted(0, 0, 0, -17), upper, first)
        painter.setFont(sized(option.font, 11))
        draw_text(painter, area.adjusted(0, 19, 0, 0), lower, second)
        painter.restore()


class FileTable(QTableView):
    def __init__(self, draft: Draft, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.setAccessibleName("Files")
        self._model = _Model(self, draft)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self._model, thumbnails))
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_PX)
        # Qt's own header asks every row whether it is selected, each time that it is painted.
        header = QHeaderView(Qt.Orientation.Horizontal, self)
        self.setHorizontalHeader(header)
        header.setSelectionModel(QItemSelectionModel(self._model, header))
        header.setDefaultAlignment(LEFT)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column, width in _WIDTHS_PX.items():
            self.setColumnWidth(column, width)
        thumbnails.arrived.listen(self.viewport().update)

    @property
    def files(self) -> Sequence[File]:
        return self._model.files

    @property
    def selected(self) -> list[File]:
        ranges = self.selectionModel().selection().toList()
        rows = {row for each in ranges for row in range(each.top(), each.bottom() + 1)}
        return [self.files[row] for row in sorted(rows)]

    def show_files(self, files: Sequence[File]) -> None:
        self._model.beginResetModel()
        self._model.files = files
        self._model.endResetModel()
        for column in _WIDTHS_PX:
            self.setColumnHidden(column, bool(files) and isinstance(files[0], Skipped))

    def select(self, files: Collection[File]) -> None:
        wanted, index = set(files), self._model.index
        rows = [row for row, file in enumerate(self.files) if file in wanted]
        selection = QItemSelection()
        for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            together = [row for _, row in run]
            selection.select(index(together[0], 0), index(together[-1], len(_HEADINGS) - 1))
        flags = QItemSelectionModel.SelectionFlag
        if rows:
            self.selectionModel().setCurrentIndex(index(rows[0], 0), flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect)
