"""What a search policy is."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Protocol

from tracer_core.model.events import Event, Option

DEFAULT_POLICY = "belief"


@dataclass(frozen=True)
class Ending:
    reason: str
    closest: tuple[Option, ...]


class Policy(Protocol):
    def run(self) -> Generator[Event, None, Ending]:
        """Rounds, candidates and hits, until the trail ends."""
        ...
