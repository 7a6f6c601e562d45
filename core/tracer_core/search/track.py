"""One vehicle's views in one camera, and what they tell of its looks and direction."""

import math
from bisect import insort
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.model.plates import LEAST_VEHICLE_PX, Plate, vote
from tracer_core.model.recording import Span
from tracer_core.routes.direction import Bearing
from tracer_core.search.examiner import View

# A typical pole-mounted camera. Others bend the bearings, which are trusted only loosely.
TILT_RAD = math.radians(28)
FIELD_OF_VIEW_RAD = math.radians(60)
TARGET_ID = 0
STILL_LENGTHS = 0.15
HALTED_LENGTHS_S, HALTED_FOR_S = 0.3, 1.0
LEAST_MOVE = 0.5  # in lengths of its box: below this, jitter would pass for a direction
SOONEST_RETURN_S = 10.0  # sooner at the same camera, it never left: its track broke
LEAST_LIKENESS_SHARE = 0.5
PLATE_VIEWS = 3  # each costs about as much as a frame
LEAST_AREA_SHARE = 0.3  # of its largest view: smaller ones are mostly blur


class Track:
    """`views` stay in time order."""

    def __init__(self, id_: int, view: View) -> None:
        self.id = id_
        self.camera = view.moment.camera
        self.views = [view]
        self.plates: dict[View, Plate | None] = {}  # of the views whose plate was looked for

    def add(self, view: View) -> None:
        insort(self.views, view, key=lambda view: view.time_s)
        vars(self).pop("vectors", None)

    @property
    def seen(self) -> Span:
        return Span(self.views[0].time_s, self.views[-1].time_s)

    @property
    def clearest(self) -> View:
        return max(self.views, key=_clarity)

    def clearest_like(self, other: "Track") -> View:
        """Of the views that its likeness to the other rests on, in case it strayed from those."""
        similarities = np.array([view.vector for view in self.views]) @ other.vectors.mean(axis=0)
        best = float(similarities.max())
        alike = np.flatnonzero(similarities >= min(LEAST_LIKENESS_SHARE * best, best))
        return max((self.views[row] for row in alike), key=_clarity)

    @property
    def plate(self) -> Plate | None:
        return vote(list(self.plates.values())) if self.plates else None

    def worth_reading(self) -> list[View]:
        """Its largest views, where they are large enough to show a plate and not yet read."""
        large = (view for view in self.views if view.box.width >= LEAST_VEHICLE_PX)
        largest = sorted(large, key=lambda view: -view.box.area)[:PLATE_VIEWS]
        return [view for view in largest if view not in self.plates]

    @cached_property
    def vectors(self) -> Floats:
        """Of the views that show the vehicle well."""
        least = LEAST_AREA_SHARE * _clarity(self.clearest)
        return np.array([view.vector for view in self.views if _clarity(view) >= least])

    @property
    def in_view_s(self) -> float:
        return self.views[-1].time_s - self.views[0].time_s

    @property
    def is_still(self) -> bool:
        return (
            len(self.views) > 1
            and distance_in_lengths(self.views[0], self.views[-1]) < STILL_LENGTHS
        )

    def ends_at_a_halt(self, side: int) -> bool:
        """It drove, and then stood or crept in mid-picture, without dwindling into the distance."""
        end, *inward = self.views[::-side]
        earlier = next((v for v in inward if abs(v.time_s - end.time_s) >= HALTED_FOR_S), None)
        if earlier is None or self.is_still or not end.is_whole:
            return False
        speed = distance_in_lengths(end, earlier) / abs(end.time_s - earlier.time_s)
        is_near = end.box.area >= LEAST_AREA_SHARE * self.clearest.box.area
        return speed < HALTED_LENGTHS_S and is_near

    def is_within(self, reach_s: float, time_s: float) -> bool:
        return self.views[0].time_s - reach_s <= time_s <= self.views[-1].time_s + reach_s

    def is_same_visit(self, known: "Track") -> bool:
        ends_s = self.seen.start_s, self.seen.end_s
        return self.camera == known.camera and any(
            known.is_within(SOONEST_RETURN_S, end_s) for end_s in ends_s
        )

    def met(self, side: int) -> View:
        """The view that a search going toward `side` comes to first."""
        return self.views[0 if side > 0 else -1]

    def entering(self, side: int, heading_deg: float | None) -> Bearing | None:
        return _bearing_from(self.views[::side], heading_deg)

    def leaving(self, side: int, heading_deg: float | None) -> Bearing | None:
        return _bearing_from(
            self.views[::-side], None if heading_deg is None else heading_deg + 180
        )


def distance_in_lengths(first: View, second: View) -> float:
    return math.dist(first.box.centre, second.box.centre) / math.sqrt(
        max(first.box.area, second.box.area)
    )


def _clarity(view: View) -> float:
    return view.box.area * (1.0 if view.is_whole else 0.25)


def _bearing_from(views: Sequence[View], heading_deg: float | None) -> Bearing | None:
    """The compass bearing from the first view to the next that lies clearly apart from it."""
    apart = next((v for v in views if distance_in_lengths(views[0], v) >= LEAST_MOVE), None)
    if heading_deg is None or apart is None:
        return None
    right, ahead = _on_ground(apart) - _on_ground(views[0])
    # A track that stops in mid-picture was lost, perhaps before the vehicle turned.
    is_sure = views[0].margin_px < 1.5 * math.sqrt(views[0].box.area)
    return Bearing((heading_deg + math.degrees(math.atan2(right, ahead)),), is_sure)


def _on_ground(view: View) -> Floats:
    """To the right of and ahead of the camera, in camera heights."""
    width, height = view.frame_size
    focal_px = max(width, height) / 2 / math.tan(FIELD_OF_VIEW_RAD / 2)
    x, y = view.box.centre
    right, down = (x - width / 2) / focal_px, (y - height / 2) / focal_px
    sine, cosine = math.sin(TILT_RAD), math.cos(TILT_RAD)
    depth = 1 / max(sine + down * cosine, 0.1)
    return np.array([right * depth, (cosine - down * sine) * depth])
