"""The bars: how likely each camera is to hold the vehicle's next sighting, or its last."""

from collections.abc import Callable
from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from tracer_core.model.events import Belief, RoundDone
from tracer_gui.look.drawing import sized
from tracer_gui.look.theme import colours
from tracer_gui.state import wording

_ROW_PX = 29
_MOST_ROWS = 12
_LEAST_ROWS = 3
_PERCENT_PX = 52
_LEAST_LISTED = 0.01  # rows of "<1%" would bury those that matter


@dataclass(frozen=True)
class Bar:
    name: str
    probability: float
    camera: str | None = None


def bars_of(
    belief: Belief, rows: int, name_of: Callable[[str], str], backward: bool = False
) -> list[Bar]:
    """At most `rows` bars, which always add up to the whole belief."""
    likely = belief.cameras[: max(sum(c.probability >= _LEAST_LISTED for c in belief.cameras), 3)]
    all_fit = len(likely) == len(belief.cameras) < rows and belief.elsewhere < 0.005
    listed = likely if all_fit else likely[: rows - 2]
    bars = [Bar(name_of(each.camera), each.probability, each.camera) for each in listed]
    if not all_fit:
        rest = sum(each.probability for each in belief.cameras[len(listed) :])
        bars.append(Bar("Other cameras", belief.elsewhere + rest))
    if not belief.not_seen_again:  # a method that never weighs it, where "<1%" would mislead
        return bars
    unseen = wording.NOT_SEEN_BEFORE if backward else wording.NOT_SEEN_AGAIN
    return [*bars, Bar(unseen, belief.not_seen_again)]


class BeliefBars(QWidget):
    """Its plot runs from 0 to 1 across, and in pixels down."""

    def __init__(self, name_of: Callable[[str], str], on_camera: Callable[[str], None]) -> None:
        super().__init__()
        self.bars: list[Bar] = []
        self._round: RoundDone | None = None
        self._name_of = name_of
        self._on_camera = on_camera
        self._plot = pg.GraphicsView(background=None)
        self._plot.setAntialiasing(True)
        self._plot.setStyleSheet("background: transparent")
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False, invertY=True)
        self._plot.setCentralItem(self._box)
        self._tracks = pg.BarGraphItem(x0=0, width=0, y0=0, height=0)
        self._fills = pg.BarGraphItem(x0=0, width=0, y0=0, height=0)
        self._names = [pg.TextItem(anchor=(0, 0)) for _ in range(_MOST_ROWS)]
        self._percents = [pg.TextItem(anchor=(1, 0)) for _ in range(_MOST_ROWS)]
        for item in (self._tracks, self._fills, *self._names, *self._percents):
            self._box.addItem(item)
        for text in (*self._names, *self._percents):
            text.textItem.document().setDocumentMargin(0)
            text.setFont(sized(self.font(), 12, bold=text in self._percents))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._plot)
        self._plot.setMinimumHeight(_LEAST_ROWS * _ROW_PX)
        self._plot.viewport().installEventFilter(self)

    def show_round(self, round_: RoundDone | None) -> None:
        if round_ is not self._round:
            self._round = round_
            self._draw()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.StyleChange):
            self._draw()
        elif isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            row = int(event.position().y() // _ROW_PX)
            if row < len(self.bars) and (camera := self.bars[row].camera):
                self._on_camera(camera)
        return False

    def _draw(self) -> None:
        scheme, height = colours(), self._plot.height()
        rows = min(max(height // _ROW_PX, _LEAST_ROWS), _MOST_ROWS)
        round_ = self._round
        bars = self.bars = (
            bars_of(round_.belief, rows, self._name_of, round_.backward) if round_ else []
        )
        self._box.setRange(xRange=(0, 1), yRange=(0, height), padding=0)
        self._tracks.setVisible(bool(bars))
        self._fills.setVisible(bool(bars))
        if bars:
            shape = {"y0": [row * _ROW_PX + 18 for row in range(len(bars))], "height": 6}
            self._tracks.setOpts(width=1, brush=scheme.track, pen=pg.mkPen(None), **shape)
            fills = [scheme.accent if bar.camera else scheme.muted for bar in bars]
            widths = [bar.probability for bar in bars]
            self._fills.setOpts(width=widths, brushes=fills, pen=pg.mkPen(None), **shape)
        for row in range(_MOST_ROWS):
            self._write(row, bars[row] if row < len(bars) else None)
        self.setAccessibleName(
            ", ".join(f"{bar.name} {wording.percent(bar.probability)}" for bar in bars)
        )

    def _write(self, row: int, bar: Bar | None) -> None:
        name, percent = self._names[row], self._percents[row]
        name.setVisible(bar is not None)
        percent.setVisible(bar is not None)
        if bar:
            metrics, room_px = QFontMetrics(name.textItem.font()), self._plot.width() - _PERCENT_PX
            colour = colours().text if bar.camera else colours().muted
            name.setText(metrics.elidedText(bar.name, Qt.TextElideMode.ElideRight, room_px), colour)
            percent.setText(wording.percent(bar.probability), colour)
            name.setPos(0, row * _ROW_PX)
            percent.setPos(1, row * _ROW_PX)
