"""A route as stays in view, with the gaps between them."""

from collections.abc import Sequence
from dataclasses import dataclass

from tracer_core.model.events import Sighting, UsualTravel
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


def move_of(trajectory: Trajectory, here: Stop) -> tuple[Stop, Stop, UsualTravel | None]:
    """The move that the search came by; or, if that is gone, the one from the query's side."""
    assert here.hit
    usual, id_ = here.hit.usual, here.hit.candidate.id
    others = [s for s in kept_stops(trajectory) if s.hit is None or s.hit.candidate.id != id_]
    forward = here.time_s >= trajectory.query.sighting.moment.time_s
    if usual and usual.source != usual.target:
        forward = usual.target == here.camera
    ends = [s for s in others if usual and s.camera == (usual.source if forward else usual.target)]
    if not ends or here.hit.rests_on_rejected:
        usual, ends = None, others
        forward = here.time_s >= trajectory.query.sighting.moment.time_s
    on_that_side = [stop for stop in ends if (stop.time_s <= here.time_s) == forward]
    other = min(on_that_side or ends, key=lambda stop: abs(stop.time_s - here.time_s))
    return (other, here, usual) if forward else (here, other, usual)
