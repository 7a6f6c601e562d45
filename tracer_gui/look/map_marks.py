"""Marks that the map and its editor both paint."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tracer_core.model.map_layout import round_distance_m
from tracer_core.model.picture import Box
from tracer_core.model.wording import distance
from tracer_gui.look.drawing import draw_plate, draw_text, pen, rect_of, sized
from tracer_gui.look.theme import colours, translucent


def towards(heading_deg: float) -> QPointF:
    """One pixel that way, with north up."""
    return QPointF(math.sin(math.radians(heading_deg)), -math.cos(math.radians(heading_deg)))


def draw_cone(painter: QPainter, at: QPointF, heading_deg: float, px: float, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(colour, 0.3))
    circle = QRectF(at.x() - px, at.y() - px, 2 * px, 2 * px)
    painter.drawPie(circle, round((90 - heading_deg - 25) * 16), 50 * 16)


def draw_scale(
    painter: QPainter, area: QRectF, px_per_m: float | None, notes: Sequence[str]
) -> Box:
    """At the bottom left. Returns the space that it takes."""
    painter.setFont(sized(painter.font(), 11))
    text, bar_px, bottom = f"Not to scale: {' · '.join(notes)}", 0.0, area.bottom()
    if px_per_m:
        distance_m = round_distance_m(80 / px_per_m)
        text, bar_px = " · ".join([distance(distance_m), *notes]), distance_m * px_per_m
    taken = Box(0, bottom - 16, bar_px + painter.fontMetrics().horizontalAdvance(text) + 14, bottom)
    draw_plate(painter, rect_of(taken), translucent(colours().panel, 0.85))
    draw_text(painter, rect_of(taken).adjusted(bar_px + 8, 0, 0, 0), text, colours().muted)
    if bar_px:
        corners = ((2, -11), (2, -5), (2 + bar_px, -5), (2 + bar_px, -11))
        painter.setPen(pen(colours().muted, 1.2))
        painter.drawPolyline([QPointF(x, bottom + y) for x, y in corners])
    return taken
