"""The prior of one hop: where and when a vehicle that left a camera is seen next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.model.recording import Span
from tracer_core.model.world import World
from tracer_core.routes.durations import Duration
from tracer_core.routes.network import RouteNetwork, direction_ratio

UNSEEN_VISIT = 0.08  # share of visits that a recording camera misses outright
TAIL_SHARE = 0.1  # of each leg, spread thinly over the whole horizon
TAIL_SPREAD = 2.0
SHORTEST_HORIZON_S = 120.0
LONGEST_HORIZON_S = 3600.0
LEAST_LEG = 3e-4  # about three rings of recording cameras, and more of those that are off
MOST_RINGS = 6
# Times in view stand for five classes, at these deviations and with these shares.
DWELL_DEVIATIONS = (-2.0, -1.0, 0.0, 1.0, 2.0)
DWELL_SHARES = np.array([0.07, 0.24, 0.38, 0.24, 0.07])


@dataclass(frozen=True)
class Leg:
    """One way to be seen next: by the end of `path`, having passed the rest of it unseen."""

    path: tuple[str, ...]
    probability: float
    travels: tuple[Duration, ...]  # to each camera of the path
    bearing_deg: float | None
    horizon_s: float

    @property
    def camera(self) -> str:
        return self.path[-1]

    def arrived(self, elapsed_s: Floats) -> Floats:
        """The share of this leg that has arrived by each elapsed time."""
        usual = self.travels[-1]
        tail = Duration(usual.median_s / 2, TAIL_SPREAD)
        times_s = np.append(np.minimum(elapsed_s, self.horizon_s), self.horizon_s)
        shares = (1 - TAIL_SHARE) * usual.by(times_s) + TAIL_SHARE * tail.by(times_s)
        return np.asarray(shares[:-1] / shares[-1])

    def recorded(self, spans: Sequence[Span], left_s: float) -> float:
        """The share of this leg that arrives while its camera has footage."""
        edges_s = np.array([(span.start_s, span.end_s) for span in spans]).ravel() - left_s
        return float(np.diff(self.arrived(edges_s))[::2].sum())


class Forecast:
    """Legs from the moment `left_s`, and the times in view at each camera they reach."""

    def __init__(
        self,
        left_s: float,
        legs: Iterable[Leg],
        network: RouteNetwork,
        own_dwells_s: Sequence[float],
    ) -> None:
        self.left_s = left_s
        self.legs: dict[str, list[Leg]] = defaultdict(list)
        for leg in legs:
            self.legs[leg.camera].append(leg)
        self.dwells_s: dict[str, Floats] = {}
        for camera in self.legs:
            dwell = network.durations.dwell(camera, own_dwells_s)
            self.dwells_s[camera] = np.array([dwell.at(z) for z in DWELL_DEVIATIONS])

    def not_seen_again(self, world: World) -> float:
        seen = sum(
            leg.probability * leg.recorded(world.spans(camera), self.left_s)
            for camera, legs in self.legs.items()
            for leg in legs
        )
        return 1 - seen

    def in_view(self, camera: str, time_s: float, entering_deg: float | None) -> dict[Leg, float]:
        """By leg, the probability of being in view then, weighted by the direction seen."""
        if camera not in self.legs:
            return {}
        elapsed_s = time_s - self.left_s - np.append(0.0, self.dwells_s[camera])
        shares = {}
        for leg in self.legs[camera]:
            arrived = leg.arrived(elapsed_s)
            there = float(arrived[0] - DWELL_SHARES @ arrived[1:])
            shares[leg] = leg.probability * there * direction_ratio(entering_deg, leg.bearing_deg)
        return shares


def legs_onward(
    network: RouteNetwork,
    world: World,
    passed: tuple[str, ...],
    left_s: float,
    leaving_deg: float | None,
) -> Iterator[Leg]:
    """Spread from the last camera passed, ring by ring, through cameras that may not see it."""
    unseen: list[tuple[tuple[str, ...], float, tuple[Duration, ...]]] = [((), 1.0, ())]
    while unseen:
        path, probability, travels = unseen.pop()
        for move in network.moves(passed + path, None if path else leaving_deg):
            reaches = probability * move.probability
            if reaches < LEAST_LEG:
                continue
            travel = move.travel
            if path:
                travel += travels[-1] + network.durations.dwell(path[-1])
            horizon_s = min(max(travel.at(3.0), SHORTEST_HORIZON_S), LONGEST_HORIZON_S)
            leg = Leg(
                (*path, move.camera),
                reaches * (1 - UNSEEN_VISIT),
                (*travels, travel),
                move.bearing_deg,
                horizon_s,
            )
            yield leg
            if len(leg.path) < MOST_RINGS:
                seen = leg.probability * leg.recorded(world.spans(move.camera), left_s)
                unseen.append((leg.path, reaches - seen, leg.travels))


def legs_between(shares: dict[Leg, float], elapsed_s: float) -> Iterator[Leg]:
    """The first camera that a vehicle skipped, given that it was seen `elapsed_s` later."""
    total = sum(shares.values())
    for leg, share in shares.items():
        if len(leg.path) > 1 and share > 0:
            first, whole = leg.travels[0], leg.travels[-1]
            travel = replace(first, median_s=elapsed_s * first.median_s / whole.median_s)
            # The vehicle is known to have got through, which the cameras' own odds of missing it
            # were weighed against; what is left of those odds is the chance that it is unseen.
            probability = share / total * (1 - UNSEEN_VISIT)
            yield Leg(leg.path[:1], probability, (travel,), None, elapsed_s)
