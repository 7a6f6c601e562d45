"""Which version of Tracer ran each search."""

from collections import defaultdict
from collections.abc import Iterable
from importlib.metadata import version

from sqlite_utils import Database

from tracer_core.case import log
from tracer_core.model.audit import LogEntry, VersionUsed
from tracer_core.model.events import SearchContinued, SearchStarted


def note_version(db: Database, edition: int) -> None:
    """Within the transaction that starts or continues a search. Logs only a change."""
    running = VersionUsed(version("tracer"))
    logged = log.rows(db, log.names(VersionUsed))
    if not logged or logged[-1].value != running:
        log.add(db, edition, running)


def versions_by_query(entries: Iterable[LogEntry]) -> dict[int, list[str]]:
    """In the order of each search's runs."""
    versions, current = defaultdict(list), ""
    for entry in entries:
        if isinstance(entry.value, VersionUsed):
            current = entry.value.version
        elif current and entry.query and isinstance(entry.value, SearchStarted | SearchContinued):
            versions[entry.query].append(current)
    return dict(versions)
