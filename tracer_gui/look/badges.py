"""Waypoints and the legs between them, which look the same wherever they are drawn."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tracer_core.model.map_layout import Point
from tracer_core.model.review import ReviewState
from tracer_core.model.route import Badge, Leg
from tracer_gui.look.drawing import CENTRE, pen, sized
from tracer_gui.look.theme import Colours, colours, vehicle_ink

# Strokes, in units of the badge's height. Fonts differ in whether they have these signs.
_SIGNS: dict[ReviewState, list[list[Point]]] = {
    ReviewState.CONFIRMED: [[(-0.17, 0.02), (-0.05, 0.16), (0.17, -0.17)]],
    ReviewState.REJECTED: [[(-0.13, -0.13), (0.13, 0.13)], [(-0.13, 0.13), (0.13, -0.13)]],
    ReviewState.UNSURE: [
        [(-0.12, -0.14), (-0.05, -0.22), (0.07, -0.22), (0.12, -0.11), (0, 0), (0, 0.06)],
        [(0, 0.21), (0, 0.22)],
    ],
}
_SIGN_SHARE = 0.5
LEG_DASHES = {"confirmed": [], "proposed": [3.0, 2.4], "inferred": [0.01, 2.2]}


def state_colour(state: ReviewState | None, scheme: Colours) -> str:
    if state is ReviewState.CONFIRMED:
        return scheme.confirmed
    return scheme.muted if state is ReviewState.REJECTED else scheme.route


def leg_pen(leg: Leg, colour: str, width: float) -> QPen:
    kind = "inferred" if leg.inferred else "confirmed" if leg.is_confirmed else "proposed"
    return kind_pen(kind, colour, width)


def kind_pen(kind: str, colour: str, width: float) -> QPen:
    stroke = pen(vehicle_ink(colour), width)
    if LEG_DASHES[kind]:
        stroke.setDashPattern(LEG_DASHES[kind])
    return stroke


def badges_width(badges: Sequence[Badge], height: float) -> float:
    return sum(_width(badge, height) for badge in badges)


def draw_badges(painter: QPainter, centre: QPointF, badges: Sequence[Badge], height: float) -> None:
    """Side by side, as for a camera that the vehicle passed more than once."""
    left = centre.x() - badges_width(badges, height) / 2
    painter.save()
    painter.setFont(sized(painter.font(), round(height * 0.62), bold=True))
    for badge in badges:
        area = QRectF(left, centre.y() - height / 2, _width(badge, height), height)
        _draw_badge(painter, area, badge)
        left = area.right()
    painter.restore()


def _width(badge: Badge, height: float) -> float:
    sign = _SIGN_SHARE if badge.state in _SIGNS else 0
    return (max(1, 0.38 * len(badge.text) + 0.5) + sign) * height


def _draw_badge(painter: QPainter, area: QRectF, badge: Badge) -> None:
    scheme, height = colours(), area.height()
    colour, hollow = state_colour(badge.state, scheme), badge.state is ReviewState.REJECTED
    ink = colour if hollow else scheme.on_route
    painter.setPen(pen(colour, 1) if hollow else pen(scheme.panel, 1.5))
    painter.setBrush(QColor(scheme.panel if hollow else colour))
    painter.drawRoundedRect(area, height / 2, height / 2)
    strokes = _SIGNS.get(badge.state, []) if badge.state else []
    painter.setPen(pen(ink, height / 11))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawText(
        area.adjusted(0, 0, -_SIGN_SHARE * height if strokes else 0, 0), CENTRE, badge.text
    )
    centre = QPointF(area.right() - 0.48 * height, area.center().y())
    for stroke in strokes:
        painter.drawPolyline([centre + QPointF(x, y) * height for x, y in stroke])
