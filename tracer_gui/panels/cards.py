"""A row of cards, each a vehicle's crop with a few words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QScrollArea, QWidget

from tracer_core.model.events import Sighting
from tracer_core.model.review import ReviewState
from tracer_core.model.route import Badge
from tracer_gui.look.badges import badges_width, draw_badges, state_colour
from tracer_gui.look.drawing import SMOOTH, draw_crop, draw_text, pen, sized
from tracer_gui.look.plain_text import label, tooltip
from tracer_gui.look.theme import colours, icon
from tracer_gui.session.frames import crop_image

_HEIGHT_PX = 84
_CROP = QRectF(6, 25, 66, _HEIGHT_PX - 31)
_LINE_PX = 14
_WIDTH_PX = (174, 210)
_BADGE_PX = 18
_STATE_ICONS = {
    ReviewState.PROPOSED: "circle-outline",
    ReviewState.CONFIRMED: "check-circle",
    ReviewState.UNSURE: "help-circle",
    ReviewState.REJECTED: "close-circle",
}


@dataclass(frozen=True)
class CardFace:
    """A vehicle that is not on the route has no badge. A `warning` takes the place of `detail`."""

    sighting: Sighting
    badge: Badge | None
    title: str
    time: str
    state: str
    likeness: str = ""
    detail: str = ""
    warning: str = ""
    explanation: str = ""


class Card(QAbstractButton):
    def __init__(self, face: CardFace) -> None:
        super().__init__()
        self.face = face
        self.chosen = False
        lines = (
            face.title,
            f"{face.time} · {face.state}",
            face.likeness,
            face.detail,
            face.warning,
        )
        summary = "\n".join(filter(None, lines))
        self.setAccessibleName(summary)
        self.setToolTip(tooltip(f"{summary}\n\n{face.explanation}".strip()))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._title_px = 10 + badges_width([face.badge], _BADGE_PX) if face.badge else 8
        title_px = QFontMetrics(sized(self.font(), 12, bold=True)).horizontalAdvance(face.title)
        # Room for a tick, so that a review never shifts the cards.
        self.setFixedSize(min(max(title_px + 50, _WIDTH_PX[0]), _WIDTH_PX[1]), _HEIGHT_PX)

    def paintEvent(self, event: QPaintEvent) -> None:
        face, scheme = self.face, colours()
        state = face.badge.state if face.badge else None
        rejected, lit = state is ReviewState.REJECTED, self.underMouse() or self.hasFocus()
        edge = scheme.confirmed if state is ReviewState.CONFIRMED else scheme.line
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setPen(pen(scheme.accent, 2) if self.chosen else pen(edge, dashed=rejected))
            plain = scheme.hover if lit else scheme.panel
            painter.setBrush(QColor(scheme.selected if self.chosen else plain))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 7, 7)
            self._draw_title(painter, rejected)
            self._draw_lines(painter, state)
            painter.setOpacity(0.4 if rejected else 1)
            draw_crop(painter, _CROP, crop_image(face.sighting.crop_jpeg))

    def _draw_title(self, painter: QPainter, rejected: bool) -> None:
        if self.face.badge:
            draw_badges(painter, QPointF(self._title_px / 2 + 1, 14), [self.face.badge], _BADGE_PX)
        font = sized(self.font(), 12, bold=True)
        font.setStrikeOut(rejected)
        painter.setFont(font)
        area = QRectF(self._title_px, 5, self.width() - self._title_px - 5, _BADGE_PX)
        draw_text(painter, area, self.face.title, colours().muted if rejected else colours().text)

    def _draw_lines(self, painter: QPainter, state: ReviewState | None) -> None:
        face, scheme = self.face, colours()
        state_icon = _STATE_ICONS[state] if state else ""
        last = (
            (face.warning, scheme.danger, "alert")
            if face.warning
            else (face.detail, scheme.muted, "")
        )
        line = QRectF(
            _CROP.right() + 6, _CROP.top() - 2, self.width() - _CROP.right() - 9, _LINE_PX
        )
        for text, colour, icon_name in (
            (face.time, scheme.text, ""),
            (face.state, state_colour(state, scheme) if face.badge else scheme.muted, state_icon),
            (face.likeness, scheme.text, ""),
            last,
        ):
            if icon_name:
                icon(icon_name, colour).paint(
                    painter, QRect(int(line.x()), int(line.y()), 13, _LINE_PX)
                )
            painter.setFont(sized(self.font(), 11, bold=bool(icon_name)))
            draw_text(painter, line.adjusted(15 if icon_name else 0, 0, 0, 0), text, colour)
            line.translate(0, _LINE_PX)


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
        if list(faces) != [card.face for card in self.cards]:
            self._replace_cards(faces)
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

    def _replace_cards(self, faces: Sequence[CardFace]) -> None:
        old = {card.face: card for card in self.cards}
        for card in self.cards:
            self._row.removeWidget(card)
        self.cards = [old.pop(face) if face in old else self._new_card(face) for face in faces]
        for card in old.values():
            card.hide()
            card.deleteLater()
        for place, card in enumerate(self.cards):
            self._row.insertWidget(place, card, 0, Qt.AlignmentFlag.AlignTop)
            card.show()

    def _new_card(self, face: CardFace) -> Card:
        card = Card(face)
        card.clicked.connect(lambda: self._on_click(face.sighting))
        return card

    def _reveal_chosen(self) -> None:
        for card in self.cards:
            if card.chosen:
                self.ensureWidgetVisible(card, 40, 0)
