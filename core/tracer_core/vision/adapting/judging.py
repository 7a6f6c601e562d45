"""Testing learned metrics on vehicles that they were not learned from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.vision.adapting.examples import Example, split
from tracer_core.vision.calibration import Calibration, SiteSample

FEWEST_EXAMPLES, FEWEST_IN_A_PART = 45, 12
OTHERS = 30  # for each true sighting, about how many other vehicles a search weighs
SURENESS = 2.0  # standard errors by which a gain must stand clear of luck
LEAST_GAIN = 0.03  # of the error


@dataclass(frozen=True)
class Marks:
    """`first` is the share of views whose own vehicle came first. `error` is a log loss.

    It grows when a true match is doubted and when another vehicle is believed.
    """

    first: float
    error: float


@dataclass(frozen=True)
class Verdict:
    learned_from: int
    held_out: int
    before: Marks
    after: Marks
    is_better: bool


def adapt(sample: SiteSample, examples: Sequence[Example]) -> tuple[SiteSample, Verdict] | None:
    """The sample with the best metric learned, and how it did. None if there is too little."""
    if len(examples) < FEWEST_EXAMPLES:
        return None
    plain = Calibration(replace(sample, metric=None))
    lessons, tests = split(examples, plain)
    if min(len(lessons), len(tests)) < FEWEST_IN_A_PART:
        return None
    from tracer_core.vision.adapting.learning import learn_metrics

    metrics = learn_metrics(lessons, plain)
    before, errors_before = _marks(Calibration(sample), tests)
    adapted = [replace(sample, metric=metric) for metric in metrics]
    results = [_marks(Calibration(each), tests) for each in adapted]
    best = int(np.argmin([marks.error for marks, _ in results]))
    after, errors = results[best]
    gains = errors_before - errors
    luck = SURENESS * gains.std(ddof=1) / np.sqrt(len(gains))
    is_better = gains.mean() > max(luck, LEAST_GAIN * before.error) and after.first >= before.first
    return adapted[best], Verdict(len(lessons), len(tests), before, after, bool(is_better))


def _marks(calibration: Calibration, tests: Sequence[Example]) -> tuple[Marks, Floats]:
    """Each example's first view against the last view of all. Also each example's own error."""
    firsts, lasts = np.stack([each.each_view(calibration.vectors)[[0, -1]] for each in tests], 1)
    ratios = calibration.ratios(firsts, lasts).astype(float)
    true = np.diag(ratios)
    is_other = np.array([[one.is_rival_of(other) for other in tests] for one in tests])
    is_near = is_other & [[one.is_beside(other) for other in tests] for one in tests]
    # Rivals at the true view's own camera count for more, or its background would pass for skill.
    weights = _shares(_shares(is_other * 1.0) + _shares(is_near * 1.0))
    believed = (np.log1p(ratios / OTHERS) * weights).sum(axis=1)
    errors: Floats = np.log1p(OTHERS / true) + OTHERS * believed
    is_first = true > np.where(is_other, ratios, 0).max(axis=1)
    return Marks(float(is_first.mean()), float(errors.mean())), errors


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1))
