"""Running what the experiments ask for, each piece once, on every core."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import TypeVar

from tracer_core.bench.search.arena import Arena
from tracer_core.bench.search.dataset import Dataset
from tracer_core.bench.search.paper.library import Library, Network
from tracer_core.bench.search.runs import Run
from tracer_core.bench.search.scene import Conditions
from tracer_core.bench.search.scores import Estimate, Score, ratio, score
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.trips import Trip
from tracer_core.routes.predictor import Predictor
from tracer_core.routes.selection import PredictorKind, accuracy
from tracer_core.search.published.settings import Settings
from tracer_core.simulate.workers import Workers, report_steps
from tracer_core.site.links import link_graph

PERFECT = Conditions()
SCANS = ("naive", "pp")
SCAN_SHARE = 0.05  # of the queries, for policies that read every camera
ERRING_SHARE = 0.5  # of the queries: every other vehicle in every frame is then weighed
COMPARED = (PredictorKind.PUBLISHED_FREQUENCY, PredictorKind.NGRAM, PredictorKind.LSTM)

Value = TypeVar("Value")


@dataclass(frozen=True)
class Job:
    """One policy over a network's queries. With no `predictor`, the site's best."""

    network: Network
    policy: str
    conditions: Conditions = PERFECT
    predictor: PredictorKind | None = None

    def queries(self, most: int) -> int:
        share = ERRING_SHARE if self.conditions.erring_matcher else 1.0
        return max(round(most * (SCAN_SHARE if self.policy in SCANS else share)), min(most, 2))


@dataclass(frozen=True)
class Done:
    runs: list[Run]
    score: Score
    settings: Settings | None


@dataclass(frozen=True)
class Survey:
    """A network, and how often each predictor's first guess is right on its held-out trips."""

    cameras: int
    mean_degree: float
    training_trips: int
    mean_trip_cameras: float
    mean_dwell_s: float
    horizon_s: float
    random_accuracy: Estimate
    accuracy: dict[PredictorKind, Estimate]
    lstm_lead: Estimate


@dataclass
class Results:
    surveys: dict[Network, Survey] = field(default_factory=dict)
    done: dict[Job, Done] = field(default_factory=dict)

    def times_fewer(self, job: Job, baseline: Job, giving_up: bool = False) -> Estimate:
        """The baseline's frames over the job's, on the queries that both ran."""
        frames = [
            [run.frames_total if giving_up else run.frames_to_last_sighting for run in runs]
            for runs in (self.done[baseline].runs, self.done[job].runs)
        ]
        shared = min(map(len, frames))
        return ratio(frames[0][:shared], frames[1][:shared])


def run_lab(
    library: Library,
    surveyed: Iterable[Network],
    jobs: Sequence[Job],
    queries: int,
    on_progress: OnProgress,
) -> Results:
    """The largest networks go first, so that no core waits long at the end."""
    networks = sorted(
        dict.fromkeys([*surveyed, *(job.network for job in jobs)]), key=lambda n: n.is_town
    )
    # Jobs of one group share an arena, and so what it has tuned.
    groups = defaultdict(list)
    for job in sorted(dict.fromkeys(jobs), key=lambda job: networks.index(job.network)):
        groups[job.network, job.conditions, job.predictor].append(job)
    wholes = dict.fromkeys(network.whole for network in networks)
    _in_parallel("Simulating", [partial(_simulate, library, n) for n in wholes], on_progress)
    surveys = _in_parallel(
        "Training", [partial(_survey, library, n) for n in networks], on_progress
    )
    runs = [partial(_run, library, group, queries) for group in groups.values()]
    done = _in_parallel("Searching", runs, on_progress)
    return Results(
        dict(zip(networks, surveys, strict=True)),
        {job: each for group in done for job, each in group.items()},
    )


def _in_parallel(
    stage: str, tasks: Sequence[Callable[[], Value]], on_progress: OnProgress
) -> list[Value]:
    with Workers(len(tasks)) as workers:
        counted = [partial(_counted, task) for task in tasks]
        return workers.run(counted, lambda steps: on_progress(Progress(stage, steps / len(tasks))))


def _counted(task: Callable[[], Value]) -> Value:
    value = task()
    report_steps(1)
    return value


def _stop_if_asked(progress: Progress) -> None:
    report_steps(0)


def _simulate(library: Library, network: Network) -> None:
    library.traffic(network, _stop_if_asked)


def _run(library: Library, jobs: Sequence[Job], queries: int) -> dict[Job, Done]:
    network, kind = jobs[0].network, jobs[0].predictor
    dataset = library.dataset(network, _stop_if_asked)
    arena = Arena(dataset, library.predictor(network, dataset, kind, _stop_if_asked))
    done = {}
    for job in jobs:
        runs = arena.runs(job.policy, job.conditions, job.queries(queries), _stop_if_asked)
        done[job] = Done(runs, score(runs), arena.settings.get((job.policy, job.conditions)))
    return done


def _survey(library: Library, network: Network) -> Survey:
    dataset = library.dataset(network, _stop_if_asked)
    trips = [trip for trip in dataset.held_out if len(trip) > 1]
    moves = [len(trip) - 1 for trip in trips]
    right = {
        kind: _right(library.predictor(network, dataset, kind, _stop_if_asked), trips)
        for kind in COMPARED
    }
    pairs = zip(right[PredictorKind.LSTM], right[PredictorKind.PUBLISHED_FREQUENCY], strict=True)
    return Survey(
        len(dataset.map.cameras),
        len(dataset.map.links) / len(dataset.map.cameras),
        len(dataset.training),
        fmean(map(len, dataset.training)),
        fmean(visit.leave_s - visit.enter_s for visit in dataset.history),
        dataset.horizon_s,
        ratio(_right_by_chance(dataset, trips), moves),
        {kind: ratio(counts, moves) for kind, counts in right.items()},
        ratio([lstm - frequency for lstm, frequency in pairs], moves),
    )


def _right(predictor: Predictor, trips: Sequence[Trip]) -> list[float]:
    return [(accuracy(predictor, [trip]) or 0.0) * (len(trip) - 1) for trip in trips]


def _right_by_chance(dataset: Dataset, trips: Sequence[Trip]) -> list[float]:
    links = link_graph(dataset.map)
    return [
        sum(
            1 / len(links[here.camera])
            for here, there in pairwise(trip)
            if there.camera in links[here.camera]
        )
        for trip in trips
    ]
