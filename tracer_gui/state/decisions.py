"""Which hit a decision is about, how it is worded, and which hit awaits one."""

from tracer_core.model.events import HitProposed, Outcome
from tracer_core.model.evidence import BASES
from tracer_core.model.review import Decision, HitAdded, Note, Review, ReviewState, VehicleLabelled
from tracer_core.model.trajectory import Hit, Trajectory

_VERDICTS = {
    ReviewState.PROPOSED: "Verdict cleared",
    ReviewState.UNSURE: "Marked unsure",
    ReviewState.REJECTED: "Rejected",
}


def candidates_of(decision: Decision) -> set[int | None]:
    """None stands for the search as a whole."""
    if isinstance(decision, Review | Note):
        return {decision.candidate}
    if isinstance(decision, HitAdded):
        replaced = () if decision.replaces is None else (decision.replaces,)
        return {decision.candidate.id, *replaced}
    return {None}


def describe(decision: Decision, about: int | None) -> str:
    """As it reads beside the candidate `about`."""
    match decision:
        case Review(basis=None):
            return _VERDICTS[decision.state]
        case Review(basis=basis) if basis:
            return f"Confirmed, on {BASES[basis]}"
        case HitAdded() if about is not None and about == decision.replaces:
            return "Rejected for a runner-up"
        case HitAdded():
            return "Added by hand" if decision.candidate.id < 0 else "Chosen from the runners-up"
        case Note():
            return f"Note: {decision.text}"
        case VehicleLabelled():
            return f"Named {decision.name}, and its colour set"
    return type(decision).__name__


def awaited_hit(trajectory: Trajectory) -> Hit | None:
    if trajectory.ended is None or trajectory.ended.outcome is not Outcome.WAITING:
        return None
    proposals = (each for each in reversed(trajectory.events) if isinstance(each, HitProposed))
    id_ = next((each.choice.candidate for each in proposals), None)
    return next((hit for hit in trajectory.hits if hit.candidate.id == id_), None)
