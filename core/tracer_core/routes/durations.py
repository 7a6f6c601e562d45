"""How long a vehicle takes between two cameras, and how long it stays in view."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import ndtr

from tracer_core.model.picture import Floats
from tracer_core.routes.trips import Trip

SHORTEST_S = 0.2


@dataclass(frozen=True)
class Duration:
    """A log-normal time. `spread` is the deviation of its logarithm."""

    median_s: float
    spread: float

    def by(self, elapsed_s: Floats) -> Floats:
        """The probability that it is over by each elapsed time."""
        shares: Floats = ndtr(np.log(np.maximum(elapsed_s, 1e-9) / self.median_s) / self.spread)
        return shares

    def at(self, deviations: float) -> float:
        return self.median_s * math.exp(deviations * self.spread)

    def __add__(self, other: "Duration") -> "Duration":
        """The log-normal with the mean and variance of one time after the other."""
        means = [part.median_s * math.exp(part.spread**2 / 2) for part in (self, other)]
        variance = sum(
            mean**2 * math.expm1(part.spread**2)
            for mean, part in zip(means, (self, other), strict=True)
        )
        log_variance = math.log1p(variance / sum(means) ** 2)
        return Duration(sum(means) * math.exp(-log_variance / 2), math.sqrt(log_variance))

    def given(self, observed_s: Sequence[float], prior_count: float) -> "Duration":
        """This guess, worth `prior_count` observations, pooled with those observed."""
        logs = np.log(np.maximum(observed_s, SHORTEST_S))
        count = prior_count + len(logs)
        centre = (prior_count * math.log(self.median_s) + logs.sum()) / count
        guess_squares = prior_count * (self.spread**2 + (math.log(self.median_s) - centre) ** 2)
        squares = guess_squares + ((logs - centre) ** 2).sum()
        return Duration(math.exp(centre), math.sqrt(squares / count))


TOWN_SPEED_M_S = 9.5  # along the straight line, so bends and stops are in it
VIEW_LENGTH_M = 40.0  # the part of the distance that the two cameras see between them
TRAVEL_SPREAD = 0.6
UNKNOWN_TRAVEL = Duration(15.0, 1.4)
USUAL_DWELL = Duration(4.0, 0.7)
PRIOR_COUNT = 2.0


class Durations:
    """Guesses from distance, which history then sharpens link by link and camera by camera."""

    def __init__(self, trips: Iterable[Trip]) -> None:
        self._travel_s: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
        self._dwell_s: defaultdict[str, list[float]] = defaultdict(list)
        for trip in trips:
            for visit in trip:
                self._dwell_s[visit.camera].append(visit.leave_s - visit.enter_s)
            for first, second in pairwise(trip):
                self._travel_s[first.camera, second.camera].append(second.enter_s - first.leave_s)

    def travel(self, source: str, target: str, distance_m: float | None) -> Duration:
        """From leaving one view to entering the next."""
        guess = UNKNOWN_TRAVEL
        if distance_m:
            unseen_m = max(distance_m - VIEW_LENGTH_M, distance_m / 4)
            guess = Duration(unseen_m / TOWN_SPEED_M_S, TRAVEL_SPREAD)
        return guess.given(self._travel_s[source, target], PRIOR_COUNT)

    def dwell(self, camera: str, own_dwells_s: Sequence[float] = ()) -> Duration:
        """`own_dwells_s` are the followed vehicle's times in view so far, at any camera."""
        usual = USUAL_DWELL.given(own_dwells_s, PRIOR_COUNT)
        return usual.given(self._dwell_s[camera], PRIOR_COUNT)
