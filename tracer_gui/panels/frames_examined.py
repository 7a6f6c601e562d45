"""The frames that one round examined, each with its vehicles and how alike they look."""

import math

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tracer_core.model.events import Probe, RoundDone
from tracer_core.model.picture import Box
from tracer_gui.look.drawing import CENTRE, RIGHT, SMOOTH, draw_plate, draw_text, rect_of, sized
from tracer_gui.look.theme import DARK, colours
from tracer_gui.session.replay import best_first
from tracer_gui.session.session import Session
from tracer_gui.session.stills import Still, Stills
from tracer_gui.state.views import View
from tracer_gui.video import overlay

PAGE = 6  # more would leave the vehicles too small to make out at 1366×768
_PICTURE_PX = 960
_GAP_PX = 8
_CAPTION_PX = 17
_ASPECT = 16 / 9


def _cells(count: int, size: QSizeF) -> list[QRectF]:
    """In whichever number of columns makes the pictures largest."""

    def width_in(columns: int) -> float:
        height = size.height() / math.ceil(count / columns) - _CAPTION_PX - _GAP_PX
        return min(size.width() / columns - _GAP_PX, height * _ASPECT)

    columns = max(range(1, count + 1), key=width_in)
    cell = QSizeF(width_in(columns), width_in(columns) / _ASPECT + _CAPTION_PX)
    across, down = cell.width() + _GAP_PX, cell.height() + _GAP_PX
    left = (size.width() - columns * across + _GAP_PX) / 2
    top = (size.height() - math.ceil(count / columns) * down + _GAP_PX) / 2
    return [
        QRectF(QPointF(left + n % columns * across, top + n // columns * down), cell)
        for n in range(count)
    ]


def tags_for(outlines: list[QRectF], area: QRectF) -> list[QRectF | None]:
    """Above each outline, or else below it. None where earlier tags have taken both places."""
    tags: list[QRectF | None] = []
    for outline in outlines:
        left = min(max(outline.center().x() - 15, area.left()), area.right() - 30)
        tops = max(outline.top() - 16, area.top()), min(outline.bottom() + 3, area.bottom() - 13)
        places = (QRectF(left, top, 30, 13) for top in tops)
        free = (place for place in places if not any(t and t.intersects(place) for t in tags))
        tags.append(next(free, None))
    return tags


class FramesExamined(QWidget):
    """`probes` are the page on show, the frame with the most alike vehicle first."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.probes: list[Probe] = []
        self.first = 0
        self.stills = Stills(
            session.investigation, session.background, session.notice.notify, _PICTURE_PX
        )
        self._session = session
        self._round: RoundDone | None = None
        self.setMinimumSize(240, 110)
        self.setAccessibleName("Frames examined")
        self.setToolTip(
            "Each number is that vehicle’s similarity, and not a chance. "
            "The round’s highest is orange. Click a frame to open it in the video."
        )
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.stills.changed.listen(self.update)

    def show_round(self, round_: RoundDone | None) -> None:
        if round_ is not self._round:
            self._round = round_
            self._turn_to(0)

    def next_page(self) -> None:
        more = self._round and self.first + PAGE < len(self._round.probes)
        self._turn_to(self.first + PAGE if more else 0)

    def cells(self) -> list[QRectF]:
        return _cells(len(self.probes), self.size().toSizeF()) if self.probes else []

    def _turn_to(self, first: int) -> None:
        self.first = first
        self.probes = best_first(self._round)[first : first + PAGE] if self._round else []
        self.stills.want({probe.moment: b"" for probe in self.probes})
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        for probe, cell in zip(self.probes, self.cells(), strict=True):
            if cell.contains(event.position()):
                self._session.views.show(View.VIDEO)
                self._session.player.hold_at(probe.moment.camera, probe.moment.time_s)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            if self._round and not self.probes:
                text = "This round examined no frames."
                draw_text(painter, QRectF(self.rect()), text, colours().muted, CENTRE)
            for probe, cell in zip(self.probes, self.cells(), strict=True):
                self._draw_caption(painter, probe, cell)
                self._draw_frame(painter, probe, cell.adjusted(0, _CAPTION_PX, 0, 0))

    def _draw_caption(self, painter: QPainter, probe: Probe, cell: QRectF) -> None:
        words, line = self._session.words, QRectF(cell.x(), cell.y(), cell.width(), _CAPTION_PX)
        time = words.time(probe.moment.time_s, tenths=True)
        painter.setFont(sized(self.font(), 11))
        draw_text(painter, line, time, colours().muted, RIGHT)
        line.setRight(line.right() - painter.fontMetrics().horizontalAdvance(time) - 6)
        draw_text(painter, line, words.camera(probe.moment.camera), colours().text)

    def _draw_frame(self, painter: QPainter, probe: Probe, area: QRectF) -> None:
        painter.fillRect(area, QColor(overlay.BACKDROP))
        still = self.stills.get(probe.moment)
        if still is None:
            return
        painter.setFont(sized(self.font(), 10))
        if self.stills.lacks_footage(probe.moment):
            foot = QRectF(area.x() + 4, area.bottom() - 16, area.width() - 8, 16)
            draw_text(painter, foot, "Footage not available", DARK.muted)
        self._draw_vehicles(painter, probe, still, area)

    def _draw_vehicles(self, painter: QPainter, probe: Probe, still: Still, area: QRectF) -> None:
        to_widget = overlay.fitting(still.bounds, area)
        if still.image:
            painter.drawImage(to_widget.mapRect(rect_of(still.bounds)), still.image)
        scored: list[tuple[float, Box]] = list(zip(probe.similarities, probe.boxes, strict=True))
        best = None if self.first else max(self.probes[0].similarities, default=None)
        painter.setFont(sized(self.font(), 10, bold=True))
        scored.sort(key=lambda each: -each[0])
        outlines = [to_widget.mapRect(rect_of(box)) for _, box in scored]
        inks = [DARK.route if similarity == best else overlay.WHITE for similarity, _ in scored]
        for outline, ink in reversed(list(zip(outlines, inks, strict=True))):
            overlay.draw_box(painter, outline, ink, 1)
        for (similarity, _), tag, ink in zip(scored, tags_for(outlines, area), inks, strict=True):
            if tag:
                draw_plate(painter, tag, ink, 3)
                draw_text(painter, tag, f"{similarity:z.2f}", overlay.BACKDROP, CENTRE)
