"""The bars: how likely each camera is to hold the vehicle's next sighting, or its last."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from tracer_core.model.events import Belief, RoundDone
from tracer_gui.look.drawing import sized
from tracer_gui.look.plain_text import ShortenedLabel
from tracer_gui.look.theme import colours
from tracer_gui.state import wording

_ROW_PX = 29
_MOST_ROWS = 12
_LEAST_ROWS = 3
_MARK_WIDTH = 0.008
_LEAST_LISTED = 0.01  # rows of "<1%" would bury those that matter
_PAST = (
    "The search’s last round in this direction. It may have followed a lead that came to nothing."
)
_PAST_MEANS = "These do not say where the vehicle was."


@dataclass(frozen=True)
class Bar:
    name: str
    probability: float
    camera: str | None = None
    before: float | None = None

    @property
    def figures(self) -> str:
        now = wording.percent(self.probability)
        was = now if self.before is None else wording.percent(self.before)
        return now if was == now else f"{was} → {now}"


def bars_of(
    belief: Belief,
    rows: int,
    name_of: Callable[[str], str],
    backward: bool = False,
    before: Belief | None = None,
) -> list[Bar]:
    """At most `rows` bars, which always add up to the whole belief.

    A camera that the round all but ruled out stays listed, since that fall is what it found.
    """
    now, was = _shares(belief), _shares(before or belief)
    ranked = sorted(now | was, key=lambda camera: -max(now[camera], was[camera]))
    likely = ranked[: max(sum(max(now[c], was[c]) >= _LEAST_LISTED for c in ranked), 3)]
    all_fit = len(likely) == len(ranked) < rows and belief.elsewhere < 0.005
    listed = sorted(likely if all_fit else likely[: rows - 2], key=lambda camera: -now[camera])

    def bar(name: str, share: Callable[[Belief], float]) -> Bar:
        return Bar(name, share(belief), None, share(before) if before else None)

    def others(each: Belief) -> float:
        return each.elsewhere + sum(c.probability for c in each.cameras if c.camera not in listed)

    bars = [Bar(name_of(c), now[c], c, was[c] if before else None) for c in listed]
    if not all_fit:
        bars.append(bar("Other cameras", others))
    if belief.not_seen_again:  # some methods never weigh it, and "<1%" would mislead
        unseen = wording.NOT_SEEN_BEFORE if backward else wording.NOT_SEEN_AGAIN
        bars.append(bar(unseen, lambda each: each.not_seen_again))
    return bars


def _shares(belief: Belief) -> defaultdict[str, float]:
    return defaultdict(float, {each.camera: each.probability for each in belief.cameras})


class BeliefBars(QWidget):
    """Its plot runs from 0 to 1 across, and in pixels down. A mark is where a bar stood before.

    The bars of a past round are grey and in the past tense, under a `caption` that names it.
    """

    def __init__(self, name_of: Callable[[str], str], on_camera: Callable[[str], None]) -> None:
        super().__init__()
        self.bars: list[Bar] = []
        self._round: RoundDone | None = None
        self._before: Belief | None = None
        self._is_past = False
        self.caption = ShortenedLabel(role="strong")
        self.caption.setToolTip(_PAST)
        self._meaning = ShortenedLabel(_PAST_MEANS, "aside")
        for line in (self.caption, self._meaning):
            line.hide()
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
        self._marks = pg.BarGraphItem(x0=0, width=0, y0=0, height=0)
        self._names = [pg.TextItem(anchor=(0, 0)) for _ in range(_MOST_ROWS)]
        self._percents = [pg.TextItem(anchor=(1, 0)) for _ in range(_MOST_ROWS)]
        for item in (self._tracks, self._fills, self._marks, *self._names, *self._percents):
            self._box.addItem(item)
        for text in (*self._names, *self._percents):
            text.textItem.document().setDocumentMargin(0)
            text.setFont(sized(self.font(), 12, bold=text in self._percents))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.caption)
        layout.addWidget(self._meaning)
        layout.addWidget(self._plot, 1)
        self._plot.setMinimumHeight(_LEAST_ROWS * _ROW_PX)
        self._plot.viewport().installEventFilter(self)

    def show_round(self, round_: RoundDone | None, before: Belief | None, is_past: bool) -> None:
        self.caption.setText(wording.past_round(round_) if round_ and is_past else "")
        for line in (self.caption, self._meaning):
            line.setVisible(bool(self.caption.text()))
        if round_ is not self._round or before is not self._before or is_past != self._is_past:
            self._round, self._before, self._is_past = round_, before, is_past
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
            bars_of(round_.belief, rows, self._name_of, round_.backward, self._before)
            if round_
            else []
        )
        self._box.setRange(xRange=(0, 1), yRange=(0, height), padding=0)
        self._tracks.setVisible(bool(bars))
        self._fills.setVisible(bool(bars))
        self._marks.setVisible(bool(bars and self._before))
        if bars:
            shape = {"y0": [row * _ROW_PX + 18 for row in range(len(bars))], "height": 6}
            self._tracks.setOpts(width=1, brush=scheme.track, pen=pg.mkPen(None), **shape)
            plain = scheme.faint if self._is_past else scheme.muted
            fills = [scheme.accent if self._stands_out(bar) else plain for bar in bars]
            widths = [bar.probability for bar in bars]
            self._fills.setOpts(width=widths, brushes=fills, pen=pg.mkPen(None), **shape)
            self._marks.setOpts(
                x0=[(bar.before or 0) * (1 - _MARK_WIDTH) for bar in bars],
                width=_MARK_WIDTH,
                y0=[row * _ROW_PX + 16 for row in range(len(bars))],
                height=10,
                brush=scheme.text,
                pen=pg.mkPen(None),
            )
        for row in range(_MOST_ROWS):
            self._write(row, bars[row] if row < len(bars) else None)
        self.setAccessibleName(", ".join(f"{bar.name} {self._figures(bar)}" for bar in bars))

    def _figures(self, bar: Bar) -> str:
        return f"was {bar.figures}" if self._is_past else bar.figures

    def _stands_out(self, bar: Bar) -> bool:
        return bar.camera is not None and not self._is_past

    def _write(self, row: int, bar: Bar | None) -> None:
        name, percent = self._names[row], self._percents[row]
        name.setVisible(bar is not None)
        percent.setVisible(bar is not None)
        if bar:
            metrics, figures = QFontMetrics(name.textItem.font()), self._figures(bar)
            figures_px = QFontMetrics(percent.textItem.font()).horizontalAdvance(figures)
            room_px = self._plot.width() - figures_px - 8
            colour = colours().text if self._stands_out(bar) else colours().muted
            name.setText(metrics.elidedText(bar.name, Qt.TextElideMode.ElideRight, room_px), colour)
            percent.setText(figures, colour)
            name.setPos(0, row * _ROW_PX)
            percent.setPos(1, row * _ROW_PX)
