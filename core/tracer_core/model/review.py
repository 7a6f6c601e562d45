"""What an analyst decides about a search. A case logs each decision and never changes one.

These classes are also their stored form: renaming a field needs a migration.
"""

from dataclasses import dataclass
from enum import StrEnum


class ReviewState(StrEnum):
    """A hit starts as proposed, and a review that says so undoes those before it."""

    PROPOSED = "proposed"
    CONFIRMED = "confirmed"
    REJECTED = "rejected"


@dataclass(frozen=True)
class Review:
    """`who` is the analyst's account on the computer."""

    query: int
    candidate: int
    state: ReviewState
    who: str
    when_s: float


@dataclass(frozen=True)
class RouteDecision:
    """A query's confirmed route was `learned` into the site's history, or taken out of it."""

    query: int
    learned: bool
    who: str
    when_s: float


Decision = Review | RouteDecision
