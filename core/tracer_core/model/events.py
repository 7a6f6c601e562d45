"""The stream of a search. It opens with SearchStarted and always closes with SearchEnded.

These classes are also the stored form of a case: renaming a field needs a migration.
"""

from dataclasses import dataclass
from enum import StrEnum

from tracer_core.model.detections import Light
from tracer_core.model.picture import Box
from tracer_core.model.plates import Plate
from tracer_core.model.recording import Moment, Span


@dataclass(frozen=True)
class Sighting:
    """A vehicle in one frame. `crop_jpeg` is empty where a search runs without pixels."""

    moment: Moment
    box: Box
    crop_jpeg: bytes = b""


@dataclass(frozen=True)
class Scope:
    """How far a search looks.

    Each step of `patience` looks four times as long past the trail's ends, for a vehicle that
    stopped out of view. `sweep` examines what is left there at a frame a second or closer.
    `horizon_s` fixes how long a move between two cameras may take; None leaves it to the policy.
    With `ask`, the search waits for the analyst at each doubtful hop. Past the trail's ends,
    the clocks of the cameras in `doubt_clocks` may be minutes or whole hours off.
    """

    forward: bool = True
    backward: bool = True
    patience: int = 0
    sweep: bool = False
    horizon_s: float | None = None
    ask: bool = False
    doubt_clocks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Query:
    """A vehicle to follow, and all that makes its search repeatable. `id` counts from 1."""

    id: int
    name: str
    sighting: Sighting
    policy: str
    seed: int
    calibration: int
    models: str
    scope: Scope = Scope()


@dataclass(frozen=True)
class Probe:
    """One frame examined: the vehicles detected, and how like the query each looks."""

    moment: Moment
    boxes: tuple[Box, ...]
    similarities: tuple[float, ...]
    light: Light = Light.GOOD


@dataclass(frozen=True)
class CameraBelief:
    """The probability that the next sighting is at this camera.

    `curve` gives, at even steps across `span`, the probability that it is in view there.
    """

    camera: str
    probability: float
    span: Span
    curve: tuple[float, ...]


@dataclass(frozen=True)
class Belief:
    """The bars, most probable first. Cameras too improbable to list are summed in `elsewhere`."""

    cameras: tuple[CameraBelief, ...]
    elsewhere: float
    not_seen_again: float


@dataclass(frozen=True)
class Candidate:
    """A vehicle the search weighed: its clearest frame, and every frame it was followed through.

    `similarity` runs from -1 to 1. `likelihood_ratio` is how many times more often the same
    vehicle looks this alike than another of the site's vehicles does. `plate` is None
    where none was found, or none looked for.
    """

    id: int
    sighting: Sighting
    path: tuple[Sighting, ...]  # in time order, without crops
    similarity: float
    likelihood_ratio: float
    plate: Plate | None = None
    light: Light = Light.GOOD

    @property
    def is_by_hand(self) -> bool:
        """The analyst added it, so it was compared with nothing. Such ids are negative."""
        return self.id < 0

    @property
    def seen(self) -> Span:
        return Span(self.path[0].moment.time_s, self.path[-1].moment.time_s)


@dataclass(frozen=True)
class Option:
    """A candidate and its share of the belief when the hop was decided."""

    candidate: int
    probability: float


@dataclass(frozen=True)
class SearchStarted:
    query: Query
    frame_jpeg: bytes = b""


@dataclass(frozen=True)
class SearchContinued:
    """A search that had ended goes on from its hits. It opens a stream as SearchStarted does.

    It describes all that it saw afresh, so its calibration and models may be newer ones.
    """

    scope: Scope
    calibration: int = 0
    models: str = ""


@dataclass(frozen=True)
class TargetFollowed:
    """The query's own vehicle through its own camera. A later event replaces this one."""

    path: tuple[Sighting, ...]
    plate: Plate | None = None


@dataclass(frozen=True)
class RoundDone:
    """One batch of probes and the belief after it. `frames_examined` is the running total.

    In a `backward` round the belief is about the sighting before, not the next. The first round
    of a hop has the belief that it started from as its `prior`.
    """

    number: int
    hop: int
    reason: str
    probes: tuple[Probe, ...]
    belief: Belief
    frames_examined: int
    backward: bool = False
    prior: Belief | None = None


@dataclass(frozen=True)
class CandidateWeighed:
    """A later event for the same candidate id, with more frames behind it, replaces this one."""

    candidate: Candidate


@dataclass(frozen=True)
class UsualTravel:
    """From the last view at `source` to the first at `target`, 8 trips in 10 take this long.

    `from_history` is False where the times are estimated from distance. Unless both visits were
    `followed` to those ends, the vehicle may have stood in view for any part of the time between.
    """

    source: str
    target: str
    least_s: float
    most_s: float
    from_history: bool
    followed: bool = True


@dataclass(frozen=True)
class HitProposed:
    """`via` are the hits that led from the query to this one, and `usual` the last move's time.

    `instead_of` are the hits that stood rejected when it was chosen.
    """

    choice: Option
    runners_up: tuple[Option, ...]
    frame_jpeg: bytes = b""
    via: tuple[int, ...] = ()
    usual: UsualTravel | None = None
    instead_of: tuple[int, ...] = ()


@dataclass(frozen=True)
class HitWithdrawn:
    """Later evidence favoured a route through a runner-up."""

    candidate: int


class Outcome(StrEnum):
    DONE = "done"
    WAITING = "waiting"  # for the analyst to review a doubtful hit
    CANCELLED = "cancelled"
    FAILED = "failed"


@dataclass(frozen=True)
class FootageWanted:
    """A camera with no footage for a time when the vehicle passed it with this probability."""

    camera: str
    span: Span
    probability: float


@dataclass(frozen=True)
class Unreadable:
    """A stretch of footage that the search needed, could not read, and took for no footage."""

    camera: str
    span: Span
    reason: str


@dataclass(frozen=True)
class SearchEnded:
    """`reason` is for the analyst. `closest` are the candidates that fell short at either end.

    `unexamined` is the belief left in footage within the horizon, at the end that has most.
    `wanted` comes most probable first.
    """

    outcome: Outcome
    reason: str
    frames_examined: int
    seconds: float
    closest: tuple[Option, ...] = ()
    unexamined: float | None = None
    wanted: tuple[FootageWanted, ...] = ()
    unreadable: tuple[Unreadable, ...] = ()


Event = (
    SearchStarted
    | SearchContinued
    | TargetFollowed
    | RoundDone
    | CandidateWeighed
    | HitProposed
    | HitWithdrawn
    | SearchEnded
)
