"""How long vehicles take between two cameras, and how long they stay in view.

Each figure rests on the narrowest data that there is enough of: the time of day on the link, then
the link, then the whole site, then a guess from distance.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.model.times import utc_offset_s
from tracer_core.model.trips import Trip, recency_weights
from tracer_core.routes.duration import SHORTEST_S, Duration
from tracer_core.routes.geometry import VIEW_LENGTH_M

TOWN_SPEED_M_S = 11.0
LONGER_ROAD_SHARE = 0.3
UNKNOWN_TRAVEL_S = 10.0
TRAVEL_SPREAD, UNKNOWN_SPREAD = 0.5, 1.6
USUAL_DWELL_S, DWELL_SPREAD = 4.0, 0.6
WAIT_SHARE, WAIT_S = 0.2, 20.0  # of visits that stand at a signal or in a queue
GUESS_COUNT = 5.0  # how many observations the site's figures need to count as much as the guess
SITE_COUNT = 2.0  # and a link's or camera's, to count as much as the site's
SLOT_S, SLOT_COUNT = 600, 5.0
# A share of every link's traffic takes any time at all: it waits, parks, or the clock is off.
TAIL_SHARE, LEAST_TAIL_SHARE, TAIL_SPREAD = 0.1, 0.02, 2.0
OVERLAP_SHARE = 0.25  # of vehicles seen by both at once, for cameras that may be that close

REMEMBERED = 10_000


@dataclass(frozen=True, eq=False)
class Travel:
    """From leaving one view to entering the next. `overlap` enters the next before leaving."""

    duration: Duration
    overlap: float


@dataclass(frozen=True, eq=False)
class _Sample:
    times_s: Floats
    weights: Floats
    slots: Floats

    @classmethod
    def of(cls, rows: Sequence[tuple[float, float, int]]) -> "_Sample":
        return cls(*np.reshape(rows, (-1, 3)).T)

    @cached_property
    def logs(self) -> Floats:
        return np.log(np.maximum(self.times_s, SHORTEST_S))

    def over(self, prior: Duration, prior_count: float) -> Duration:
        count = float(self.weights.sum())
        if count < 1e-6:
            return prior
        return prior.blended(self._observed, count / (count + prior_count))

    @cached_property
    def _observed(self) -> Duration:
        count = float(self.weights.sum())
        spread = math.sqrt((np.var(self.logs) * count + TRAVEL_SPREAD**2) / (count + 1))
        blur = min(max(0.5 * spread * (count + 1) ** -0.2, 0.05), 0.5)
        return Duration.observed(self.times_s, self.weights, blur)


_NONE = _Sample.of([])


class Durations:
    def __init__(
        self,
        trips: Sequence[Trip],
        distances_m: Callable[[str, str], Sequence[float]],
        timezone: str,
    ) -> None:
        self._distances_m = distances_m
        self._offset_s = cache(lambda hour: utc_offset_s(hour * 3600, timezone))
        moves, visits, stays = defaultdict(list), defaultdict(list), defaultdict(list)
        for trip, weight in zip(trips, recency_weights(trips), strict=True):
            for visit in trip:
                visits[visit.camera].append((visit.leave_s - visit.enter_s, weight, 0))
            for left, met in pairwise(trip):
                row = met.enter_s - left.leave_s, weight, self._slot(left.leave_s)
                moves[left.camera, met.camera].append(row)
                stays[left.camera, met.camera].append((met.leave_s - met.enter_s, weight, 0))
        self._moves = {pair: _Sample.of(rows) for pair, rows in moves.items()}
        self._visits = {camera: _Sample.of(rows) for camera, rows in visits.items()}
        self._stays = {pair: _Sample.of(rows) for pair, rows in stays.items()}
        self._site_visits = _Sample.of([row for rows in visits.values() for row in rows])
        self._site_pace = {placed: self._pace(placed) for placed in (True, False)}
        self._site_delays = self._delays()
        self._in_slot = lru_cache(REMEMBERED)(self._travel)
        self.dwell = lru_cache(REMEMBERED)(self._dwell)

    def travel_at(self, source: str, target: str, time_s: float) -> Travel:
        return self._in_slot(source, target, self._slot(time_s))

    def has_history(self, source: str, target: str) -> bool:
        return len(self._moves.get((source, target), _NONE).times_s) > SITE_COUNT

    def _travel(self, source: str, target: str, slot: int) -> Travel:
        distances_m = self._distances_m(source, target)
        moves = self._moves.get((source, target), _NONE)
        pace = self._site_pace[bool(distances_m)]
        site = pace.scaled(_guess_s(distances_m) / UNKNOWN_TRAVEL_S)
        if len(distances_m) > 1:
            longer = pace.scaled(_guess_s(distances_m[1:]) / UNKNOWN_TRAVEL_S)
            site = site.blended(longer, LONGER_ROAD_SHARE)
        usual = moves.over(site, SITE_COUNT).scaled(math.exp(self._delay(moves, slot)))
        count = float(moves.weights.sum())
        unsure = SITE_COUNT / (count + SITE_COUNT)
        tail = Duration.around(max(usual.quantile(0.5) / 2, 2.0), TAIL_SPREAD)
        tail_share = LEAST_TAIL_SHARE + unsure * (TAIL_SHARE - LEAST_TAIL_SHARE)
        may_overlap = min(distances_m, default=0.0) < 1.5 * VIEW_LENGTH_M
        overlapped = float(moves.weights @ (moves.times_s < 0)) / (count + SITE_COUNT)
        overlap = overlapped + unsure * OVERLAP_SHARE * may_overlap
        return Travel(usual.blended(tail, tail_share), overlap)

    def _dwell(self, path: tuple[str, ...], own_dwells_s: tuple[float, ...]) -> Duration:
        """At the last of one or two cameras: one approach may wait far longer than another.

        `own_dwells_s` are the followed vehicle's times in view so far, at any camera.
        """
        if len(path) > 1:
            stays = self._stays.get((path[0], path[1]), _NONE)
            return stays.over(self.dwell(path[1:], own_dwells_s), GUESS_COUNT)
        logs = np.log([USUAL_DWELL_S] * 2 + [min(max(d, 0.5), 8.0) for d in own_dwells_s])
        guess = Duration.around(math.exp(logs.mean()), DWELL_SPREAD)
        guess = guess.blended(Duration.around(WAIT_S, DWELL_SPREAD), WAIT_SHARE)
        site = self._site_visits.over(guess, GUESS_COUNT)
        return self._visits.get(path[0], _NONE).over(site, SITE_COUNT)

    def _pace(self, placed: bool) -> Duration:
        """The site's travel times, each as if its link's guess were UNKNOWN_TRAVEL_S."""
        rows = [
            (time_s * UNKNOWN_TRAVEL_S / _guess_s(distances_m), weight, 0)
            for pair, moves in self._moves.items()
            if bool(distances_m := self._distances_m(*pair)) == placed
            for time_s, weight in zip(moves.times_s, moves.weights, strict=True)
        ]
        guess = Duration.around(UNKNOWN_TRAVEL_S, TRAVEL_SPREAD if placed else UNKNOWN_SPREAD)
        return _Sample.of(rows).over(guess, GUESS_COUNT)

    def _delays(self) -> Floats:
        """By slot, the logarithm of how much slower than usual the whole site is."""
        sums, counts = np.zeros((2, 86400 // SLOT_S))
        for moves in self._moves.values():
            np.add.at(
                sums, moves.slots.astype(int), moves.weights * (moves.logs - moves.logs.mean())
            )
            np.add.at(counts, moves.slots.astype(int), moves.weights)
        return np.asarray(sums / (counts + 4 * SLOT_COUNT))

    def _delay(self, moves: _Sample, slot: int) -> float:
        site = float(self._site_delays[slot])
        weights = moves.weights * (moves.slots == slot)
        if not weights.any():
            return site
        own = float(weights @ (moves.logs - moves.logs.mean()))
        return (own + SLOT_COUNT * site) / (float(weights.sum()) + SLOT_COUNT)

    def _slot(self, time_s: float) -> int:
        time_s = abs(time_s)  # a backward search counts time in reverse
        return int((time_s + self._offset_s(time_s // 3600)) % 86400 // SLOT_S)


def _guess_s(distances_m: Sequence[float]) -> float:
    if not distances_m:
        return UNKNOWN_TRAVEL_S
    distance_m = distances_m[0]
    return max(distance_m - VIEW_LENGTH_M, distance_m / 4, 5.0) / TOWN_SPEED_M_S
