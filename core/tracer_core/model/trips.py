"""History as trips: one vehicle's visits in order, with no long stop between them."""

from collections.abc import Iterable, Sequence

import numpy as np

from tracer_core.model.network import Visit
from tracer_core.model.picture import Floats

Trip = tuple[Visit, ...]

LONGEST_GAP_S = 1800.0  # the same vehicle after a longer absence is on another trip
HALF_LIFE_S = 28 * 86_400.0  # shorter follows road works sooner, and leaves less to learn from
LEAST_WEIGHT = 0.1  # so that one route confirmed today does not erase last year's traffic


def trips_in(history: Iterable[Visit]) -> list[Trip]:
    trips: list[list[Visit]] = []
    for visit in sorted(history, key=lambda visit: (visit.vehicle, visit.enter_s)):
        last = trips[-1][-1] if trips else None
        if last and last.vehicle == visit.vehicle and visit.enter_s - last.leave_s <= LONGEST_GAP_S:
            trips[-1].append(visit)
        else:
            trips.append([visit])
    return [tuple(trip) for trip in trips]


def recency_weights(trips: Sequence[Trip]) -> Floats:
    """1 for the newest trip, and less with age. A trip mirrored in time keeps its weight."""
    middles_s = np.abs([(trip[0].enter_s + trip[-1].leave_s) / 2 for trip in trips])
    ages_s = middles_s.max(initial=0.0) - middles_s
    weights: Floats = np.maximum(0.5 ** (ages_s / HALF_LIFE_S), LEAST_WEIGHT)
    return weights


def cameras_of(trip: Trip) -> tuple[str, ...]:
    return tuple(visit.camera for visit in trip)
