"""How far apart two cameras are and which way the road between them points."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

import networkx as nx
import numpy as np

from tracer_core.model.ground import Ground, positions_m
from tracer_core.model.lines import distances_along, points_along
from tracer_core.model.network import SiteMap
from tracer_core.model.picture import Floats
from tracer_core.routes.direction import Bearing
from tracer_core.site.road_graph import ROADSIDE_M, RoadGraph

VIEW_LENGTH_M = 40.0  # the part of the way that the two cameras see between them
DETOUR = 1.15  # of a road over the straight line, where the road is not known
LONGEST_DETOUR = 3.0  # past this, hardly anyone takes the road
VIEW_EDGE_M = np.array([10.0, 30.0])  # the stretch on which a vehicle enters or leaves a view


@dataclass(frozen=True)
class Way:
    """`leaving` is the bearing out of the first view, and `entering` that into the second."""

    distances_m: tuple[float, ...]  # by each road there is, shortest first
    leaving: Bearing | None = None
    entering: Bearing | None = None


class Geometry:
    """Along the map's roads where they join two cameras, and else along the straight line."""

    def __init__(self, site_map: SiteMap) -> None:
        self._map, self._ground = site_map, Ground.around(site_map.cameras)
        self._positions = positions_m(site_map)
        self._points = np.reshape(list(self._positions.values()), (-1, 2))
        self.way = cache(self._way)

    def nearest(self, camera: str, count: int) -> list[str]:
        if camera not in self._positions:
            return []
        distances_m = np.linalg.norm(self._points - self._positions[camera], axis=1)
        placed = list(self._positions)
        ranked = (placed[index] for index in np.argsort(distances_m, kind="stable")[: count + 1])
        return [other for other in ranked if other != camera]

    def course_deg(self, source: str, target: str) -> float | None:
        """Of the straight line. Cameras closer than a view is long have none."""
        if (self._straight_m(source, target) or 0.0) <= VIEW_LENGTH_M:
            return None
        return _bearing_deg(self._positions[source], self._positions[target])

    def _straight_m(self, source: str, target: str) -> float | None:
        if source == target or source not in self._positions or target not in self._positions:
            return None
        return math.dist(self._positions[source], self._positions[target])

    def _way(self, source: str, target: str) -> Way:
        straight_m, course_deg = self._straight_m(source, target), self.course_deg(source, target)
        if straight_m is None or course_deg is None:
            return Way(() if straight_m is None else (straight_m,))
        roads = [
            _measured(r) for r in self._roads_between(source, target, LONGEST_DETOUR * straight_m)
        ]
        if not roads:
            return Way((DETOUR * straight_m,), Bearing((course_deg,)), Bearing((course_deg,)))
        lengths_m, leaving_deg, entering_deg = zip(*sorted(roads), strict=True)
        return Way(lengths_m, Bearing(leaving_deg, True), Bearing(entering_deg, True))

    def _roads_between(self, source: str, target: str, longest_m: float) -> Iterator[Floats]:
        """By each road out of the first camera's sight, the shortest that passes no other."""
        start, end = self._watched.get(source), self._watched.get(target)
        if start is None or end is None or start == end:
            return
        unwatched = nx.restricted_view(self._roads, set(self._watched.values()) - {end}, [])
        for first in self._roads[start]:
            with suppress(nx.NetworkXNoPath, nx.NodeNotFound):
                _, points = nx.single_source_dijkstra(unwatched, first, end, cutoff=longest_m)
                yield self._graph.points[[start, *points]]

    @cached_property
    def _graph(self) -> RoadGraph:
        return RoadGraph(self._map.roads, self._ground)

    @cached_property
    def _roads(self) -> "nx.Graph[int]":
        """Both ways, since a network that runs backward in time shares this geometry."""
        graph: nx.Graph[int] = nx.Graph()
        steps = zip(*self._graph.steps.T.tolist(), self._graph.lengths_m.tolist(), strict=True)
        graph.add_weighted_edges_from(steps)
        return graph

    @cached_property
    def _watched(self) -> Mapping[str, int]:
        """The road point that each camera watches: a junction, if one is in sight."""
        watched = {}
        for camera, position in self._positions.items():
            if costs := {
                point: math.dist(self._graph.points[point], position)
                + ROADSIDE_M * (self._roads.degree[point] < 3)
                for point in self._graph.near(position, ROADSIDE_M)
            }:
                watched[camera] = min(costs, key=costs.__getitem__)
        return watched


def _measured(points: Floats) -> tuple[float, float, float]:
    """A road's length, and its bearings where it leaves the first view and enters the second."""
    length_m = float(distances_along(points)[-1])
    leaving_deg, entering_deg = (
        _bearing_deg(*points_along(points, at_m))
        for at_m in (VIEW_EDGE_M, length_m - VIEW_EDGE_M[::-1])
    )
    return length_m, leaving_deg, entering_deg


def _bearing_deg(start: Floats, end: Floats) -> float:
    return math.degrees(math.atan2(*(end - start)))
