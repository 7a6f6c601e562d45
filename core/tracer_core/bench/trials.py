"""Running queries whose answers are known, and scoring them. The search sees only the queries."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tracer_core.model.errors import TracerError
from tracer_core.model.events import Event, HitProposed, Outcome, Sighting
from tracer_core.model.picture import Box, overlaps
from tracer_core.model.progress import OnProgress
from tracer_core.model.trajectory import Trajectory
from tracer_core.site.queries import QueryRow
from tracer_core.site.store import Site
from tracer_core.workflow.batch import follow_all

SAME_VEHICLE_OVERLAP = 0.3
OFFERED = 3
SAME_FRAME_S = 0.15  # truth has a box at least ten times a second


@dataclass(frozen=True)
class Passage:
    """A true visit. One too brief or hidden to be `expected` is still right if found."""

    camera: str
    is_at: Callable[[float, Box], bool]
    expected: bool = True

    @classmethod
    def along(cls, camera: str, boxes: Mapping[float, Box], expected: bool = True) -> "Passage":
        """From the vehicle's true box at each time."""

        def is_at(time_s: float, box: Box) -> bool:
            nearest_s = min(boxes, key=lambda true_s: abs(true_s - time_s))
            overlap = overlaps(np.array([boxes[nearest_s].corners]), np.array([box.corners]))
            return abs(nearest_s - time_s) < SAME_FRAME_S and overlap.item() >= SAME_VEHICLE_OVERLAP

        return cls(camera, is_at, expected)

    def shows(self, sighting: Sighting) -> bool:
        moment = sighting.moment
        return moment.camera == self.camera and self.is_at(moment.time_s, sighting.box)


@dataclass(frozen=True)
class Trial:
    query: QueryRow
    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class Result:
    """`right` means every expected passage found, and no hit on anything else.

    `cameras` is the true route: the query's camera, then those of the expected passages. `hops`
    start at a true sighting and have an expected passage still to find; at `hops_offered` of them a
    true passage was among the search's best three candidates.
    """

    query: str
    cameras: tuple[str, ...]
    right: bool
    expected: int
    found: int
    wrong: int
    hops: int
    hops_offered: int
    frames: int
    seconds: float
    seconds_to_last_hit: float


@dataclass(frozen=True)
class Scores:
    """Vehicles that `reappear` have an expected passage; those that `vanish` have none.

    `recall` is the share of `sightings` found, and `precision` the share of hits that were right.
    """

    reappear: int
    reappear_right: int
    vanish: int
    vanish_right: int
    sightings: int
    sightings_found: int
    wrong_hits: int
    recall: float | None
    precision: float | None
    hops: int
    hops_offered: int
    mean_frames: float
    mean_seconds: float
    results: tuple[Result, ...]


def run_trials(
    make_site: Callable[[Path], Site],
    make_trials: Callable[[Site], Sequence[Trial]],
    on_progress: OnProgress,
) -> Scores:
    """On a temporary site and case, so that nothing learned in an earlier run helps."""
    with tempfile.TemporaryDirectory(prefix="tracer-bench-") as scratch:
        site = make_site(Path(scratch, "site"))
        return run_trials_on(site, Path(scratch, "trials.tracer"), make_trials(site), on_progress)


def run_trials_on(
    site: Site, case: Path, trials: Sequence[Trial], on_progress: OnProgress
) -> Scores:
    last_hit_s: dict[int, float] = {}
    started_s: dict[int, float] = {}

    def clock(trajectory: Trajectory, event: Event) -> None:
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
    found = sum(any(map(passage.shows, hits)) for passage in expected)
    wrong = sum(not any(passage.shows(hit) for passage in trial.passages) for hit in hits)
    hops = list(_hops(trial, trajectory))
    return Result(
        trial.query.name,
        (trial.query.camera, *(passage.camera for passage in expected)),
        found == len(expected) and not wrong,
        len(expected),
        found,
        wrong,
        len(hops),
        sum(hops),
        trajectory.frames_examined,
        trajectory.ended.seconds,
        seconds_to_last_hit,
    )


def _hops(trial: Trial, trajectory: Trajectory) -> Iterator[bool]:
    """For each hop forward from a true sighting, whether a later one was offered."""
    assert trajectory.ended
    start = trajectory.query.sighting
    hits = [hit for hit in trajectory.hits if hit.candidate.seen.end_s > start.moment.time_s]
    origins = [start, *(hit.candidate.sighting for hit in hits)]
    offers = [[hit.candidate.id, *(o.candidate for o in hit.runners_up)] for hit in hits]
    offers.append([option.candidate for option in trajectory.ended.closest])
    for origin, ids in zip(origins, offers, strict=True):
        shown = [place for place, passage in enumerate(trial.passages) if passage.shows(origin)]
        later = trial.passages[shown[0] + 1 :] if shown else trial.passages
        if (shown or origin is start) and any(passage.expected for passage in later):
            offered = [trajectory.candidates[id_].sighting for id_ in ids[:OFFERED]]
            yield any(passage.shows(each) for passage in later for each in offered)


def scores(results: Sequence[Result]) -> Scores:
    if not results:
        raise TracerError("There is no vehicle to follow in this footage.")
    reappear = [result for result in results if result.expected]
    vanish = [result for result in results if not result.expected]
    expected, found = sum(each.expected for each in results), sum(each.found for each in results)
    wrong = sum(result.wrong for result in results)
    return Scores(
        len(reappear),
        sum(result.right for result in reappear),
        len(vanish),
        sum(result.right for result in vanish),
        expected,
        found,
        wrong,
        found / expected if expected else None,
        found / (found + wrong) if found + wrong else None,
        sum(result.hops for result in results),
        sum(result.hops_offered for result in results),
        statistics.fmean(result.frames for result in results),
        statistics.fmean(result.seconds for result in results),
        tuple(results),
    )
