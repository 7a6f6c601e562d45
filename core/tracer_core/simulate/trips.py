"""Who drives where and when: shortest paths between places whose popularity follows a Zipf law."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import networkx as nx
import numpy as np

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Floats
from tracer_core.simulate.paths import ShortestPaths
from tracer_core.simulate.roads import RoadNetwork
from tracer_core.simulate.views import View

_ATTEMPTS = 5000
_MOST_SKEW, _MOST_TRIPS, _PER_MINUTE = 5, 50_000, (1, 1200)
# One count for all small networks, so that a skew makes the same hotspots on each.
_FEWEST_PLACES = 300
_CLEAR_OF_VIEW_M = 8.0  # a place is a front bumper; the rest of the vehicle must not show either


@dataclass(frozen=True)
class Demand:
    """The n-th most popular place is chosen in proportion to 1 / n ** `skew`.

    A trip that would pass fewer than `min_junctions` is drawn again.
    """

    vehicles_per_s: float = 0.31
    skew: float = 0.6
    min_junctions: int = 5

    def __post_init__(self) -> None:
        if not 0 <= self.skew <= _MOST_SKEW:
            raise TracerError(f"The skew must be from 0, for no hotspots, to {_MOST_SKEW}.")
        fewest, most = _PER_MINUTE
        if not fewest <= round(60 * self.vehicles_per_s, 6) <= most:
            raise TracerError(f"From {fewest} to {most} trips can start in a minute.")


@dataclass(frozen=True)
class Trip:
    """`between_m` is where on its first and last edge it starts and ends. None is their ends."""

    depart_s: float
    edges: tuple[str, ...]
    between_m: tuple[float, float] | None = None


class Router(Protocol):
    """Holds which places are popular, so that two runs can share one demand."""

    def draw(self, depart_s: float, rng: np.random.Generator) -> Trip | None:
        """None if the places drawn make no trip."""
        ...


def plan_trips(router: Router, demand: Demand, count: int, rng: np.random.Generator) -> list[Trip]:
    def trip(depart_s: float) -> Trip:
        for _ in range(_ATTEMPTS):
            if drawn := router.draw(depart_s, rng):
                return drawn
        raise TracerError(
            f"The road network has no route through {demand.min_junctions} junctions with a "
            "camera, or none between its popular places. Use a larger network or a lower skew."
        )

    if not 1 <= count <= _MOST_TRIPS:
        raise TracerError(f"One run simulates from 1 to {_MOST_TRIPS:,} trips, not {count:,}.")
    departures_s = (np.arange(count) + rng.random(count)) / demand.vehicles_per_s
    return [trip(float(depart_s)) for depart_s in departures_s]


def zipf_shares(count: int, skew: float, rng: np.random.Generator) -> Floats:
    """In random order."""
    weights = (rng.permutation(count) + 1.0) ** -skew
    shares: Floats = weights / weights.sum()
    return shares


class Errands:
    """In by one dead end, along a street in town and out by another: long trips in a small town."""

    def __init__(self, network: RoadNetwork, demand: Demand, rng: np.random.Generator) -> None:
        self._demand = demand
        self._lanes = {lane.edge: lane for lane in network.lanes}
        graph: nx.DiGraph[str] = nx.DiGraph()
        for before, after in network.turns:
            steps = np.diff(self._lanes[after].line, axis=0)
            graph.add_edge(before, after, weight=np.linalg.norm(steps, axis=1).sum())
        self._paths = ShortestPaths(graph)
        origins = [edge for edge in graph if not graph.in_degree(edge)]
        destinations = [edge for edge in graph if not graph.out_degree(edge)]
        errands = [edge for edge in graph if edge not in origins + destinations]
        self._places = [
            (edges, zipf_shares(len(edges), demand.skew, rng))
            for edges in (origins, errands, destinations)
        ]

    def draw(self, depart_s: float, rng: np.random.Generator) -> Trip | None:
        stops = [edges[rng.choice(len(edges), p=odds)] for edges, odds in self._places]
        legs = [self._paths.between(start, end) for start, end in pairwise(stops)]
        if not all(legs):
            return None
        edges = (stops[0], *(edge for leg in legs for edge in leg[1:]))
        passes = Counter(self._lanes[edge].target for edge in edges[:-1])
        if len(passes) < self._demand.min_junctions or max(passes.values()) > 1:
            return None
        return Trip(depart_s, edges)


class Journeys:
    """From one place beside the road to another, each drawn by itself."""

    def __init__(
        self,
        network: RoadNetwork,
        watched: Collection[str],
        views: Sequence[View],
        demand: Demand,
        rng: np.random.Generator,
    ) -> None:
        graph = network.turn_graph()
        self._paths, self._demand = ShortestPaths(graph), demand
        self._watched_edges = {lane.edge for lane in network.lanes if lane.target in watched}
        count = max(_FEWEST_PLACES, len(graph))
        self._places = [
            (_places(network, edges, count, views, rng), zipf_shares(count, demand.skew, rng))
            for edges in (
                [edge for edge in graph if graph.out_degree(edge)],
                [edge for edge in graph if graph.in_degree(edge)],
            )
        ]

    def draw(self, depart_s: float, rng: np.random.Generator) -> Trip | None:
        (first, start_m), (last, end_m) = (
            places[rng.choice(len(places), p=odds)] for places, odds in self._places
        )
        edges = self._paths.between(first, last)
        if sum(edge in self._watched_edges for edge in edges[:-1]) < self._demand.min_junctions:
            return None
        return Trip(depart_s, edges, (start_m, end_m))


def _places(
    network: RoadNetwork,
    edges: Sequence[str],
    count: int,
    views: Sequence[View],
    rng: np.random.Generator,
) -> list[tuple[str, float]]:
    """Edges and metres along them, spread evenly over the road that no camera sees."""
    lanes = [network.edges[edge][0] for edge in edges]
    lengths_m = np.array([lane.length_m for lane in lanes])
    drawn = [lanes[at] for at in rng.choice(len(lanes), 4 * count, p=lengths_m / lengths_m.sum())]
    shares = rng.uniform(0.1, 0.9, len(drawn))
    points = np.array([lane.point(share) for lane, share in zip(drawn, shares, strict=True)])
    seen = np.zeros(len(points), bool)
    for view in views:
        seen |= view.contains(points, _CLEAR_OF_VIEW_M)
    unseen = np.flatnonzero(~seen | seen.all())
    return [(drawn[at].edge, drawn[at].length_m * shares[at]) for at in np.resize(unseen, count)]
