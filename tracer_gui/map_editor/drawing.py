"""Painting the editor's map: links with their directions, cameras, and what is being dragged."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from tracer_core.model.map_layout import Label, place_labels
from tracer_core.model.picture import Box
from tracer_gui.look.drawing import CENTRE, draw_plate, draw_text, pen, rect_of, sized
from tracer_gui.look.map_marks import draw_cone, draw_scale, towards
from tracer_gui.look.theme import colours, translucent
from tracer_gui.map_editor.state import Editor, Tool
from tracer_gui.state.viewport import Viewport

HANDLE_PX = 42.0
_EMPTY = (
    "No camera is on the map yet.\n\n"
    "Load a camera list with positions, or choose a background.\n"
    "Or just click here to lay the cameras out by hand, one after another."
)
_MOST_NAMES = 60
_MOST_LINES = 1500  # past this, only the selected camera's links show
_MOST_LINES_EACH = 8
_MOST_BOLD_LINES = 60
_LONGEST_NAME_PX = 150


@dataclass
class Sketch:
    """The map in widget pixels, as a drag that is under way would leave it."""

    at: dict[str, QPointF]
    heading_deg: float | None  # of the selected camera
    line: QLineF | None = None

    def handle(self, camera: str) -> QPointF:
        return self.at[camera] + towards(self.heading_deg or 0.0) * HANDLE_PX


def shown_pairs(editor: Editor, sketch: Sketch, area: QRectF) -> list[tuple[str, str]]:
    """Each linked pair once, and a one-way link in its direction."""
    seen = {camera for camera, at in sketch.at.items() if area.contains(at)}
    pairs = [
        (source, target)
        for source, target in editor.links
        if ({source, target} <= seen or editor.selected in (source, target))
        and source in sketch.at
        and target in sketch.at
        and (source < target or (target, source) not in editor.links)
    ]
    is_tangle = len(pairs) > min(_MOST_LINES, _MOST_LINES_EACH * len(sketch.at))
    return sorted(pair for pair in pairs if not is_tangle or editor.selected in pair)


class EditorDrawing:
    def __init__(self, painter: QPainter, editor: Editor, sketch: Sketch, area: QRectF) -> None:
        self._painter, self._editor, self._sketch, self._area = painter, editor, sketch, area
        self._colours = colours()
        self._visible = [camera for camera, at in sketch.at.items() if area.contains(at)]
        self._is_crowded = len(self._visible) > _MOST_NAMES

    def draw(self, view: Viewport) -> None:
        editor, sketch = self._editor, self._sketch
        if not (editor.points or editor.roads or editor.picture):
            self._painter.setPen(QColor(self._colours.muted))
            self._painter.drawText(self._area, CENTRE, _EMPTY)
            return
        pairs = shown_pairs(editor, sketch, self._area)
        for pair in sorted(pairs, key=lambda each: editor.selected in each):
            self._draw_link(*pair, opacity=0.55 if len(pairs) <= _MOST_BOLD_LINES else 0.22)
        for camera in self._visible:
            if camera != editor.selected:
                self._draw_camera(camera)
        if sketch.line:
            self._painter.setPen(pen(self._colours.route, 2.5, dashed=True))
            self._painter.drawLine(sketch.line)
        px_per_m = view.scale if editor.ground or editor.map.plan.to_scale else None
        notes = ["north up" if editor.ground else "laid out by hand"]
        self._draw_names(taken=[draw_scale(self._painter, self._area, px_per_m, notes)])
        if editor.selected in sketch.at:
            self._draw_selected()

    def _draw_link(self, source: str, target: str, opacity: float) -> None:
        editor, scheme = self._editor, self._colours
        line = QLineF(self._sketch.at[source], self._sketch.at[target])
        colour, width = translucent(scheme.muted, opacity), 1.0
        if editor.link == (source, target):
            colour, width = QColor(scheme.route), 4.0
        elif editor.selected in (source, target):
            colour, width = QColor(scheme.accent), 2.0
        self._painter.setPen(pen(colour, width))
        self._painter.drawLine(line)
        if (target, source) not in editor.links and line.length() > 24:
            ahead = (line.p2() - line.p1()) / line.length() * (3.5 + width)
            middle, aside = line.pointAt(0.55), QPointF(-ahead.y(), ahead.x()) * 0.75
            self._painter.setPen(Qt.PenStyle.NoPen)
            self._painter.setBrush(colour)
            head = [middle + ahead, middle - ahead + aside, middle - ahead - aside]
            self._painter.drawPolygon(QPolygonF(head))

    def _draw_camera(self, camera: str) -> None:
        at, heading_deg = self._sketch.at[camera], self._editor.cameras[camera].heading_deg
        radius_px = 4 if self._is_crowded else 6
        if heading_deg is not None:
            draw_cone(self._painter, at, heading_deg, 4 * radius_px, self._colours.muted)
        self._draw_dot(at, radius_px, self._colours.muted, self._colours.panel)

    def _draw_selected(self) -> None:
        painter, scheme, sketch = self._painter, self._colours, self._sketch
        at, handle = sketch.at[self._editor.selected], sketch.handle(self._editor.selected)
        if sketch.heading_deg is not None:
            draw_cone(painter, at, sketch.heading_deg, HANDLE_PX, scheme.accent)
        if self._editor.tool is Tool.SELECT:
            painter.setPen(pen(scheme.accent, 1, dashed=True))
            painter.drawLine(at, handle)
            self._draw_dot(handle, 4.5, scheme.panel, scheme.accent)
        self._draw_dot(at, 10, scheme.panel, scheme.text)
        self._draw_dot(at, 7, scheme.accent, scheme.panel)

    def _draw_dot(self, at: QPointF, radius_px: float, fill: str, rim: str) -> None:
        self._painter.setPen(pen(rim, 1.6))
        self._painter.setBrush(QColor(fill))
        self._painter.drawEllipse(at, radius_px, radius_px)

    def _draw_names(self, taken: list[Box]) -> None:
        painter, selected = self._painter, self._editor.selected
        painter.setFont(sized(painter.font(), 11))
        metrics, cut_right = painter.fontMetrics(), Qt.TextElideMode.ElideRight
        texts = {
            camera: metrics.elidedText(self._editor.name(camera), cut_right, _LONGEST_NAME_PX)
            for camera in sorted(self._visible, key=lambda each: each != selected)
            if camera == selected or not self._is_crowded
        }
        labels = [
            Label(
                camera,
                _around(self._sketch.at[camera], 11),
                metrics.horizontalAdvance(text) + 10,
                17,
            )
            for camera, text in texts.items()
        ]
        taken += [label.marker for label in labels]
        handles = [_around(self._sketch.handle(selected), 22)] if selected in texts else []
        whole = Box(0, 0, self._area.width(), self._area.height())
        for camera, spot in place_labels(labels, taken, handles, whole).items():
            draw_plate(painter, rect_of(spot), translucent(self._colours.panel, 0.9), 7)
            colour = self._colours.text if camera == selected else self._colours.muted
            draw_text(painter, rect_of(spot), texts[camera], colour, CENTRE)


def _around(at: QPointF, reach_px: float) -> Box:
    return Box(at.x() - reach_px, at.y() - reach_px, at.x() + reach_px, at.y() + reach_px)
