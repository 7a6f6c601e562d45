"""Counting once the visits that batches of history share, as exports that overlap do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

from tracer_core.model.network import Visit

Entry = tuple[float, str]
Journey = dict[Entry, Visit]


class _Export:
    """One batch. Where its period began and ended shows only in its first and last visits."""

    def __init__(self, visits: Sequence[Visit]) -> None:
        self.visits = list(visits)
        self.first_enter_s = min(visit.enter_s for visit in visits)
        self.first_leave_s = min(visit.leave_s for visit in visits)
        self.last_enter_s = max(visit.enter_s for visit in visits)
        self.last_leave_s = max(visit.leave_s for visit in visits)

    @cached_property
    def journeys(self) -> dict[str, Journey]:
        journeys: dict[str, Journey] = defaultdict(dict)
        for visit in self.visits:
            journeys[visit.vehicle][visit.enter_s, visit.camera] = visit
        return journeys

    def overlaps(self, other: "_Export") -> bool:
        return self.first_enter_s <= other.last_leave_s and other.first_enter_s <= self.last_leave_s

    def would_hold(self, visit: Visit) -> bool:
        """Whether it chose its rows by when they enter, when they leave, or both."""
        return self.first_leave_s < visit.enter_s and visit.leave_s < self.last_enter_s

    def has_traffic_of(self, other: "_Export") -> bool:
        """Exports of one source are about as busy while both run. Another's end explains no cut."""
        fewer, more = sorted(
            sum(self.would_hold(visit) and other.would_hold(visit) for visit in export.visits)
            for export in (self, other)
        )
        return 2 * fewer >= more

    def restore_entries(self, other: "_Export") -> None:
        """An export may give its own start for a vehicle that was in view by then."""
        entries_s = defaultdict(list)
        for visit in other.visits:
            if visit.enter_s <= self.first_enter_s <= visit.leave_s:
                entries_s[visit.camera, visit.leave_s].append(visit.enter_s)
        for at, visit in enumerate(self.visits if entries_s else ()):
            if visit.enter_s == self.first_enter_s and (
                found_s := entries_s.get((visit.camera, visit.leave_s))
            ):
                self.visits[at] = replace(visit, enter_s=found_s.pop())


class _Vehicles:
    """Which are one. Those of one batch that drove together stay apart."""

    def __init__(self) -> None:
        self._joined: dict[str, str] = {}
        self._batches: dict[str, set[str]] = {}

    def first_id(self, vehicle: str) -> str:
        while vehicle in self._joined:
            vehicle = self._joined[vehicle]
        return vehicle

    def batches_of(self, vehicle: str) -> set[str]:
        first = self.first_id(vehicle)
        return self._batches.get(first) or {_batch_of(first)}

    def join(self, earlier: str, later: str) -> bool:
        """Refused where they are one already, or a batch holds both."""
        own, others = self.batches_of(earlier), self.batches_of(later)
        if own & others:
            return False
        first = self.first_id(earlier)
        self._joined[self.first_id(later)], self._batches[first] = first, own | others
        return True


def counted_once(batches: Sequence[Sequence[Visit]]) -> list[Visit]:
    """Vehicle ids are 'batch:id'. Vehicles that prove to be one are joined under one of them."""
    exports = [_Export(batch) for batch in batches if batch] if len(batches) > 1 else []
    pairs = [(a, b) for a, b in combinations(exports, 2) if a.overlaps(b)]
    if not pairs:
        return [visit for batch in batches for visit in batch]
    for pair in pairs:
        first, second = sorted(pair, key=lambda export: export.first_enter_s)
        if first.first_enter_s < second.first_enter_s:
            second.restore_entries(first)
    vehicles = _Vehicles()
    for join in (_join_by_id, _join_by_journey, _join_cut_journeys):  # the surest sign first
        for earlier, later in pairs:
            join(vehicles, earlier, later)
    kept: dict[tuple[str, str, float], Visit] = {}
    for export in exports:
        for visit in export.visits:
            vehicle = vehicles.first_id(visit.vehicle)
            key = vehicle, visit.camera, visit.enter_s
            # An export may have ended while the vehicle was still in view.
            if key not in kept or visit.leave_s > kept[key].leave_s:
                kept[key] = visit if vehicle == visit.vehicle else replace(visit, vehicle=vehicle)
    return list(kept.values())


def _join_by_id(vehicles: _Vehicles, earlier: _Export, later: _Export) -> None:
    batch = _batch_of(earlier.visits[0].vehicle)
    for vehicle, journey in later.journeys.items():
        namesake = f"{batch}:{vehicle.partition(':')[2]}"
        if not journey.keys().isdisjoint(earlier.journeys.get(namesake, ())):
            vehicles.join(namesake, vehicle)


def _join_by_journey(vehicles: _Vehicles, earlier: _Export, later: _Export) -> None:
    """Each export may number its vehicles afresh."""
    alike = defaultdict(list)
    for vehicle, journey in _unmatched(vehicles, earlier, later):
        if len(journey) > 1:
            alike[frozenset(journey)].append(vehicle)
    for vehicle, journey in _unmatched(vehicles, later, earlier):
        for other in alike.get(frozenset(journey), ()):
            if vehicles.join(other, vehicle):
                break


def _join_cut_journeys(vehicles: _Vehicles, earlier: _Export, later: _Export) -> None:
    """Those that share most go first."""
    if not earlier.has_traffic_of(later):
        return
    entered = defaultdict(list)
    for vehicle, journey in _unmatched(vehicles, earlier, later):
        for entry in journey:
            entered[entry].append(vehicle)
    fitting = []
    for vehicle, journey in _unmatched(vehicles, later, earlier):
        for other in {each for entry in journey for each in entered.get(entry, ())}:
            if shared := _shared_if_cut(earlier.journeys[other], earlier, journey, later):
                fitting.append((-shared, other, vehicle))
    for _, other, vehicle in sorted(fitting):
        vehicles.join(other, vehicle)


def _shared_if_cut(one: Journey, one_in: _Export, other: Journey, other_in: _Export) -> int:
    """How many visits they share, if they differ only past the exports' edges; or else 0."""
    shared = sorted(one.keys() & other.keys())
    sides = []
    for own, lacking in ((one, other_in), (other, one_in)):
        extras = own.keys() - shared
        if any(shared[0] < e < shared[-1] or lacking.would_hold(own[e]) for e in extras):
            return 0
        sides.append({entry < shared[0] for entry in extras})
    if sides[0] & sides[1] or not any(sides):
        return 0
    if len(shared) == 1:  # two vehicles often enter a view in the same second
        shorter_s = min(one[shared[0]].leave_s, other[shared[0]].leave_s)
        ends_s = one_in.last_leave_s, other_in.last_leave_s
        return int(one[shared[0]].leave_s == other[shared[0]].leave_s or shorter_s in ends_s)
    return len(shared)


def _unmatched(vehicles: _Vehicles, own: _Export, other: _Export) -> Iterator[tuple[str, Journey]]:
    batch = _batch_of(other.visits[0].vehicle)
    return (each for each in own.journeys.items() if batch not in vehicles.batches_of(each[0]))


def _batch_of(vehicle: str) -> str:
    return vehicle.partition(":")[0]
