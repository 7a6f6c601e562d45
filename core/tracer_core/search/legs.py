"""The ways in which a vehicle may come to be seen next, each a path with a time.

Times here are onward: wall time for a forward search, and wall time negated for a backward one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.model.world import World
from tracer_core.routes.direction import Bearing
from tracer_core.routes.duration import LONGEST_S, Duration
from tracer_core.routes.network import RouteNetwork

UNSEEN_VISIT = 0.08  # share of visits that a recording camera misses outright
SHORTEST_HORIZON_S, LONGEST_HORIZON_S = 120.0, 3600.0
LEAST_LEG = 3e-4  # about three rings of recording cameras, and more of those that are off
MOST_RINGS = 6
STOPPED_SHARE = 0.8  # of "not seen again", once the analyst asks to keep looking
WIDENING = 4
SOON_S = np.array([1.0])


@dataclass(frozen=True)
class Origin:
    """Where legs start: the last that is known of the vehicle, after the cameras it `passed`.

    `remaining` is how much longer it stays in view, or None where it was seen to leave.
    """

    passed: tuple[str, ...]
    side: int
    onward_s: float
    remaining: Duration | None
    in_view_s: float
    leaving: Bearing | None
    own_dwells_s: tuple[float, ...]

    def dwell(self, network: RouteNetwork, path: tuple[str, ...]) -> Duration:
        """The time in view at the end of a path from here."""
        return network.durations.dwell((self.passed + path)[-2:], self.own_dwells_s)

    def entering(self, network: RouteNetwork, path: tuple[str, ...]) -> Bearing | None:
        return network.geometry.way(*(self.passed + path)[-2:]).entering

    def footage_s(self, world: World, camera: str) -> Floats:
        """When the camera's footage starts and ends, in turn, as time elapsed from here."""
        bounds_s = np.array([s for span in world.spans(camera) for s in (span.start_s, span.end_s)])
        return np.asarray(self.side * bounds_s - self.onward_s)[:: self.side]


@dataclass(frozen=True, eq=False)
class Leg:
    """The vehicle takes `path` with probability `route`, and `reaches` its end still unseen.

    `steps` lead to each camera in turn and sum to `travel`. An `overlap` share arrives up to
    `early_s` before the origin.
    """

    path: tuple[str, ...]
    route: float
    reaches: float
    steps: tuple[Duration, ...]
    travel: Duration
    horizon_s: float
    entering: Bearing | None = None
    overlap: float = 0.0
    early_s: float = 0.0

    @property
    def camera(self) -> str:
        return self.path[-1]

    def shown_by(self, elapsed_s: Floats) -> Floats:
        """The probability that this leg has brought the vehicle into view by each time."""
        arrived = self.travel.by(np.minimum(elapsed_s, self.horizon_s))
        if self.overlap:
            early = np.clip(1 + elapsed_s / self.early_s, 0, 1) ** 3  # mostly as it is leaving
            arrived = (1 - self.overlap) * arrived + self.overlap * early
        return self.reaches * (1 - UNSEEN_VISIT) * arrived

    def shown(self, footage_s: Floats) -> float:
        """The probability that this leg ends in a sighting on footage that there is."""
        shown_by = self.shown_by(footage_s)
        return float((shown_by[1::2] - shown_by[::2]).sum())


def legs_onward(
    origin: Origin, network: RouteNetwork, world: World, horizon_s: float | None
) -> Iterator[Leg]:
    """Spread from the origin, ring by ring, through cameras that may not see the vehicle."""
    unseen: list[tuple[Leg | None, float]] = [(None, 1.0)]
    while unseen:
        before, probability = unseen.pop()
        path = before.path if before else ()
        moves = network.moves(origin.passed + path, None if before else origin.leaving)
        for camera, share in moves.items():
            if probability * share < LEAST_LEG:
                continue
            step, overlap = _step(origin, network, path, camera)
            travel = before.travel + step if before else step
            usual_s = min(max(2.5 * travel.quantile(0.95), SHORTEST_HORIZON_S), LONGEST_HORIZON_S)
            leg = Leg(
                (*path, camera),
                (before.route if before else 1.0) * share,
                probability * share,
                (*before.steps, step) if before else (step,),
                travel,
                horizon_s * (len(path) + 1) if horizon_s else usual_s,
                origin.entering(network, (*path, camera)),
                overlap,
                min(max(origin.in_view_s, 2.0), 30.0) if overlap else 0.0,
            )
            yield leg
            footage_s = origin.footage_s(world, leg.camera)
            if len(leg.path) < MOST_RINGS:
                unseen.append((leg, leg.reaches - leg.shown(footage_s)))


def legs_after_a_stop(legs: Sequence[Leg], not_seen: float, patience: int) -> Iterator[Leg]:
    """The nearest cameras again, for a vehicle that stood out of view before it drove on."""
    nearest = [leg for leg in legs if len(leg.path) == 1]
    total = sum(leg.route for leg in nearest)
    for leg in nearest:
        horizon_s = min(leg.horizon_s * WIDENING**patience, LONGEST_S)
        travel = Duration.between(leg.horizon_s / WIDENING, horizon_s)
        share = STOPPED_SHARE * not_seen * leg.route / total
        yield Leg(leg.path, share, share, (travel,), travel, horizon_s, leg.entering)


def legs_between(
    origin: Origin,
    arrivals: dict[Leg, float],
    elapsed_s: float,
    network: RouteNetwork,
    world: World,
) -> Iterator[Leg]:
    """The cameras on the way, given that one of `arrivals` had the vehicle in view by then."""
    weights = {leg: share * leg.route / leg.reaches for leg, share in arrivals.items() if share}
    total = sum(weights.values())
    for leg, weight in weights.items():
        route = reaches = weight / total
        in_view = origin.dwell(network, leg.path).remaining
        for passed in range(1, len(leg.path)):
            if reaches < LEAST_LEG:
                break
            steps, rest = leg.steps[:passed], reduce(add, leg.steps[passed:], in_view)
            travel = reduce(add, steps).within(elapsed_s, rest)
            path = leg.path[:passed]
            entering = origin.entering(network, path)
            on_the_way = Leg(path, route, reaches, steps, travel, elapsed_s, entering)
            yield on_the_way
            reaches -= on_the_way.shown(origin.footage_s(world, on_the_way.camera))


def _step(
    origin: Origin, network: RouteNetwork, path: tuple[str, ...], camera: str
) -> tuple[Duration, float]:
    """The time from the origin, or from arriving at the end of `path`, to arriving at `camera`."""
    here = (origin.passed + path)[-1]
    travel = network.durations.travel_at(here, camera, origin.onward_s)
    if path:
        return origin.dwell(network, path) + travel.duration, 0.0
    if origin.remaining is None:
        return travel.duration, travel.overlap
    return origin.remaining + travel.duration, travel.overlap * origin.remaining.by(SOON_S)[0]
