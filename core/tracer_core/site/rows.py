"""Values stored a row each, in columns named after their fields. Nested ones are JSON."""

from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from typing import Any, TypeVar

import msgspec
from sqlite_utils import Database

from tracer_core.model.clock import Clock
from tracer_core.model.network import Camera, Link
from tracer_core.model.recording import Recording

_TABLES = {Camera: "cameras", Link: "links", Clock: "clocks", Recording: "recordings"}
_NESTED = ("masks", "gaps", "pane")
Stored = TypeVar("Stored", Camera, Link, Clock, Recording)


def write_rows(db: Database, kind: type[Stored], values: Iterable[Stored]) -> None:
    """A value takes the place of a stored one with the same key."""
    names = [field.name for field in fields(kind)]
    changes = ", ".join(f"{name} = excluded.{name}" for name in names)
    db.conn.executemany(
        f"INSERT INTO {_TABLES[kind]} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))}) "
        f"ON CONFLICT DO UPDATE SET {changes}",
        ([_cell(name, getattr(value, name)) for name in names] for value in values),
    )


def read_rows(db: Database, kind: type[Stored]) -> tuple[Stored, ...]:
    """In the order that they were first written. Raises ValueError where one is damaged."""
    names = [field.name for field in fields(kind)]
    rows = db.execute(f"SELECT {', '.join(names)} FROM {_TABLES[kind]} ORDER BY rowid")
    values = [dict(zip(names, row, strict=True)) for row in rows]
    for name in set(names).intersection(_NESTED):
        decode = cache(msgspec.json.decode)  # nearly all are the same few texts
        for value in values:
            value[name] = decode(value[name])
    return tuple(msgspec.convert(values, list[kind]))  # type: ignore[valid-type]


def _cell(name: str, value: Any) -> Any:
    return msgspec.json.encode(value).decode() if name in _NESTED else value
