"""Training a site's next-camera predictor, and building its route network with it."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.trips import trips_in
from tracer_core.routes.lstm import TRAINING_STAGE, LstmWeights
from tracer_core.routes.selection import (
    UNTRAINED_KIND,
    PredictorKind,
    build_predictor,
    train_predictors,
)
from tracer_core.simulate.workers import Workers, report_steps
from tracer_core.site.history import Batch, StoredPredictor
from tracer_core.site.store import Site

if TYPE_CHECKING:
    from tracer_core.routes.network import RouteNetwork

_STEPS = 1_000
_PLAIN_NAMES = {
    PredictorKind.PUBLISHED_FREQUENCY: "Busiest next camera (local frequency)",
    PredictorKind.LOCAL_FREQUENCY: "Busiest next camera, with few U-turns",
    PredictorKind.NGRAM: "From the last two cameras (n-gram)",
    PredictorKind.LSTM: "From the whole route so far (LSTM)",
}


@dataclass(frozen=True)
class PredictorScore:
    """On held-out trips. The figures are None where history is too thin to hold any out."""

    kind: PredictorKind
    name: str
    accuracy: float | None
    log_loss: float | None


@dataclass(frozen=True)
class TrainingReport:
    """`chosen` is the one of `predictors` that the site now uses."""

    trips: int
    held_out_trips: int
    predictors: tuple[PredictorScore, ...]
    chosen: PredictorScore


def train_site(
    site: Site, on_progress: OnProgress = ignore_progress, seed: int = 0
) -> TrainingReport:
    """Trains in a process of its own, as torch would stall this one. Cancelled, it stores nothing.

    An open case uses the result after `Investigation.reload_routes`.
    """
    with Workers(1) as workers:
        [(report, predictor, batches)] = workers.run(
            [partial(_train, site.folder, seed)],
            lambda steps: on_progress(Progress(TRAINING_STAGE, steps / _STEPS)),
        )
    site.history_store.store_predictor(predictor, batches)
    return report


def site_network(site: Site) -> "RouteNetwork":
    """With the predictor that training chose, or the n-gram while the site has none."""
    # SciPy and networkx are slow to load, and the window imports this module as it starts.
    from tracer_core.routes.network import RouteNetwork
    from tracer_core.site.links import link_graph

    history = site.history_store.snapshot()
    stored = history.predictor or StoredPredictor(UNTRAINED_KIND, None)
    try:
        kind = PredictorKind(stored.kind)
        weights = None
        if kind is PredictorKind.LSTM:
            weights = LstmWeights.from_bytes(stored.weights or b"")
    except ValueError as error:
        raise TracerError(
            f"The trained route predictor in {site.folder} is damaged ({error}). Train it again."
        ) from error
    predictor = build_predictor(kind, link_graph(site.map), trips_in(history.visits), weights)
    return RouteNetwork(site.map, history.visits, predictor, clocks=site.clocks)


def _train(folder: Path, seed: int) -> tuple[TrainingReport, StoredPredictor, tuple[Batch, ...]]:
    from tracer_core.site.links import link_graph

    reported = 0

    def report(progress: Progress) -> None:
        nonlocal reported
        steps = int(_STEPS * (progress.share or 0))
        report_steps(steps - reported)
        reported = steps

    site = Site.open(folder)
    history = site.history_store.snapshot()
    trips = trips_in(history.visits)
    training = train_predictors(link_graph(site.map), trips, seed, report)
    scores = {
        each.kind: PredictorScore(each.kind, _PLAIN_NAMES[each.kind], each.accuracy, each.log_loss)
        for each in training.predictors
    }
    kind = training.best.kind
    weights = training.weights if kind is PredictorKind.LSTM else None
    return (
        TrainingReport(len(trips), training.held_out_trips, tuple(scores.values()), scores[kind]),
        StoredPredictor(kind, weights.to_bytes() if weights else None),
        history.batches,
    )
