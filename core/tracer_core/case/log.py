"""The log of a case: rows that are only ever added, each hashed with the one before."""

import hashlib
from collections.abc import Iterable
from datetime import UTC, datetime
from types import UnionType
from typing import Any, NamedTuple, get_args

import msgspec
from sqlite_utils import Database

from tracer_core.case.analyst import analyst_name
from tracer_core.model.audit import Logged
from tracer_core.model.errors import TracerError

KINDS = {kind.__name__: kind for kind in get_args(Logged)}
_DECODERS = {name: msgspec.json.Decoder(kind) for name, kind in KINDS.items()}


class Row(NamedTuple):
    """`edition` numbers the copy of the site whose clocks gave the times in `data`."""

    id: int
    query: int | None
    kind: str
    edition: int
    time: str
    who: str
    hash: str
    data: str

    @property
    def value(self) -> Any:
        return _DECODERS[self.kind].decode(self.data)

    def hash_after(self, previous: str) -> str:
        query = "" if self.query is None else self.query
        parts = previous, self.id, query, self.kind, self.edition, self.time, self.who, self.data
        return hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()


COLUMNS = ", ".join(Row._fields)


def head(db: Database) -> tuple[int, str]:
    """The last entry's number and hash. Kept apart, so that entries cut off the end are missed."""
    [(id_, hash_)] = db.execute("SELECT id, hash FROM head")
    return id_, hash_


def add(db: Database, edition: int, value: Logged, query: int | None = None) -> int:
    """Within the caller's transaction. Returns the entry's number."""
    last, previous = head(db)
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    try:
        data = msgspec.json.encode(value).decode()
    except UnicodeEncodeError as error:
        raise TracerError(
            f"The case cannot log {error.object!a}, which is not valid text. Use another name."
        ) from error
    row = Row(last + 1, query, type(value).__name__, edition, now, analyst_name(), "", data)
    row = row._replace(hash=row.hash_after(previous))
    db.execute(f"INSERT INTO log ({COLUMNS}) VALUES ({', '.join('?' * len(row))})", row)
    db.execute("UPDATE head SET id = ?, hash = ?", [row.id, row.hash])
    return row.id


def names(kinds: type | UnionType) -> set[str]:
    each = (kinds,) if isinstance(kinds, type) else get_args(kinds)
    return {kind.__name__ for kind in each}


def rows(db: Database, kinds: Iterable[str], query: int | None = None) -> list[Row]:
    """Of one query, or of none. Oldest first."""
    where, values = _matching(kinds, query)
    found = db.execute(f"SELECT {COLUMNS} FROM log WHERE {where}", values)
    # Sorted here, since SQLite would sort the pictures too, in a temporary file.
    return sorted(map(Row._make, found))


def numbers(db: Database, kinds: Iterable[str], query: int) -> set[int]:
    where, values = _matching(kinds, query)
    return {id_ for (id_,) in db.execute(f"SELECT id FROM log WHERE {where}", values)}


def last_query(db: Database) -> int:
    [(last,)] = db.execute("SELECT max(query) FROM log")
    return int(last or 0)


def _matching(kinds: Iterable[str], query: int | None) -> tuple[str, list[object]]:
    wanted = list(kinds)
    return f"query IS ? AND kind IN ({', '.join('?' * len(wanted))})", [query, *wanted]
