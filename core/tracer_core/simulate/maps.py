"""A road network and its cameras as a site's map, with the links between the cameras."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, pairwise

import networkx as nx
import numpy as np

from tracer_core.model.network import Camera, Link, Road, SiteMap, Visit
from tracer_core.model.picture import Floats
from tracer_core.simulate.roads import Lane, RoadNetwork
from tracer_core.simulate.viewpoints import Viewpoint, camera_id, junction_name

MAP_NAME = "Simulated traffic"
# Where cameras are few, side streets lead from each to nearly every other. Only the nearest count.
_MOST_ROAD_LINKS = 8


def junction_map(network: RoadNetwork, junctions: Sequence[str]) -> SiteMap:
    """Cameras that stand on their junctions and look all around."""
    cameras = junction_cameras(network, junctions)
    links = road_links(network, {at: c.id for at, c in zip(junctions, cameras, strict=True)})
    return SiteMap(MAP_NAME, "UTC", cameras, links, map_roads(network))


def filmed_map(network: RoadNetwork, viewpoints: Sequence[Viewpoint]) -> SiteMap:
    poles = network.placement.degrees(np.reshape([v.position[:2] for v in viewpoints], (-1, 2)))
    cameras = tuple(
        Camera(view.camera, view.name, *pole, view.heading_deg)
        for view, pole in zip(viewpoints, poles, strict=True)
    )
    links = road_links(network, {view.junction: view.camera for view in viewpoints})
    return SiteMap(MAP_NAME, "UTC", cameras, links, map_roads(network))


def junction_cameras(network: RoadNetwork, junctions: Sequence[str]) -> tuple[Camera, ...]:
    positions = network.placement.degrees(np.array([network.junctions[at].at for at in junctions]))
    return tuple(
        Camera(camera_id(number), junction_name(network, junction, number), *position)
        for number, (junction, position) in enumerate(zip(junctions, positions, strict=True))
    )


def map_roads(network: RoadNetwork) -> tuple[Road, ...]:
    """A line for each street between two junctions."""
    streets = {frozenset(map(tuple, lane.centre_line.tolist())): lane for lane in network.lanes}
    lines = [_between_junctions(network, lane) for lane in streets.values()]
    points = iter(network.placement.degrees(np.vstack(lines)))
    return tuple(
        Road(tuple(islice(points, len(line))), lane.street)
        for lane, line in zip(streets.values(), lines, strict=True)
    )


def road_links(network: RoadNetwork, cameras: Mapping[str, str]) -> tuple[Link, ...]:
    """Which can be reached from which without passing a third. `cameras` are ids by junction."""
    graph = network.turn_graph()
    return sorted_links(
        (camera, cameras[reached])
        for junction, camera in cameras.items()
        for reached in islice(_next_cameras(network, graph, junction, cameras), _MOST_ROAD_LINKS)
    )


def count_moves(visits: Iterable[Visit]) -> Counter[tuple[str, str]]:
    """How often a vehicle went from one camera to another. Each one's visits come in order."""
    return Counter(
        (before.camera, after.camera)
        for before, after in pairwise(visits)
        if before.vehicle == after.vehicle and before.camera != after.camera
    )


def sorted_links(pairs: Iterable[tuple[str, str]]) -> tuple[Link, ...]:
    return tuple(Link(source, target) for source, target in sorted(set(pairs)))


def _next_cameras(
    network: RoadNetwork, graph: "nx.DiGraph[str]", start: str, watched: Mapping[str, str]
) -> Iterator[str]:
    """Watched junctions, the nearest by road first."""
    queue = sorted((lane.length_m, lane.edge) for lane in network.lanes if lane.source == start)
    driven, reached = set(), {start}
    while queue:
        distance_m, edge = heapq.heappop(queue)
        junction = network.edges[edge][0].target
        if junction in watched and junction not in reached:
            reached.add(junction)
            yield junction
        elif junction not in watched and edge not in driven:
            driven.add(edge)
            for onward, turn in graph[edge].items():
                heapq.heappush(queue, (distance_m + turn["weight"], onward))


def _between_junctions(network: RoadNetwork, lane: Lane) -> Floats:
    """An OpenDRIVE road stops at a junction's edge, which would leave a hole in the map."""
    start, end = (network.junctions[junction].at for junction in (lane.source, lane.target))
    line = np.vstack([start, lane.centre_line, end])
    return line[np.r_[True, np.diff(line, axis=0).any(axis=1)]]
