"""How far two sightings lie apart, and what travel times say about their being one vehicle."""

import math
from collections.abc import Sequence
from functools import lru_cache

import networkx as nx
import numpy as np

from tracer_core.model.ground import positions_m
from tracer_core.model.network import SiteMap, Visit
from tracer_core.model.picture import Floats
from tracer_core.routes.duration import Duration
from tracer_core.routes.durations import REMEMBERED, SLOT_S
from tracer_core.routes.network import RouteNetwork
from tracer_core.site.links import link_graph

HORIZON_S = 600.0  # sightings further apart say nothing about each other
HOP_M = 200.0  # stands in where a camera has no position
ONWARD_SHARE = 0.4  # of vehicles that go on to any one linked camera
TOO_SOON_RATIO = 0.1  # and not 0, since a clock may be off
SLACK_S = 3.0


def gap_s(first: Visit, second: Visit) -> float:
    """From the end of the earlier to the start of the later. Negative if they overlap."""
    return max(second.enter_s - first.leave_s, first.enter_s - second.leave_s)


class Spacing:
    def __init__(self, site_map: SiteMap) -> None:
        self._links = link_graph(site_map).to_undirected()
        self._positions = positions_m(site_map)
        self.hops_from = lru_cache(64)(self._hops_from)

    def distance_m(self, first: str, second: str) -> float:
        if first in self._positions and second in self._positions:
            return math.dist(self._positions[first], self._positions[second])
        return HOP_M * self.hops_from(first)[second]

    def _hops_from(self, camera: str) -> dict[str, int]:
        """Breadth first over the links, either way. Cameras that none lead to come last."""
        hops = nx.single_source_shortest_path_length(self._links, camera)
        return dict.fromkeys(self._links, max(hops.values()) + 1) | hops


class TravelTimes:
    def __init__(self, network: RouteNetwork) -> None:
        self._network = network
        self._trip = lru_cache(REMEMBERED)(self._shortest_trip)

    def log_ratios(self, origin: Visit, others: Sequence[Visit]) -> Floats:
        return np.log([self.ratio(origin, other) for other in others])

    def ratio(self, first: Visit, second: Visit) -> float:
        """How many times likelier one vehicle keeps these times than two do."""
        gap = gap_s(first, second)
        if gap > HORIZON_S:
            return 1.0
        if first.camera == second.camera:
            return TOO_SOON_RATIO if gap < -SLACK_S else 1.0
        left, met = sorted((first, second), key=lambda visit: visit.enter_s + visit.leave_s)
        if not (trip := self._trip(left.camera, met.camera, left.leave_s // SLOT_S)):
            return 1.0
        (hops, travel), reach_s = trip, SLACK_S + 0.15 * max(gap, 0.0)
        early, late = travel.by(np.array([gap - reach_s, gap + reach_s]))
        on_time = ONWARD_SHARE**hops * (late - early) / (2 * reach_s) * HORIZON_S
        return float(TOO_SOON_RATIO + (1 - TOO_SOON_RATIO) * late + on_time)

    def _shortest_trip(self, source: str, target: str, slot: float) -> tuple[int, Duration] | None:
        try:
            path = nx.shortest_path(self._network.links, source, target)
        except nx.NetworkXNoPath:
            return None
        return len(path) - 1, self._network.travel(path, slot * SLOT_S)
