"""Checking a case's log against its hashes. It trusts no row, and changes nothing."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sqlite_utils import Database

from tracer_core.case import log
from tracer_core.case.format import CASE_FILE
from tracer_core.case.site_copy import copy_digest
from tracer_core.model.audit import SiteCopied
from tracer_core.model.audit_words import words_for
from tracer_core.model.progress import OnProgress, Progress

_ROWS_AT_ONCE = 200  # between these, a running search may write
_LONGEST_WORDS = 160


@dataclass
class LogCheck:
    """`numbers` gives each entry's number by its hash. `changes` are in plain words."""

    last: int
    head: str
    numbers: dict[str, int] = field(default_factory=dict)
    changes: list[str] = field(default_factory=list)


def check_log(path: Path, on_progress: OnProgress) -> LogCheck:
    with CASE_FILE.existing(path) as db, CASE_FILE.parsing(path):
        db.conn.text_factory = lambda text: text.decode(errors="replace")
        with db.atomic():
            check = LogCheck(*log.head(db))
            check.changes += _changes_outside_chain(db, check.last)
        number, previous = 0, ""
        for row in _rows(db, check.last, on_progress):
            if row.id > number + 1:
                check.changes.append(_deleted(number + 1, row.id - 1))
            elif row.hash != row.hash_after(previous):
                check.changes.append(f"{_named(row)} was edited or inserted.")
            number, previous = row.id, row.hash
            check.numbers[str(row.hash)] = row.id
        if number < check.last:
            check.changes.append(_deleted(number + 1, check.last))
        elif previous != check.head:
            check.changes.append("The head is not the hash of the last entry: one was replaced.")
    return check


def _changes_outside_chain(db: Database, last: int) -> Iterator[str]:
    for (fault,) in db.execute("PRAGMA integrity_check(3)").fetchall():
        if fault != "ok":
            yield f"The file is damaged ({' '.join(fault.split())})."
    outside = db.execute(f"SELECT {log.COLUMNS} FROM log WHERE id < 1 OR id > ?", [last])
    for row in map(log.Row._make, outside.fetchall()):
        yield f"{_named(row)} was inserted."
    logged = None
    with suppress(ValueError, TypeError, LookupError):
        logged = log.rows(db, log.names(SiteCopied))[-1].value.sha256
    if logged != copy_digest(db):
        yield "The case's copy of its site (map, recordings and clocks) is not the one logged."


def _rows(db: Database, last: int, on_progress: OnProgress) -> Iterator[log.Row]:
    done = 0
    select = f"SELECT {log.COLUMNS} FROM log WHERE id > ? AND id <= ? ORDER BY id LIMIT ?"
    while rows := db.execute(select, [done, last, _ROWS_AT_ONCE]).fetchall():
        on_progress(Progress("Checking the log", done / last))
        yield from map(log.Row._make, rows)
        done = rows[-1][0]


def _deleted(first: int, last: int) -> str:
    return (
        f"Entry {first} was deleted."
        if first == last
        else f"Entries {first} to {last} were deleted."
    )


def _named(row: log.Row) -> str:
    what = "unreadable"
    with suppress(ValueError, TypeError, LookupError):
        what = words_for(row.value)[:_LONGEST_WORDS]
    search = "" if row.query is None else f" of search {row.query}"
    return f"Entry {row.id} ({row.kind}{search}, now: {what})"
