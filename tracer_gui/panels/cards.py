"""A row of cards, each a vehicle's crop with a few words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QScrollArea, QWidget

from tracer_core.model.events import Sighting
from tracer_gui.look.drawing import SMOOTH, draw_badge, draw_crop, draw_text, pen, sized
from tracer_gui.look.plain_text import label, tooltip
from tracer_gui.look.theme import colours
from tracer_gui.session.frames import crop_image

_HEIGHT_PX = 72
_CROP = QRectF(5, 5, 80, _HEIGHT_PX - 10)
_TEXT_PX = (92, 150)


@dataclass(frozen=True)
class CardFace:
    sighting: Sighting
    badge: str
    title: str
    time: str
    state: str
    detail: str
    explanation: str = ""


class Card(QAbstractButton):
    def __init__(self, face: CardFace) -> None:
        super().__init__()
        self.face = face
        self.chosen = False
        summary = f"{face.title}\n{face.time} · {face.state}\n{face.detail}"
        self.setAccessibleName(summary)
        self.setToolTip(tooltip(f"{summary}\n{face.explanation}".strip()))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        widest_px = max(
            QFontMetrics(sized(self.font(), 12, bold=True)).horizontalAdvance(text) + 2
            for text in (face.title, face.state, face.detail)
        )
        text_px = min(max(widest_px, _TEXT_PX[0]), _TEXT_PX[1])
        self.setFixedSize(QSize(round(_CROP.right()) + text_px + 14, _HEIGHT_PX))

    def paintEvent(self, event: QPaintEvent) -> None:
        face, scheme = self.face, colours()
        lit = self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setPen(pen(scheme.accent, 2) if self.chosen else pen(scheme.line))
            plain = scheme.hover if lit else scheme.panel
            painter.setBrush(QColor(scheme.selected if self.chosen else plain))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 7, 7)
            draw_crop(painter, _CROP, crop_image(face.sighting.crop_jpeg))
            if face.badge:
                draw_badge(painter, _CROP.topLeft() + QPointF(9, 9), face.badge)
            line = QRectF(_CROP.right() + 8, 5, self.width() - _CROP.right() - 13, 15.5)
            for text, size, bold, colour in (
                (face.title, 12, True, scheme.text),
                (face.time, 12, False, scheme.text),
                (face.state, 11, True, scheme.route if face.badge else scheme.muted),
                (face.detail, 11, False, scheme.muted),
            ):
                painter.setFont(sized(self.font(), size, bold))
                draw_text(painter, line, text, colour)
                line.translate(0, line.height())


class CardRow(QScrollArea):
    """Scrolls sideways. Its `remark` follows the last card, or stands alone."""

    def __init__(self, on_click: Callable[[Sighting], None]) -> None:
        super().__init__()
        self.cards: list[Card] = []
        self.remark = label(role="muted", wrap=True)
        self.remark.setMinimumWidth(130)
        self.remark.setContentsMargins(4, 0, 0, 0)
        self._on_click = on_click
        self._reveal = QTimer(self, singleShot=True, interval=0)  # once new cards have a place
        self._reveal.timeout.connect(self._reveal_chosen)
        content = QWidget()
        self._row = QHBoxLayout(content)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(6)
        self._row.addWidget(self.remark, 1)
        self._row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetMinimumSize)
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(_HEIGHT_PX + 10)

    def show_cards(self, faces: Sequence[CardFace], chosen: Sighting | None, remark: str) -> None:
        """Cards that did not change stay, so a live search never takes one from under a click."""
        kept = 0
        while kept < min(len(faces), len(self.cards)) and self.cards[kept].face == faces[kept]:
            kept += 1
        for card in self.cards[kept:]:
            self._row.removeWidget(card)
            card.hide()
            card.deleteLater()
        self.cards[kept:] = [self._added(face) for face in faces[kept:]]
        for card in self.cards:
            if card.chosen != (card.face.sighting == chosen):
                card.chosen = not card.chosen
                card.update()
                self._reveal.start()
        self.remark.setText(remark)
        self.remark.setMinimumWidth(130 if remark else 1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turn = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - (turn.x() or turn.y()))

    def _added(self, face: CardFace) -> Card:
        card = Card(face)
        card.clicked.connect(lambda: self._on_click(face.sighting))
        self._row.insertWidget(self._row.count() - 1, card, 0, Qt.AlignmentFlag.AlignTop)
        card.show()
        return card

    def _reveal_chosen(self) -> None:
        for card in self.cards:
            if card.chosen:
                self.ensureWidgetVisible(card, 40, 0)
