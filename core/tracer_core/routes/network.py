"""The moves open to a vehicle that leaves a camera: links, history and direction together."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tracer_core.model.ground import Ground
from tracer_core.model.network import SiteMap, Visit
from tracer_core.routes.durations import Duration, Durations
from tracer_core.routes.predictor import LINKED_SHARE, LocalFrequency, Predictor
from tracer_core.routes.trips import trips_in
from tracer_core.site.links import link_graph

UNLINKED_SHARE = 0.02  # links are incomplete; more finds odd routes, and more look-alikes
UNLINKED_NEIGHBOURS = 4
DIRECTION_SHARPNESS = 6.0  # of a von Mises curve: bearings good to about 25 degrees
DIRECTION_DOUBT = 0.08  # roads bend and vehicles turn out of view, so no direction rules out


@dataclass(frozen=True)
class Move:
    """`bearing_deg` is the straight line to `camera`, clockwise from north, where known."""

    camera: str
    probability: float
    travel: Duration
    bearing_deg: float | None


def direction_ratio(seen_deg: float | None, expected_deg: float | None) -> float:
    """How much more often a vehicle on the expected bearing is seen heading this way than any."""
    if seen_deg is None or expected_deg is None:
        return 1.0
    peak = math.exp(DIRECTION_SHARPNESS * math.cos(math.radians(seen_deg - expected_deg)))
    return DIRECTION_DOUBT + (1 - DIRECTION_DOUBT) * peak / float(np.i0(DIRECTION_SHARPNESS))


class RouteNetwork:
    def __init__(
        self, site_map: SiteMap, history: Iterable[Visit] = (), predictor: Predictor | None = None
    ) -> None:
        self.trips = trips = trips_in(history)
        self.cameras = {camera.id: camera for camera in site_map.cameras}
        self.durations = Durations(trips)
        self.links = link_graph(site_map)
        self.predictor = predictor or LocalFrequency(self.links, trips)
        self._positions = Ground.around(site_map.cameras).positions(site_map.cameras)
        self._placed = list(self._positions)
        self._points = np.reshape(list(self._positions.values()), (-1, 2))

    def moves(self, path: Sequence[str], leaving_deg: float | None = None) -> list[Move]:
        """Where a vehicle goes after `path`. The probabilities fall short of 1 by "no camera"."""
        here = path[-1]
        shares = {c: p * (1 - UNLINKED_SHARE) for c, p in self.predictor.next_cameras(path).items()}
        unlinked = [camera for camera in self._around(here) if camera not in shares]
        shares |= {camera: UNLINKED_SHARE / len(unlinked) for camera in unlinked}
        lines = {camera: self._line(here, camera) for camera in shares}
        weights = {c: p * direction_ratio(leaving_deg, lines[c][1]) for c, p in shares.items()}
        total = sum(weights.values()) + 1 - sum(shares.values())
        return [
            Move(camera, weights[camera] / total, self.durations.travel(here, camera, far_m), deg)
            for camera, (far_m, deg) in lines.items()
        ]

    def traffic_ratio(self, camera: str, entering_deg: float | None) -> float:
        """`direction_ratio` for the camera's traffic at large, most of which comes by its links."""
        bearings = [self._line(other, camera)[1] for other in self.links.predecessors(camera)]
        ratios = [direction_ratio(entering_deg, bearing_deg) for bearing_deg in bearings] or [1.0]
        return 1 - LINKED_SHARE + LINKED_SHARE * sum(ratios) / len(ratios)

    def _around(self, here: str) -> list[str]:
        """Cameras that a missing link would most likely lead to."""
        around = list(self.links.predecessors(here))
        if here in self._positions:
            distances_m = np.linalg.norm(self._points - self._positions[here], axis=1)
            nearest = np.argsort(distances_m, kind="stable")[: UNLINKED_NEIGHBOURS + 1]
            around += [self._placed[index] for index in nearest]
        return [camera for camera in dict.fromkeys(around) if camera != here]

    def _line(self, source: str, target: str) -> tuple[float | None, float | None]:
        """Distance and bearing. Cameras closer than a view is long tell no bearing."""
        if source not in self._positions or target not in self._positions:
            return None, None
        east_m, north_m = self._positions[target] - self._positions[source]
        distance_m = math.hypot(east_m, north_m)
        return distance_m, math.degrees(math.atan2(east_m, north_m)) if distance_m > 40 else None
