"""Running queries whose answers are known, and scoring them. The search sees only the queries."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tracer_core.model.errors import TracerError
from tracer_core.model.events import HitProposed, Outcome, Sighting
from tracer_core.model.progress import OnProgress
from tracer_core.model.trajectory import Trajectory
from tracer_core.site.queries import QueryRow
from tracer_core.site.store import Site
from tracer_core.workflow.batch import follow_all


@dataclass(frozen=True)
class Passage:
    """A true later visit. One too brief or hidden to be `expected` is still right if found."""

    shows: Callable[[Sighting], bool]
    expected: bool = True


@dataclass(frozen=True)
class Trial:
    query: QueryRow
    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class Result:
    """Right means every expected passage found, and no hit on anything else."""

    query: str
    expected: int
    found: int
    wrong: int
    frames: int
    seconds: float
    seconds_to_last_hit: float

    @property
    def is_right(self) -> bool:
        return self.found == self.expected and not self.wrong


@dataclass(frozen=True)
class Scores:
    reappear: int
    reappear_right: int
    vanish: int
    vanish_right: int
    sightings: int
    sightings_found: int
    wrong_hits: int
    mean_frames: float
    mean_seconds: float
    results: tuple[Result, ...]


def run_trials(site: Site, case: Path, trials: Sequence[Trial], on_progress: OnProgress) -> Scores:
    last_hit_s: dict[int, float] = {}
    started_s: dict[int, float] = {}

    def clock(trajectory: Trajectory, event: object) -> None:
        id_ = trajectory.query.id
        started_s.setdefault(id_, time.perf_counter())
        if isinstance(event, HitProposed):
            last_hit_s[id_] = time.perf_counter() - started_s[id_]

    queries = [trial.query for trial in trials]
    trajectories = follow_all(site, case, queries, on_progress, on_event=clock)
    return scores(
        [
            judge(trial, trajectory, last_hit_s.get(trajectory.query.id, 0.0))
            for trajectory, trial in zip(trajectories, trials, strict=True)
        ]
    )


def judge(trial: Trial, trajectory: Trajectory, seconds_to_last_hit: float = 0.0) -> Result:
    assert trajectory.ended
    if trajectory.ended.outcome is not Outcome.DONE:
        raise TracerError(f"Query {trial.query.name}: {trajectory.ended.reason}")
    hits = [hit.candidate.sighting for hit in trajectory.hits]
    expected = [passage for passage in trial.passages if passage.expected]
    return Result(
        trial.query.name,
        len(expected),
        sum(any(map(passage.shows, hits)) for passage in expected),
        sum(not any(passage.shows(hit) for passage in trial.passages) for hit in hits),
        trajectory.frames_examined,
        trajectory.ended.seconds,
        seconds_to_last_hit,
    )


def scores(results: Sequence[Result]) -> Scores:
    if not results:
        raise TracerError("There is no vehicle to follow in this footage.")
    reappear = [result for result in results if result.expected]
    vanish = [result for result in results if not result.expected]
    return Scores(
        len(reappear),
        sum(result.is_right for result in reappear),
        len(vanish),
        sum(result.is_right for result in vanish),
        sum(result.expected for result in results),
        sum(result.found for result in results),
        sum(result.wrong for result in results),
        statistics.mean(result.frames for result in results),
        statistics.mean(result.seconds for result in results),
        tuple(results),
    )
