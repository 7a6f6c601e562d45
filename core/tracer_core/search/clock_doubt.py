"""Where the next sighting lies if a recorder's clock is minutes, or whole hours, off."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from tracer_core.model.world import World
from tracer_core.routes.duration import SHORTEST_S, Duration
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.forecast import Forecast
from tracer_core.search.legs import Leg

HOUR_S = 3600.0
MOST_HOURS = 14  # a recorder left in its factory's time zone
MINUTES_OFF_S, BESIDE_HOURS_S = 900.0, 180.0  # each way
HOUR_WEIGHTS = {0: 6.0, 1: 2.0}  # one hour is daylight saving
OTHER_HOUR_WEIGHT = 0.3
OFF_SHARE = 0.85  # that a clock is to blame, once the analyst asks


def with_clocks_off(
    usual: Forecast, doubted: Collection[str], network: RouteNetwork, world: World
) -> list[Forecast]:
    """A forecast for each whole number of hours at which there is footage, likeliest first."""
    here = network.cameras[usual.trail.last.camera]
    legs = [
        leg
        for legs in usual.legs.values()
        for leg in legs
        if len(leg.path) == 1
        and (here.id in doubted or leg.camera in doubted)
        and not (here.recorder and here.recorder == network.cameras[leg.camera].recorder)
    ]

    def shifted(hours: int, share: float) -> Forecast:
        reach_s = BESIDE_HOURS_S if hours else MINUTES_OFF_S
        origin = replace(usual.origin, onward_s=usual.origin.onward_s + hours * HOUR_S - reach_s)
        scale = share / sum(leg.route for leg in legs)
        spread = [_spread(leg, reach_s, leg.route * scale) for leg in legs]
        return Forecast(usual.trail, origin, spread, network, world)

    every = sorted(range(-MOST_HOURS, MOST_HOURS + 1), key=abs) if legs else []
    filmed = [hours for hours in every if shifted(hours, 1.0).not_seen < 1.0]
    weights = [HOUR_WEIGHTS.get(abs(hours), OTHER_HOUR_WEIGHT) for hours in filmed]
    return [
        shifted(hours, OFF_SHARE * weight / sum(weights))
        for hours, weight in zip(filmed, weights, strict=True)
    ]


def _spread(leg: Leg, reach_s: float, share: float) -> Leg:
    """From `reach_s` early to as late, and small errors more often than large."""
    error = Duration.between(SHORTEST_S, 2 * reach_s).reweighted(
        lambda time_s: time_s * np.exp(-2 * np.abs(time_s / reach_s - 1))
    )
    travel = leg.travel + error
    return Leg(leg.path, share, share, (travel,), travel, 2 * reach_s + leg.horizon_s, leg.entering)
