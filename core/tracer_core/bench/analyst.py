"""An analyst who answers from ground truth, with only the choices that the window offers.

It never adds a sighting by hand: every one that ends up confirmed was put forward by the search.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from tracer_core.bench.trials import Passage, Trial
from tracer_core.model.control import SearchControl
from tracer_core.model.events import Event, Option, Outcome, Scope
from tracer_core.model.progress import OnProgress
from tracer_core.model.review import Basis, ReviewState
from tracer_core.model.trajectory import Hit, Trajectory
from tracer_core.workflow.batch import run_to_end
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import choose_runner_up, review_hit

MOST_DECISIONS = 60  # on one vehicle, after which the analyst gives up


@dataclass(frozen=True)
class Reviewed:
    """`sightings` are the expected passages, and `confirmed` those of them that ended up so.

    `other_confirmed` are true passages too brief or hidden to be expected. `decisions` counts
    confirming, rejecting, choosing another candidate, and asking for a sweep.
    """

    query: str
    sightings: int
    confirmed: int
    other_confirmed: int
    decisions: int
    frames: int


class ScriptedAnalyst:
    def __init__(self, investigation: Investigation, trial: Trial, on_progress: OnProgress) -> None:
        self._investigation, self._trial, self._on_progress = investigation, trial, on_progress
        self._decisions = 0
        query = trial.query
        with investigation.playback() as playback:
            moment = playback.require(query.camera, query.time_s)
        events = investigation.follow(
            moment, query.box, SearchControl(), on_progress, query.name, scope=Scope(ask=True)
        )
        self._trajectory: Trajectory = run_to_end(events, on_progress)
        self._id = self._trajectory.query.id

    def review(self) -> Reviewed:
        """It sweeps once where the route lacks a sighting, as one would who saw it drive on."""
        self._settle()
        if self._missing():
            self._decisions += 1
            self._go_on(self._investigation.keep_looking(self._id, SearchControl(), sweep=True))
            self._settle()
        expected = sum(passage.expected for passage in self._trial.passages)
        confirmed = expected - len(self._missing())
        others, frames = len(self._confirmed()) - confirmed, self._trajectory.frames_examined
        return Reviewed(
            self._trial.query.name, expected, confirmed, others, self._decisions, frames
        )

    def _settle(self) -> None:
        while self._decisions < MOST_DECISIONS:
            ended = self._trajectory.ended
            assert ended
            if hit := self._next_hit():
                if not self._judge(hit):
                    continue
            elif ended.outcome is not Outcome.WAITING and not self._choose(ended.closest, None):
                return
            self._go_on(self._investigation.replan(self._id, SearchControl()))

    def _next_hit(self) -> Hit | None:
        """Outward from the query."""
        start_s = self._trajectory.query.sighting.moment.time_s
        waiting = (hit for hit in self._trajectory.hits if hit.state is ReviewState.PROPOSED)
        return min(waiting, key=lambda h: abs(h.candidate.seen.start_s - start_s), default=None)

    def _judge(self, hit: Hit) -> bool:
        """Returns whether the route changed."""
        if self._passage(hit.candidate.id):
            self._review(hit.candidate.id, ReviewState.CONFIRMED)
            return False
        if not self._choose(hit.runners_up, hit.candidate.id):
            self._review(hit.candidate.id, ReviewState.REJECTED)
        return True

    def _choose(self, options: tuple[Option, ...], replaces: int | None) -> bool:
        lacking = set(self._trial.passages) - self._confirmed()
        true = next((o.candidate for o in options if self._passage(o.candidate) in lacking), None)
        if true is not None:
            self._decisions += 1
            self._trajectory.apply(choose_runner_up(self._investigation, self._id, true, replaces))
            self._review(true, ReviewState.CONFIRMED)
        return true is not None

    def _review(self, candidate: int, state: ReviewState) -> None:
        self._decisions += 1
        basis = Basis.TYPE_AND_COLOUR if state is ReviewState.CONFIRMED else None
        self._trajectory.apply(review_hit(self._investigation, self._id, candidate, state, basis))

    def _go_on(self, events: Iterator[Event]) -> None:
        run_to_end(events, self._on_progress, self._trajectory)

    def _passage(self, candidate: int) -> Passage | None:
        sighting = self._trajectory.candidates[candidate].sighting
        return next((passage for passage in self._trial.passages if passage.shows(sighting)), None)

    def _confirmed(self) -> set[Passage]:
        hits = (hit for hit in self._trajectory.hits if hit.state is ReviewState.CONFIRMED)
        return {passage for hit in hits if (passage := self._passage(hit.candidate.id))}

    def _missing(self) -> set[Passage]:
        return {passage for passage in self._trial.passages if passage.expected} - self._confirmed()
