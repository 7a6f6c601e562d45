"""How the window words the state of a search and of its hits."""

from tracer_core.model.events import Candidate, Outcome, RoundDone
from tracer_core.model.review import ReviewState
from tracer_core.model.route import Waypoint
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.wording import SiteWords as SiteWords
from tracer_core.model.wording import count as count
from tracer_core.model.wording import distance as distance
from tracer_core.model.wording import likeness as likeness
from tracer_core.model.wording import percent as percent
from tracer_gui.state.searches import Phase

NOT_SEEN_AGAIN, NOT_SEEN_BEFORE = "Not seen again", "Not seen before"
NOT_PROPOSED = "Not proposed"
ONLY_A_SAMPLE = "Only some frames were examined, so the vehicle may still appear in the footage."

STATES = {
    None: "Your choice",
    ReviewState.PROPOSED: "Proposed",
    ReviewState.CONFIRMED: "Confirmed",
    ReviewState.UNSURE: "Unsure",
    ReviewState.REJECTED: "Rejected",
}

_PHASES = {
    Phase.STARTING: "Getting ready",
    Phase.RUNNING: "Searching",
    Phase.PAUSED: "Paused",
    Phase.STOPPING: "Stopping",
}
_OUTCOMES = {
    Outcome.DONE: "Search ended",
    Outcome.WAITING: "Waiting for you",
    Outcome.CANCELLED: "Search stopped",
    Outcome.FAILED: "Search failed",
}


def similarity(candidate: Candidate) -> str:
    return f"Similarity {candidate.similarity:z.2f}"


def close_call(waypoint: Waypoint) -> str:
    if waypoint.runners_up:
        return "Compare it with the runners-up (O)."
    return "It may be another vehicle."


def unexamined(share: float) -> str:
    return f"Chance left in footage not examined: {percent(share)}"


def ran_to_its_end(trajectory: Trajectory) -> bool:
    return trajectory.ended is not None and trajectory.ended.outcome is Outcome.DONE


def search_state(trajectory: Trajectory, phase: Phase | None) -> str:
    """`phase` is None for a search that is not the live one."""
    if phase:
        return _PHASES[phase]
    return _OUTCOMES[trajectory.ended.outcome] if trajectory.ended else "Search interrupted"


def round_of(round_: RoundDone, last: RoundDone) -> str:
    return f"Round {round_.number:,} of {last.number:,}"


def past_round(round_: RoundDone) -> str:
    return f"Past round {round_.number:,}, not the result"


def effort(trajectory: Trajectory) -> str:
    frames = f"{count(trajectory.frames_examined, 'frame')} examined"
    return f"Round {trajectory.rounds[-1].number:,} · {frames}" if trajectory.rounds else frames
