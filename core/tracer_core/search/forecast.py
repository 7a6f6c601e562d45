"""The prior of one hop: where and when the vehicle on one trail is seen next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import add

import numpy as np

from tracer_core.model.events import FootageWanted, UsualTravel
from tracer_core.model.picture import Floats
from tracer_core.model.recording import Span
from tracer_core.model.world import World
from tracer_core.routes.direction import Bearing, direction_ratio
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.legs import Leg, Origin
from tracer_core.search.trail import Trail

# Times in view fall into classes with these shares: finest among the brief, which probes miss.
DWELL_SHARES = np.array([0.04, 0.11, 0.2, 0.3, 0.2, 0.15])
_DWELL_QUANTILES = DWELL_SHARES.cumsum() - DWELL_SHARES / 2
ARRIVAL_DOUBT_S = np.array([-0.5, 1.5])  # how long before its first view a vehicle truly arrived
_ARRIVAL_QUANTILES = np.linspace(0.025, 0.975, 39)


class Forecast:
    """`not_seen` is what the legs leave over: it stops, leaves, or passes where nothing records."""

    def __init__(
        self, trail: Trail, origin: Origin, legs: Iterable[Leg], network: RouteNetwork, world: World
    ) -> None:
        self.trail, self.origin, self.network = trail, origin, network
        self._last_view = trail.last.met(-origin.side)
        self.legs: dict[str, list[Leg]] = defaultdict(list)
        for leg in legs:
            self.legs[leg.camera].append(leg)
        self.footage_s = {camera: origin.footage_s(world, camera) for camera in self.legs}
        likeliest = (max(legs, key=lambda leg: leg.reaches) for legs in self.legs.values())
        self.dwells_s = {
            leg.camera: origin.dwell(network, leg.path).quantiles(_DWELL_QUANTILES)
            for leg in likeliest
        }
        self._shown = {
            leg: leg.shown(self.footage_s[camera])
            for camera, legs in self.legs.items()
            for leg in legs
        }
        self.not_seen = max(1 - sum(self._shown.values()), 0.0)

    @property
    def is_stale(self) -> bool:
        """The trail's last vehicle proved to be still in view, so this starts too soon."""
        return self.trail.last.met(-self.origin.side).moment != self._last_view.moment

    def elapsed_s(self, time_s: float) -> float:
        return self.origin.side * time_s - self.origin.onward_s

    def arrived_by(self, camera: str, times_s: Floats) -> Floats:
        """The probability of having come into the camera's view by each wall time."""
        elapsed_s = self.origin.side * times_s - self.origin.onward_s
        return reduce(add, (leg.shown_by(elapsed_s) for leg in self.legs[camera]))

    def in_view(
        self, camera: str, time_s: float, entering: Bearing | None, has_just_come: bool
    ) -> dict[Leg, float]:
        """By leg, the probability of being in view then, weighted by the direction seen.

        Where the vehicle `has_just_come`, arrivals count only near that time, and for as long as
        an arrival stays on average, which keeps the figure comparable with vehicles per frame.
        """
        if camera not in self.legs:
            return {}
        before_s, weights = np.append(0.0, self.dwells_s[camera]), DWELL_SHARES
        if has_just_come:
            before_s = ARRIVAL_DOUBT_S
            weights = np.array([DWELL_SHARES @ self.dwells_s[camera]]) / np.diff(before_s)
        shares = {}
        for leg in self.legs[camera]:
            shown_by = leg.shown_by(self.elapsed_s(time_s) - before_s)
            there = max(float(weights @ (shown_by[0] - shown_by[1:])), 0.0)
            shares[leg] = there * direction_ratio(entering, leg.entering)
        return shares

    def usual_travel(self, camera: str, has_just_come: bool) -> UsualTravel:
        """By the likeliest leg. It allows for the parts of both visits that were not followed."""
        origin, network = self.origin, self.network
        leg = max(self.legs[camera], key=lambda leg: leg.route)
        ends = origin.passed[-1], camera
        travel = network.travel((ends[0], *leg.path), origin.onward_s)
        longest = travel + origin.remaining if origin.remaining else travel
        if not has_just_come:
            longest += origin.dwell(network, leg.path).remaining
        source, target = ends[:: origin.side]
        known = network.durations.has_history(ends[0], leg.path[0])
        least_s, most_s = travel.quantile(0.1), longest.quantile(0.9)
        return UsualTravel(source, target, least_s, most_s, known, longest is travel)

    def unrecorded(self) -> Iterator[FootageWanted]:
        """By leg, the prior of passing a camera that lacks footage and not being seen after."""
        for leg, shown in self._shown.items():
            arrivals_s = leg.travel.quantiles(_ARRIVAL_QUANTILES)
            bounds_passed = np.searchsorted(self.footage_s[leg.camera], arrivals_s)
            missing_s = arrivals_s[bounds_passed % 2 == 0]
            if len(missing_s):
                shown_after = sum(
                    share
                    for later, share in self._shown.items()
                    if len(later.path) > len(leg.path) and later.path[: len(leg.path)] == leg.path
                )
                stays_unseen = max(1 - shown_after / (leg.reaches - shown), 0.0)
                probability = leg.reaches * len(missing_s) / len(arrivals_s) * stays_unseen
                ends_s = missing_s[0], missing_s[-1] + self.dwells_s[leg.camera][-1]
                times_s = (self.origin.side * (self.origin.onward_s + float(s)) for s in ends_s)
                yield FootageWanted(leg.camera, Span(*sorted(times_s)), probability)
