"""Cameras and links for a set of GPS traces."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from tracer_core.model.errors import TracerError
from tracer_core.model.lines import distances_along, points_along
from tracer_core.model.network import Link, Visit
from tracer_core.model.picture import Floats
from tracer_core.simulate.gps import TRACE_RADIUS_M
from tracer_core.simulate.maps import count_moves, sorted_links
from tracer_core.simulate.siting import busiest_apart
from tracer_core.simulate.views import Track

_CELL_M = 30.0
_SAMPLE_M = 20.0
# Rarer moves are mostly traces that cut a corner past the camera in between.
_RAREST_LINK = 0.005


def busiest_places(tracks: Sequence[Track], places: Floats, count: int) -> list[int]:
    """Rows of `places`, by how many tracks pass: a taxi rank, for all its points, counts once."""
    tree, traffic = KDTree(places), np.zeros(len(places))
    for track in tracks:
        near = tree.query_ball_point(_evenly(track), TRACE_RADIUS_M / 2)
        traffic[list(set().union(*near))] += 1
    passed = np.flatnonzero(traffic)
    if len(passed) < count:
        raise TracerError(
            f"The traces pass {len(passed)} possible places for a camera, too few for {count}. "
            "Ask for fewer cameras, and check that any roads given cover the same area."
        )
    chosen = busiest_apart(places[passed], traffic[passed], count, 2 * TRACE_RADIUS_M)
    return [int(row) for row in passed[chosen]]


def places_on_tracks(tracks: Sequence[Track]) -> Floats:
    """Where no roads are known: the middle of the traffic in each small square that has any."""
    points = np.vstack([_evenly(track) for track in tracks])
    columns, rows = (points // _CELL_M).T
    _, cells, counts = np.unique(columns + 1j * rows, return_inverse=True, return_counts=True)
    return np.column_stack([np.bincount(cells, axis) / counts for axis in points.T])


def observed_links(visits: Sequence[Visit]) -> tuple[Link, ...]:
    """Every move from one camera to the next, but for the very rarest out of a busy camera."""
    moves, departures = count_moves(visits), Counter[str]()
    for (source, _), times in moves.items():
        departures[source] += times
    return sorted_links(
        move for move, times in moves.items() if times >= _RAREST_LINK * departures[move[0]]
    )


def _evenly(track: Track) -> Floats:
    length_m = distances_along(track.points)[-1]
    return points_along(track.points, np.arange(0, length_m + _SAMPLE_M, _SAMPLE_M))
