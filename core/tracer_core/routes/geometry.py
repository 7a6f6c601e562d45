"""How far apart two cameras are and which way the road between them points."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import networkx as nx
import numpy as np

from tracer_core.model.ground import Ground
from tracer_core.model.network import SiteMap
from tracer_core.model.picture import Floats
from tracer_core.routes.direction import Bearing

VIEW_LENGTH_M = 40.0  # the part of the way that the two cameras see between them
DETOUR = 1.15  # of a road over the straight line, where the road is not known
LONGEST_DETOUR = 3.0  # past this, hardly anyone takes the road
ROADSIDE_M = 40.0
POINT_SPACING_M = 15.0
VIEW_EDGE_M = np.array([10.0, 30.0])  # the stretch on which a vehicle enters or leaves a view

Point = tuple[int, int]  # metres east and north, rounded so that roads that meet share it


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
        self._positions = self._ground.positions(site_map.cameras)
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
                yield np.array([start, *points], float)

    @cached_property
    def _roads(self) -> "nx.Graph[Point]":
        graph: nx.Graph[Point] = nx.Graph()
        for road in self._map.roads:
            for start, end in pairwise(self._ground.metres(road.points)):
                steps = min(math.ceil(math.dist(start, end) / POINT_SPACING_M), 100)
                points = np.linspace(start, end, steps + 1).round().astype(int).tolist()
                for first, second in pairwise(map(tuple, points)):
                    if first != second:
                        graph.add_edge(first, second, weight=math.dist(first, second))
        return graph

    @cached_property
    def _watched(self) -> Mapping[str, Point]:
        """The road point that each camera watches: a junction, if one is in sight."""
        nodes = list(self._roads)
        points = np.reshape(nodes, (-1, 2))
        is_plain = np.array([self._roads.degree[node] < 3 for node in nodes])
        watched = {}
        for camera, position in self._positions.items():
            distances_m = np.linalg.norm(points - position, axis=1)
            near = np.flatnonzero(distances_m <= ROADSIDE_M)
            if len(near):
                watched[camera] = nodes[
                    near[np.argmin(distances_m[near] + ROADSIDE_M * is_plain[near])]
                ]
        return watched


def _measured(points: Floats) -> tuple[float, float, float]:
    """A road's length, and its bearings where it leaves the first view and enters the second."""
    along_m = np.append(0.0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())
    leaving_deg, entering_deg = (
        _bearing_deg(*np.column_stack([np.interp(at_m, along_m, axis) for axis in points.T]))
        for at_m in (VIEW_EDGE_M, along_m[-1] - VIEW_EDGE_M[::-1])
    )
    return float(along_m[-1]), leaving_deg, entering_deg


def _bearing_deg(start: Floats, end: Floats) -> float:
    return math.degrees(math.atan2(*(end - start)))
