"""A route as stays in view, with the gaps between them."""

from collections.abc import Sequence
from dataclasses import dataclass

from tracer_core.model.events import Sighting
from tracer_core.model.plates import Plate
from tracer_core.model.review import ReviewState
from tracer_core.model.trajectory import Hit, Trajectory


@dataclass(frozen=True, eq=False)
class Stop:
    """One stay in a camera's view. The query's own has no `hit`, and counts as confirmed."""

    sighting: Sighting
    path: Sequence[Sighting]
    plate: Plate | None
    hit: Hit | None = None

    @classmethod
    def of(cls, hit: Hit) -> "Stop":
        return cls(hit.candidate.sighting, hit.candidate.path, hit.candidate.plate, hit)

    @property
    def camera(self) -> str:
        return self.sighting.moment.camera

    @property
    def time_s(self) -> float:
        return self.sighting.moment.time_s

    @property
    def enter_s(self) -> float:
        return min(each.moment.time_s for each in (self.sighting, *self.path[:1]))

    @property
    def leave_s(self) -> float:
        return max(each.moment.time_s for each in (self.sighting, *self.path[-1:]))

    @property
    def state(self) -> ReviewState:
        return self.hit.state if self.hit else ReviewState.CONFIRMED


def stops_of(trajectory: Trajectory) -> list[Stop]:
    """In time order, rejected hits included."""
    own = Stop(trajectory.query.sighting, trajectory.target_path, trajectory.target_plate)
    return sorted([own, *map(Stop.of, trajectory.hits)], key=lambda stop: stop.time_s)


def kept_stops(trajectory: Trajectory) -> list[Stop]:
    return [stop for stop in stops_of(trajectory) if stop.state is not ReviewState.REJECTED]
