"""The streets that meet at a junction, each measured outward from its stop line."""

from dataclasses import dataclass

import numpy as np

from tracer_core.simulate.render.solids import Course, Spot
from tracer_core.simulate.roads import Aspect, RoadNetwork

GUTTER_M = 0.5
PAVEMENT_M = 2.6
_DRAWN_M = 80.0  # further than any camera sees


@dataclass(frozen=True, eq=False)
class Arm:
    """`course` is the middle of the street. Traffic arrives on its left, where y is negative."""

    course: Course
    length_m: float
    lane_m: float
    aspects: tuple[Aspect, ...]
    gives_way: bool

    @property
    def signals(self) -> bool:
        return bool(self.aspects)

    @property
    def sign_post(self) -> Spot:
        """Beside the stop line, facing the traffic that arrives."""
        return self.course.spot(0.3).moved(0, -self.kerb_m - 0.6)

    @property
    def kerb_m(self) -> float:
        return self.lane_m + GUTTER_M

    @property
    def frontage_m(self) -> float:
        """From the middle of the street to the back of the pavement."""
        return self.kerb_m + PAVEMENT_M


def junction_arms(network: RoadNetwork, junction: str) -> list[Arm]:
    arms = []
    for lane in network.lanes_into(junction):
        outward = Course(lane.line[::-1])
        distances_m = range(0, int(outward.length_m), 2)
        middle = [outward.spot(distance_m).moved(0, lane.width_m / 2) for distance_m in distances_m]
        course = Course(np.array([spot.at for spot in middle]))
        arms.append(
            Arm(course, min(course.length_m, _DRAWN_M), lane.width_m, lane.aspects, lane.gives_way)
        )
    return arms
