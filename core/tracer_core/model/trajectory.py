"""What a search has found so far, folded from its events, whether live or stored."""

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


@dataclass(frozen=True)
class Hit:
    """A candidate proposed for the trajectory. Runners-up index `Trajectory.candidates`."""

    candidate: Candidate
    probability: float
    runners_up: tuple[Option, ...]
    frame_jpeg: bytes


class Trajectory:
    """`ended` stays None while the search runs, and for good if the program was killed."""

    def __init__(self, started: SearchStarted, later: Iterable[Event] = ()) -> None:
        self.query = started.query
        self.frame_jpeg = started.frame_jpeg
        self.scope = started.query.scope
        self.target_path: tuple[Sighting, ...] = ()
        self.rounds: list[RoundDone] = []
        self.candidates: dict[int, Candidate] = {}
        self.ended: SearchEnded | None = None
        self._proposed: dict[int, HitProposed] = {}
        for event in later:
            self.apply(event)

    def apply(self, event: Event) -> None:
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
            case HitWithdrawn():
                del self._proposed[event.candidate]
            case SearchEnded():
                self.ended = event

    @property
    def hits(self) -> list[Hit]:
        """In time order, without the query's own sighting."""
        hits = [
            Hit(self.candidates[id_], hit.choice.probability, hit.runners_up, hit.frame_jpeg)
            for id_, hit in self._proposed.items()
        ]
        return sorted(hits, key=lambda hit: hit.candidate.sighting.moment.time_s)

    @property
    def frames_examined(self) -> int:
        if self.ended:
            return self.ended.frames_examined
        return self.rounds[-1].frames_examined if self.rounds else 0
