"""The report's pages, drawn from the PDF itself as they scroll into view."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea
from shiboken6 import isValid

from tracer_core.model.progress import OnProgress
from tracer_gui.look.drawing import CENTRE, SMOOTH
from tracer_gui.look.theme import colours
from tracer_gui.session.background import Background, OnError

_A4 = 297 / 210
_GAP_PX = 10
_PAGES_KEPT = 8


class Preview(QAbstractScrollArea):
    """With no pages it shows its `message`. `pages` holds those drawn lately, by number from 0."""

    def __init__(self, background: Background, on_error: OnError) -> None:
        super().__init__()
        self._background, self._on_error = background, on_error
        self.pdf, self.page_count, self.message = b"", 0, "Making the preview"
        self.pages: dict[int, QImage] = {}
        self._fresh: set[int] = set()
        self._is_drawing = False
        self.setAccessibleName("Preview of the report")
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)

    @property
    def page_in_view(self) -> int:
        middle = self.verticalScrollBar().value() + self.viewport().height() / 2
        return min(int(middle // self._pitch), self.page_count - 1)

    def show_pdf(self, pdf: bytes, page_count: int, message: str = "") -> None:
        """The old pages stay on screen until the new ones are drawn."""
        self.pdf, self.page_count, self.message = pdf, page_count, message
        self._start_again()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._start_again()

    def paintEvent(self, event: QPaintEvent) -> None:
        view, top = self.viewport(), self.verticalScrollBar().value()
        last = min(int((top + view.height()) // self._pitch), self.page_count - 1)
        visible = range(int(top // self._pitch), last + 1)
        with QPainter(view) as painter:
            painter.setRenderHints(SMOOTH)
            painter.fillRect(view.rect(), QColor(colours().line))
            if not self.page_count:
                painter.drawText(view.rect(), CENTRE | Qt.TextFlag.TextWordWrap, self.message)
            for number in visible:
                y = _GAP_PX + number * self._pitch - top
                sheet = QRectF(_GAP_PX, y, self._page_width, self._page_width * _A4)
                painter.fillRect(sheet, Qt.GlobalColor.white)
                if number in self.pages:
                    painter.drawImage(sheet, self.pages[number])
        if not self._is_drawing and (due := [n for n in visible if n not in self._fresh]):
            self._is_drawing = True
            self._fresh.add(due[0])
            work = partial(
                _drawn, self.pdf, due[0], round(self._page_width * self.devicePixelRatio())
            )
            self._background.run(work, partial(self._keep, due[0]), self._failed)

    @property
    def _page_width(self) -> int:
        return max(self.viewport().width() - 2 * _GAP_PX, 1)

    @property
    def _pitch(self) -> float:
        return self._page_width * _A4 + _GAP_PX

    def _start_again(self) -> None:
        bar, view = self.verticalScrollBar(), self.viewport()
        bar.setRange(0, max(round(self.page_count * self._pitch) + _GAP_PX - view.height(), 0))
        bar.setPageStep(view.height())
        self._fresh.clear()
        view.update()

    def _failed(self, problem: str) -> None:
        self._is_drawing = False
        self._on_error(problem)

    def _keep(self, number: int, image: QImage) -> None:
        if isValid(self):
            self._is_drawing, self.pages[number] = False, image
            nearest = sorted(self.pages, key=lambda each: abs(each - number))[:_PAGES_KEPT]
            self.pages = {each: self.pages[each] for each in nearest}
            self._fresh &= self.pages.keys()
            self.viewport().update()


def _drawn(pdf: bytes, number: int, width_px: int, _: OnProgress) -> QImage:
    from tracer_core.report.raster import page_picture  # slow to load

    pixels = page_picture(pdf, number, width_px)
    height, width = pixels.shape[:2]
    return QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_BGR888).copy()
