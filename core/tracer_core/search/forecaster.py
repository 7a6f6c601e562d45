"""Making the forecast for each kind of hop, from what is known of a trail's last vehicle."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from tracer_core.model.picture import Floats
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.forecast import Forecast
from tracer_core.search.ledger import Ledger
from tracer_core.search.legs import Leg, Origin, legs_after_a_stop, legs_between, legs_onward
from tracer_core.search.stay import REMAINING_IN_A_QUEUE, remaining_in_view
from tracer_core.search.track import Track
from tracer_core.search.trail import Trail


class Forecaster:
    """`network` runs the way that `side` does."""

    def __init__(
        self, side: int, horizon_s: float | None, network: RouteNetwork, ledger: Ledger
    ) -> None:
        self._side, self._horizon_s, self._network = side, horizon_s, network
        self._examiner, self._follower = ledger.examiner, ledger.follower
        self._world = ledger.examiner.world
        self._expected: dict[Track, Callable[[Floats], Floats]] = {}

    def expect(self, track: Track, forecast: Forecast) -> None:
        """Note when a track was due, which tells how long it had been in view when first seen."""
        self._expected[track] = partial(forecast.arrived_by, track.camera)

    def origin(self, trail: Trail) -> Origin:
        last, side = trail.last, self._side
        passed = tuple(track.camera for track in trail.tracks)
        whole = (t for t in trail.tracks if all(self._follower.has_ended(t, s) for s in (-1, 1)))
        dwells_s = tuple(round(track.in_view_s) for track in whole if len(track.views) > 1)
        remaining = leaving = None
        if not self._follower.has_ended(last, side):
            dwell = self._network.durations.dwell(passed[-2:], dwells_s)
            expected = self._expected.get(last)
            remaining = remaining_in_view(last, side, dwell, expected, self._examiner)
        elif last.ends_at_a_halt(side):
            remaining = REMAINING_IN_A_QUEUE
        else:
            leaving = last.leaving(side, self._network.cameras[last.camera].heading_deg)
        onward_s = side * last.met(-side).time_s
        return Origin(passed, side, onward_s, remaining, last.in_view_s, leaving, dwells_s)

    def onward(self, trail: Trail, patience: int = 0) -> Forecast:
        origin = self.origin(trail)
        legs = self._legs_onward(origin)
        if patience:
            legs += legs_after_a_stop(legs, self._of(trail, origin, legs).not_seen, patience)
        return self._of(trail, origin, legs)

    def nearest(self, trail: Trail) -> Forecast:
        origin = self.origin(trail)
        legs = (leg for leg in self._legs_onward(origin) if len(leg.path) == 1)
        return self._of(trail, origin, legs)

    def back_to(self, track: Track, camera: str) -> Forecast | None:
        """When a track's vehicle was at a neighbouring camera, whoever it is."""
        forecast = self.nearest(Trail((track,)))
        legs = forecast.legs.get(camera)
        return self._of(forecast.trail, forecast.origin, legs) if legs else None

    def between(self, before: Trail, track: Track) -> Forecast | None:
        """The cameras that the vehicle may have passed on its way to a track, if there are any."""
        onward, met_s = self.onward(before), track.met(self._side).time_s
        origin, elapsed_s = onward.origin, onward.elapsed_s(met_s)
        entering = track.entering(self._side, self._network.cameras[track.camera].heading_deg)
        arrivals = onward.in_view(track.camera, met_s, entering, False)
        if any(arrivals.values()):
            legs = list(legs_between(origin, arrivals, elapsed_s, self._network, self._world))
        else:  # too far off to foresee, as a sighting that the analyst knows of can be
            every = self._legs_onward(origin) if elapsed_s > 0 else []
            legs = [replace(leg, horizon_s=min(leg.horizon_s, elapsed_s)) for leg in every]
        return self._of(before, origin, legs) if legs else None

    def _legs_onward(self, origin: Origin) -> list[Leg]:
        return list(legs_onward(origin, self._network, self._world, self._horizon_s))

    def _of(self, trail: Trail, origin: Origin, legs: Iterable[Leg]) -> Forecast:
        return Forecast(trail, origin, legs, self._network, self._world)
