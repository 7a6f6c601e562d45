"""Keeping two programs that have one case open from undoing or garbling each other's work."""

from pathlib import Path

from sqlite_utils import Database

from tracer_core.case import log
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Event, SearchContinued, SearchStarted
from tracer_core.model.review import Decision, RouteDecision, Undo


class Sharing:
    """What one program has seen and written. Both may read, review and start searches."""

    def __init__(self, path: Path, opened_at: int) -> None:
        self._path, self._opened_at = path, opened_at
        self._own_decisions: set[int] = set()
        self._seen: dict[int, int] = {}
        self._running: dict[int, int] = {}

    def saw(self, query: int, number: int) -> None:
        self._seen[query] = max(number, self._seen.get(query, 0))

    def wrote(self, query: int, value: Event | Decision, number: int) -> None:
        if isinstance(value, Decision):
            self._own_decisions.add(number)
            return
        self.saw(query, number)
        if isinstance(value, SearchStarted | SearchContinued):
            self._running[query] = number

    def check(self, db: Database, query: int, value: Event | Decision) -> None:
        """A search has one writer at a time, and an undo counts on knowing every decision."""
        if isinstance(value, Undo):
            kinds = log.names(Decision) - log.names(RouteDecision)
            theirs = log.numbers(db, kinds, query) - self._own_decisions
            self._refuse_after(theirs, self._opened_at, f"Search {query} was reviewed")
        elif isinstance(value, SearchContinued) and query in self._seen:
            events = log.numbers(db, log.names(Event), query)
            self._refuse_after(events, self._seen[query], f"Search {query} has gone on")
        elif isinstance(value, Event) and query in self._running:
            runs = log.numbers(db, log.names(SearchContinued), query)
            self._refuse_after(runs, self._running[query], f"Search {query} was taken over")

    def _refuse_after(self, numbers: set[int], known: int, what: str) -> None:
        if max(numbers, default=0) > known:
            raise TracerError(
                f"{what} in another window or command that has {self._path} open. Nothing is "
                "lost: open the case again to see its work."
            )
