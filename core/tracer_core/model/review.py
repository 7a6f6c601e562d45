"""What an analyst decides about a search. A case logs each decision and never changes one.

These classes are also their stored form: renaming a field needs a migration.
"""

from dataclasses import dataclass
from enum import StrEnum

from tracer_core.model.events import Candidate
from tracer_core.model.recording import Span


class ReviewState(StrEnum):
    """A hit starts as proposed, and a review that says so clears those before it."""

    PROPOSED = "proposed"
    CONFIRMED = "confirmed"
    UNSURE = "unsure"
    REJECTED = "rejected"


class Basis(StrEnum):
    """What a confirmation rests on."""

    PLATE = "plate"
    MARK = "mark"
    TYPE_AND_COLOUR = "type-and-colour"


@dataclass(frozen=True)
class Review:
    """In every decision, `who` is the analyst's account on the computer."""

    query: int
    candidate: int
    state: ReviewState
    who: str
    when_s: float
    basis: Basis | None = None


@dataclass(frozen=True)
class HitAdded:
    """The analyst put a candidate on the route, and rejected the hit that it `replaces`.

    It is a runner-up, or with a negative id a sighting added by hand. It starts as proposed.
    """

    query: int
    candidate: Candidate
    frame_jpeg: bytes
    who: str
    when_s: float
    replaces: int | None = None


@dataclass(frozen=True)
class Note:
    """On a hit, or with no candidate on the whole search."""

    query: int
    candidate: int | None
    text: str
    who: str
    when_s: float


@dataclass(frozen=True)
class VehicleLabelled:
    """`colour` is "#rrggbb": what its route is drawn in."""

    query: int
    name: str
    colour: str
    who: str
    when_s: float


@dataclass(frozen=True)
class Watched:
    """The analyst played this footage on screen."""

    query: int
    camera: str
    span: Span
    who: str
    when_s: float


@dataclass(frozen=True)
class RouteDecision:
    """A query's confirmed route was `learned` into the site's history, or taken out of it."""

    query: int
    learned: bool
    who: str
    when_s: float


@dataclass(frozen=True)
class Undo:
    """Takes back the query's decision at that place in `Trajectory.decisions`, counting from 0."""

    query: int
    decision: int
    who: str
    when_s: float


Undoable = Review | HitAdded | Note | VehicleLabelled
Decision = Undoable | Watched | RouteDecision | Undo
