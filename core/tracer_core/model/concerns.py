"""What should make an analyst look at a hit again."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, pairwise

import numpy as np

from tracer_core.model.clock import Clock, ClockMethod, is_timed_by_hits
from tracer_core.model.clock_words import duration
from tracer_core.model.ground import Ground
from tracer_core.model.network import Link, SiteMap
from tracer_core.model.picture import overlaps
from tracer_core.model.plates import Agreement, agreement
from tracer_core.model.review import ReviewState
from tracer_core.model.route import box_at
from tracer_core.model.stops import Stop, kept_stops, move_of
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.wording import SiteWords

FASTEST_KM_H = 200.0  # in a straight line; lower flags more look-alikes, and real getaways
VIEW_REACH_M = 60.0  # a vehicle may be this far from the camera that shows it
UNCHECKED_S = 2.0  # start times are whole seconds, so even a right clock may be this far off
_SAME_BOX = 0.5


class Kind(StrEnum):
    IMPOSSIBLE_SPEED = "Impossible speed"
    TWO_PLACES = "Two places at once"
    DIFFERENT_PLATES = "Different plates"
    CLAIMED_TWICE = "Claimed by another vehicle"
    RESTS_ON_REJECTED = "Rests on a rejected hit"
    ESTIMATED_CLOCK = "Timed by an estimated clock"


@dataclass(frozen=True)
class Concern:
    kind: Kind
    text: str


Raised = Iterator[tuple[Stop, Concern]]


def concerns_about(
    trajectory: Trajectory,
    trajectories: Iterable[Trajectory],
    site_map: SiteMap,
    clocks: Mapping[str, Clock],
) -> dict[int, list[Concern]]:
    """By candidate id, for the hits that have any. A rejected hit has none, and causes none."""
    stops, words = kept_stops(trajectory), SiteWords(site_map)
    found = defaultdict(list)
    for stop, concern in (
        *_Distances(site_map, clocks, {stop.camera for stop in stops}).concerns(stops),
        *_plates(stops, words),
        *_claims(trajectory, stops, trajectories),
        *_footing(stops),
        *_timing(trajectory, stops, clocks),
    ):
        if stop.hit:
            found[stop.hit.candidate.id].append(concern)
    return dict(found)


class _Distances:
    def __init__(self, site_map: SiteMap, clocks: Mapping[str, Clock], used: set[str]) -> None:
        cameras = [camera for camera in site_map.cameras if camera.id in used]
        self._positions = Ground.around(cameras).positions(cameras)
        self._recorders = {camera.id: camera.recorder for camera in cameras}
        self._links, self._clocks, self._words = site_map.links, clocks, SiteWords(site_map)

    def concerns(self, stops: list[Stop]) -> Raised:
        for first, second in pairwise(stops):
            if found := self._impossible(first, second):
                for stop, other in ((first, second), (second, first)):
                    kind, text = found
                    yield stop, Concern(kind, text.replace("{other}", _where(other, self._words)))

    def _impossible(self, first: Stop, second: Stop) -> tuple[Kind, str] | None:
        gap_s = second.enter_s - first.leave_s
        if first.camera == second.camera:
            is_two = gap_s < 0 and _share_a_box(first, second) is False
            return (Kind.TWO_PLACES, "Another vehicle than the one {other}.") if is_two else None
        doubt_s, excuse = self._doubt(first.camera, second.camera)
        if first.camera not in self._positions or second.camera not in self._positions:
            if gap_s + doubt_s < 0 and not self._may_adjoin(first.camera, second.camera):
                return Kind.TWO_PLACES, f"Also in view {{other}}, which no link joins.{excuse}"
            return None
        apart_m = math.dist(self._positions[first.camera], self._positions[second.camera])
        unseen_m = apart_m - 2 * VIEW_REACH_M
        if unseen_m <= 0 or unseen_m <= (gap_s + doubt_s) * FASTEST_KM_H / 3.6:
            return None
        if gap_s <= 0:
            return Kind.TWO_PLACES, f"Also in view {{other}}, {apart_m:,.0f} m away.{excuse}"
        return Kind.IMPOSSIBLE_SPEED, (
            f"{apart_m:,.0f} m and only {duration(gap_s)} from the sighting {{other}}: at least "
            f"{3.6 * unseen_m / (gap_s + doubt_s):,.0f} km/h.{excuse}"
        )

    def _may_adjoin(self, first: str, second: str) -> bool:
        return not self._links or not {Link(first, second), Link(second, first)}.isdisjoint(
            self._links
        )

    def _doubt(self, first: str, second: str) -> tuple[float, str]:
        """How far two cameras' times may be out of step, and a remark if nobody knows."""
        if self._recorders.get(first) and self._recorders[first] == self._recorders.get(second):
            return UNCHECKED_S, ""
        clocks = [self._clocks.get(camera, Clock(camera)) for camera in (first, second)]
        doubt_s = sum(UNCHECKED_S if c.uncertainty_s is None else c.uncertainty_s for c in clocks)
        unchecked = any(clock.method is ClockMethod.UNCHECKED for clock in clocks)
        return doubt_s, " An unchecked clock may be the cause." if unchecked else ""


def _plates(stops: list[Stop], words: SiteWords) -> Raised:
    """Each is told of one other. A plate that agrees with the query's is not the odd one."""
    own = next(stop.plate for stop in stops if stop.hit is None)
    read = [stop for stop in stops if stop.plate and stop.plate.text]
    told: dict[Stop, Stop] = {}
    for first, second in combinations(sorted(read, key=lambda stop: stop.hit is not None), 2):
        if agreement(first.plate, second.plate) is Agreement.DIFFERENT:
            told.setdefault(first, second)
            told.setdefault(second, first)
    for stop, other in told.items():
        if stop.plate and other.plate and agreement(own, stop.plate) is not Agreement.SAME:
            text = f"Reads {stop.plate.text}, but {other.plate.text} {_where(other, words)}."
            yield stop, Concern(Kind.DIFFERENT_PLATES, text)


def _claims(trajectory: Trajectory, stops: list[Stop], every: Iterable[Trajectory]) -> Raised:
    """A search from the same click, or from a hit confirmed on the other, is of one vehicle."""
    for other in every:
        if other.query.id != trajectory.query.id:
            shared = [(a, b) for b in kept_stops(other) for a in stops if _share_a_box(a, b)]
            is_one_vehicle = any(
                None in (a.hit, b.hit) and a.state is b.state is ReviewState.CONFIRMED
                for a, b in shared
            )
            if not is_one_vehicle:
                text = f"This sighting is also on the route of {other.name}."
                for stop in dict.fromkeys(stop for stop, _ in shared):
                    yield stop, Concern(Kind.CLAIMED_TWICE, text)


def _footing(stops: list[Stop]) -> Raised:
    text = "The search came here through a hit that has since been rejected."
    for stop in stops:
        if stop.hit and stop.hit.rests_on_rejected:
            yield stop, Concern(Kind.RESTS_ON_REJECTED, text)


def _timing(trajectory: Trajectory, stops: list[Stop], clocks: Mapping[str, Clock]) -> Raised:
    """Such a clock raises a hit's share of the belief, and so can hide a close call."""
    text = "A clock here was set to fit hits, which may hide a close call. Go by looks and plate."
    for stop in stops:
        if stop.hit and stop.hit.is_undecided:
            source, target, _ = move_of(trajectory, stop)
            if is_timed_by_hits(source.camera, target.camera, clocks):
                yield stop, Concern(Kind.ESTIMATED_CLOCK, text)


def _share_a_box(first: Stop, second: Stop) -> bool | None:
    """Whether they are one vehicle in the picture. None where no frame shows both."""
    if first.camera != second.camera:
        return None
    pairs = [
        (seen.box.corners, box.corners)
        for one, other in ((first, second), (second, first))
        for seen in (one.sighting, *one.path)
        if (box := box_at(other.sighting, other.path, seen.moment))
    ]
    shares = [overlaps(np.array([a]), np.array([b])).item() for a, b in pairs]
    return bool(np.median(shares) >= _SAME_BOX) if shares else None


def _where(stop: Stop, words: SiteWords) -> str:
    return f"at {words.camera(stop.camera)} at {words.time(stop.time_s)}"
