"""Which of many possible places get a camera: the busiest, kept apart."""

from collections import Counter

import numpy as np

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Floats
from tracer_core.simulate.paths import ShortestPaths
from tracer_core.simulate.roads import RoadNetwork
from tracer_core.site.limits import MAX_CAMERAS

DEFAULT_CAMERAS = 200
VIEW_RADIUS_M = 25.0
_CLOSEST_M = 1.5 * VIEW_RADIUS_M  # any closer, and two cameras show much the same
# Of the widest spacing that still fits all cameras. More spreads them over quiet streets; less
# strings them along the few busiest roads.
_SPREAD = 0.3
_SAMPLE_ORIGINS, _SAMPLE_DESTINATIONS = 200, 40


def watched_junctions(network: RoadNetwork, cameras: int | None) -> list[str]:
    """From north to south. By default every junction, short of two that would share one view.

    The choice depends on the roads alone, so that seeds and skews can be compared.
    """
    junctions = network.crossroads()
    if cameras is not None and cameras > len(junctions):
        raise TracerError(
            f"The road network has {len(junctions)} junctions, too few for {cameras} cameras. "
            "Ask for fewer, or use a larger network."
        )
    points = np.array([network.junctions[junction].at for junction in junctions])
    passes = _through_traffic(network)
    traffic = np.array([passes[junction] for junction in junctions], float)
    if cameras is None:
        cameras = len(_apart(points, traffic, DEFAULT_CAMERAS, _CLOSEST_M))
    return [junctions[row] for row in busiest_apart(points, traffic, cameras, _CLOSEST_M)]


def busiest_apart(points: Floats, traffic: Floats, count: int, least_m: float) -> list[int]:
    """Up to `count` rows, from north to south. They are `least_m` apart where so many fit."""
    if not 1 <= count <= MAX_CAMERAS:
        raise TracerError(f"A site has from 1 to {MAX_CAMERAS:,} cameras, not {count:,}.")
    fits_m, too_wide_m = 0.0, float(np.linalg.norm(np.ptp(points, axis=0))) + 1
    while too_wide_m - fits_m > 1:
        spacing_m = (fits_m + too_wide_m) / 2
        if len(_apart(points, traffic, count, spacing_m)) == count:
            fits_m = spacing_m
        else:
            too_wide_m = spacing_m
    chosen = _apart(points, traffic, count, max(_SPREAD * fits_m, least_m))
    if len(chosen) < count:
        chosen = _apart(points, traffic, count, fits_m)
    return sorted(chosen, key=lambda row: (-points[row, 1], points[row, 0]))


def _apart(points: Floats, traffic: Floats, count: int, spacing_m: float) -> list[int]:
    free = np.argsort(-traffic, kind="stable")
    chosen: list[int] = []
    while len(free) and len(chosen) < count:
        chosen.append(int(free[0]))
        free = free[1:][np.linalg.norm(points[free[1:]] - points[free[0]], axis=1) >= spacing_m]
    return chosen


def _through_traffic(network: RoadNetwork) -> Counter[str]:
    """How many of a fixed sample of shortest paths pass each junction."""
    paths, edges = ShortestPaths(network.turn_graph()), list(network.edges)
    rng = np.random.default_rng(0)
    return Counter(
        network.edges[edge][0].target
        for first in rng.integers(len(edges), size=_SAMPLE_ORIGINS)
        for last in rng.integers(len(edges), size=_SAMPLE_DESTINATIONS)
        for edge in paths.between(edges[first], edges[last])[:-1]
    )
