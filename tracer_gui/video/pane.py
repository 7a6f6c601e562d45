"""One camera's picture, where the analyst clicks a vehicle or draws a box."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QEnterEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from tracer_core.model.map_layout import Point
from tracer_core.model.picture import Box
from tracer_core.model.route import box_at
from tracer_gui.look.badges import state_colour
from tracer_gui.look.drawing import SMOOTH, pen
from tracer_gui.look.theme import DARK, colours
from tracer_gui.look.zoomable import Zoomable
from tracer_gui.session.frames import NO_FOOTAGE, Frame, FrameFeed
from tracer_gui.session.session import Session
from tracer_gui.state import wording
from tracer_gui.state.viewport import Viewport
from tracer_gui.video import overlay

_MAX_ZOOM = 16.0
_SMALLEST_BOX_PX = 4
BOX_TOO_SMALL = "That box is too small. Drag one around the whole vehicle, inside the picture."


@dataclass(frozen=True)
class _Press:
    """A left-button press on `frame`. It is a click until the pointer moves away."""

    frame: Frame
    at: Point
    only_drags: bool


class VideoPane(Zoomable):
    def __init__(self, session: Session, feed: FrameFeed) -> None:
        super().__init__(Viewport(Box(0, 0, 16, 9), _MAX_ZOOM))
        self.feed = feed
        self._session = session
        self._camera = ""
        self._pointer: Point | None = None
        self._press: _Press | None = None
        self._dragging = False
        self._panning = False
        self._shrunk: tuple[Frame, QImage] | None = None
        self.setMouseTracking(True)
        self.setMinimumSize(120, 70)
        self.setAccessibleName(f"Video pane {feed.pane + 1}")
        self.setCursor(Qt.CursorShape.CrossCursor)
        for source in (feed, session.player, session.searches, session.picking, session.readiness):
            source.changed.listen(self._refresh)

    def zoom_by(self, factor: float, anchor: Point | None = None) -> None:
        """With no anchor, zooming closes in on the boxed vehicle if there is one."""
        frame = self.feed.frame
        boxes = self.boxes(frame) if frame and anchor is None else []
        super().zoom_by(factor, self.view.to_widget(*boxes[0][0].centre) if boxes else anchor)

    def pan(self, right: float, down: float) -> None:
        self.view.look(right, down)
        self.update()

    def boxes(self, frame: Frame) -> list[tuple[Box, str, str]]:
        """The boxes that stay on a frame without hovering, each with its caption and colour."""
        searches, boxes = self._session.searches, []
        if marked := self._session.picking.marked_in(frame.moment):
            boxes.append((marked.box, marked.caption, overlay.POINTED))
        for other in searches.runners_up:
            is_chosen = other.sighting == searches.selected
            if is_chosen and (box := box_at(other.sighting, other.path, frame.moment)):
                boxes.append((box, wording.NOT_PROPOSED, overlay.WHITE))
        for each in searches.waypoints:
            if box := box_at(each.sighting, each.path, frame.moment):
                caption = f"{each.badge.text} · {wording.STATES[each.state]}"
                boxes.append((box, caption, state_colour(each.state, DARK)))
        return boxes

    def _refresh(self) -> None:
        frame = self.feed.frame
        if frame and (frame.moment.camera, frame.bounds) != (self._camera, self.view.content):
            self._camera = frame.moment.camera
            self.view.reset(frame.bounds)
        if frame and self._pointer and not self._session.player.direction:
            self._session.picking.look_at(frame.moment)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._press is None:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        player, frame = self._session.player, self.feed.frame
        at = self._pointer = _point(event.position())
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._panning = shifted or event.button() != Qt.MouseButton.LeftButton
        self._press, self._dragging = None, False
        if frame is None or self._panning:
            player.activate(self.feed.pane)
            return
        on_title = at[1] < overlay.TITLE_HEIGHT and player.active_pane != self.feed.pane
        repeated = event.type() == QEvent.Type.MouseButtonDblClick
        self._press = _Press(frame, at, only_drags=on_title or repeated)
        self.feed.hold()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        (x, y), last = _point(event.position()), self._pointer
        self._pointer = (x, y)
        if self._panning and last:
            self.view.pan(x - last[0], y - last[1])
        elif self._press:
            moved_px = abs(x - self._press.at[0]) + abs(y - self._press.at[1])
            self._dragging |= moved_px >= QApplication.startDragDistance()
        self._refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, dragged = self._press, self._dragging
        self._press, self._dragging, self._panning = None, False, False
        if press and dragged:
            box = self.view.box_between(press.at, _point(event.position()))
            if min(box.width, box.height) < _SMALLEST_BOX_PX:
                self._session.tip.notify(BOX_TOO_SMALL)
            else:
                self._session.picking.follow_box(press.frame.moment, box)
        elif press and not press.only_drags:
            x, y = self.view.to_content(*press.at)
            if press.frame.bounds.contains(x, y):
                self._session.picking.follow_at(press.frame.moment, x, y)
        self.update()

    def enterEvent(self, event: QEnterEvent) -> None:
        self._pointer = _point(event.position())
        self._refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame, area, player = self.feed.frame, QRectF(self.rect()), self._session.player
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.fillRect(area, QColor(overlay.BACKDROP))
            if frame:
                self._draw_picture(painter, frame)
                self._draw_boxes(painter, frame)
            else:
                overlay.draw_problem(painter, area, self._problem())
            self._draw_labels(painter, frame)
            if player.pane_count > 1 and player.active_pane == self.feed.pane:
                painter.setPen(pen(colours().accent, 3))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(area.adjusted(1.5, 1.5, -1.5, -1.5))

    def _problem(self) -> str:
        if self.feed.problem != NO_FOOTAGE:
            return self.feed.problem
        if self._session.investigation.spans.get(self.feed.camera):
            return f"{NO_FOOTAGE}\nPress G to go to this camera’s footage"
        return f"{NO_FOOTAGE}\nThis camera has no recordings"

    def _draw_picture(self, painter: QPainter, frame: Frame) -> None:
        image, target = frame.image, self._on_screen(frame.bounds)
        width_px = round(target.width() * self.devicePixelRatioF())
        self.feed.shows_px = width_px if 0 < width_px < frame.bounds.width / 2 else None
        if width_px < image.width() / 2:  # the painter's own filter would skip pixels, and shimmer
            shrunk = self._shrunk
            if not shrunk or shrunk[0] is not frame or shrunk[1].width() != width_px:
                smooth = Qt.TransformationMode.SmoothTransformation
                shrunk = self._shrunk = (frame, image.scaledToWidth(width_px, smooth))
            image = shrunk[1]
        painter.drawImage(target, image)

    def _draw_boxes(self, painter: QPainter, frame: Frame) -> None:
        boxes = self.boxes(frame)
        for box in self._session.searches.weighed_in(frame.moment):
            overlay.draw_box(painter, self._on_screen(box), overlay.WHITE, 1, dashed=True)
        vehicles = self._session.picking.vehicles_in(frame.moment)
        if self._press and self._dragging and self._pointer:
            drawn = self._on_screen(self.view.box_between(self._press.at, self._pointer))
            overlay.draw_box(painter, drawn, overlay.POINTED, dashed=True)
        elif self._pointer and vehicles and not self._session.searches.busy:
            for row in range(len(vehicles)):
                overlay.draw_box(painter, self._on_screen(vehicles.box(row)), overlay.WHITE, 1)
            x, y = self.view.to_content(*self._pointer)
            under = vehicles.box_at(x, y)
            if under and not any(box.contains(x, y) for box, _, _ in boxes):
                boxes.append((under, f"Click to {self._session.picking.purpose}", overlay.POINTED))
        for box, caption, colour in boxes:
            area = self._on_screen(box)
            overlay.draw_box(painter, area, colour)
            overlay.draw_caption(painter, area, caption, colour, QRectF(self.rect()))

    def _draw_labels(self, painter: QPainter, frame: Frame | None) -> None:
        words, player, area = self._session.words, self._session.player, QRectF(self.rect())
        time = words.time(frame.moment.time_s if frame else player.time_s, tenths=True)
        overlay.draw_title(painter, area, words.camera(self.feed.camera), time)
        notes = []
        if frame and self.view.zoom > 1:
            advice = " · right-drag to move" if player.pane_count == 1 else ""
            notes.append(f"Zoom {self.view.zoom:.1f}×{advice}")
        if frame and frame.brightness:
            notes.append(f"Brightness {frame.brightness:+}")
        if notes:
            overlay.draw_footnote(painter, area, " · ".join(notes))

    def _on_screen(self, box: Box) -> QRectF:
        corners = self.view.to_widget(box.x1, box.y1), self.view.to_widget(box.x2, box.y2)
        return QRectF(QPointF(*corners[0]), QPointF(*corners[1]))


def _point(position: QPointF) -> Point:
    return position.x(), position.y()
