"""A query's results as a grid of cards."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from tracer_core.model.finding import Answer, Result, Wanted
from tracer_core.model.wording import SiteWords
from tracer_core.workflow import find_words
from tracer_gui.look.drawing import (
    CENTRE,
    RIGHT,
    SMOOTH,
    draw_crop,
    draw_plate,
    draw_text,
    pen,
    sized,
)
from tracer_gui.look.plain_text import tooltip
from tracer_gui.look.theme import DARK, colours, translucent

_LEAST_WIDTH_PX, _HEIGHT_PX = 196, 216
_CROP_PX, _LINE_PX, _SCROLL_PX = 112, 19, 14

_Index = QModelIndex | QPersistentModelIndex


class ResultGrid(QListWidget):
    """The selection stays on its result while the list changes under it."""

    def __init__(self, words: SiteWords) -> None:
        super().__init__()
        self.words = words
        self.answer: Answer | None = None
        self.crops: Sequence[QImage] = ()
        self.advice = ""  # shown in place of no results
        self.setAccessibleName("Results")
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QListWidget { background: transparent; border: none; }")
        self.setItemDelegate(_Card(self))

    @property
    def selected(self) -> Result | None:
        row = self.currentRow()
        return self.answer.results[row] if self.answer and 0 <= row < self.count() else None

    def show_answer(self, answer: Answer | None, crops: Sequence[QImage]) -> None:
        kept = self.selected if self.currentRow() > 0 else None
        scrolled_px = self.verticalScrollBar().value()
        self.clear()
        self.answer, self.crops = answer, crops
        if not answer:
            return
        for result in answer.results:
            self.addItem(self._described(result, answer.wanted))
            self.item(self.count() - 1).setToolTip(tooltip(self._described(result, answer.wanted)))
        ids = [result.candidate.id for result in answer.results]
        self.setCurrentRow(ids.index(kept.candidate.id) if kept and kept.candidate.id in ids else 0)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled_px)

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = self.width() - _SCROLL_PX
        self.setGridSize(QSize(width // max(width // _LEAST_WIDTH_PX, 1), _HEIGHT_PX))
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            with QPainter(self.viewport()) as painter:
                painter.setPen(pen(colours().muted))
                area = self.viewport().rect().adjusted(150, 0, -150, -40)
                painter.drawText(area, CENTRE | Qt.TextFlag.TextWordWrap, self.advice)

    def _described(self, result: Result, wanted: Wanted) -> str:
        moment = result.sighting.moment
        lines = (
            f"{self.words.camera(moment.camera)}, {self.words.full_time(moment.time_s)}",
            find_words.vehicle_text(result),
            find_words.looks_text(result) if wanted.example else "",
            find_words.plate_text(result, wanted),
        )
        return "\n".join(filter(None, lines))


class _Card(QStyledItemDelegate):
    def __init__(self, grid: ResultGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        answer, scheme, row = self._grid.answer, colours(), index.row()
        assert answer
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        card = QRectF(option.rect).adjusted(1.5, 1.5, -6.5, -6.5)
        painter.save()
        painter.setRenderHints(SMOOTH)
        painter.setPen(pen(scheme.accent, 2) if is_selected else pen(scheme.line))
        painter.setBrush(translucent(scheme.selected if is_selected else scheme.panel, 1))
        painter.drawRoundedRect(card, 8, 8)
        crop = QRectF(card.x() + 7, card.y() + 7, card.width() - 14, _CROP_PX)
        draw_crop(painter, crop, self._grid.crops[row])
        rank = QRectF(crop.x() + 4, crop.y() + 4, 24, 18)
        draw_plate(painter, rank, translucent(DARK.window, 0.75))
        painter.setFont(sized(option.font, 11, bold=True))
        draw_text(painter, rank, str(row + 1), DARK.text, CENTRE)
        line = QRectF(crop.x() + 2, crop.bottom() + 4, crop.width() - 4, _LINE_PX)
        self._draw_words(painter, line, answer.results[row], answer.wanted)
        self._draw_plate(painter, line.translated(0, 3 * _LINE_PX + 1), answer, row)
        painter.restore()

    def _draw_words(self, painter: QPainter, line: QRectF, result: Result, wanted: Wanted) -> None:
        scheme, words, moment = colours(), self._grid.words, result.sighting.moment
        painter.setFont(sized(painter.font(), 13, bold=True))
        draw_text(painter, line, words.camera(moment.camera), scheme.text)
        painter.setFont(sized(painter.font(), 12))
        when = f"{words.date(moment.time_s)}  {words.time(moment.time_s)}"
        draw_text(painter, line.translated(0, _LINE_PX - 1), when, scheme.muted)
        said = find_words.looks_text(result) if wanted.example else find_words.vehicle_text(result)
        draw_text(painter, line.translated(0, 2 * _LINE_PX - 2), said, scheme.text)

    def _draw_plate(self, painter: QPainter, line: QRectF, answer: Answer, row: int) -> None:
        scheme, result = colours(), answer.results[row]
        text, verdict = result.plate_text, find_words.plate_verdict(result, answer.wanted)
        painter.setFont(sized(painter.font(), 12, bold=bool(text)))
        if not text:
            draw_text(painter, line, find_words.plate_text(result, answer.wanted), scheme.muted)
            return
        chip = QRectF(line)
        chip.setWidth(painter.fontMetrics().horizontalAdvance(text) + 12)
        painter.setPen(pen(scheme.faint))
        painter.setBrush(translucent(scheme.window, 1))
        painter.drawRoundedRect(chip, 3, 3)
        draw_text(painter, chip, text, scheme.text, CENTRE)
        painter.setFont(sized(painter.font(), 11))
        draw_text(painter, line.adjusted(chip.width() + 4, 0, 0, 0), verdict, scheme.muted, RIGHT)
