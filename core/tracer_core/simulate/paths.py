"""Shortest paths through the turns of a road network, quick enough for a city."""

from functools import lru_cache

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import dijkstra

_ORIGINS_KEPT = 1024


class ShortestPaths:
    def __init__(self, graph: "nx.DiGraph[str]") -> None:
        self._edges = list(graph)
        self._numbers = {edge: number for number, edge in enumerate(self._edges)}
        self._weights = nx.to_scipy_sparse_array(graph, dtype=np.dtype(float))
        self._predecessors = lru_cache(_ORIGINS_KEPT)(self._search)

    def between(self, first: str, last: str) -> tuple[str, ...]:
        """The edges, both ends included. Empty if there is no way."""
        start = self._numbers[first]
        before, path = self._predecessors(start), [self._numbers[last]]
        while path[-1] != start:
            if before[path[-1]] < 0:
                return ()
            path.append(before[path[-1]])
        return tuple(self._edges[number] for number in reversed(path))

    def _search(self, start: int) -> NDArray[np.int32]:
        return np.asarray(dijkstra(self._weights, indices=start, return_predecessors=True)[1])
