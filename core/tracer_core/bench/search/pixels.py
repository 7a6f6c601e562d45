"""`belief` against `tracer` on a filmed town: wall-clock time, and what it is spent on."""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean

from tracer_core.bench.frame_cost import PlainTorch, ms_per_frame
from tracer_core.bench.search.arena import Arena, train
from tracer_core.bench.search.dataset import read_dataset
from tracer_core.bench.search.runs import Run
from tracer_core.bench.search.scene import Conditions
from tracer_core.bench.search.scores import Estimate, Score, mean, ratio, score
from tracer_core.bench.search.stopwatch import Stopwatch, TimedPlayback, TimedWorld
from tracer_core.bench.town import town_trials
from tracer_core.bench.trials import Trial, judge
from tracer_core.model.control import SearchControl
from tracer_core.model.errors import TracerError
from tracer_core.model.events import HitProposed, Query, RoundDone, Scope, SearchStarted, Sighting
from tracer_core.model.plates import PlateView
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
from tracer_core.vision.backends import detector_backend
from tracer_core.vision.choice import ModelChoice
from tracer_core.vision.models import load_models
from tracer_core.vision.scatter import scatter
from tracer_core.workflow.calibrate import site_calibration
from tracer_core.workflow.demo import import_town

JOBS = ("decode", "detect", "embed", "plates", "plan")
PLAIN_FRAMES = 12  # of each of `tracer`'s searches, which are timed in plain torch too


@dataclass(frozen=True)
class Costs:
    """Seconds a query, giving up included. `plan_s` is all the rest, matching too.

    Decoding overlaps the models' work, so they add up to more than the query takes.
    """

    decode_s: float
    detect_s: float
    embed_s: float
    plates_s: float
    plan_s: float


@dataclass(frozen=True)
class PixelScore:
    score: Score
    seconds_to_last_sighting: Estimate
    seconds: Estimate
    costs: Costs


@dataclass(frozen=True)
class PixelReport:
    """`times_shorter` is `tracer`'s time to its last sighting over `belief`'s time to its own.

    That rewards losing the trail, so `times_shorter_shared` is to the last that both found.
    `times_faster_than_plain` is for whole queries, with each of `tracer`'s frames at `plain_ms`.
    """

    device: str
    policies: dict[str, PixelScore]
    times_shorter: Estimate
    times_shorter_shared: Estimate
    plain_ms: float
    times_faster_than_plain: Estimate


@dataclass(frozen=True)
class _Timed:
    run: Run
    found_s: dict[int, float]  # by the number of the passage
    seconds: float
    costs: Costs
    examined: list[Moment]

    def seconds_to_last(self, also_found_by: "_Timed") -> float:
        return max((s for n, s in self.found_s.items() if n in also_found_by.found_s), default=0.0)


class _Stage:
    """Warm models and one calibration for all; each search opens the footage afresh."""

    def __init__(self, site: Site, arena: Arena, on_progress: OnProgress) -> None:
        self._site, self._network = site, arena.network
        self._scope = Scope(backward=False, horizon_s=arena.dataset.horizon_s)
        self.models = load_models(on_progress)
        _, self._matcher = site_calibration(site, self.models, on_progress)
        self.models.read_plates([PlateView(scatter(0))])  # loads its networks
        detect = detector_backend(ModelChoice()).fetch(on_progress)().eval()
        self._plain = PlainTorch(detect, self.models.device, ())

    def plain_ms(self, examined: Sequence[Moment]) -> float:
        """What one of those frames costs in plain torch, without decoding it."""
        with Playback(self._site) as playback:
            step = max(len(examined) // PLAIN_FRAMES, 1)
            frames = [playback.read(moment) for moment in examined[::step]]
        self._plain.examine(frames[:1])
        return ms_per_frame(self._plain.examine, frames)

    def run(self, trial: Trial, policy: PolicyFactory, seed: int) -> _Timed:
        watch, row = Stopwatch(), trial.query
        proposed_at: dict[int, tuple[int, float]] = {}
        with TimedPlayback(self._site, watch) as playback, watch.on("plan"):
            sighting = Sighting(playback.require(row.camera, row.time_s), row.box)
            query = Query(1, row.name, sighting, "", seed, 0, "", self._scope)
            world = TimedWorld(playback, self.models, watch)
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
            seconds = time.perf_counter() - started_s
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
        examined = [probe.moment for each in trajectory.rounds for probe in each.probes]
        found_s = {number: after_s for number, (_, after_s) in found.items()}
        return _Timed(run, found_s, seconds, costs, examined)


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
    plain_ms = []
    with tempfile.TemporaryDirectory(prefix="tracer-bench-") as scratch:
        stage = _Stage(import_town(town, Path(scratch, "site"), on_progress), arena, on_progress)
        for done, trial in enumerate(trials):
            for name, policy in policies.items():
                on_progress(Progress(f"{trial.query.name} with {name}", done / len(trials)))
                timed[name].append(stage.run(trial, policy, seed + done))
            plain_ms.append(stage.plain_ms(timed["tracer"][-1].examined))
    return _report(f"{stage.models.device}, {stage.models.precision}", timed, plain_ms)


def _report(device: str, timed: dict[str, list[_Timed]], plain_ms: list[float]) -> PixelReport:
    seconds = {name: [t.seconds_to_last(t) for t in timed[name]] for name in timed}
    scores = {
        name: PixelScore(
            score([t.run for t in each]),
            mean(seconds[name]),
            mean([t.seconds for t in each]),
            _mean_costs(each),
        )
        for name, each in timed.items()
    }
    pairs = list(zip(timed["tracer"], timed["belief"], strict=True))
    shared = ratio(
        [tracer.seconds_to_last(belief) for tracer, belief in pairs],
        [belief.seconds_to_last(tracer) for tracer, belief in pairs],
    )
    plain_s = [len(t.examined) * ms / 1000 for t, ms in zip(timed["tracer"], plain_ms, strict=True)]
    whole = ratio(plain_s, [each.seconds for each in timed["belief"]])
    shorter = ratio(seconds["tracer"], seconds["belief"])
    return PixelReport(device, scores, shorter, shared, fmean(plain_ms), whole)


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
