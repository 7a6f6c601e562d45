"""Who drives where and when: trips between the roads out of town, with errands on the way."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx
import numpy as np

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Floats
from tracer_core.simulate.roads import RoadNetwork

_ATTEMPTS = 2000


@dataclass(frozen=True)
class Demand:
    """The n-th most popular place is chosen in proportion to 1 / n ** `skew`."""

    vehicles_per_s: float = 0.31
    skew: float = 0.6
    min_junctions: int = 5


@dataclass(frozen=True)
class Trip:
    depart_s: float
    edges: tuple[str, ...]


def plan_trips(
    network: RoadNetwork, demand: Demand, length_s: float, rng: np.random.Generator
) -> list[Trip]:
    """Trips start and end at dead ends, so that no vehicle appears or vanishes in view."""
    router = _Router(network, demand, rng)
    count = round(demand.vehicles_per_s * length_s)
    departures_s = (np.arange(count) + rng.random(count)) / demand.vehicles_per_s
    return [Trip(float(depart_s), router.route()) for depart_s in departures_s]


class _Router:
    def __init__(self, network: RoadNetwork, demand: Demand, rng: np.random.Generator) -> None:
        self._demand, self._rng = demand, rng
        self._lanes = {lane.edge: lane for lane in network.lanes}
        graph: nx.DiGraph[str] = nx.DiGraph()
        for before, after in network.turns:
            steps = np.diff(self._lanes[after].line, axis=0)
            graph.add_edge(before, after, weight=np.linalg.norm(steps, axis=1).sum())
        self._paths = dict(nx.all_pairs_dijkstra_path(graph))
        origins = [edge for edge in graph if not graph.in_degree(edge)]
        destinations = [edge for edge in graph if not graph.out_degree(edge)]
        errands = [edge for edge in graph if edge not in origins + destinations]
        self._places = [(edges, self._zipf(edges)) for edges in (origins, errands, destinations)]

    def route(self) -> tuple[str, ...]:
        for _ in range(_ATTEMPTS):
            stops = [edges[self._rng.choice(len(edges), p=odds)] for edges, odds in self._places]
            legs = [self._paths[start].get(end) for start, end in pairwise(stops)]
            if not all(legs):
                continue
            edges = (stops[0], *(edge for leg in legs if leg for edge in leg[1:]))
            passes = Counter(self._lanes[edge].target for edge in edges[:-1])
            if len(passes) >= self._demand.min_junctions and max(passes.values()) == 1:
                return edges
        raise TracerError(
            f"The road network has no route through {self._demand.min_junctions} junctions. "
            "Use a larger network."
        )

    def _zipf(self, edges: Sequence[str]) -> Floats:
        weights = (self._rng.permutation(len(edges)) + 1.0) ** -self._demand.skew
        shares: Floats = weights / weights.sum()
        return shares
