"""Means over queries, with 95% intervals from resampling the queries."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tracer_core.bench.search.runs import Bar, Run

RESAMPLES = 2000
BINS = 10
PLAIN_BAR = 0.05  # most bars are slivers, and right about being so

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval


@dataclass(frozen=True)
class Bin:
    """`shown` is the mean of its bars, and `right` the share of them that named the camera."""

    shown: float
    right: float
    bars: int


@dataclass(frozen=True)
class BarHonesty:
    """Expected calibration error: over all bars, and over those of 5% or more."""

    error: float
    error_from_5_percent: float
    bins: tuple[Bin, ...]


@dataclass(frozen=True)
class Score:
    """Frames are means per query. Recall and precision pool all queries' sightings."""

    queries: int
    frames_to_last_sighting: float
    frames_total: float
    recall: float
    precision: float
    frames_to_last_sighting_interval: Interval
    frames_total_interval: Interval
    recall_interval: Interval
    precision_interval: Interval
    calibration: BarHonesty | None


def ratio(above: Sequence[float], below: Sequence[float]) -> Estimate:
    """Of the sums, resampled in pairs. Nothing over nothing is 1: no hit, so no wrong hit."""
    pairs = np.array([above, below], float)
    picks = np.random.default_rng(0).integers(len(above), size=(RESAMPLES, len(above)))
    tops, bottoms = np.column_stack([pairs.sum(axis=1), pairs[:, picks].sum(axis=2)])
    ratios = np.divide(tops, bottoms, out=np.ones_like(tops), where=bottoms > 0)
    low, high = np.quantile(ratios[1:], [0.025, 0.975])
    return Estimate(float(ratios[0]), (float(low), float(high)))


def mean(values: Sequence[float]) -> Estimate:
    return ratio(values, [1] * len(values))


def score(runs: Sequence[Run]) -> Score:
    found = [run.found for run in runs]
    last = mean([run.frames_to_last_sighting for run in runs])
    total = mean([run.frames_total for run in runs])
    recall = ratio(found, [run.wanted for run in runs])
    precision = ratio(found, [run.hits for run in runs])
    bars = [bar for run in runs for bar in run.bars]
    return Score(
        len(runs),
        last.value,
        total.value,
        recall.value,
        precision.value,
        last.interval,
        total.interval,
        recall.interval,
        precision.interval,
        bar_honesty(bars) if bars else None,
    )


def bar_honesty(bars: Sequence[Bar]) -> BarHonesty:
    bins = _binned(bars)
    plain = _binned([bar for bar in bars if bar[0] >= PLAIN_BAR])
    return BarHonesty(_error(bins), _error(plain), bins)


def _binned(bars: Sequence[Bar]) -> tuple[Bin, ...]:
    shown, right = np.array(bars, float).reshape(-1, 2).T
    numbers = np.minimum((shown * BINS).astype(int), BINS - 1)
    masks = (numbers == number for number in np.unique(numbers))
    return tuple(Bin(float(shown[m].mean()), float(right[m].mean()), int(m.sum())) for m in masks)


def _error(bins: Sequence[Bin]) -> float:
    count = sum(each.bars for each in bins)
    return sum(each.bars / count * abs(each.shown - each.right) for each in bins)
