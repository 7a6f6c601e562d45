"""A length of time that is known only as a distribution."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import ndtr

from tracer_core.model.picture import Floats

SHORTEST_S, LONGEST_S = 0.1, 12 * 3600.0
BINS = 160  # even in the logarithm, so each is 8% wider than the last
_EDGES_S = np.geomspace(SHORTEST_S, LONGEST_S, BINS + 1)
_CENTRES_S = np.sqrt(_EDGES_S[:-1] * _EDGES_S[1:])
_LOG_STEP = float(np.log(_EDGES_S[1] / _EDGES_S[0]))


def _bins(times_s: Floats) -> np.ndarray:
    return np.clip(np.searchsorted(_EDGES_S, times_s) - 1, 0, BINS - 1)


_BIN_OF_SUM = _bins(np.add.outer(_CENTRES_S, _CENTRES_S)).ravel()


class Duration:
    """A histogram, so that the two humps of a road with a signal keep their shape."""

    def __init__(self, shares: Floats) -> None:
        self._shares = shares / shares.sum()

    @classmethod
    def around(cls, median_s: float, spread: float) -> "Duration":
        """Log-normal; `spread` is the deviation of the logarithm."""
        over = ndtr(np.log(_EDGES_S[1:-1] / median_s) / spread)
        return cls(np.diff(over, prepend=0.0, append=1.0))

    @classmethod
    def between(cls, shortest_s: float, longest_s: float) -> "Duration":
        """Any scale of time in the range is as probable as any other."""
        first, last = _bins(np.array([shortest_s, longest_s]))
        return cls(np.isin(np.arange(BINS), range(first, last + 1)).astype(float))

    @classmethod
    def observed(cls, times_s: Floats, weights: Floats, blur: float) -> "Duration":
        """Each observation is spread by `blur` in the logarithm."""
        counts = np.bincount(_bins(times_s), weights, BINS)
        return cls(gaussian_filter1d(counts, blur / _LOG_STEP))

    def by(self, elapsed_s: Floats) -> Floats:
        """The probability that it is over by each elapsed time."""
        return np.interp(elapsed_s, _EDGES_S, self._over)

    def quantiles(self, shares: Floats) -> Floats:
        return np.interp(shares, self._over, _EDGES_S)

    def quantile(self, share: float) -> float:
        return float(np.interp(share, self._over, _EDGES_S))

    def blended(self, other: "Duration", share: float) -> "Duration":
        return Duration((1 - share) * self._shares + share * other._shares)

    def scaled(self, factor: float) -> "Duration":
        over = self.by(_EDGES_S[1:-1] / factor)
        return Duration(np.diff(over, prepend=0.0, append=1.0))

    def __add__(self, other: "Duration") -> "Duration":
        pairs = np.outer(self._shares, other._shares).ravel()
        return Duration(np.asarray(np.bincount(_BIN_OF_SUM, pairs, BINS), float))

    @cached_property
    def remaining(self) -> "Duration":
        """What is left of it at a moment picked anywhere within it."""
        density = (self._shares / _CENTRES_S)[::-1].cumsum()[::-1]
        return Duration(density * np.diff(_EDGES_S))

    def beyond(self, passed_s: Floats, weights: Floats) -> "Duration":
        """What is left once a time has passed that is itself known only by these weights."""
        over = self.by(np.add.outer(passed_s, np.append(0.0, _EDGES_S[1:])))
        return Duration(weights @ np.diff(over) + 1e-30 / _CENTRES_S)

    def reweighted(self, likelihood: Callable[[Floats], Floats]) -> "Duration":
        return Duration(self._shares * likelihood(_CENTRES_S) + 1e-60)

    def within(self, total_s: float, rest: "Duration") -> "Duration":
        """This time, given that it and `rest` together took `total_s`."""
        fits = -np.diff(rest.by(total_s - _EDGES_S)) / np.diff(_EDGES_S)
        return self.reweighted(lambda _: fits)

    @cached_property
    def _over(self) -> Floats:
        return np.append(0.0, self._shares.cumsum())
