"""Counting once the visits that batches of history share, as exports that overlap do."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from tracer_core.model.network import Visit


def counted_once(batches: Sequence[Sequence[Visit]]) -> list[Visit]:
    """Vehicle ids are 'batch:id'. Vehicles that prove to be one are joined under one of them."""
    if not _overlap(batches):
        return [visit for batch in batches for visit in batch]
    journeys = [_by_vehicle(batch) for batch in batches]
    joined = _joined(journeys)
    kept: dict[tuple[str, str, float], Visit] = {}
    for batch in batches:
        for visit in batch:
            vehicle = _first_id(joined, visit.vehicle)
            key = vehicle, visit.camera, visit.enter_s
            # An export may have ended while the vehicle was still in view.
            if key not in kept or visit.leave_s > kept[key].leave_s:
                kept[key] = visit if vehicle == visit.vehicle else replace(visit, vehicle=vehicle)
    return list(kept.values())


def _overlap(batches: Iterable[Sequence[Visit]]) -> bool:
    entries_s = ([visit.enter_s for visit in batch] for batch in batches if batch)
    spans = sorted((min(each), max(each)) for each in entries_s)
    return any(start_s <= end_s for (_, end_s), (start_s, _) in pairwise(spans))


def _by_vehicle(batch: Iterable[Visit]) -> dict[str, set[tuple[str, float]]]:
    entries = defaultdict(set)
    for visit in batch:
        entries[visit.vehicle].add((visit.camera, visit.enter_s))
    return entries


def _joined(batches: Iterable[Mapping[str, set[tuple[str, float]]]]) -> dict[str, str]:
    """For a vehicle, another that is the same: by its id and an entry, or its whole journey."""
    joined: dict[str, str] = {}
    first_with: dict[object, str] = {}
    journeys: dict[object, list[str]] = defaultdict(list)

    def join(vehicle: str, other: str) -> None:
        if (own := _first_id(joined, vehicle)) != (first := _first_id(joined, other)):
            joined[own] = first

    for batch in batches:
        for vehicle, entries in batch.items():
            id_ = vehicle.partition(":")[2]
            for entry in entries:
                if (other := first_with.setdefault((id_, entry), vehicle)) != vehicle:
                    join(vehicle, other)
        # Each export may number its vehicles afresh. Vehicles of one batch that drove together
        # stay apart, so each earlier one stands for one of them only.
        taken = {_first_id(joined, vehicle) for vehicle in batch}
        for vehicle, entries in batch.items():
            if len(entries) > 1 and vehicle not in joined:
                alike = journeys[frozenset(entries)]
                other = next((each for each in alike if _first_id(joined, each) not in taken), "")
                if other:
                    taken.add(_first_id(joined, other))
                    join(vehicle, other)
                else:
                    alike.append(vehicle)
    return joined


def _first_id(joined: Mapping[str, str], vehicle: str) -> str:
    while vehicle in joined:
        vehicle = joined[vehicle]
    return vehicle
