"""Learning the networks from a site's trips, and judging them against travel times."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tracer_core.index.finding.networks import Networks
from tracer_core.index.finding.pairs import indexed_score, pairs_in
from tracer_core.index.finding.spacetime import Spacing, TravelTimes
from tracer_core.index.store import TrackStore
from tracer_core.model.picture import Floats
from tracer_core.model.trips import Trip
from tracer_core.routes.network import RouteNetwork
from tracer_core.vision.calibration import Calibration

LEAST_TRIPS = 40
HELD_OUT_EVERY = 4


@dataclass(frozen=True)
class Learned:
    """The precisions are on held-out trips, by place and time alone.

    `networks` is None where there are too few `trips` to train on.
    """

    trips: int
    networks: Networks | None = None
    precision: float = 0.0
    travel_precision: float = 0.0

    @property
    def is_better(self) -> bool:
        return self.precision > self.travel_precision


def average_precision(scores: Floats, are_right: NDArray[np.bool_]) -> float:
    """Among equal scores, the wrong ones count as ranked first."""
    ranks = np.flatnonzero(are_right[np.lexsort((are_right, -scores))]) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))


def learn(
    store: TrackStore,
    calibration: Calibration | None,
    trips: Sequence[Trip],
    on_step: Callable[[], None],
) -> Learned:
    """With no calibration there are no tracks to compare, and G only adds. Imports torch."""
    trips = [trip for trip in trips if len({visit.camera for visit in trip}) > 1]
    if len(trips) < LEAST_TRIPS:
        return Learned(len(trips))
    from tracer_core.index.finding.training import train_networks

    site_map = store.site.map
    distance_m = Spacing(site_map).distance_m
    taught = [trip for number, trip in enumerate(trips) if number % HELD_OUT_EVERY]
    pairs, held = pairs_in(taught, distance_m, 0), pairs_in(trips[::HELD_OUT_EVERY], distance_m, 0)
    if pairs.are_same.all() or held.are_same.all():  # no two of them were ever about together
        return Learned(len(trips))
    if calibration and store.revision()[1]:
        pairs = pairs.pictured(partial(indexed_score, store, calibration))
    networks = train_networks(pairs, 0, on_step)
    travel = TravelTimes(RouteNetwork(site_map, [visit for trip in taught for visit in trip]))
    return Learned(
        len(trips),
        networks,
        average_precision(networks.space_time(held.distances_m, held.gaps_s), held.are_same),
        average_precision(np.array([travel.ratio(*pair) for pair in held.visits]), held.are_same),
    )
