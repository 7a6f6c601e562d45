"""The timeline panel: scroll, zoom, and click to move the video."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QWidget

from tracer_core.model.recording import Moment
from tracer_core.model.route import Waypoint
from tracer_gui.look.drawing import SMOOTH, wheel_zoom
from tracer_gui.look.parts import Panel
from tracer_gui.look.plain_text import tooltip
from tracer_gui.panels.timeline_drawing import (
    AXIS_PX,
    NAMES_PX,
    Lanes,
    TimelineDrawing,
    draw_legend,
    draw_playhead,
    draw_waypoints,
)
from tracer_gui.session.session import Session
from tracer_gui.state.viewport import TimeWindow

_LANE_PX = (15, 30)  # lanes shrink to fit, and below the first size they scroll
_REACH_PX = 9


class Timeline(QAbstractScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.time_window = TimeWindow(session.player.extent)
        self._session = session
        self._cameras = self._route_first()
        self._route: tuple[list[Moment], bool] | None = None
        self._camera = ""
        self._time_s = 0.0
        self._picture: QPixmap | None = None
        self._scrubbing = False
        self._pointer_x = 0.0
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumHeight(AXIS_PX + 3 * _LANE_PX[0])
        self.setAccessibleName("Timeline")
        self.viewport().setMouseTracking(True)
        session.searches.changed.listen(self._on_searches)
        session.player.changed.listen(self._on_player)
        self._footage = dict(session.investigation.spans)
        for feed in session.feeds:
            feed.changed.listen(self._on_frame)

    @property
    def lanes(self) -> Lanes:
        width, height = self.viewport().width(), self.viewport().height()
        lane_px = min(max((height - AXIS_PX) // len(self._cameras), _LANE_PX[0]), _LANE_PX[1])
        scrolled_px = self.verticalScrollBar().value()
        return Lanes(self.time_window, self._cameras, width, height, lane_px, scrolled_px)

    def zoom_by(self, factor: float, anchor_s: float | None = None) -> None:
        self.time_window.zoom_by(factor, anchor_s or self._session.player.time_s)
        self._redraw()

    def _redraw(self) -> None:
        self._picture = None
        self.viewport().update()

    def _route_first(self) -> list[str]:
        """Only a few lanes fit, and in the route's order its hits read as a staircase.

        While stepping through rounds, the cameras that the hop examines come before even those.
        """
        searches = self._session.searches
        route = [waypoint.moment.camera for waypoint in searches.waypoints]
        wanted = [each.camera for each in searches.wanted]
        every = [camera.id for camera in self._session.investigation.map.cameras]
        rounds, this_hop = searches.rounds, []
        if rounds and searches.place >= 0 and searches.stepping:
            this_hop = list(rounds.cameras_of_hop(searches.place))
        examined = rounds.cameras if rounds else ()
        return list(dict.fromkeys([*this_hop, *route, *wanted, *examined, *every]))

    def _on_searches(self) -> None:
        """A new hit, or the search's end, brings the route back into view."""
        searches, self._cameras = self._session.searches, self._route_first()
        if (route := ([each.moment for each in searches.waypoints], searches.busy)) != self._route:
            self._route = route
            self.verticalScrollBar().setValue(0)
            self._reveal_camera()
        self._redraw()

    def _on_player(self) -> None:
        player, span = self._session.player, self.time_window.span
        if player.time_s != self._time_s:
            self._time_s = player.time_s
            self.time_window.reveal(player.time_s)
        if player.camera != self._camera or span != self.time_window.span:
            self._camera = player.camera
            self._reveal_camera()
            self._redraw()
        self.viewport().update()

    def _on_frame(self) -> None:
        if self._footage != self._session.investigation.spans:
            self._footage = dict(self._session.investigation.spans)
            self._redraw()

    def _reveal_camera(self) -> None:
        lanes, bar = self.lanes, self.verticalScrollBar()
        lane = lanes.lane(self._session.player.camera)
        if lane.top() < AXIS_PX or lane.bottom() > lanes.height:
            # As near the top as will do, since the route is there.
            below_px = bar.value() + lane.bottom() - lanes.height
            bar.setValue(math.ceil(below_px / lanes.lane_px) * lanes.lane_px)

    def _waypoint_at(self, point: QPointF) -> Waypoint | None:
        lanes = self.lanes
        near = (
            waypoint
            for waypoint in self._session.searches.waypoints
            if waypoint.moment.camera == lanes.camera_at(point.y())
            and abs(lanes.x(waypoint.moment.time_s) - point.x()) <= _REACH_PX
        )
        return next(near, None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        lanes, bar = self.lanes, self.verticalScrollBar()
        room_px = int(lanes.height) - AXIS_PX
        bar.setRange(0, max(lanes.lane_px * len(self._cameras) - room_px, 0))
        bar.setPageStep(room_px)
        bar.setSingleStep(lanes.lane_px)
        self._reveal_camera()
        self._redraw()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        self._picture = None  # the theme may have changed
        super().changeEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, keys = event.angleDelta(), event.modifiers()
        zooms = keys & Qt.KeyboardModifier.ControlModifier or event.position().y() < AXIS_PX
        if keys & Qt.KeyboardModifier.ShiftModifier or abs(turn.x()) > abs(turn.y()):
            self.time_window.pan(-(turn.x() or turn.y()) / 1200)
            self._redraw()
        elif zooms or not self.verticalScrollBar().maximum():
            self.zoom_by(wheel_zoom(event), self.lanes.time_at(event.position().x()))
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, lanes = event.position(), self.lanes
        self._pointer_x, self._scrubbing = point.x(), False
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if waypoint := self._waypoint_at(point):
            self._session.view(waypoint.sighting)
            return
        self._scrubbing = point.x() >= NAMES_PX
        time_s = lanes.time_at(point.x()) if self._scrubbing else None
        self._session.player.go_to(lanes.camera_at(point.y()), time_s)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, lanes, words = event.position(), self.lanes, self._session.words
        if not event.buttons():
            camera = lanes.camera_at(point.y())
            name = words.camera(camera) if camera else "Scroll here to zoom"
            time = f"\n{words.time(lanes.time_at(point.x()))}" if point.x() >= NAMES_PX else ""
            self.setToolTip(tooltip(name + time))
        elif self._scrubbing:
            self._session.player.go_to(time_s=lanes.time_at(point.x()))
        elif not event.buttons() & Qt.MouseButton.LeftButton:
            self.time_window.pan((self._pointer_x - point.x()) / lanes.track_px)
            self._redraw()
        self._pointer_x = point.x()

    def paintEvent(self, event: QPaintEvent) -> None:
        lanes, time_s = self.lanes, self._session.player.time_s
        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatioF():
            self._picture = self._painted(lanes)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHints(SMOOTH)
            painter.drawPixmap(0, 0, self._picture)
            if 0 <= self.time_window.share(time_s) <= 1:
                draw_playhead(painter, lanes.x(time_s), lanes.height)
            draw_waypoints(painter, self._session.searches.waypoints, lanes)

    def _painted(self, lanes: Lanes) -> QPixmap:
        picture = QPixmap(self.viewport().size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(self.palette().base().color())
        with QPainter(picture) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setFont(self.font())
            TimelineDrawing(painter, self._session, lanes).draw()
        return picture


class _Legend(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            draw_legend(painter, QRectF(self.rect()))


class TimelinePanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Timeline")
        self.timeline = Timeline(session)
        self.title.setFixedWidth(NAMES_PX - 12)
        self.header.addWidget(_Legend(), 1)
        self.add_zoom_buttons("timeline", "Ctrl+", self.timeline.zoom_by)
        self.body.addWidget(self.timeline, 1)
