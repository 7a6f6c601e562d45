"""The streets around a camera, each measured outward from its stop line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tracer_core.simulate.render.solids import Course, Spot
from tracer_core.simulate.roads import Aspect, Junction, Lane, RoadNetwork

GUTTER_M = 0.5
PAVEMENT_M = 2.6
_DRAWN_M = 80.0  # further than any camera sees along its own junction's streets
_AROUND_M = 105.0  # and into the corners of its picture, when it stands back from a wide junction
_STEP_M = 2


@dataclass(frozen=True, eq=False)
class Arm:
    """`course` is the middle of the street. Traffic arrives on its left, where y is negative.

    With `one_way_lanes`, it is one direction of a street, and traffic arrives on all of it.
    """

    course: Course
    length_m: float
    lane_m: float
    aspects: tuple[Aspect, ...]
    gives_way: bool
    one_way_lanes: int = 0

    @property
    def signals(self) -> bool:
        return bool(self.aspects)

    @property
    def sign_post(self) -> Spot:
        """Beside the stop line, facing the traffic that arrives."""
        return self.course.spot(0.3).moved(0, -self.kerb_m - 0.6)

    @property
    def half_m(self) -> float:
        """From the middle of the street to the outer edge of its lanes."""
        return self.lane_m * (self.one_way_lanes or 2) / 2

    @property
    def lane_middles_m(self) -> list[float]:
        return [self.lane_m * (at + 0.5) - self.half_m for at in range(self.one_way_lanes or 2)]

    @property
    def kerb_m(self) -> float:
        return self.half_m + GUTTER_M

    @property
    def frontage_m(self) -> float:
        """From the middle of the street to the back of the pavement."""
        return self.kerb_m + PAVEMENT_M


@dataclass(frozen=True, eq=False)
class Surroundings:
    """All the road that a camera may see. `junctions` include the one it looks at, `watched`."""

    watched: Junction
    junctions: Sequence[Junction]
    arms: Sequence[Arm]


def surroundings(network: RoadNetwork, junction: str) -> Surroundings:
    watched = network.junctions[junction]
    if network.planned:
        return Surroundings(watched, [watched], list(map(_two_way, network.lanes_into(junction))))
    junctions = [
        other
        for other in network.junctions.values()
        if np.linalg.norm(other.outline - watched.at, axis=1).min() < _AROUND_M
    ]
    arms = [arm for lanes in network.edges.values() for arm in _one_way(lanes, watched)]
    return Surroundings(watched, junctions, arms)


def _two_way(lane: Lane) -> Arm:
    outward = Course(lane.line[::-1])
    distances_m = range(0, int(outward.length_m), _STEP_M)
    middle = [outward.spot(distance_m).moved(0, lane.width_m / 2) for distance_m in distances_m]
    course = Course(np.array([spot.at for spot in middle]))
    return Arm(course, min(course.length_m, _DRAWN_M), lane.width_m, lane.aspects, lane.gives_way)


def _one_way(lanes: Sequence[Lane], watched: Junction) -> Iterator[Arm]:
    """The stretches of an edge that are near the junction: a ring road may have several."""
    kerbside = lanes[0]
    line = kerbside.line[np.r_[True, np.diff(kerbside.line, axis=0).any(axis=1)]]
    if len(line) < 2 or np.linalg.norm(line[0] - watched.at) > _AROUND_M + 2 * kerbside.length_m:
        return
    outward, width_m = Course(line[::-1]), sum(lane.width_m for lane in lanes)
    distances_m = np.linspace(0, outward.length_m, 2 + int(outward.length_m / _STEP_M))
    inward_m = (width_m - kerbside.width_m) / 2
    middle = np.array([outward.spot(at_m).moved(0, inward_m).at for at_m in distances_m])
    near = np.flatnonzero(np.linalg.norm(middle - watched.at, axis=1) < _AROUND_M)
    for rows in np.split(near, np.flatnonzero(np.diff(near) > 1) + 1):
        if len(rows) > 1:
            course, at_stop_line = Course(middle[rows]), bool(rows[0] == 0)
            yield Arm(
                course,
                course.length_m,
                width_m / len(lanes),
                kerbside.aspects if at_stop_line else (),
                kerbside.gives_way and at_stop_line,
                len(lanes),
            )
