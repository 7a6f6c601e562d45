"""A search's sightings as one route in time order, and where the vehicle is between frames."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tracer_core.model.events import Candidate, Option, Sighting
from tracer_core.model.network import Link
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment, Span
from tracer_core.model.review import ReviewState
from tracer_core.model.trajectory import Hit, Trajectory

CLOSE_CALL = 0.6  # higher sends the analyst to the runners-up more often
_LEAD_S = 1.0  # a clip shows the vehicle arrive and leave
_NEAREST_S = 2.0
# Over a longer gap a moving vehicle may have turned or braked, and the box would be a guess.
_LONGEST_GAP_S = 2.5
_STILL_SHARE = 0.5  # of its own size: a vehicle that moved less has waited in place


@dataclass(frozen=True)
class Badge:
    """What stands for a waypoint on the map, the timeline and its card."""

    text: str
    state: ReviewState | None = None


@dataclass(frozen=True)
class Waypoint:
    """A place on the route. Hits count from 1; the query's own sighting is 0, wherever it falls."""

    number: int
    sighting: Sighting
    frame_jpeg: bytes
    path: tuple[Sighting, ...]
    hit: Hit | None = None
    runners_up: tuple[Candidate, ...] = ()

    @property
    def moment(self) -> Moment:
        return self.sighting.moment

    @property
    def seen(self) -> Span | None:
        return Span(self.path[0].moment.time_s, self.path[-1].moment.time_s) if self.path else None

    @property
    def state(self) -> ReviewState | None:
        return self.hit.state if self.hit else None

    @property
    def is_established(self) -> bool:
        """The analyst started from it, or confirmed it."""
        return self.state in (None, ReviewState.CONFIRMED)

    @property
    def badge(self) -> Badge:
        return Badge(str(self.number) if self.hit else "★", self.state)

    @property
    def is_close_call(self) -> bool:
        """Once the analyst has decided on it, or put it there, it no longer is."""
        hit = self.hit
        return hit is not None and hit.is_undecided and hit.probability < CLOSE_CALL


@dataclass(frozen=True)
class Leg:
    """An `inferred` leg joins cameras with no link, so it runs past one where nothing was seen."""

    source: Waypoint
    target: Waypoint
    inferred: bool = False

    @property
    def is_confirmed(self) -> bool:
        return self.source.is_established and self.target.is_established


@dataclass(frozen=True)
class Premises:
    """The decisions that a search plans from. Once they change, it has to plan again."""

    rejected: frozenset[int]
    added: frozenset[int]

    @classmethod
    def of(cls, trajectory: Trajectory) -> "Premises":
        hits = trajectory.hits
        return cls(
            frozenset(hit.candidate.id for hit in hits if hit.state is ReviewState.REJECTED),
            frozenset(hit.candidate.id for hit in hits if hit.added),
        )


def waypoints_of(trajectory: Trajectory, hits: Iterable[Hit] | None = None) -> list[Waypoint]:
    """Of all its hits, or of those given in time order.

    A rejected hit keeps its number, so that a review never renumbers the others.
    """
    start = Waypoint(0, trajectory.query.sighting, trajectory.frame_jpeg, trajectory.target_path)
    others = [
        Waypoint(
            number,
            hit.candidate.sighting,
            hit.frame_jpeg,
            hit.candidate.path,
            hit,
            candidates_of(trajectory, hit.runners_up),
        )
        for number, hit in enumerate(trajectory.hits if hits is None else hits, start=1)
    ]
    return sorted([start, *others], key=lambda waypoint: waypoint.moment.time_s)


def candidates_of(trajectory: Trajectory, options: Iterable[Option]) -> tuple[Candidate, ...]:
    return tuple(trajectory.candidates[option.candidate] for option in options)


def closest_of(trajectory: Trajectory) -> tuple[Candidate, ...]:
    """The candidates that fell short of a hit, once the search has ended."""
    return candidates_of(trajectory, trajectory.ended.closest if trajectory.ended else ())


def clip_span(time_s: float, seen: Span | None, farthest_s: float, masked: bool = False) -> Span:
    """Shows a vehicle pass through the view. It needs a limit, as a parked one stays for hours.

    The search may have followed it through one frame only. A `masked` clip shows no more of it by
    running longer.
    """
    nearest_s = 0.0 if masked else _NEAREST_S
    seen = seen or Span(time_s, time_s)
    return Span(
        max(min(seen.start_s - _LEAD_S, time_s - nearest_s), time_s - farthest_s),
        min(max(seen.end_s + _LEAD_S, time_s + nearest_s), time_s + farthest_s),
    )


def legs_of(waypoints: Iterable[Waypoint], links: Collection[Link] = ()) -> list[Leg]:
    """The drawn route, which passes rejected hits by. With no links, no leg is inferred."""

    def skips(source: str, target: str) -> bool:
        return bool(links) and source != target and Link(source, target) not in links

    kept = [each for each in waypoints if each.state is not ReviewState.REJECTED]
    return [Leg(a, b, skips(a.moment.camera, b.moment.camera)) for a, b in pairwise(kept)]


def box_at(sighting: Sighting, path: Sequence[Sighting], moment: Moment) -> Box | None:
    """Where the vehicle is in that frame, if it was followed through it or close by either side."""
    if moment.camera != sighting.moment.camera:
        return None
    after = bisect_left(path, moment.time_s, key=lambda each: each.moment.time_s)
    for known in (sighting, *path[max(after - 1, 0) : after + 1]):
        # Not by wall time, since a clock may have been corrected.
        if (known.moment.recording, known.moment.pts) == (moment.recording, moment.pts):
            return known.box
    return _between(path[after - 1], path[after], moment.time_s) if 0 < after < len(path) else None


def _between(first: Sighting, second: Sighting, time_s: float) -> Box | None:
    gap_s = second.moment.time_s - first.moment.time_s
    sides = list(zip(first.box.corners, second.box.corners, strict=True))
    moved_px = max(abs(end - start) for start, end in sides)
    if gap_s > _LONGEST_GAP_S and moved_px > _STILL_SHARE * min(first.box.width, first.box.height):
        return None
    share = (time_s - first.moment.time_s) / gap_s
    return Box(*(start + share * (end - start) for start, end in sides))
