"""`belief` against `tracer` on a filmed town: wall-clock time, and what it is spent on."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean

from tracer_core.bench.search.arena import Arena, train
from tracer_core.bench.search.dataset import read_dataset
from tracer_core.bench.search.runs import Run
from tracer_core.bench.search.scene import Conditions
from tracer_core.bench.search.scores import Estimate, Score, mean, ratio, score
from tracer_core.bench.town import town_trials
from tracer_core.bench.trials import Trial, judge
from tracer_core.model.control import SearchControl
from tracer_core.model.detections import Detections
from tracer_core.model.errors import TracerError
from tracer_core.model.events import HitProposed, Query, RoundDone, Scope, SearchStarted, Sighting
from tracer_core.model.picture import Box, Floats, Image
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.recording import Moment
from tracer_core.model.trajectory import Trajectory
from tracer_core.search.engine import search
from tracer_core.search.policies import POLICIES
from tracer_core.search.policy import PolicyFactory
from tracer_core.search.published.schedule import TRACER
from tracer_core.search.published.settings import Settings
from tracer_core.search.published.traversal import Traversal
from tracer_core.simulate.truth import load_truth
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site
from tracer_core.vision.models import Models, load_models
from tracer_core.workflow.calibrate import site_calibration
from tracer_core.workflow.demo import import_town
from tracer_core.workflow.pixels import PixelWorld

JOBS = ("decode", "detect", "embed", "plan")


@dataclass(frozen=True)
class Costs:
    """Seconds a query, giving up included. `plan_s` is all the rest, matching too."""

    decode_s: float
    detect_s: float
    embed_s: float
    plan_s: float


@dataclass(frozen=True)
class PixelScore:
    score: Score
    seconds_to_last_sighting: Estimate
    costs: Costs


@dataclass(frozen=True)
class PixelReport:
    """`times_shorter` is `tracer`'s time to its last sighting over `belief`'s time to its own.

    That rewards losing the trail, so `times_shorter_shared` is to the last that both found.
    """

    device: str
    policies: dict[str, PixelScore]
    times_shorter: Estimate
    times_shorter_shared: Estimate


@dataclass(frozen=True)
class _Timed:
    run: Run
    found_s: dict[int, float]  # by the number of the passage
    costs: Costs

    def seconds_to_last(self, also_found_by: "_Timed") -> float:
        return max((s for n, s in self.found_s.items() if n in also_found_by.found_s), default=0.0)


class _Stopwatch:
    """Charges each second to the innermost job under way."""

    def __init__(self) -> None:
        self.spent_s: defaultdict[str, float] = defaultdict(float)
        self._job, self._since_s = "", time.perf_counter()

    @contextmanager
    def on(self, job: str) -> Iterator[None]:
        outer = self._switch(job)
        try:
            yield
        finally:
            self._switch(outer)

    def _switch(self, job: str) -> str:
        now_s, before = time.perf_counter(), self._job
        self.spent_s[before] += now_s - self._since_s
        self._job, self._since_s = job, now_s
        return before


class _TimedModels(Models):
    def __init__(self, models: Models, watch: _Stopwatch) -> None:
        vars(self).update(vars(models))
        self._watch = watch

    def examine(self, frames: Sequence[Image]) -> list[Detections]:
        with self._watch.on("detect"):
            return super().examine(frames)

    def describe(self, crops: Sequence[Image]) -> Floats:
        with self._watch.on("embed"):
            return super().describe(crops)


class _TimedWorld(PixelWorld):
    def __init__(self, playback: Playback, models: Models, watch: _Stopwatch) -> None:
        super().__init__(playback, _TimedModels(models, watch))
        self._watch = watch

    def examine(self, moments: Sequence[Moment]) -> list[Detections]:
        with self._watch.on("decode"):
            return super().examine(moments)

    def describe(self, moment: Moment, boxes: Sequence[Box]) -> Floats:
        with self._watch.on("decode"):
            return super().describe(moment, boxes)


class _Stage:
    """Warm models and one calibration for all; each search opens the footage afresh."""

    def __init__(self, site: Site, arena: Arena, on_progress: OnProgress) -> None:
        self._site, self._network = site, arena.network
        self._scope = Scope(backward=False, horizon_s=arena.dataset.horizon_s)
        self.models = load_models(on_progress)
        _, self._matcher = site_calibration(site, self.models, on_progress)

    def run(self, trial: Trial, policy: PolicyFactory, seed: int) -> _Timed:
        watch, row = _Stopwatch(), trial.query
        proposed_at: dict[int, tuple[int, float]] = {}
        with Playback(self._site) as playback, watch.on("plan"):
            sighting = Sighting(playback.require(row.camera, row.time_s), row.box)
            query = Query(1, row.name, sighting, "", seed, 0, "", self._scope)
            world = _TimedWorld(playback, self.models, watch)
            trajectory = Trajectory(SearchStarted(query))
            frames, started_s = 0, time.perf_counter()
            for event in search(
                query, policy, world, self._matcher, self._network, SearchControl()
            ):
                trajectory.apply(event)
                if isinstance(event, RoundDone):
                    frames = event.frames_examined
                elif isinstance(event, HitProposed):
                    now = frames, time.perf_counter() - started_s
                    proposed_at.setdefault(event.choice.candidate, now)
        result = judge(trial, trajectory)
        found = {
            number: proposed_at[hit.candidate.id]
            for hit in reversed(trajectory.hits)
            for number, passage in enumerate(trial.passages)
            if passage.expected and passage.shows(hit.candidate.sighting)
        }
        frames, _ = max(found.values(), default=(0, 0.0))
        run = Run(frames, result.frames, result.expected, result.found, result.found + result.wrong)
        costs = Costs(*(watch.spent_s[job] for job in JOBS))
        return _Timed(run, {number: seconds for number, (_, seconds) in found.items()}, costs)


def run_pixels(town: Path, queries: int, seed: int, on_progress: OnProgress) -> PixelReport:
    """The policies take turns at each query, so that both meet the same load on the machine."""
    trials = _trials(town, queries, seed)
    dataset = read_dataset(town / "history.csv", town / "cameras.csv", seed)
    arena = Arena(dataset, train(dataset, on_progress).best.predictor)
    settings = replace(
        arena.tuned("tracer", Conditions()),
        batch_frames=Settings.batch_frames,
        round_frames=Settings.round_frames,
    )
    policies: dict[str, PolicyFactory] = {
        "belief": POLICIES["belief"],
        "tracer": partial(Traversal, strategy=TRACER, settings=settings),
    }
    timed: dict[str, list[_Timed]] = {name: [] for name in policies}
    with tempfile.TemporaryDirectory(prefix="tracer-bench-") as scratch:
        stage = _Stage(import_town(town, Path(scratch, "site"), on_progress), arena, on_progress)
        for done, trial in enumerate(trials):
            for name, policy in policies.items():
                on_progress(Progress(f"{trial.query.name} with {name}", done / len(trials)))
                timed[name].append(stage.run(trial, policy, seed + done))
    return _report(f"{stage.models.device}, {stage.models.precision}", timed)


def _report(device: str, timed: dict[str, list[_Timed]]) -> PixelReport:
    seconds = {name: [t.seconds_to_last(t) for t in timed[name]] for name in timed}
    scores = {
        name: PixelScore(score([t.run for t in each]), mean(seconds[name]), _mean_costs(each))
        for name, each in timed.items()
    }
    pairs = list(zip(timed["tracer"], timed["belief"], strict=True))
    shared = ratio(
        [tracer.seconds_to_last(belief) for tracer, belief in pairs],
        [belief.seconds_to_last(tracer) for tracer, belief in pairs],
    )
    return PixelReport(device, scores, ratio(seconds["tracer"], seconds["belief"]), shared)


def _trials(town: Path, count: int, seed: int) -> list[Trial]:
    if not (town / "history.csv").is_file():
        raise TracerError(
            f"{town} has no history.csv. Make the town with: tracer simulate FOLDER --demo --video"
        )
    truth = load_truth(town / "truth.json")
    trials = town_trials(truth, len(truth.vehicles), seed)
    onward = [trial for trial in trials if any(passage.expected for passage in trial.passages)]
    if not onward:
        raise TracerError(f"No vehicle of {town} is seen at two cameras. Film it for longer.")
    return onward[:count]


def _mean_costs(timed: Sequence[_Timed]) -> Costs:
    return Costs(*map(fmean, zip(*(vars(each.costs).values() for each in timed), strict=True)))
