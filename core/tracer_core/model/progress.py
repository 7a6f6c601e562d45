"""How long work tells its caller where it stands."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """`stage` is in plain words; `share` runs from 0 to 1, or is None where unknown."""

    stage: str
    share: float | None = None


# The callback cancels the work by raising `Cancelled`.
OnProgress = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    """Stand in where nobody is watching."""
