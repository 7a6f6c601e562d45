"""The moves open to a vehicle that leaves a camera: links, history and direction together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, reduce
from itertools import pairwise
from operator import add

from tracer_core.model.clock import Clock
from tracer_core.model.network import Link, SiteMap, Visit
from tracer_core.model.trips import trips_in
from tracer_core.routes.direction import Bearing, course_ratio, direction_ratio
from tracer_core.routes.duration import Duration
from tracer_core.routes.durations import Durations
from tracer_core.routes.geometry import Geometry
from tracer_core.routes.predictor import LINKED_SHARE, LocalFrequency, NGram, Predictor
from tracer_core.site.links import link_graph

UNLINKED_SHARE = 0.02  # links are incomplete; more finds odd routes, and more look-alikes
UNLINKED_NEIGHBOURS = 4
ODD_SHARE = 0.02  # the vehicle of interest need not drive as the site's other traffic does
COURSE_CAMERAS = 4


class RouteNetwork:
    def __init__(
        self,
        site_map: SiteMap,
        history: Iterable[Visit] = (),
        predictor: Predictor | None = None,
        geometry: Geometry | None = None,
        clocks: Mapping[str, Clock] | None = None,
    ) -> None:
        self._map = site_map
        self.clocks = clocks or {}
        self.cameras = {camera.id: camera for camera in site_map.cameras}
        self.links = link_graph(site_map)
        self.geometry = geometry or Geometry(site_map)
        self.trips = trips_in(history)
        self.predictor = predictor or NGram(self.links, self.trips)
        self.durations = Durations(
            self.trips, lambda *pair: self.geometry.way(*pair).distances_m, site_map.timezone
        )
        self._by_links = LocalFrequency(self.links, ())
        self._travelled = {visit.camera for trip in self.trips for visit in trip}
        self._around = cache(self._cameras_around)

    @cached_property
    def backward(self) -> "RouteNetwork":
        """The same roads with time running in reverse, which answers "where did it come from?"."""
        links = tuple(Link(link.target, link.source) for link in self._map.links)
        history = (
            Visit(str(number), visit.camera, -visit.leave_s, -visit.enter_s)
            for number, trip in enumerate(self.trips)
            for visit in trip
        )
        site_map = replace(self._map, links=links)
        return RouteNetwork(site_map, history, geometry=self.geometry, clocks=self.clocks)

    def moves(self, path: Sequence[str], leaving: Bearing | None = None) -> dict[str, float]:
        """Where a vehicle goes after `path`. The probabilities fall short of 1 by "no camera"."""
        here, shares = path[-1], self._shares(path)
        if leaving is None:
            return shares if here in self._travelled else self._holding_course(path, shares)
        weights = {
            camera: share * direction_ratio(leaving, self.geometry.way(here, camera).leaving)
            for camera, share in shares.items()
        }
        return _scaled(weights, 1 / (sum(weights.values()) + 1 - sum(shares.values())))

    def travel(self, path: Sequence[str], time_s: float) -> Duration:
        """From leaving the first camera's view to entering the last one's."""
        moves = [self.durations.travel_at(*pair, time_s).duration for pair in pairwise(path)]
        stays = [self.durations.dwell(pair, ()) for pair in pairwise(path[:-1])]
        return reduce(add, moves + stays)

    def may_adjoin(self, camera: str) -> bool:
        """Whether the next view may start where this one ends, with no history to say when."""
        ways = (self.geometry.way(camera, other) for other in self.links.successors(camera))
        return camera not in self._travelled and any(way.leaving is None for way in ways)

    def traffic_ratio(self, camera: str, entering: Bearing | None) -> float:
        """`direction_ratio` for the camera's traffic at large, most of which comes by its links."""
        if entering is None:
            return 1.0
        ways = (self.geometry.way(other, camera) for other in self.links.predecessors(camera))
        ratios = [direction_ratio(entering, way.entering) for way in ways] or [1.0]
        return 1 - LINKED_SHARE + LINKED_SHARE * sum(ratios) / len(ratios)

    def _shares(self, path: Sequence[str]) -> dict[str, float]:
        by_links = self._by_links.next_cameras(path)
        linked = {
            camera: (1 - ODD_SHARE) * share + ODD_SHARE * by_links.get(camera, 0.0)
            for camera, share in self.predictor.next_cameras(path).items()
        }
        unlinked = [camera for camera in self._around(path[-1]) if camera not in linked]
        shares = _scaled(linked, 1 - UNLINKED_SHARE)
        return shares | {camera: UNLINKED_SHARE / len(unlinked) for camera in unlinked}

    def _holding_course(self, path: Sequence[str], shares: Mapping[str, float]) -> dict[str, float]:
        """With nothing else to go by: drivers take short routes, so they keep their course."""
        here = path[-1]
        if here in path[-3:-2]:  # this one has just turned back
            return dict(shares)
        course_deg = self.geometry.course_deg(path[-COURSE_CAMERAS:][0], here)
        weights = {
            camera: share * course_ratio(course_deg, self.geometry.course_deg(here, camera))
            for camera, share in shares.items()
        }
        return _scaled(weights, sum(shares.values()) / (sum(weights.values()) or 1.0))

    def _cameras_around(self, here: str) -> list[str]:
        """Those that a missing link would most likely lead to."""
        around = [*self.links.predecessors(here), *self.geometry.nearest(here, UNLINKED_NEIGHBOURS)]
        return [camera for camera in dict.fromkeys(around) if camera != here]


def _scaled(shares: Mapping[str, float], factor: float) -> dict[str, float]:
    return {camera: share * factor for camera, share in shares.items()}
