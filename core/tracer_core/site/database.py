"""The SQLite file of a site: its tables, its format version and connections to it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from sqlite_utils import Database, Migrations

from tracer_core.model.errors import TracerError

FILE_NAME = "site.sqlite"
FORMAT_VERSION = 1  # each migration stamps the next one
_APPLICATION_ID = int.from_bytes(b"TrcS")
_LOCK_WAIT_S = 30.0

_migrations = Migrations("site")

_FIRST_TABLES = """
    CREATE TABLE site (id TEXT NOT NULL, name TEXT NOT NULL, timezone TEXT NOT NULL);
    CREATE TABLE cameras (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, latitude REAL, longitude REAL, heading_deg REAL);
    CREATE TABLE links (
        source TEXT NOT NULL REFERENCES cameras, target TEXT NOT NULL REFERENCES cameras,
        PRIMARY KEY (source, target));
    CREATE TABLE roads (points TEXT NOT NULL, name TEXT NOT NULL);
    CREATE TABLE clocks (
        camera TEXT NOT NULL REFERENCES cameras, version INTEGER NOT NULL, offset_s REAL NOT NULL,
        PRIMARY KEY (camera, version));
    CREATE TABLE recordings (
        id INTEGER PRIMARY KEY, camera TEXT NOT NULL REFERENCES cameras, path TEXT NOT NULL,
        recorder_start_s REAL NOT NULL, duration_s REAL NOT NULL,
        width INTEGER NOT NULL, height INTEGER NOT NULL);
    CREATE TABLE visits (
        vehicle TEXT NOT NULL, camera TEXT NOT NULL REFERENCES cameras,
        enter_s REAL NOT NULL, leave_s REAL NOT NULL);
    CREATE TABLE calibrations (number INTEGER PRIMARY KEY, models TEXT NOT NULL, data BLOB NOT NULL)
"""


@_migrations()
def create_tables(db: Database) -> None:
    for statement in _FIRST_TABLES.split(";"):
        db.execute(statement)
    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    db.execute("PRAGMA user_version = 1")


@contextmanager
def new_database(file: Path) -> Iterator[Database]:
    with _connect(file, "rwc") as db:
        _migrations.apply(db)
        yield db


@contextmanager
def existing_database(file: Path) -> Iterator[Database]:
    """Brings an older format up to date. Never creates the file."""
    with _connect(file, "rw") as db:
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise TracerError(f"{file} is not a Tracer site. Choose another folder.")
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise TracerError(
                f"{file} was made by a newer Tracer (format {version}; this one reads up to "
                f"{FORMAT_VERSION}). Update Tracer to open it."
            )
        if version < FORMAT_VERSION:
            _migrations.apply(db)
        yield db


def damaged(file: Path, error: Exception) -> TracerError:
    return TracerError(
        f"{file} is damaged or is not a Tracer site ({error}). "
        "Restore a copy of it, or create the site again."
    )


@contextmanager
def _connect(file: Path, mode: str) -> Iterator[Database]:
    # Path.as_uri() would turn a network share into a host name, which SQLite refuses.
    uri = f"file:{quote(os.fsencode(file), safe='')}?mode={mode}"
    try:
        with closing(sqlite3.connect(uri, uri=True, timeout=_LOCK_WAIT_S)) as connection:
            yield Database(connection, execute_plugins=False)
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
        if code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise damaged(file, error) from error
        raise TracerError(
            f"Cannot use the site file {file}: {error}. Check that its drive is connected and has "
            "room, that you may write to it, and that no other program holds it."
        ) from error
