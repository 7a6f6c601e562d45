"""Measuring along a line of points, such as a road or a vehicle's track."""

import numpy as np

from tracer_core.model.picture import Floats


def distances_along(points: Floats) -> Floats:
    """From the first point to each, so that the last is the line's length."""
    return np.append(0.0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())


def points_along(points: Floats, distances: Floats) -> Floats:
    """A row for each distance from the first point. Past either end, it is that end."""
    along = distances_along(points)
    return np.column_stack([np.interp(distances, along, axis) for axis in points.T])
