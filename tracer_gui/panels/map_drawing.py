"""Painting the map: links, cameras tinted by belief, and the trajectory."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from tracer_core.model.map_layout import Label, place_labels
from tracer_core.model.network import Camera
from tracer_core.model.picture import Box
from tracer_core.model.route import Badge, Leg
from tracer_gui.look.badges import badges_width, draw_badges, leg_pen
from tracer_gui.look.drawing import CENTRE, draw_plate, draw_text, pen, rect_of, sized
from tracer_gui.look.map_marks import draw_cone, draw_scale, towards
from tracer_gui.look.theme import colours, translucent, vehicle_ink
from tracer_gui.session.session import Session
from tracer_gui.state import wording
from tracer_gui.state.viewport import Viewport

_MARKER_PX = 6.0
_BADGE_PX = 20.0
_CONE_PX = 22.0
_LONGEST_NAME_PX = 130
_LEAST_TINTED = 0.01
_CROWD_PX2 = 2000  # with less room than this for each camera, only the notable ones get detail
_MOST_LINKS_EACH = 3


def _box_around(at: QPointF, half_width: float, half_height: float) -> Box:
    return Box(at.x() - half_width, at.y() - half_height, at.x() + half_width, at.y() + half_height)


class Placed:
    """The cameras in one view of the map. It is kept until that moves, as a city has many."""

    def __init__(self, session: Session, view: Viewport, area: QRectF) -> None:
        self.view, self.area = view, area
        self._shows = view.scale, view.to_widget(0, 0)
        scale, (left, top) = self._shows
        self.at = {
            camera: QPointF(left + scale * x, top + scale * y)
            for camera, (x, y) in session.layout.cameras.items()
        }
        self.visible = [
            c for c in session.investigation.map.cameras if area.contains(self.at[c.id])
        ]

    def is_current(self, area: QRectF) -> bool:
        return (area, self._shows) == (self.area, (self.view.scale, self.view.to_widget(0, 0)))


class MapDrawing:
    """One painting of the map, as the session stands."""

    def __init__(self, painter: QPainter, session: Session, placed: Placed) -> None:
        self._painter, self._session = painter, session
        self._view, self._area = placed.view, placed.area
        self._at, self._visible = placed.at, placed.visible
        self._colours = colours()
        self._site = session.investigation.map
        self._belief = {
            each.camera: each.probability
            for each in session.searches.expected
            if each.probability >= _LEAST_TINTED
        }
        layout = session.layout
        is_mixed = layout.to_scale or layout.by_hand
        self._hollow = layout.unplaced - layout.by_hand if is_mixed else frozenset()
        self._avoided: list[Box] = []  # what names should keep off
        self._badges: dict[str, list[Badge]] = {}
        for waypoint in session.searches.waypoints:
            self._badges.setdefault(waypoint.moment.camera, []).append(waypoint.badge)
        self._wanted = {each.camera for each in session.searches.wanted}
        self._notable = {session.player.camera, *self._belief, *self._badges, *self._wanted}
        self._crowded = len(self._visible) * _CROWD_PX2 > self._area.width() * self._area.height()

    def draw(self) -> None:
        self._draw_links()
        detailed = [each for each in self._visible if not self._crowded or each.id in self._notable]
        if self._crowded:
            self._draw_crowd([each.id for each in self._visible if each.id not in self._notable])
        for camera in detailed:
            self._draw_surround(camera)
        self._draw_legs()
        for camera in detailed:
            self._draw_marker(camera.id)
        self._draw_names([camera.id for camera in detailed], taken=[self._draw_scale()])

    def _draw_links(self) -> None:
        """Where all the links would be a tangle, only the active camera's show."""
        active, layout = self._session.player.camera, self._session.layout
        has_roads = bool(layout.roads)
        is_busy = has_roads or self._crowded
        pairs = {
            frozenset((link.source, link.target))
            for link in self._site.links
            if link.source != link.target and (not is_busy or active in (link.source, link.target))
        }
        tangle = is_busy or len(pairs) > _MOST_LINKS_EACH * len(self._at)
        for pair in pairs:
            if active in pair or not (tangle or pair & self._hollow):
                faint = translucent(self._colours.faint, 1.0 if active in pair else 0.55)
                self._painter.setPen(pen(faint, 1, dashed=has_roads))
                self._painter.drawLine(*(self._at[camera] for camera in sorted(pair)))

    def _draw_crowd(self, cameras: list[str]) -> None:
        """Squares in one call, which is many times quicker than a circle each."""
        solid = [self._at[camera] for camera in cameras if camera not in self._hollow]
        square = pen(self._colours.muted, _MARKER_PX / 2)
        square.setCapStyle(Qt.PenCapStyle.SquareCap)
        self._painter.setPen(square)
        self._painter.drawPoints(solid)
        for camera in self._hollow.intersection(cameras):
            self._draw_dot(camera, _MARKER_PX / 2)

    def _draw_surround(self, camera: Camera) -> None:
        painter, at = self._painter, self._at[camera.id]
        painter.setPen(Qt.PenStyle.NoPen)
        if strength := math.sqrt(self._belief.get(camera.id, 0.0)):
            painter.setBrush(translucent(self._colours.accent, 0.15 + 0.35 * strength))
            painter.drawEllipse(at, 9 + 16 * strength, 9 + 16 * strength)
        if camera.heading_deg is not None:
            draw_cone(painter, at, camera.heading_deg, _CONE_PX, self._colours.muted)
            self._avoid(at + towards(camera.heading_deg) * 0.7 * _CONE_PX, 5)

    def _draw_legs(self) -> None:
        """The case's other vehicles lie faintly under the one on show."""
        searches = self._session.searches
        self._painter.setOpacity(0.55)
        for trajectory, legs in searches.other_routes():
            for leg in legs:
                self._draw_leg(leg, trajectory.colour, 1.6)
        self._painter.setOpacity(1)
        for leg in searches.legs:
            self._draw_leg(leg, searches.colour, 2.8)

    def _draw_leg(self, leg: Leg, colour: str, width: float) -> None:
        """An arc and not a road, since the way taken between two cameras is not known."""
        line = QLineF(self._at[leg.source.moment.camera], self._at[leg.target.moment.camera])
        if line.length() < 1:
            return
        arc = QPainterPath(line.p1())
        arc.quadTo(line.center() + QPointF(-line.dy(), line.dx()) * 0.14, line.p2())
        self._painter.strokePath(arc, pen(translucent(self._colours.panel, 0.8), 2 * width))
        self._painter.strokePath(arc, leg_pen(leg, colour, width))
        for share, reach_px in ((0.2, 3), (0.35, 3), (0.5, 9), (0.65, 3), (0.8, 3)):
            self._avoid(arc.pointAtPercent(share), reach_px)
        self._painter.save()
        self._painter.translate(arc.pointAtPercent(0.5))
        self._painter.rotate(-line.angle())
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(vehicle_ink(colour))
        head = [QPointF(2.6, 0), QPointF(-2.2, -2.4), QPointF(-1.1, 0), QPointF(-2.2, 2.4)]
        self._painter.drawPolygon(QPolygonF([corner * width for corner in head]))
        self._painter.restore()

    def _avoid(self, at: QPointF, reach_px: float) -> None:
        self._avoided.append(_box_around(at, reach_px, reach_px))

    def _marker(self, camera: str) -> Box:
        badges, at = self._badges.get(camera), self._at[camera]
        half_height = (_BADGE_PX / 2 if badges or camera in self._wanted else _MARKER_PX) + 3
        half_width = badges_width(badges, _BADGE_PX) / 2 + 3 if badges else half_height
        return _box_around(at, half_width, half_height)

    def _draw_dot(self, camera: str, radius_px: float) -> None:
        scheme = self._colours
        colour = scheme.accent if camera in self._belief else scheme.muted
        hollow = camera in self._hollow
        self._painter.setPen(pen(colour if hollow else scheme.panel, 1.5))
        self._painter.setBrush(QColor(scheme.panel if hollow else colour))
        self._painter.drawEllipse(self._at[camera], radius_px, radius_px)

    def _draw_marker(self, camera: str) -> None:
        painter, scheme, at = self._painter, self._colours, self._at[camera]
        if badges := self._badges.get(camera):
            draw_badges(painter, at, badges, _BADGE_PX)
        elif camera in self._wanted:
            self._draw_wanted(at)
        else:
            self._draw_dot(camera, _MARKER_PX)
        if camera == self._session.player.camera:
            ring = rect_of(self._marker(camera)).adjusted(0.5, 0.5, -0.5, -0.5)
            painter.setPen(pen(scheme.text, 1.8))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(ring, ring.height() / 2, ring.height() / 2)

    def _draw_wanted(self, at: QPointF) -> None:
        area = rect_of(_box_around(at, 9, 9))
        self._painter.setPen(pen(self._colours.accent, 1.5))
        self._painter.setBrush(QColor(self._colours.panel))
        self._painter.drawRoundedRect(area, 3, 3)
        self._painter.setFont(sized(self._painter.font(), 13, bold=True))
        draw_text(self._painter, area, "?", self._colours.accent, CENTRE)

    def _draw_names(self, cameras: list[str], taken: list[Box]) -> None:
        painter, scheme, active = self._painter, self._colours, self._session.player.camera
        painter.setFont(sized(painter.font(), 11))
        metrics = painter.fontMetrics()
        cameras = sorted(
            cameras,
            key=lambda each: (
                each != active,
                -self._belief.get(each, 0),
                each not in self._notable,
            ),
        )
        texts = {camera: self._name(camera) for camera in cameras}
        labels = [
            Label(camera, self._marker(camera), metrics.horizontalAdvance(text) + 8, 16)
            for camera, text in texts.items()
        ]
        whole = Box(0, 0, self._area.width(), self._area.height())
        taken = taken + [label.marker for label in labels]
        for camera, spot in place_labels(labels, taken, self._avoided, whole).items():
            draw_plate(
                painter,
                rect_of(spot).adjusted(1, 1, -1, -1),
                translucent(
                    scheme.panel, 0.95 if self._crowded or self._site.plan.backdrop else 0.6
                ),
                7,
            )
            plain = scheme.text if camera == active or camera in self._badges else scheme.muted
            colour = scheme.accent if camera in self._belief or camera in self._wanted else plain
            draw_text(painter, rect_of(spot), texts[camera], colour, CENTRE)

    def _name(self, camera: str) -> str:
        name = self._painter.fontMetrics().elidedText(
            self._session.words.camera(camera), Qt.TextElideMode.ElideRight, _LONGEST_NAME_PX
        )
        if camera in self._wanted and camera in self._badges:  # which hide its own mark
            name = f"[?] {name}"
        return f"{name} {wording.percent(self._belief[camera])}" if camera in self._belief else name

    def _draw_scale(self) -> Box:
        """Returns the space that it takes."""
        layout, notes = self._session.layout, []
        if self._hollow:
            notes.append("hollow: no position")
        if self._wanted:
            notes.append("[?] footage to ask for")
        if layout.to_scale:
            return draw_scale(self._painter, self._area, self._view.scale, ["north up", *notes])
        if layout.by_hand:
            scale = self._view.scale if self._site.plan.to_scale else None
            return draw_scale(self._painter, self._area, scale, ["laid out by hand", *notes])
        return draw_scale(
            self._painter, self._area, None, ["the cameras have no positions", *notes]
        )
