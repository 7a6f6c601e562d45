"""Which places a vehicle can drive between without passing another, on a likely route."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from tracer_core.model.picture import Floats
from tracer_core.site.road_graph import ROADSIDE_M, RoadGraph

# Side streets lead from each camera to nearly every other, so a route counts only if it is little
# longer than the shortest. More slack finds rarer moves, and gives a search more places to look.
_DETOUR = 1.1
_DETOUR_M = 100.0
_MOST_ONWARD = 12
_NEIGHBOURS_IN_RANGE = 40
_RANGE_OVER_STRAIGHT = 3.0


class RoadRoutes:
    """`places` are what cameras look at. One with no road in sight is in no pair."""

    def __init__(self, graph: RoadGraph, places: Floats) -> None:
        self._places, self._tree = places, KDTree(places)
        apart_m, nearest = self._tree.query(graph.points)
        watcher = np.where(apart_m <= ROADSIDE_M, nearest, -1)  # of each road point
        self._on_road: list[int] = np.unique(watcher[watcher >= 0]).tolist()
        steps = np.vstack([graph.steps, graph.steps[~graph.one_way, ::-1]])
        lengths_m = np.concatenate([graph.lengths_m, graph.lengths_m[~graph.one_way]])
        # After the road's points come a node for leaving each place, and one for reaching each.
        self._leaving, self._reaching = len(watcher), len(watcher) + len(places)
        source, target = watcher[steps.T]
        crosses = source != target
        from_places = np.where(source >= 0, self._leaving + source, steps[:, 0])
        to_places = np.where(target >= 0, self._reaching + target, steps[:, 1])
        unwatched = crosses | (source < 0)
        around = np.column_stack([from_places, to_places, lengths_m])[unwatched]
        through = [
            np.column_stack([steps, lengths_m]),
            np.column_stack([from_places, steps[:, 1], lengths_m])[crosses],
            np.column_stack([steps[:, 0], to_places, lengths_m])[crosses],
        ]
        self._around, self._any = self._matrix(around), self._matrix(np.vstack([around, *through]))

    def pairs(self) -> Iterator[tuple[int, int]]:
        for place in self._on_road:
            yield from ((place, onward) for onward in self._onward(place))

    def _onward(self, place: int) -> list[int]:
        [straight_m], _ = self._tree.query(self._places[place], [_NEIGHBOURS_IN_RANGE])
        range_m = _RANGE_OVER_STRAIGHT * straight_m + _DETOUR_M  # endless on a small site
        around_m, shortest_m = (
            dijkstra(roads, indices=self._leaving + place, limit=range_m)[self._reaching :]
            for roads in (self._around, self._any)
        )
        around_m[place] = np.inf
        likely = np.isfinite(around_m) & (around_m <= _DETOUR * shortest_m + _DETOUR_M)
        rows = np.flatnonzero(likely)
        nearest: list[int] = rows[np.argsort(around_m[rows], kind="stable")].tolist()
        return nearest[:_MOST_ONWARD]

    def _matrix(self, edges: Floats) -> csr_array:
        """From rows of source, target and length. A sparse matrix would add up repeated ones."""
        size = self._reaching + len(self._places)
        edges = edges[np.argsort(edges[:, 2], kind="stable")]
        _, shortest = np.unique(edges[:, 0] * size + edges[:, 1], return_index=True)
        ends = tuple(edges[shortest, :2].astype(np.int32).T)
        return csr_array((edges[shortest, 2], ends), shape=(size, size))
