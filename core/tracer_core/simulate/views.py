"""The ground that a camera sees, and when vehicles cross it. Nothing is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from tracer_core.model.network import Visit
from tracer_core.model.picture import Floats
from tracer_core.simulate.render.projection import camera_projection
from tracer_core.simulate.viewpoints import Viewpoint

_CIRCLE_SIDES = 48
_FURTHEST_SIGHT_M = 150.0
# A filmed visit lasts while any part of a vehicle shows: about a ball this large at this height.
_VEHICLE_RADIUS_M, _VEHICLE_MIDDLE_M = 1.2, 0.7
_SAME_VISIT_S = 2.0  # a vehicle on the very edge of a view slips in and out


@dataclass(frozen=True, eq=False)
class Track:
    """A vehicle moves in straight lines, at even speed, between `points` (east, north)."""

    vehicle: str
    times_s: Floats
    points: Floats


@dataclass(frozen=True, eq=False)
class View:
    """A convex patch within `reach_m` of `centre`.

    Each row of `sides` takes (east, north, 1) to the metres that a point is inside one border.
    """

    centre: Floats
    reach_m: float
    sides: Floats

    @classmethod
    def around(cls, centre: Floats, radius_m: float) -> "View":
        angles = np.linspace(0, 2 * np.pi, _CIRCLE_SIDES, endpoint=False)
        inward = np.column_stack([np.cos(angles), np.sin(angles)])
        return cls(centre, radius_m + 1, np.column_stack([inward, radius_m - inward @ centre]))

    @classmethod
    def through(cls, viewpoint: Viewpoint) -> "View":
        east, north, up, offset_m = camera_projection(viewpoint).borders.T
        sides = np.column_stack(
            [east, north, offset_m + up * _VEHICLE_MIDDLE_M + _VEHICLE_RADIUS_M]
        )
        sides /= np.hypot(east, north)[:, None]
        return cls(viewpoint.position[:2], _FURTHEST_SIGHT_M, sides)

    def contains(self, points: Floats, margin_m: float = 0.0) -> NDArray[np.bool_]:
        return np.asarray((self._inside_m(points) > -margin_m).all(axis=1))

    def crossing(self, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
        """The shares of each step at which it enters and leaves. A miss leaves before it enters."""
        before, after = self._inside_m(starts), self._inside_m(ends)
        border = before / np.where(before == after, 1, before - after)
        enters = np.where(before < 0, np.where(after < 0, 2, border), 0).max(axis=1)
        return enters, np.where(after < 0, border, 1).min(axis=1).clip(max=1)

    def _inside_m(self, points: Floats) -> Floats:
        inside_m: Floats = points @ self.sides[:, :2].T + self.sides[:, 2]
        return inside_m


class Passages:
    """Finds where a set of tracks crosses any view."""

    def __init__(self, tracks: Sequence[Track]) -> None:
        self._vehicles = [track.vehicle for track in tracks]
        self._times_s = np.concatenate([np.empty(0), *(track.times_s for track in tracks)])
        self._points = np.vstack([np.empty((0, 2)), *(track.points for track in tracks)])
        self._owners = np.repeat(np.arange(len(tracks)), [len(track.times_s) for track in tracks])
        self._steps = np.flatnonzero(self._owners[1:] == self._owners[:-1])
        starts, ends = self._points[self._steps], self._points[self._steps + 1]
        self._longest_m = float(np.linalg.norm(ends - starts, axis=1).max(initial=0))
        self._middles = KDTree((starts + ends) / 2, 64, compact_nodes=False, balanced_tree=False)

    def visits(self, views: Mapping[str, View]) -> list[Visit]:
        """By track, and within a track by time. `views` are by camera id."""
        found = [
            (owner, enter_s, leave_s, camera)
            for camera, view in views.items()
            for owner, enter_s, leave_s in zip(
                *(a.tolist() for a in self._stays(view)), strict=True
            )
        ]
        return [
            Visit(self._vehicles[owner], camera, round(enter_s, 3), round(leave_s, 3))
            for owner, enter_s, leave_s, camera in sorted(found)
        ]

    def _stays(self, view: View) -> tuple[NDArray[np.intp], Floats, Floats]:
        near = self._middles.query_ball_point(view.centre, view.reach_m + self._longest_m / 2)
        steps = np.sort(self._steps[near])
        enters, leaves = view.crossing(self._points[steps], self._points[steps + 1])
        crosses = enters < leaves
        steps, enters, leaves = steps[crosses], enters[crosses], leaves[crosses]
        start_s, lasts_s = self._times_s[steps], self._times_s[steps + 1] - self._times_s[steps]
        owners, enter_s, leave_s = (
            self._owners[steps],
            start_s + enters * lasts_s,
            start_s + leaves * lasts_s,
        )
        first = np.ones(len(steps), bool)
        first[1:] = (owners[1:] != owners[:-1]) | (enter_s[1:] > leave_s[:-1] + _SAME_VISIT_S)
        return owners[first], enter_s[first], leave_s[np.roll(first, -1)]
