"""Links for a site that comes without any, from roads or camera positions, and history."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, combinations, pairwise, permutations, product
from typing import TypeVar

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay, KDTree

from tracer_core.model.errors import TracerError
from tracer_core.model.ground import Ground, flat_positions
from tracer_core.model.network import Link, SiteMap, Visit
from tracer_core.model.picture import Floats
from tracer_core.model.trips import cameras_of, trips_in
from tracer_core.site.limits import MAX_LINKS
from tracer_core.site.road_graph import RoadGraph
from tracer_core.site.road_routes import RoadRoutes

# Cameras this close watch one junction, so each of them gets all of its neighbours.
_SAME_SPOT_M = 15.0
# On a street grid, a block's other corners lie on the circle over its diagonal. A slightly wider
# circle keeps rounding from deciding whether a diagonal is a link.
_CIRCLE_MARGIN = 1.02
_MOST_PAIRS_WITH_UNPLACED = 20_000
_LOOKS_AHEAD_M = 15.0
_ALONG_VIEW_DEG = 20.0
_NEAREST_ALONG_VIEW = 12

Pair = tuple[int, int]
End = TypeVar("End")


def propose_links(site: SiteMap, history: Iterable[Visit] = ()) -> tuple[Link, ...]:
    """By road where there are roads, and else between neighbours, plus the moves seen.

    A camera without a position may lead to any other. In a city's list with many such, those
    links would swamp the rest, so they get none until they are placed.
    """
    positions = flat_positions(site)
    ids = [camera.id for camera in site.cameras]
    unplaced = [id_ for id_ in ids if id_ not in positions]
    if positions and len(unplaced) * len(ids) > _MOST_PAIRS_WITH_UNPLACED:
        unplaced = []
    proposed = chain(_both_ways(product(unplaced, ids)), _between_placed(site, positions))
    pairs: set[tuple[str, str]] = set()
    for source, target in chain(proposed, _moves(history)):
        if source != target:
            pairs.add((source, target))
        if len(pairs) > MAX_LINKS:
            raise TracerError(
                f"These cameras would need over {MAX_LINKS:,} links, the limit. "
                "Give each camera its own position, or supply a links file."
            )
    return tuple(Link(*pair) for pair in sorted(pairs))


def _moves(history: Iterable[Visit]) -> Iterator[tuple[str, str]]:
    return (move for trip in trips_in(history) for move in pairwise(cameras_of(trip)))


def _both_ways(pairs: Iterable[tuple[End, End]]) -> Iterator[tuple[End, End]]:
    return (each for first, second in pairs for each in ((first, second), (second, first)))


def _between_placed(site: SiteMap, positions: Mapping[str, Floats]) -> Iterator[tuple[str, str]]:
    spots = _spots(positions)
    for spot in spots:
        yield from permutations(spot, 2)
    if len(spots) < 2:
        return
    headings = {c.id: c.heading_deg for c in site.cameras if c.heading_deg is not None}
    looks = [[_direction(headings[id_]) for id_ in spot if id_ in headings] for spot in spots]
    points = np.array([positions[spot[0]] for spot in spots])
    pairs = set(_both_ways(chain(_gabriel_edges(points), _along_views(points, looks))))
    if site.roads:
        ahead = np.array([np.mean(each or [np.zeros(2)], axis=0) for each in looks])
        graph = RoadGraph(site.roads, Ground.around(site.cameras))
        pairs = _by_road(RoadRoutes(graph, points + _LOOKS_AHEAD_M * ahead), pairs)
    for first, second in pairs:
        yield from product(spots[first], spots[second])


def _by_road(routes: RoadRoutes, neighbours: set[Pair]) -> set[Pair]:
    """Neighbours stay linked where the roads do not join them at all, as beyond an extract."""
    pairs = set(routes.pairs())
    joined: nx.utils.UnionFind[int] = nx.utils.UnionFind()
    for pair in pairs:
        joined.union(*pair)
    return pairs | {pair for pair in neighbours if joined[pair[0]] != joined[pair[1]]}


def _direction(heading_deg: float) -> Floats:
    return np.array([math.sin(math.radians(heading_deg)), math.cos(math.radians(heading_deg))])


def _along_views(points: Floats, looks: list[list[Floats]]) -> Iterator[Pair]:
    """A camera mostly looks along its road, which leads to the next one ahead and behind."""
    _, nearest = KDTree(points).query(points, min(_NEAREST_ALONG_VIEW + 1, len(points)))
    for spot, directions in enumerate(looks):
        others = nearest[spot, 1:]
        offsets = points[others] - points[spot]
        least = math.cos(math.radians(_ALONG_VIEW_DEG)) * np.linalg.norm(offsets, axis=1)
        for direction, side in product(directions, (1, -1)):
            for other in others[side * offsets @ direction >= least][:1]:
                yield spot, int(other)


def _spots(positions: Mapping[str, Floats]) -> list[list[str]]:
    """Cameras grouped around the first of each group."""
    ids = sorted(positions)
    tree = KDTree(np.reshape([positions[id_] for id_ in ids], (-1, 2)))
    free = set(ids)
    spots = []
    for id_ in ids:
        if id_ in free:
            near = tree.query_ball_point(positions[id_], _SAME_SPOT_M, return_sorted=True)
            spots.append([ids[number] for number in near if ids[number] in free])
            free.difference_update(spots[-1])
    return spots


def _gabriel_edges(points: Floats) -> Iterator[Pair]:
    """Pairs with no third point in the circle that has the pair as its diameter."""
    # Every such pair is a Delaunay edge. "QJ" lets Qhull triangulate points on one line.
    cells = [range(len(points))]
    if len(points) > 3:
        cells = Delaunay(points, qhull_options="QJ").simplices.tolist()
    candidates: nx.Graph[int] = nx.Graph()
    candidates.add_weighted_edges_from(
        (first, second, math.dist(points[first], points[second]))
        for cell in cells
        for first, second in combinations(cell, 2)
    )
    tree = KDTree(points)
    for first, second, edge in candidates.edges(data=True):
        centre, radius_m = (points[first] + points[second]) / 2, edge["weight"] / 2
        if tree.query_ball_point(centre, radius_m * _CIRCLE_MARGIN, return_length=True) == 2:
            yield first, second
    # The margin can drop the only edge between two groups of cameras.
    yield from nx.minimum_spanning_tree(candidates).edges
