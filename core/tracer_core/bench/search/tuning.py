"""The published policies' parameters, set on training trips to read least at the best recall."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache

from tracer_core.bench.search.dataset import Dataset
from tracer_core.bench.search.rehearsal import Rehearsal
from tracer_core.bench.search.runs import Run
from tracer_core.bench.search.scene import FRAMES_PER_S, Conditions
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.published.schedule import Strategy
from tracer_core.search.published.settings import Settings, default_settings

TUNING_TRIPS = 300  # with fewer, a handful of slow trips decides
THRESHOLDS = (1.0, 3.0, 7.0, 15.0, 30.0, 60.0, 150.0, 400.0)
START_QUANTILES = (0.0, 0.02, 0.1, 0.25, 0.5)
WINDOW_FACTORS = (0.25, 0.5, 1.0, 2.0)  # of the mean time in view
ALPHAS = (0.4, 0.7, 0.85, 0.95, 0.99, 0.998)
STRIDES = (2, 3, 4, 6, 8, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 100)
RECALL_SLACK = 0.005  # a loss this small, or within one standard error, counts as none
WHOLE_WINDOW = 10**6


def frame_by_frame(network: RouteNetwork) -> Settings:
    """With no models to feed, reading can stop at the very frame that matches."""
    return replace(default_settings(network), batch_frames=1, round_frames=WHOLE_WINDOW)


class Tuner:
    def __init__(
        self, dataset: Dataset, network: RouteNetwork, strategy: Strategy, conditions: Conditions
    ) -> None:
        self._network, self._strategy, self._conditions = network, strategy, conditions
        scenes = dataset.scenes(dataset.training, TUNING_TRIPS, conditions)
        self._runs: Callable[[Settings], list[Run]] = cache(
            lambda settings: [
                Rehearsal(scene, network, strategy, settings).run(dataset.horizon_s)
                for scene in scenes
            ]
        )

    def tuned(self) -> Settings:
        """One parameter after another."""
        best = frame_by_frame(self._network)
        if self._conditions.erring_matcher:
            options = [replace(best, threshold=each) for each in THRESHOLDS]
            best = max(options, key=lambda option: _quality(self._runs(option)))
        if self._strategy.predicts_arrival:
            best = self._best(replace(best, start_quantile=each) for each in START_QUANTILES)
        best = self._best(replace(best, window_s=best.window_s * each) for each in WINDOW_FACTORS)
        if self._strategy.adapts:
            best = self._best(replace(best, alpha=each) for each in ALPHAS)
        return best

    def strided(self, settings: Settings) -> Settings:
        """The largest stride that keeps the recall. The second stride in a row to fail ends it."""
        best, failures = settings, 0
        for stride in STRIDES:
            # Whole strides to a window keep the frames evenly spaced from one window to the next.
            strides = max(round(settings.window_s * FRAMES_PER_S / stride), 1)
            option = replace(settings, stride=stride, window_s=strides * stride / FRAMES_PER_S)
            if _keeps_up(self._runs(option), self._runs(settings)):
                best, failures = option, 0
            elif (failures := failures + 1) == 2:
                break
        return best

    def _best(self, options: Iterable[Settings]) -> Settings:
        runs = {option: self._runs(option) for option in options}
        leader = max(runs.values(), key=_quality)
        level = [option for option in runs if _keeps_up(runs[option], leader)]
        return min(level, key=lambda option: _frames_per_sighting(runs[option]))


def _quality(runs: Sequence[Run]) -> float:
    """Recall times precision, which under perfect matching is recall."""
    found = sum(run.found for run in runs)
    return found**2 / max(sum(run.wanted for run in runs) * sum(run.hits for run in runs), 1)


def _keeps_up(runs: Sequence[Run], leader: Sequence[Run]) -> bool:
    differences = [run.found - lead.found for run, lead in zip(runs, leader, strict=True)]
    error = math.hypot(*differences) / max(sum(run.wanted for run in runs), 1)
    return _quality(runs) >= _quality(leader) - max(RECALL_SLACK, error)


def _frames_per_sighting(runs: Sequence[Run]) -> float:
    """Not per query, which would reward losing the trail early."""
    return sum(run.frames_to_last_sighting for run in runs) / max(sum(r.found for r in runs), 1)
