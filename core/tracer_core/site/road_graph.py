"""A site's roads as points a few metres apart, and the steps between them."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from tracer_core.model.ground import Ground
from tracer_core.model.network import Road
from tracer_core.model.picture import Floats

ROADSIDE_M = 40.0  # a camera further than this from a road does not watch it
_POINT_SPACING_M = 15.0
_MOST_STEPS = 100  # between two of a road's own points


class RoadGraph:
    """`points` are whole metres east and north, so that roads that meet share one.

    `steps` are pairs of their rows, with `lengths_m`. Some are `one_way`, from the first.
    """

    def __init__(self, roads: Sequence[Road], ground: Ground) -> None:
        pieces = [np.hstack([line[:-1], line[1:]]) for line in ground.lines(roads)]
        starts, ends = np.hsplit(np.vstack([np.empty((0, 4)), *pieces]), 2)
        one_way = np.repeat(np.array([road.one_way for road in roads], bool), [*map(len, pieces)])
        counts = np.ceil(np.linalg.norm(ends - starts, axis=1) / _POINT_SPACING_M)
        counts = counts.clip(1, _MOST_STEPS).astype(int)
        piece = np.repeat(np.arange(len(counts)), counts)
        place = np.arange(len(piece)) - (counts.cumsum() - counts)[piece]
        shares = np.column_stack([place, place + 1]) / counts[piece, None]
        start, end = ((east + 1j * north)[piece, None] for east, north in (starts.T, ends.T))
        tips = (start * (1 - shares) + end * shares).round()
        moves = tips[:, 0] != tips[:, 1]
        unique, rows = np.unique(tips[moves], return_inverse=True)
        self.points: Floats = np.column_stack([unique.real, unique.imag])
        self.steps = rows.reshape(-1, 2)
        self.lengths_m: Floats = np.abs(tips[moves, 1] - tips[moves, 0])
        self.one_way = one_way[piece][moves]
        self._tree = KDTree(self.points)

    def near(self, position: Floats, reach_m: float) -> list[int]:
        rows: list[int] = self._tree.query_ball_point(position, reach_m, return_sorted=True)
        return rows
