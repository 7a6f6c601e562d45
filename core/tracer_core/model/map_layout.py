"""Where the map puts cameras, roads and names."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tracer_core.model.ground import Ground
from tracer_core.model.network import Point as Point
from tracer_core.model.network import SiteMap
from tracer_core.model.picture import Box, Floats, intersections

_SMALLEST_SIDE_M = 100.0
_DOWN_IS_SOUTH = np.array([1.0, -1.0])


@dataclass(frozen=True)
class MapLayout:
    """Metres east and south. Cameras in `unplaced` have no position, and are only arranged.

    Those of them that are `by_hand` stand where the analyst put them. `picture` is the backdrop's.
    """

    cameras: dict[str, Point]
    roads: tuple[Floats, ...]
    unplaced: frozenset[str]
    bounds: Box
    by_hand: frozenset[str] = frozenset()
    picture: Box | None = None

    @property
    def to_scale(self) -> bool:
        return len(self.unplaced) < len(self.cameras)


def lay_out(site: SiteMap) -> MapLayout:
    ground = Ground.under(site)
    points, picture = placed_points(site, ground), picture_box(site, ground)
    roads = road_lines(site, ground) if points else ()
    # Beside cameras with coordinates, a picture may show far more than the site.
    shown = [*points.values(), *(corners_of(picture) if picture and not ground else ())]
    if loose := [camera.id for camera in site.cameras if camera.id not in points]:
        arranged = _arranged(site, loose, below=bounds_of(shown))
        points, shown = points | arranged, [*shown, *arranged.values()]
    unplaced = frozenset(camera.id for camera in site.cameras if not camera.position)
    by_hand = unplaced.difference(loose)
    return MapLayout(points, roads, unplaced, bounds_of(shown), by_hand, picture)


def placed_points(site: SiteMap, ground: Ground | None) -> dict[str, Point]:
    if ground is None:
        return dict(site.plan.spots)
    positions = ground.positions(site.cameras)
    return {id_: (float(east), float(-north)) for id_, (east, north) in positions.items()}


def road_lines(site: SiteMap, ground: Ground | None) -> tuple[Floats, ...]:
    return tuple(line * _DOWN_IS_SOUTH for line in ground.lines(site.roads)) if ground else ()


def picture_box(site: SiteMap, ground: Ground | None) -> Box | None:
    if (backdrop := site.plan.backdrop) is None:
        return None
    left = top = 0.0
    if ground and backdrop.centre:
        [(east, north)] = ground.metres([backdrop.centre]).tolist()
        left, top = east - backdrop.width / 2, -north - backdrop.height / 2
    return Box(left, top, left + backdrop.width, top + backdrop.height)


def corners_of(box: Box) -> list[Point]:
    return [(box.x1, box.y1), (box.x2, box.y2)]


def bounds_of(points: Iterable[Point]) -> Box:
    rows = np.array(list(points) or [(0.0, 0.0)])
    low, high = rows.min(axis=0), rows.max(axis=0)
    centre, half = (low + high) / 2, np.maximum(high - low + 1, _SMALLEST_SIDE_M) / 2
    return Box(*(centre - half).tolist(), *(centre + half).tolist())


def _arranged(site: SiteMap, cameras: Sequence[str], below: Box) -> dict[str, Point]:
    """Linked cameras near each other, clear of those that do have a position."""
    import networkx as nx  # slow to load, and most sites have their positions

    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(cameras)
    graph.add_edges_from(
        (link.source, link.target)
        for link in site.links
        if link.source in graph and link.target in graph
    )
    share = max(len(cameras) / len(site.cameras), 0.2)
    radius_m = share * max(below.width, below.height)
    centre = (below.centre[0], below.y2 + 1.5 * radius_m)
    spots = nx.spring_layout(graph, scale=radius_m, center=centre, seed=0)
    return {camera: (float(spots[camera][0]), float(spots[camera][1])) for camera in cameras}


def round_distance_m(at_most_m: float) -> float:
    """The longest of 1, 2, 5, 10, 20 … metres that fits a scale bar."""
    decade = 10.0 ** math.floor(math.log10(at_most_m))
    return max(step * decade for step in (1, 2, 5) if step * decade <= at_most_m)


@dataclass(frozen=True)
class Label:
    """A name to set beside a camera's marker, in widget pixels."""

    camera: str
    marker: Box
    width: float
    height: float


def place_labels(
    labels: Sequence[Label], taken: Sequence[Box], avoided: Sequence[Box], area: Box
) -> dict[str, Box]:
    """Earlier labels choose first. One with no free spot is left out until the map is zoomed.

    A label never covers what is `taken`, and covers as little as it can of what is `avoided`.
    """
    used, rather_not = _rows(taken), _rows(avoided)
    placed = {}
    for label in labels:
        spots = [
            spot
            for spot in _spots(label, area)
            if area.contains(spot.x1, spot.y1) and area.contains(spot.x2, spot.y2)
        ]
        free = np.flatnonzero(~intersections(_rows(spots), used).any(axis=1))
        if free.size:
            costs = intersections(_rows(spots)[free], rather_not).sum(axis=1)
            placed[label.camera] = spots[free[costs.argmin()]]
            used = np.vstack([used, placed[label.camera].corners])
    return placed


def _rows(boxes: Sequence[Box]) -> Floats:
    return np.array([box.corners for box in boxes], dtype=float).reshape(-1, 4)


def _spots(label: Label, area: Box) -> Iterator[Box]:
    marker, width, height = label.marker, label.width, label.height
    x, y = marker.centre
    above, below = marker.y1 - height - 1, marker.y2 + 1
    centred = max(min(x - width / 2, area.x2 - width - 1), area.x1)
    corners = [
        (centred, below),
        (centred, above),
        (marker.x2 + 1, y - height / 2),
        (marker.x1 - width - 1, y - height / 2),
        *((left, top) for top in (below, above) for left in (marker.x1, marker.x2 - width)),
    ]
    return (Box(left, top, left + width, top + height) for left, top in corners)
