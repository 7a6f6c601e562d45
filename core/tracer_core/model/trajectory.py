"""What a search has found so far, folded from its events and reviews, live or stored."""

from collections.abc import Iterable
from dataclasses import dataclass

from tracer_core.model.events import (
    Candidate,
    CandidateWeighed,
    Event,
    HitProposed,
    HitWithdrawn,
    Option,
    RoundDone,
    SearchContinued,
    SearchEnded,
    SearchStarted,
    Sighting,
    TargetFollowed,
)
from tracer_core.model.review import Review, ReviewState


@dataclass(frozen=True)
class Hit:
    """A candidate proposed for the trajectory. Runners-up index `Trajectory.candidates`."""

    candidate: Candidate
    probability: float
    runners_up: tuple[Option, ...]
    frame_jpeg: bytes
    state: ReviewState = ReviewState.PROPOSED


class Trajectory:
    """`ended` stays None while the search runs, and for good if the program was killed.

    It makes no difference where among the events a review is applied, since the analyst and the
    search work at the same time.
    """

    def __init__(self, started: SearchStarted, later: Iterable[Event | Review] = ()) -> None:
        self.query = started.query
        self.frame_jpeg = started.frame_jpeg
        self.scope = started.query.scope
        self.target_path: tuple[Sighting, ...] = ()
        self.rounds: list[RoundDone] = []
        self.candidates: dict[int, Candidate] = {}
        self.ended: SearchEnded | None = None
        self._proposed: dict[int, HitProposed] = {}
        self._withdrawn: set[int] = set()
        self._reviewed: dict[int, ReviewState] = {}
        for event in later:
            self.apply(event)

    def apply(self, event: Event | Review) -> None:
        match event:
            case SearchContinued():
                self.scope, self.ended = event.scope, None
            case TargetFollowed():
                self.target_path = event.path
            case RoundDone():
                self.rounds.append(event)
            case CandidateWeighed():
                self.candidates[event.candidate.id] = event.candidate
            case HitProposed():
                self._proposed[event.choice.candidate] = event
                self._withdrawn.discard(event.choice.candidate)
            case HitWithdrawn():
                self._withdrawn.add(event.candidate)
            case Review(state=ReviewState.PROPOSED):
                self._reviewed.pop(event.candidate, None)
            case Review():
                self._reviewed[event.candidate] = event.state
            case SearchEnded():
                self.ended = event

    @property
    def hits(self) -> list[Hit]:
        """In time order, without the query's own sighting. A reviewed one is never withdrawn."""
        hits = [
            Hit(
                self.candidates[id_],
                hit.choice.probability,
                hit.runners_up,
                hit.frame_jpeg,
                self._reviewed.get(id_, ReviewState.PROPOSED),
            )
            for id_, hit in self._proposed.items()
            if id_ in self._reviewed or id_ not in self._withdrawn
        ]
        return sorted(hits, key=lambda hit: hit.candidate.sighting.moment.time_s)

    def was_proposed(self, candidate: int) -> bool:
        """Whether it is a hit, or was one before the search withdrew it."""
        return candidate in self._proposed

    @property
    def frames_examined(self) -> int:
        if self.ended:
            return self.ended.frames_examined
        return self.rounds[-1].frames_examined if self.rounds else 0
