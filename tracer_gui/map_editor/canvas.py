"""The editor's map, worked with the mouse or with keys."""

from collections.abc import Callable
from enum import Enum, auto

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication

from tracer_core.model.map_layout import bounds_of, corners_of
from tracer_core.model.network import Point
from tracer_core.model.picture import Box
from tracer_gui.look.box_canvas import ARROWS
from tracer_gui.look.drawing import SMOOTH, pen
from tracer_gui.look.map_background import MapBackground, backdrop_image
from tracer_gui.look.parts import SHOW_ALL
from tracer_gui.look.theme import colours
from tracer_gui.look.zoomable import Zoomable
from tracer_gui.map_editor.drawing import EditorDrawing, Sketch, shown_pairs
from tracer_gui.map_editor.state import Editor, Tool
from tracer_gui.state.viewport import Viewport

_REACH_PX = 12
_ROOM = 40.0  # how many times the site's size the map reaches, for cameras placed beyond it
_STEP_PX, _LONG_STEP_PX = 2, 20
_TURNS_DEG = {Qt.Key.Key_BracketLeft: -15, Qt.Key.Key_BracketRight: 15}


class _Drag(Enum):
    PAN = auto()
    MOVE = auto()
    AIM = auto()
    LINK = auto()
    MEASURE = auto()
    PICTURE = auto()


class EditorCanvas(Zoomable):
    """`on_add` gets a point that was double-clicked, and `on_measure` a length that was dragged."""

    def __init__(
        self, editor: Editor, on_add: Callable[[Point], None], on_measure: Callable[[float], None]
    ) -> None:
        super().__init__(Viewport(Box(0, 0, 1, 1), 2000 * _ROOM, 50))
        self._editor, self._on_add, self._on_measure = editor, on_add, on_measure
        self._drag: _Drag | None = None
        self._stroke = QLineF()  # from the press to the pointer
        self._has_moved = False
        self._revealed = editor.selected
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Map")
        self.setMinimumSize(360, 280)
        self.setMouseTracking(True)
        editor.changed.listen(self._on_change)
        editor.rearranged.listen(self.show_all)
        self.show_all()

    def position_of(self, camera: str) -> Point:
        return self.view.to_widget(*self._editor.points[camera])

    def zoom_by(self, factor: float, anchor: Point | None = None) -> None:
        if factor == SHOW_ALL:
            self.show_all()
        else:
            super().zoom_by(factor, anchor)

    def show_all(self) -> None:
        editor = self._editor
        self._background = MapBackground(editor.roads)
        shown = [*editor.points.values(), *(corners_of(editor.picture) if editor.picture else ())]
        if len(shown) < 2:
            shown += [(float(road[0, 0]), float(road[0, 1])) for road in editor.roads]
        focus = bounds_of(shown or [(0.0, 0.0), (800.0, 500.0)])
        (x, y), right, down = focus.centre, _ROOM * focus.width / 2, _ROOM * focus.height / 2
        self.view.reset(Box(x - right, y - down, x + right, y + down))
        self.view.zoom_by(_ROOM)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        picture = backdrop_image(self._editor.map.plan.backdrop)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            self._background.draw(painter, self.view, picture, self._picture_box())
            EditorDrawing(painter, self._editor, self._sketch(), QRectF(self.rect())).draw(
                self.view
            )
            painter.setPen(pen(colours().accent if self.hasFocus() else colours().line))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, is_left = event.position(), event.button() == Qt.MouseButton.LeftButton
        self._stroke, self._has_moved = QLineF(at, at), False
        self._drag = self._drag_from(at) if is_left else _Drag.PAN
        if self._drag in (_Drag.MOVE, _Drag.LINK) and (camera := self._camera_at(at)):
            self._editor.select(camera)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._drag is None:
            shapes = {
                _Drag.PAN: Qt.CursorShape.ArrowCursor,
                _Drag.MEASURE: Qt.CursorShape.CrossCursor,
            }
            self.setCursor(shapes.get(self._drag_from(at), Qt.CursorShape.OpenHandCursor))
            return
        if self._drag is _Drag.PAN:
            self.view.pan(at.x() - self._stroke.x2(), at.y() - self._stroke.y2())
        self._stroke.setP2(at)
        self._has_moved |= self._stroke.length() >= QApplication.startDragDistance() / 2
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._stroke.setP2(event.position())
        drag, sketch, box = self._drag, self._sketch(), self._picture_box()
        self._drag = None
        if drag and self._has_moved:
            self._finish(drag, sketch, box)
        elif drag is _Drag.PAN and event.button() == Qt.MouseButton.LeftButton:
            self._click(event.position())
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._editor.tool is Tool.SELECT and self._drag_from(event.position()) is _Drag.PAN:
            self._on_add(self._on_map(event.position()))
        else:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editor, key, held = self._editor, Qt.Key(event.key()), event.modifiers()
        is_placed = editor.selected in editor.points
        nudges = key in ARROWS and not held & Qt.KeyboardModifier.ControlModifier
        step_px = _LONG_STEP_PX if held & Qt.KeyboardModifier.ShiftModifier else _STEP_PX
        if nudges and editor.tool is Tool.PICTURE and editor.picture:
            at = QPointF(*self.view.to_widget(*editor.picture.centre))
            editor.move_picture(self._on_map(at + QPointF(*ARROWS[key]) * step_px), in_run=True)
        elif nudges and is_placed:
            at = QPointF(*self.position_of(editor.selected)) + QPointF(*ARROWS[key]) * step_px
            editor.move(self._on_map(at), in_run=True)
        elif key in ARROWS:
            self.view.look(*(way / 8 for way in ARROWS[key]))
            self.update()
        elif key in _TURNS_DEG:
            editor.aim((editor.camera.heading_deg or 0) + _TURNS_DEG[key], in_run=True)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not is_placed:
            editor.move(self._on_map(QRectF(self.rect()).center()))
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and editor.link:
            editor.part(*editor.link)
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            editor.take_off_map()
        else:
            super().keyPressEvent(event)

    def _on_change(self) -> None:
        """A camera that is picked from the list comes into view."""
        camera = self._editor.selected
        if camera != self._revealed and camera in self._editor.points:
            x, y = self.position_of(camera)
            if not QRectF(self.rect()).contains(x, y):
                self.view.pan(self.width() / 2 - x, self.height() / 2 - y)
        self._revealed = camera
        self.update()

    def _drag_from(self, at: QPointF) -> _Drag:
        editor, sketch = self._editor, self._sketch()
        if editor.tool in (Tool.SCALE, Tool.PICTURE):
            return _Drag.MEASURE if editor.tool is Tool.SCALE else _Drag.PICTURE
        can_aim = editor.tool is Tool.SELECT and editor.selected in sketch.at
        if can_aim and QLineF(sketch.handle(editor.selected), at).length() <= _REACH_PX * 0.7:
            return _Drag.AIM
        if self._camera_at(at):
            return _Drag.MOVE if editor.tool is Tool.SELECT else _Drag.LINK
        return _Drag.PAN

    def _finish(self, drag: _Drag, sketch: Sketch, picture: Box | None) -> None:
        editor = self._editor
        if drag is _Drag.MOVE:
            editor.move(self._on_map(sketch.at[editor.selected]))
        elif drag is _Drag.AIM:
            editor.aim(sketch.heading_deg)
        elif drag is _Drag.MEASURE and self._stroke.length():
            self._on_measure(self._stroke.length() / self.view.scale)
        elif drag is _Drag.PICTURE and picture:
            editor.move_picture(picture.centre)
        elif drag is _Drag.LINK:
            target = self._camera_at(self._stroke.p2())
            if target and target != editor.selected:
                editor.join(editor.selected, target, both_ways=editor.tool is Tool.TWO_WAY)

    def _click(self, at: QPointF) -> None:
        editor, sketch = self._editor, self._sketch()
        if editor.selected not in editor.points and editor.tool is Tool.SELECT:
            editor.place_and_go_on(self._on_map(at))
            return
        apart = [
            (_distance_px(at, QLineF(sketch.at[pair[0]], sketch.at[pair[1]])), pair)
            for pair in shown_pairs(editor, sketch, QRectF(self.rect()))
        ]
        near = [pair for px, pair in sorted(apart)[:1] if px <= _REACH_PX / 2]
        editor.select(editor.selected, near[0] if near else None)

    def _sketch(self) -> Sketch:
        editor, stroke = self._editor, self._stroke
        at = {camera: QPointF(*self.position_of(camera)) for camera in editor.points}
        sketch, drag = Sketch(at, editor.camera.heading_deg), self._has_moved and self._drag
        if drag is _Drag.MOVE:
            at[editor.selected] += stroke.p2() - stroke.p1()
        elif drag is _Drag.AIM:
            sketch.heading_deg = round(90 - QLineF(at[editor.selected], stroke.p2()).angle()) % 360
        elif drag in (_Drag.LINK, _Drag.MEASURE):
            sketch.line = stroke
        return sketch

    def _picture_box(self) -> Box | None:
        box = self._editor.picture
        if box is None or self._drag is not _Drag.PICTURE:
            return box
        right, down = self._stroke.dx() / self.view.scale, self._stroke.dy() / self.view.scale
        return Box(box.x1 + right, box.y1 + down, box.x2 + right, box.y2 + down)

    def _camera_at(self, at: QPointF) -> str | None:
        """Of several on one spot, the selected one."""
        apart = (
            (
                QLineF(QPointF(*self.position_of(each)), at).length(),
                each != self._editor.selected,
                each,
            )
            for each in self._editor.points
        )
        return next((camera for px, _, camera in sorted(apart)[:1] if px <= _REACH_PX), None)

    def _on_map(self, at: QPointF) -> Point:
        return self.view.to_content(at.x(), at.y())


def _distance_px(at: QPointF, line: QLineF) -> float:
    along = QPointF.dotProduct(at - line.p1(), line.p2() - line.p1()) / (line.length() ** 2 or 1)
    return QLineF(line.pointAt(min(max(along, 0), 1)), at).length()
