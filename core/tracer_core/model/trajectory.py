"""What a search has found so far, folded from its events and decisions, live or stored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile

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
    UsualTravel,
)
from tracer_core.model.plates import Plate
from tracer_core.model.review import (
    Decision,
    HitAdded,
    Note,
    Review,
    ReviewState,
    Undo,
    Undoable,
    VehicleLabelled,
)

# Apart from each other under the common kinds of colour blindness, on light and dark maps.
VEHICLE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b8860b", "#56b4e9")


@dataclass(frozen=True)
class Hit:
    """A candidate on the trajectory. Runners-up index `Trajectory.candidates`.

    `review` gave it its state. `added` is set where the analyst put it there, and its
    `probability` is then the one it had as a runner-up, or 0. `rests_on_rejected` says that the
    search came to it through a hit that has since been rejected. One that `is_outdated` came of
    that or of a decision since undone, so a new plan drops it unless the analyst stands by it.
    """

    candidate: Candidate
    probability: float
    runners_up: tuple[Option, ...]
    frame_jpeg: bytes
    state: ReviewState = ReviewState.PROPOSED
    review: Review | None = None
    added: HitAdded | None = None
    usual: UsualTravel | None = None
    rests_on_rejected: bool = False
    is_outdated: bool = False

    @property
    def is_undecided(self) -> bool:
        """The analyst has neither reviewed it nor put it there."""
        return not (self.review or self.added)

    @property
    def is_vouched_for(self) -> bool:
        return self.state is ReviewState.CONFIRMED or (
            self.added is not None and self.state is ReviewState.PROPOSED
        )


class Trajectory:
    """`ended` stays None while the search runs, and for good if the program was killed.

    It makes no difference where among the events a decision is applied, since the analyst and the
    search work at the same time. `decisions` holds all that were logged, the undone included,
    and `events` all of the search's own.
    """

    def __init__(self, started: SearchStarted, later: Iterable[Event | Decision] = ()) -> None:
        self.events: list[Event] = [started]
        self.query = started.query
        self.frame_jpeg = started.frame_jpeg
        self.scope = started.query.scope
        self.target_path: tuple[Sighting, ...] = ()
        self.target_plate: Plate | None = None
        self.rounds: list[RoundDone] = []
        self.candidates: dict[int, Candidate] = {}
        self.decisions: list[Decision] = []
        self.ended: SearchEnded | None = None
        self._proposed: dict[int, HitProposed] = {}
        self._withdrawn: set[int] = set()
        for event in later:
            self.apply(event)

    def apply(self, event: Event | Decision) -> None:
        if isinstance(event, Decision):
            self._decide(event)
            return
        if not isinstance(event, SearchStarted):
            self.events.append(event)
        match event:
            case SearchContinued():
                self.scope, self.ended = event.scope, None
            case TargetFollowed():
                self.target_path, self.target_plate = event.path, event.plate
            case RoundDone():
                self.rounds.append(event)
            case CandidateWeighed():
                self.candidates[event.candidate.id] = event.candidate
            case HitProposed():
                self._proposed[event.choice.candidate] = event
                self._withdrawn.discard(event.choice.candidate)
            case HitWithdrawn():
                self._withdrawn.add(event.candidate)
            case SearchEnded():
                self.ended = event

    def copy(self) -> "Trajectory":
        started, *later = self.events
        assert isinstance(started, SearchStarted)
        return Trajectory(started, [*later, *self.decisions])

    @property
    def standing(self) -> dict[int, Undoable]:
        """The decisions that can be undone and have not been, by their place in `decisions`."""
        undone = {each.decision for each in self.decisions if isinstance(each, Undo)}
        return {
            place: each
            for place, each in enumerate(self.decisions)
            if isinstance(each, Undoable) and place not in undone
        }

    @property
    def hits(self) -> list[Hit]:
        """In time order, without the query's own sighting.

        One that the analyst reviewed or added is never withdrawn.
        """
        reviews, added = self._verdicts()
        ids = dict.fromkeys([*(i for i in self._proposed if i not in self._withdrawn), *added])
        ids.update(dict.fromkeys(id_ for id_ in reviews if id_ in self._proposed))
        plain = {id_: self._hit(id_, reviews.get(id_), added.get(id_)) for id_ in ids}
        hits = (self._with_footing(hit, plain) for hit in plain.values())
        return sorted(hits, key=lambda hit: hit.candidate.sighting.moment.time_s)

    @property
    def notes(self) -> list[Note]:
        return [each for each in self.standing.values() if isinstance(each, Note)]

    @property
    def name(self) -> str:
        return self._label.name if self._label else self.query.name

    @property
    def colour(self) -> str:
        first = VEHICLE_COLOURS[(self.query.id - 1) % len(VEHICLE_COLOURS)]
        return self._label.colour if self._label else first

    def was_proposed(self, candidate: int) -> bool:
        """Whether it is a hit, or was one before the search withdrew it."""
        return candidate in self._proposed or candidate in self._verdicts()[1]

    @property
    def frames_examined(self) -> int:
        if self.ended:
            return self.ended.frames_examined
        return self.rounds[-1].frames_examined if self.rounds else 0

    @property
    def _label(self) -> VehicleLabelled | None:
        labels = [each for each in self.standing.values() if isinstance(each, VehicleLabelled)]
        return labels[-1] if labels else None

    def _verdicts(self) -> tuple[dict[int, Review], dict[int, HitAdded]]:
        reviews: dict[int, Review] = {}
        added: dict[int, HitAdded] = {}
        for each in self.standing.values():
            match each:
                case Review(state=ReviewState.PROPOSED):
                    reviews.pop(each.candidate, None)
                case Review():
                    reviews[each.candidate] = each
                case HitAdded():
                    added[each.candidate.id] = each
                    reviews.pop(each.candidate.id, None)
                    if each.replaces is not None:
                        reviews[each.replaces] = Review(
                            each.query, each.replaces, ReviewState.REJECTED, each.who, each.when_s
                        )
        return reviews, added

    def _decide(self, decision: Decision) -> None:
        self.decisions.append(decision)
        if isinstance(decision, HitAdded):  # its stored frame is of the sighting that was chosen
            chosen = decision.candidate
            known = self.candidates.get(chosen.id, chosen)
            self.candidates[chosen.id] = replace(known, sighting=chosen.sighting)

    def _hit(self, id_: int, review: Review | None, added: HitAdded | None) -> Hit:
        proposal = self._proposed.get(id_) or self._as_runner_up(id_)
        return Hit(
            self.candidates[id_],
            proposal.choice.probability,
            proposal.runners_up,
            added.frame_jpeg if added else proposal.frame_jpeg,
            review.state if review else ReviewState.PROPOSED,
            review,
            added,
            proposal.usual,
        )

    def _with_footing(self, hit: Hit, hits: Mapping[int, Hit]) -> Hit:
        """A hit rests on those that led to it, back to one that the analyst vouches for."""
        proposal = self._proposed.get(hit.candidate.id)
        if proposal is None or hit.added:
            return hit
        rejected = {id_ for id_, each in hits.items() if each.state is ReviewState.REJECTED}
        vouched_for = {id_ for id_, each in hits.items() if each.is_vouched_for}
        footing = set(takewhile(lambda id_: id_ not in vouched_for, reversed(proposal.via)))
        rests_on_rejected = bool(footing & rejected)
        is_undone = not (footing <= hits.keys() and rejected.issuperset(proposal.instead_of))
        return replace(
            hit, rests_on_rejected=rests_on_rejected, is_outdated=rests_on_rejected or is_undone
        )

    def _as_runner_up(self, id_: int) -> HitProposed:
        """How a candidate that was never the search's choice stood in its hop."""
        for hit in self._proposed.values():
            for option in hit.runners_up:
                if option.candidate == id_:
                    others = (hit.choice, *(o for o in hit.runners_up if o != option))
                    return HitProposed(option, others)
        closest = self.ended.closest if self.ended else ()
        return HitProposed(next((o for o in closest if o.candidate == id_), Option(id_, 0.0)), ())
