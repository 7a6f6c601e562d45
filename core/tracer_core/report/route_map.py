"""A vehicle's route on the site's map, with a scale, north and a key."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tracer_core.model.map_layout import Label, place_labels, round_distance_m
from tracer_core.model.picture import Box
from tracer_core.model.route import Waypoint
from tracer_core.model.wording import distance
from tracer_core.report.document import TEXT_WIDTH_MM
from tracer_core.report.facts import CaseFacts, Vehicle
from tracer_core.report.shapes import (
    FAINT,
    INK,
    MUTED,
    PAPER,
    RULE,
    WASH,
    Drawing,
    Outline,
    Pill,
    Point,
    Shape,
    moved,
    rectangle,
)
from tracer_core.report.typesetting import Style, Typesetter
from tracer_core.report.words import leg_name

_DASHES = {"confirmed": None, "proposed": (2.2, 1.3), "inferred": (0.6, 1.5)}
_LEG_MEANS = {
    "confirmed": "Confirmed leg: both ends confirmed",
    "proposed": "Proposed leg: an end not confirmed",
    "inferred": "Inferred leg: unseen at cameras between",
}
_NAME, _KEY = Style(7.5, bold=True), Style(7, MUTED)
_BADGE_MM, _MARGIN_MM, _MAP_HEIGHT_MM, _KEY_ROW_MM = 5.0, 17.0, 110.0, 5.6
_SMALLEST_SIDE_M = 300.0
_BADGES_SHOWN = 4
_MOST_NAMES = 20  # among more, a name seems to belong to its neighbour; the table has them all
_LANE_MM = 0.7  # legs keep to their right, so that a way there and back shows as two


def map_with_key(facts: CaseFacts, vehicle: Vehicle) -> Drawing:
    route_map = RouteMap(facts, vehicle, TEXT_WIDTH_MM, _MAP_HEIGHT_MM)
    shapes = (route_map.drawing(), *moved(route_map.key(), 0, _MAP_HEIGHT_MM + 4))
    height = _MAP_HEIGHT_MM + 2 + 2 * _KEY_ROW_MM
    return Drawing(TEXT_WIDTH_MM, height, shapes, f"Map of {vehicle.trajectory.name}’s route")


class RouteMap:
    def __init__(self, facts: CaseFacts, vehicle: Vehicle, width: float, height: float) -> None:
        self._facts, self._vehicle, self._width, self._height = facts, vehicle, width, height
        self._setter, self._colour = Typesetter(facts.fonts), vehicle.trajectory.colour
        self._visits: defaultdict[str, list[Waypoint]] = defaultdict(list)
        for waypoint in vehicle.route:
            self._visits[waypoint.moment.camera].append(waypoint)
        points = np.array([facts.layout.cameras[camera] for camera in self._visits])
        self._centre = (points.min(axis=0) + points.max(axis=0)) / 2
        sides_m = np.maximum(np.ptp(points, axis=0), _SMALLEST_SIDE_M)
        room = np.array([width, height]) - 2 * min(_MARGIN_MM, width / 6)
        self._mm_per_m = float((room / sides_m).min())

    def drawing(self, current: Waypoint | None = None) -> Drawing:
        """The `current` waypoint gets a halo."""
        shapes: list[Shape] = [rectangle(0, 0, self._width, self._height, WASH), *self._roads()]
        layout = self._facts.layout
        left_out = {*self._visits, *(layout.unplaced if layout.to_scale else ())}
        others = (self._at(id_) for id_ in layout.cameras if id_ not in left_out)
        shapes += (_camera(x, y) for x, y in others if self._area.contains(x, y))
        if current:
            shapes.append(Pill(*self._at(current.moment.camera), 10, 10, "#ffe08a", INK))
        for leg in self._vehicle.legs:
            ends = self._at(leg.source.moment.camera), self._at(leg.target.moment.camera)
            shapes += self._arrow(*ends, leg_name(leg))
        shapes += [*self._markers(), *self._bearings()]
        shapes.append(rectangle(0.1, 0.1, self._width - 0.2, self._height - 0.2, None, FAINT))
        return Drawing(self._width, self._height, tuple(shapes))

    def key(self) -> Iterator[Shape]:
        column = self._width / 3
        for number, (name, meaning) in enumerate(_LEG_MEANS.items()):
            yield self._stroke((number * column, 0), (number * column + 8, 0), name)
            yield self._setter.line(number * column + 9.5, 0, meaning, _KEY)
        y = _KEY_ROW_MM
        for x, text, is_sure, meaning in (
            (0.0, "★", True, "Starting point"),
            (30.0, "1", True, "Confirmed"),
            (column, "2?", False, "Not confirmed: not reviewed, or unsure"),
        ):
            yield from self._badge(x + 4 - self._badge_width(text) / 2, y, text, is_sure)
            yield self._setter.line(x + 9.5, y, meaning, _KEY)
        yield _camera(2 * column + 4, y)
        yield self._setter.line(2 * column + 9.5, y, "Other camera", _KEY)

    @property
    def _area(self) -> Box:
        return Box(0, 0, self._width, self._height)

    def _at(self, camera: str) -> Point:
        x, y = (np.array(self._facts.layout.cameras[camera]) - self._centre) * self._mm_per_m
        return float(x) + self._width / 2, float(y) + self._height / 2

    def _roads(self) -> list[Outline]:
        middle = np.array(self._area.centre)
        lines = [(road - self._centre) * self._mm_per_m for road in self._facts.layout.roads]
        in_view = [
            tuple((x, y) for x, y in line.tolist())
            for line in lines
            if (line.min(axis=0) < middle).all() and (line.max(axis=0) > -middle).all()
        ]
        width = min(max(9 * self._mm_per_m, 0.35), 2.6)
        return [Outline(*self._area.centre, points, RULE, width=width) for points in in_view]

    def _arrow(self, start: Point, end: Point, name: str) -> Iterator[Shape]:
        length = math.dist(start, end)
        if length < _BADGE_MM:
            return
        dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
        start, end = ((x - dy * _LANE_MM, y + dx * _LANE_MM) for x, y in (start, end))
        yield self._stroke(start, end, name)
        corners = ((1.6, 0.0), (-1.3, 1.3), (-1.3, -1.3), (1.6, 0.0))
        head = tuple((ahead * dx - side * dy, ahead * dy + side * dx) for ahead, side in corners)
        x, y = start[0] + 0.56 * length * dx, start[1] + 0.56 * length * dy
        yield Outline(x, y, head, fill=self._colour)

    def _stroke(self, start: Point, end: Point, name: str) -> Outline:
        width = 0.9 if name == "confirmed" else 0.6
        return Outline(0, 0, (start, end), self._colour, width=width, dash=_DASHES[name])

    def _markers(self) -> Iterator[Shape]:
        labels, names = [], {}
        for camera, waypoints in self._visits.items():
            badges = _badges(waypoints)
            x, y = self._at(camera)
            half = sum(self._badge_width(text) for text, _ in badges) / 2
            left = x - half
            for text, is_sure in badges:
                yield from self._badge(left, y, text, is_sure)
                left += self._badge_width(text)
            names[camera] = self._setter.shortened(self._facts.words.camera(camera), _NAME, 45)
            marker = Box(x - half, y - _BADGE_MM / 2, x + half, y + _BADGE_MM / 2)
            width = self._setter.width(names[camera], _NAME) + 2
            labels.append(Label(camera, marker, width, _NAME.line_mm))
        if len(labels) > _MOST_NAMES:
            return
        taken = [label.marker for label in labels]
        taken += [Box(self._width - 11, 0, self._width, 15), Box(0, self._height - 9, 45, 1e3)]
        for camera, box in place_labels(labels, taken, list(self._trail()), self._area).items():
            yield Pill(*box.centre, box.width, box.height, PAPER, PAPER)
            yield self._setter.line(*box.centre, names[camera], _NAME, align=0.5)

    def _trail(self) -> Iterator[Box]:
        """Small boxes along the legs, for names to keep off."""
        for leg in self._vehicle.legs:
            ends = self._at(leg.source.moment.camera), self._at(leg.target.moment.camera)
            for x, y in np.linspace(*ends, round(math.dist(*ends) / 3) + 2).tolist():
                yield Box(x - 1.5, y - 1.5, x + 1.5, y + 1.5)

    def _badge_width(self, text: str) -> float:
        return max(self._setter.width(text, _NAME) + 2.4, _BADGE_MM)

    def _badge(self, left: float, y: float, text: str, is_sure: bool) -> Iterator[Shape]:
        width = self._badge_width(text)
        fill, ink = (self._colour, PAPER) if is_sure else (PAPER, INK)
        yield Pill(left + width / 2, y, width, _BADGE_MM, fill, PAPER if is_sure else self._colour)
        yield self._setter.line(left + width / 2, y, text, Style(7.5, ink, True), align=0.5)

    def _bearings(self) -> Iterator[Shape]:
        y = self._height - 3.5
        if self._facts.layout.unplaced.issuperset(self._visits):
            yield self._setter.line(3, y, "Diagram: not to scale, and with no north", _KEY)
            return
        metres = round_distance_m(min(32, self._width / 3) / self._mm_per_m)
        length = metres * self._mm_per_m
        yield Outline(3, y, ((0, -1.4), (0, 0), (length, 0), (length, -1.4)), INK, width=0.35)
        yield self._setter.line(3 + length / 2, y - 2.6, distance(metres), Style(7), align=0.5)
        needle = ((0.0, 0.0), (2.0, 6.0), (0.0, 4.6), (-2.0, 6.0), (0.0, 0.0))
        yield Outline(self._width - 6, 7, needle, fill=INK)
        yield self._setter.line(self._width - 6, 4.4, "N", _NAME, align=0.5)


def _camera(x: float, y: float) -> Pill:
    return Pill(x, y, 2, 2, MUTED, PAPER)


def _badges(waypoints: Sequence[Waypoint]) -> list[tuple[str, bool]]:
    """Each one's text, and whether the analyst stands by it."""
    badges = [(each.badge.text, each.is_established) for each in waypoints]
    if rest := badges[_BADGES_SHOWN:]:
        badges[_BADGES_SHOWN:] = [(f"+{len(rest)}", all(is_sure for _, is_sure in rest))]
    return [(text if is_sure else f"{text}?", is_sure) for text, is_sure in badges]
