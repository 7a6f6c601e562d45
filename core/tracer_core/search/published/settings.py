"""The published policies' parameters, and what a site's history says they should be."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from weakref import WeakKeyDictionary

import numpy as np

from tracer_core.model.trips import Trip
from tracer_core.routes.network import RouteNetwork

HORIZON_QUANTILE = 0.995  # higher finds a few more stragglers, and makes giving up dearer
LEAST_MOVES = 30  # fewer say too little about the slowest
UNKNOWN_HORIZON_S = 120.0
UNKNOWN_WINDOW_S = 4.0
SHORTEST_WINDOW_S = 0.5
FASTEST_M_S = 25.0
VIEW_LENGTH_M = 50.0
SLOWEST_M_S = 4.0


@dataclass(frozen=True)
class Settings:
    """`alpha` is the share of its probability that a camera keeps after an empty window.

    Reading starts at `start_quantile` of the link's times from sighting to sighting. A match is a
    likelihood ratio of `threshold` or more. `batch_frames` go to the models at once, and a search
    can pause after `round_frames`.
    """

    window_s: float
    alpha: float = 0.85
    start_quantile: float = 0.1
    threshold: float = 10.0
    stride: int = 1
    batch_frames: int = 4
    round_frames: int = 8


class Timings:
    """The history's times from entering one view to entering the next."""

    def __init__(self, trips: Sequence[Trip]) -> None:
        gaps_s = defaultdict(list)
        for trip in trips:
            for first, second in pairwise(trip):
                gaps_s[first.camera, second.camera].append(second.enter_s - first.enter_s)
        self._gaps_s = {link: sorted(times_s) for link, times_s in gaps_s.items()}
        every_s = [gap_s for times_s in gaps_s.values() for gap_s in times_s]
        self.moves = len(every_s)
        self.horizon_s = float(np.quantile(every_s, HORIZON_QUANTILE)) if every_s else 0.0
        dwells_s = [visit.leave_s - visit.enter_s for trip in trips for visit in trip]
        self.window_s = max(fmean(dwells_s), SHORTEST_WINDOW_S) if dwells_s else UNKNOWN_WINDOW_S

    def count(self, source: str, target: str) -> int:
        return len(self._gaps_s.get((source, target), ()))

    def gap_s(self, source: str, target: str, quantile: float) -> float | None:
        gaps_s = self._gaps_s.get((source, target))
        return gaps_s[int(quantile * (len(gaps_s) - 1))] if gaps_s else None


_TIMINGS: WeakKeyDictionary[RouteNetwork, Timings] = WeakKeyDictionary()


def timings_of(network: RouteNetwork) -> Timings:
    if network not in _TIMINGS:
        _TIMINGS[network] = Timings(network.trips)
    return _TIMINGS[network]


def default_settings(network: RouteNetwork) -> Settings:
    return Settings(timings_of(network).window_s)


def default_horizon_s(network: RouteNetwork, camera: str) -> float:
    """From history, or with too little of it long enough to crawl to the furthest neighbour."""
    timings = timings_of(network)
    if timings.moves >= LEAST_MOVES:
        return timings.horizon_s
    distances_m = [link.get("distance_m") or 0.0 for link in network.links[camera].values()]
    return max(UNKNOWN_HORIZON_S, timings.horizon_s, max(distances_m, default=0.0) / SLOWEST_M_S)


def arrival_s(network: RouteNetwork, source: str, target: str, quantile: float) -> float:
    """How long after a sighting to start reading at a neighbour."""
    known_s = timings_of(network).gap_s(source, target, quantile)
    if known_s is not None:
        return known_s
    distance_m: float = network.links[source][target].get("distance_m") or 0.0
    return max(distance_m - VIEW_LENGTH_M, 0.0) / FASTEST_M_S
