"""History as trips: one vehicle's visits in order, with no long stop between them."""

from collections.abc import Iterable

from tracer_core.model.network import Visit

Trip = tuple[Visit, ...]

LONGEST_GAP_S = 1800.0  # the same vehicle after a longer absence is on another trip


def trips_in(history: Iterable[Visit]) -> list[Trip]:
    trips: list[list[Visit]] = []
    for visit in sorted(history, key=lambda visit: (visit.vehicle, visit.enter_s)):
        last = trips[-1][-1] if trips else None
        if last and last.vehicle == visit.vehicle and visit.enter_s - last.leave_s <= LONGEST_GAP_S:
            trips[-1].append(visit)
        else:
            trips.append([visit])
    return [tuple(trip) for trip in trips]
