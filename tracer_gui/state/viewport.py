"""Zoom and pan: between a widget's pixels and the picture, map or stretch of time it shows."""

import math

from tracer_core.model.map_layout import Point
from tracer_core.model.picture import Box
from tracer_core.model.recording import Span


def _kept_within(centre: float, half: float, low: float, high: float) -> float:
    """The nearest centre from which a view reaching `half` each way stays over the content."""
    if 2 * half >= high - low:
        return (low + high) / 2
    return min(max(centre, low + half), high - half)


class Viewport:
    """At zoom 1 the content just fits, with `margin_px` around it."""

    def __init__(self, content: Box, max_zoom: float, margin_px: float = 0.0) -> None:
        self.content = content
        self.zoom = 1.0
        self._max_zoom = max_zoom
        self._margin_px = margin_px
        self._centre = content.centre
        self._size = (1.0, 1.0)

    @property
    def scale(self) -> float:
        """Widget pixels per unit of content."""
        width, height = (max(side - 2 * self._margin_px, 1.0) for side in self._size)
        return self.zoom * min(width / self.content.width, height / self.content.height)

    def resize(self, width: float, height: float) -> None:
        self._size = (width, height)
        self.pan(0, 0)

    def reset(self, content: Box | None = None) -> None:
        self.content = content or self.content
        self.zoom, self._centre = 1.0, self.content.centre

    def to_widget(self, x: float, y: float) -> Point:
        (centre_x, centre_y), (width, height), scale = self._centre, self._size, self.scale
        return (x - centre_x) * scale + width / 2, (y - centre_y) * scale + height / 2

    def to_content(self, x: float, y: float) -> Point:
        (centre_x, centre_y), (width, height), scale = self._centre, self._size, self.scale
        return (x - width / 2) / scale + centre_x, (y - height / 2) / scale + centre_y

    def box_between(self, first: Point, second: Point) -> Box:
        """The content between two widget points, cut to the content's edges."""
        xs, ys = zip(self.to_content(*first), self.to_content(*second), strict=True)
        left, right = (min(max(x, self.content.x1), self.content.x2) for x in sorted(xs))
        top, bottom = (min(max(y, self.content.y1), self.content.y2) for y in sorted(ys))
        return Box(round(left, 1), round(top, 1), round(right, 1), round(bottom, 1))

    def zoom_by(self, factor: float, anchor: Point | None = None) -> None:
        """The content under `anchor`, a widget point, stays under it."""
        x, y = anchor or (self._size[0] / 2, self._size[1] / 2)
        held = self.to_content(x, y)
        self.zoom = min(max(self.zoom * factor, 1.0), self._max_zoom)
        moved_x, moved_y = self.to_widget(*held)
        self.pan(x - moved_x, y - moved_y)

    def look(self, right: float, down: float) -> None:
        """Further right or down, by shares of the widget."""
        self.pan(-right * self._size[0], -down * self._size[1])

    def pan(self, right_px: float, down_px: float) -> None:
        (x, y), scale, content = self._centre, self.scale, self.content
        half_width, half_height = ((side / 2 - self._margin_px) / scale for side in self._size)
        self._centre = (
            _kept_within(x - right_px / scale, half_width, content.x1, content.x2),
            _kept_within(y - down_px / scale, half_height, content.y1, content.y2),
        )


class TimeWindow:
    """The stretch of the footage's whole `extent` that the timeline shows."""

    _SHORTEST_S = 2.0
    _TICKS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 10800, 21600, 43200)
    DAY_S = 86400

    def __init__(self, extent: Span) -> None:
        self.extent = extent
        self.span = extent

    @property
    def length_s(self) -> float:
        return self.span.end_s - self.span.start_s

    def share(self, time_s: float) -> float:
        return (time_s - self.span.start_s) / self.length_s

    def time_at(self, share: float) -> float:
        return self.span.start_s + share * self.length_s

    def zoom_by(self, factor: float, anchor_s: float) -> None:
        whole_s = self.extent.end_s - self.extent.start_s
        length_s = min(max(self.length_s / factor, self._SHORTEST_S), whole_s)
        self._place(anchor_s + (0.5 - self.share(anchor_s)) * length_s, length_s)

    def pan(self, share: float) -> None:
        self._place(self.time_at(0.5 + share), self.length_s)

    def reveal(self, time_s: float) -> None:
        if not 0 <= self.share(time_s) <= 1:
            self._place(time_s, self.length_s)

    def ticks(self, most: int, utc_offset_s: float) -> list[float]:
        """At most about `most` times that are round on the local clock."""
        least_s = self.length_s / max(most, 1)
        days_s = math.ceil(least_s / self.DAY_S) * self.DAY_S
        step_s = next((step for step in self._TICKS_S if step >= least_s), days_s)
        first = math.ceil((self.span.start_s + utc_offset_s) / step_s)
        last = math.floor((self.span.end_s + utc_offset_s) / step_s)
        return [count * step_s - utc_offset_s for count in range(first, last + 1)]

    def _place(self, centre_s: float, length_s: float) -> None:
        half_s = length_s / 2
        centre_s = _kept_within(centre_s, half_s, self.extent.start_s, self.extent.end_s)
        self.span = Span(centre_s - half_s, centre_s + half_s)
