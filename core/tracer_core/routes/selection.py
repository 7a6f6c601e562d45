"""Training every next-camera predictor, and finding which does best on trips it has not seen."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np

from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.trips import Trip, cameras_of, recency_weights
from tracer_core.routes.lstm import Lstm, LstmWeights
from tracer_core.routes.predictor import LocalFrequency, NGram, Predictor, PublishedFrequency

if TYPE_CHECKING:
    import networkx as nx

HELD_OUT_SHARE = 0.15
MOST_HELD_OUT_TRIPS = 2_000  # enough for accuracy to half a point; the rest is better spent taught
FEWEST_TRIPS_TO_COMPARE = 30
FEWEST_TRIPS_FOR_LSTM = 200
LEAST_PROBABILITY = 1e-4  # what a move that a predictor ruled out is charged as
_TRAINING_SHARE = 0.9  # of the progress bar


class PredictorKind(StrEnum):
    """A site stores these values."""

    PUBLISHED_FREQUENCY = "published-frequency"
    LOCAL_FREQUENCY = "local-frequency"
    NGRAM = "n-gram"
    LSTM = "lstm"


UNTRAINED_KIND = PredictorKind.NGRAM


@dataclass(frozen=True)
class Trained:
    """The figures are None where history is too thin to hold any out."""

    kind: PredictorKind
    predictor: Predictor
    accuracy: float | None
    log_loss: float | None


@dataclass(frozen=True)
class Training:
    """The LSTM is missing from `predictors`, and `weights` is None, where history is thin."""

    predictors: tuple[Trained, ...]
    best: Trained
    held_out_trips: int
    weights: LstmWeights | None


def build_predictor(
    kind: PredictorKind,
    links: "nx.DiGraph[str]",
    trips: Iterable[Trip],
    weights: LstmWeights | None = None,
) -> Predictor:
    """Only the LSTM needs `weights`. The others count the trips given."""
    match kind:
        case PredictorKind.PUBLISHED_FREQUENCY:
            return PublishedFrequency(links, trips)
        case PredictorKind.LOCAL_FREQUENCY:
            return LocalFrequency(links, trips)
        case PredictorKind.NGRAM:
            return NGram(links, trips)
        case PredictorKind.LSTM:
            assert weights is not None
            return Lstm(links, trips, weights)


def train_predictors(
    links: "nx.DiGraph[str]",
    trips: Sequence[Trip],
    seed: int = 0,
    on_progress: OnProgress = ignore_progress,
) -> Training:
    """Best is by log loss, as a search needs honest odds more than a right first guess.

    Once scored, the predictors count the held-out trips too. Training the LSTM imports torch.
    """
    random = np.random.default_rng(seed)
    taught, held_out = _split(trips, random)
    joined = [trip[random.integers(len(trip)) :] for trip in held_out]
    weights = None
    if len(trips) >= FEWEST_TRIPS_FOR_LSTM:
        weights = _train_lstm(links, taught, seed, on_progress)
    kinds = [kind for kind in PredictorKind if weights or kind is not PredictorKind.LSTM]
    trained = {}
    for done, kind in enumerate(kinds):
        share = _TRAINING_SHARE + (1 - _TRAINING_SHARE) * done / len(kinds)
        on_progress(Progress("Comparing the predictors", share))
        on_trial = build_predictor(kind, links, taught, weights)
        figures = accuracy(on_trial, held_out), log_loss(on_trial, joined)
        trained[kind] = Trained(kind, build_predictor(kind, links, trips, weights), *figures)
    losses = {
        kind: each.log_loss
        for kind, each in trained.items()
        # The baseline rules links out, so it is shown and never used.
        if each.log_loss is not None and kind is not PredictorKind.PUBLISHED_FREQUENCY
    }
    best = min(losses, key=losses.__getitem__, default=UNTRAINED_KIND)
    return Training(tuple(trained.values()), trained[best], len(held_out), weights)


def accuracy(predictor: Predictor, trips: Sequence[Trip]) -> float | None:
    """The share of moves to the camera that was ranked first, or None if there is no move."""
    right = moves = 0.0
    for trip, weight in zip(trips, recency_weights(trips).tolist(), strict=True):
        path = cameras_of(trip)
        for known, following in enumerate(path[1:], 1):
            shares = predictor.next_cameras(path[:known])
            right += weight * (max(shares, key=shares.__getitem__, default=None) == following)
            moves += weight
    return right / moves if moves else None


def log_loss(predictor: Predictor, trips: Sequence[Trip]) -> float | None:
    """The mean, in nats, over what followed each visit: a camera, or none."""
    loss = visits = 0.0
    for trip, weight in zip(trips, recency_weights(trips).tolist(), strict=True):
        path = cameras_of(trip)
        for known in range(1, len(path) + 1):
            shares = predictor.next_cameras(path[:known])
            share = shares.get(path[known], 0.0) if known < len(path) else 1 - sum(shares.values())
            loss -= weight * math.log(max(share, LEAST_PROBABILITY))
            visits += weight
    return loss / visits if visits else None


def _split(trips: Sequence[Trip], random: np.random.Generator) -> tuple[list[Trip], list[Trip]]:
    if len(trips) < FEWEST_TRIPS_TO_COMPARE:
        return list(trips), []
    shuffled = [trips[index] for index in random.permutation(len(trips))]
    held_out = min(round(HELD_OUT_SHARE * len(trips)), MOST_HELD_OUT_TRIPS)
    return shuffled[held_out:], shuffled[:held_out]


def _train_lstm(
    links: "nx.DiGraph[str]", trips: Sequence[Trip], seed: int, on_progress: OnProgress
) -> LstmWeights:
    from tracer_core.routes.lstm_training import train_lstm  # torch is slow to load

    def report(progress: Progress) -> None:
        on_progress(Progress(progress.stage, _TRAINING_SHARE * (progress.share or 0)))

    return train_lstm(links, trips, seed, report)
