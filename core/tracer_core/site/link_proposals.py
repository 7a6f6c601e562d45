"""Links for a site that comes without any, from camera positions and history."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, pairwise, product

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay, KDTree

from tracer_core.model.errors import TracerError
from tracer_core.model.ground import Ground
from tracer_core.model.network import Camera, Link, Visit
from tracer_core.model.picture import Floats
from tracer_core.site.limits import MAX_LINKS

# Cameras this close watch one junction, so each of them gets all of its neighbours.
_SAME_SPOT_M = 15.0
# On a street grid, a block's other corners lie on the circle over its diagonal. A slightly wider
# circle keeps rounding from deciding whether a diagonal is a link.
_CIRCLE_MARGIN = 1.02


def propose_links(cameras: Sequence[Camera], history: Iterable[Visit] = ()) -> tuple[Link, ...]:
    """Both ways between neighbours, so that every camera can be reached, plus the moves seen."""
    positions = Ground.around(cameras).positions(cameras)
    ids = [camera.id for camera in cameras]
    unplaced = [id_ for id_ in ids if id_ not in positions]
    neighbours = chain(_neighbours(positions), product(unplaced, ids))
    both_ways = (
        pair for first, second in neighbours for pair in ((first, second), (second, first))
    )
    pairs: set[tuple[str, str]] = set()
    for source, target in chain(both_ways, _moves(history)):
        if source != target:
            pairs.add((source, target))
        if len(pairs) > MAX_LINKS:
            raise TracerError(
                f"These cameras would need over {MAX_LINKS:,} links, the limit. "
                "Give each camera its own position, or supply a links file."
            )
    return tuple(Link(*pair) for pair in sorted(pairs))


def _moves(history: Iterable[Visit]) -> Iterator[tuple[str, str]]:
    visits = sorted(history, key=lambda visit: (visit.vehicle, visit.enter_s))
    for earlier, later in pairwise(visits):
        if earlier.vehicle == later.vehicle:
            yield earlier.camera, later.camera


def _neighbours(positions: Mapping[str, Floats]) -> Iterator[tuple[str, str]]:
    spots = _spots(positions)
    for spot in spots:
        yield from combinations(spot, 2)
    if len(spots) > 1:
        for first, second in _gabriel_edges(np.array([positions[spot[0]] for spot in spots])):
            yield from product(spots[first], spots[second])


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


def _gabriel_edges(points: Floats) -> Iterator[tuple[int, int]]:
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
