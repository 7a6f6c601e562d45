"""What a search policy is."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from tracer_core.model.events import Event, FootageWanted, Option, Outcome, Query

if TYPE_CHECKING:
    from tracer_core.routes.network import RouteNetwork
    from tracer_core.search.examiner import Examiner

DEFAULT_POLICY = "belief"
WINDOW_POLICIES = ("belief", "tracer", "spatula")
STOPPED = "Stopped before the trail ended."


@dataclass(frozen=True)
class Ending:
    reason: str
    closest: tuple[Option, ...] = ()
    unexamined: float | None = None
    wanted: tuple[FootageWanted, ...] = ()
    outcome: Outcome = Outcome.DONE


class Policy(Protocol):
    def run(self) -> Generator[Event, None, Ending]:
        """Rounds, candidates and hits, until the trail ends."""
        ...


PolicyFactory = Callable[[Query, "Examiner", "RouteNetwork"], Policy]
