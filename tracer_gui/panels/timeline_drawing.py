"""Painting the timeline: per camera its footage, the frames examined, belief and hits."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPolygonF

from tracer_core.model.events import CameraBelief, FootageWanted
from tracer_core.model.recording import Moment
from tracer_core.model.review import ReviewState
from tracer_core.model.route import Badge, Waypoint
from tracer_gui.look.badges import draw_badges, leg_pen
from tracer_gui.look.drawing import CENTRE, draw_plate, draw_text, pen, sized
from tracer_gui.look.theme import colours, translucent
from tracer_gui.session.session import Session
from tracer_gui.state.viewport import TimeWindow

AXIS_PX = 18
NAMES_PX = 150
_RIGHT_MARGIN_PX = 10
_TICK_SPACING_PX = 110
_LOWEST_PEAK = 0.05  # or the last crumbs of belief would be drawn as tall as a strong lead


@dataclass(frozen=True)
class Lanes:
    """Where times and cameras lie in the widget."""

    window: TimeWindow
    cameras: list[str]
    width: float
    height: float
    lane_px: int
    scrolled_px: int

    @property
    def track_px(self) -> float:
        return max(self.width - NAMES_PX - _RIGHT_MARGIN_PX, 1)

    def x(self, time_s: float) -> float:
        return NAMES_PX + self.window.share(time_s) * self.track_px

    def time_at(self, x: float) -> float:
        return self.window.time_at(min(max((x - NAMES_PX) / self.track_px, 0), 1))

    def lane(self, camera: str) -> QRectF:
        top = AXIS_PX + self.cameras.index(camera) * self.lane_px - self.scrolled_px
        return QRectF(0, top, self.width, self.lane_px)

    def point(self, moment: Moment) -> QPointF:
        return QPointF(self.x(moment.time_s), self.lane(moment.camera).center().y())

    def camera_at(self, y: float) -> str | None:
        row = int((y - AXIS_PX + self.scrolled_px) // self.lane_px)
        return self.cameras[row] if y >= AXIS_PX and row < len(self.cameras) else None

    @property
    def visible(self) -> list[str]:
        first = self.scrolled_px // self.lane_px
        return self.cameras[first : first + int(self.height // self.lane_px) + 2]


class TimelineDrawing:
    """One painting of all that lies under the playhead, to be kept while the video plays."""

    def __init__(self, painter: QPainter, session: Session, lanes: Lanes) -> None:
        self._painter, self._session, self._lanes = painter, session, lanes
        self._colours = colours()

    def draw(self) -> None:
        painter, lanes, searches = self._painter, self._lanes, self._session.searches
        painter.setFont(sized(painter.font(), 11))
        self._draw_axis()
        painter.setClipRect(QRectF(0, AXIS_PX, lanes.width, lanes.height))
        for camera in lanes.visible:
            self._draw_name(camera)
        painter.setClipRect(QRectF(NAMES_PX, AXIS_PX, lanes.track_px, lanes.height))
        for camera in lanes.visible:
            self._draw_footage(camera)
        beliefs = searches.expected
        peak = max([_LOWEST_PEAK, *(max(each.curve, default=0.0) for each in beliefs)])
        for belief in beliefs:
            if belief.camera in lanes.visible:
                self._draw_belief(belief, peak)
        for wanted in searches.wanted:
            self._draw_wanted(wanted)
        self._draw_probes()
        if searches.stepping:
            self._draw_this_round()
        for leg in searches.legs:
            painter.setPen(leg_pen(leg, searches.colour, 1.3))
            painter.drawLine(lanes.point(leg.source.moment), lanes.point(leg.target.moment))

    def _draw_axis(self) -> None:
        lanes, words = self._lanes, self._session.words
        offset_s = words.utc_offset_s(lanes.window.span.start_s)
        for time_s in lanes.window.ticks(int(lanes.track_px // _TICK_SPACING_PX), offset_s):
            x = lanes.x(time_s)
            self._painter.setPen(pen(self._colours.line))
            self._painter.drawLine(QLineF(x, AXIS_PX - 3, x, lanes.height))
            midnight = (time_s + offset_s) % TimeWindow.DAY_S == 0
            text = words.date(time_s) if midnight else words.time(time_s)
            area = QRectF(
                0, 0, self._painter.fontMetrics().horizontalAdvance(text) + 4, AXIS_PX - 3
            )
            area.moveLeft(min(x - area.width() / 2, lanes.width - area.width()))
            draw_text(self._painter, area, text, self._colours.muted, CENTRE)

    def _draw_name(self, camera: str) -> None:
        painter, lane = self._painter, self._lanes.lane(camera)
        active = camera == self._session.player.camera
        if active:
            draw_plate(painter, lane, self._colours.selected, 3)
        painter.setFont(sized(painter.font(), 11, bold=active))
        area = QRectF(4, lane.top(), NAMES_PX - 14, lane.height())
        colour = self._colours.text if active else self._colours.muted
        draw_text(painter, area, self._session.words.camera(camera), colour)

    def _draw_footage(self, camera: str) -> None:
        lanes, lane = self._lanes, self._lanes.lane(camera)
        active = camera == self._session.player.camera
        colour = translucent(self._colours.accent, 0.2) if active else QColor(self._colours.track)
        for span in self._session.investigation.spans.get(camera, ()):
            left, right = max(lanes.x(span.start_s), 0), min(lanes.x(span.end_s), lanes.width)
            if right > left:
                area = QRectF(left, lane.top() + 2, max(right - left, 1), lane.height() - 4)
                self._painter.fillRect(area, colour)

    def _draw_belief(self, belief: CameraBelief, peak: float) -> None:
        """Heights go by the square root, so that the less likely cameras still show."""
        lanes, lane = self._lanes, self._lanes.lane(belief.camera)
        left, right, floor = lanes.x(belief.span.start_s), lanes.x(belief.span.end_s), lane.bottom()
        xs = np.linspace(left, right, len(belief.curve))
        ys = floor - 2 - np.sqrt(np.array(belief.curve) / peak) * (lane.height() - 3)
        points = [
            (left, floor - 2),
            *zip(xs.tolist(), ys.tolist(), strict=True),
            (right, floor - 2),
        ]
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(translucent(self._colours.accent, 0.75))
        self._painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in points]))

    def _draw_wanted(self, wanted: FootageWanted) -> None:
        lanes, area = self._lanes, self._lanes.lane(wanted.camera).adjusted(0, 1.5, 0, -1.5)
        area.setLeft(max(lanes.x(wanted.span.start_s), NAMES_PX))
        area.setRight(min(lanes.x(wanted.span.end_s), lanes.width))
        if area.width() > 0:
            self._painter.setPen(pen(self._colours.accent, dashed=True))
            self._painter.setBrush(Qt.BrushStyle.NoBrush)
            self._painter.drawRect(area)
            self._painter.setFont(sized(self._painter.font(), 10))
            draw_text(self._painter, area, "ask for footage", self._colours.accent, CENTRE)

    def _draw_probes(self) -> None:
        """As one row of pixels a lane, stretched, however many frames there are."""
        lanes, searches = self._lanes, self._session.searches
        if searches.rounds is None:
            return
        self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        width = int(lanes.width)
        for camera in lanes.visible:
            shares = searches.rounds.examined_s(camera, searches.place) - lanes.window.span.start_s
            xs = np.rint(NAMES_PX + shares / lanes.window.length_s * lanes.track_px)
            row = np.zeros(width, np.uint32)
            row[xs[(xs >= 0) & (xs < width)].astype(int)] = translucent(
                self._colours.text, 0.6
            ).rgba()
            image = QImage(row.data, width, 1, QImage.Format.Format_ARGB32)
            self._painter.drawImage(lanes.lane(camera).adjusted(0, 4, 0, -4), image)

    def _draw_this_round(self) -> None:
        round_ = self._session.searches.round
        self._painter.setPen(pen(self._colours.panel, 1))
        self._painter.setBrush(QColor(self._colours.route))
        for probe in round_.probes if round_ else ():
            at, height = self._lanes.point(probe.moment), self._lanes.lane_px
            self._painter.drawRect(QRectF(at.x() - 2, at.y() - height / 2, 4, height))


def draw_waypoints(painter: QPainter, waypoints: list[Waypoint], lanes: Lanes) -> None:
    painter.setClipRect(QRectF(NAMES_PX - 8, AXIS_PX, lanes.width, lanes.height))
    for waypoint in waypoints:
        draw_badges(painter, lanes.point(waypoint.moment), [waypoint.badge], 16)


def draw_playhead(painter: QPainter, x: float, height: float) -> None:
    colour = colours().text
    painter.setPen(pen(colour, 1.5))
    painter.drawLine(QLineF(x, AXIS_PX, x, height))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    tip = [QPointF(x - 5, AXIS_PX - 4), QPointF(x + 5, AXIS_PX - 4), QPointF(x, AXIS_PX + 2)]
    painter.drawPolygon(QPolygonF(tip))


def draw_legend(painter: QPainter, area: QRectF) -> None:
    scheme, x, y = colours(), 0.0, area.center().y()
    painter.setFont(sized(painter.font(), 11))
    for index, text in enumerate(("Footage", "Frame examined", "Expected", "Hit")):
        if index == 0:
            draw_plate(painter, QRectF(x, y - 5, 14, 10), scheme.track, 0)
        elif index == 1:
            draw_plate(painter, QRectF(x + 10, y - 5, 1.5, 10), scheme.text, 0)
        elif index == 2:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(scheme.accent))
            hill = [QPointF(x, y + 5), QPointF(x + 5, y - 5), QPointF(x + 14, y + 5)]
            painter.drawPolygon(QPolygonF(hill))
        else:
            draw_badges(painter, QPointF(x + 7, y), [Badge("1", ReviewState.PROPOSED)], 15)
        width = painter.fontMetrics().horizontalAdvance(text) + 4
        draw_text(painter, QRectF(x + 19, 0, width, area.height()), text, scheme.muted)
        x += width + 30
