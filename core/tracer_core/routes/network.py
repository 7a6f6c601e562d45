"""The moves open to a vehicle that leaves a camera: links, history and direction together."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from tracer_core.model.ground import Ground
from tracer_core.model.network import Link, SiteMap, Visit
from tracer_core.routes.direction import course_ratio, direction_ratio
from tracer_core.routes.durations import VIEW_LENGTH_M, Durations
from tracer_core.routes.predictor import LINKED_SHARE, LocalFrequency, NGram, Predictor
from tracer_core.routes.trips import trips_in
from tracer_core.site.links import link_graph

UNLINKED_SHARE = 0.02  # links are incomplete; more finds odd routes, and more look-alikes
UNLINKED_NEIGHBOURS = 4
ODD_SHARE = 0.02  # the vehicle of interest need not drive as the site's other traffic does


@dataclass(frozen=True)
class Move:
    """`bearing_deg` is the straight line to `camera`, clockwise from north, where known."""

    camera: str
    probability: float
    bearing_deg: float | None


class RouteNetwork:
    def __init__(
        self, site_map: SiteMap, history: Iterable[Visit] = (), predictor: Predictor | None = None
    ) -> None:
        self._map = site_map
        self.cameras = {camera.id: camera for camera in site_map.cameras}
        self.links = link_graph(site_map)
        self.trips = trips_in(history)
        self.predictor = predictor or NGram(self.links, self.trips)
        self._by_links = LocalFrequency(self.links, ())
        self._positions = Ground.around(site_map.cameras).positions(site_map.cameras)
        self._placed = list(self._positions)
        self._points = np.reshape(list(self._positions.values()), (-1, 2))
        self._around, self._line = cache(self._cameras_around), cache(self._straight_line)
        self.durations = Durations(self.trips, lambda a, b: self._line(a, b)[0], site_map.timezone)

    @cached_property
    def backward(self) -> "RouteNetwork":
        """The same roads with time running in reverse, which answers "where did it come from?"."""
        links = tuple(Link(link.target, link.source) for link in self._map.links)
        history = (
            Visit(str(number), visit.camera, -visit.leave_s, -visit.enter_s)
            for number, trip in enumerate(self.trips)
            for visit in trip
        )
        return RouteNetwork(replace(self._map, links=links), history)

    def moves(self, path: Sequence[str], leaving_deg: float | None = None) -> list[Move]:
        """Where a vehicle goes after `path`. The probabilities fall short of 1 by "no camera"."""
        here = path[-1]
        predicted = self.predictor.next_cameras(path)
        unbiased = self._by_links.next_cameras(path)
        shares = {
            camera: (1 - UNLINKED_SHARE)
            * ((1 - ODD_SHARE) * share + ODD_SHARE * unbiased.get(camera, 0))
            for camera, share in predicted.items()
        }
        unlinked = [camera for camera in self._around(here) if camera not in shares]
        shares |= {camera: UNLINKED_SHARE / len(unlinked) for camera in unlinked}
        bearings = {camera: self._line(here, camera)[1] for camera in shares}
        weights = {
            c: share * direction_ratio(leaving_deg, bearings[c]) for c, share in shares.items()
        }
        if leaving_deg is None and len(path) > 1 and not self.trips:
            weights = self._favouring_progress(path, weights)
        total = sum(weights.values()) + 1 - sum(shares.values())
        return [Move(camera, weights[camera] / total, bearings[camera]) for camera in shares]

    def _favouring_progress(
        self, path: Sequence[str], weights: dict[str, float]
    ) -> dict[str, float]:
        """With nothing else to go by: drivers take short routes, so they keep their course."""
        course_deg = self._line(path[max(len(path) - 4, 0)], path[-1])[1]
        favoured = {
            camera: weight * course_ratio(course_deg, self._line(path[-1], camera)[1])
            for camera, weight in weights.items()
        }
        scale = sum(weights.values()) / (sum(favoured.values()) or 1.0)
        return {camera: weight * scale for camera, weight in favoured.items()}

    def bearing_deg(self, path: Sequence[str]) -> float | None:
        """Of the path's last move."""
        return self._line(path[-2], path[-1])[1]

    def traffic_ratio(self, camera: str, entering_deg: float | None) -> float:
        """`direction_ratio` for the camera's traffic at large, most of which comes by its links."""
        if entering_deg is None:
            return 1.0
        bearings = [self._line(other, camera)[1] for other in self.links.predecessors(camera)]
        ratios = [direction_ratio(entering_deg, bearing_deg) for bearing_deg in bearings] or [1.0]
        return 1 - LINKED_SHARE + LINKED_SHARE * sum(ratios) / len(ratios)

    def _cameras_around(self, here: str) -> list[str]:
        """Those that a missing link would most likely lead to."""
        around = list(self.links.predecessors(here))
        if here in self._positions:
            distances_m = np.linalg.norm(self._points - self._positions[here], axis=1)
            nearest = np.argsort(distances_m, kind="stable")[: UNLINKED_NEIGHBOURS + 1]
            around += [self._placed[index] for index in nearest]
        return [camera for camera in dict.fromkeys(around) if camera != here]

    def _straight_line(self, source: str, target: str) -> tuple[float | None, float | None]:
        """Distance and bearing. Cameras closer than a view is long tell no bearing."""
        if source == target or source not in self._positions or target not in self._positions:
            return None, None
        east_m, north_m = self._positions[target] - self._positions[source]
        distance_m = math.hypot(east_m, north_m)
        bearing_deg = math.degrees(math.atan2(east_m, north_m))
        return distance_m, bearing_deg if distance_m > VIEW_LENGTH_M else None
