"""A kind of SQLite file that Tracer owns: recognised by its id, versioned and migrated."""

import os
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from sqlite_utils import Database, Migrations

from tracer_core.model.errors import TracerError

_LOCK_WAIT_S = 30.0
_DAMAGE = (
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
)
_ADVICE = {
    sqlite3.SQLITE_READONLY: "It or its folder is read-only. To change it, copy it to a folder "
    "that you may write to.",
    sqlite3.SQLITE_FULL: "Its drive is full. All that was saved before is safe: make room and try "
    "again.",
    sqlite3.SQLITE_BUSY: "Another program holds it. Close that one and try again.",
}
_OTHER_ADVICE = (
    "Check that its drive is connected and has room, that you may write to it and its folder, and "
    "that no other program holds it."
)


class CannotWrite(TracerError):
    """The file is read-only, locked, out of reach or on a full drive. It is as it was."""


@dataclass(frozen=True)
class FileKind:
    """Each migration stamps the next `user_version`; the last stamps `version`."""

    noun: str
    magic: bytes
    version: int
    migrations: Migrations

    @contextmanager
    def new(self, file: Path) -> Iterator[Database]:
        with self._connect(file, "rwc") as db:
            db.execute(f"PRAGMA application_id = {int.from_bytes(self.magic)}")
            self.migrations.apply(db)
            yield db

    @contextmanager
    def appearing(self, file: Path) -> Iterator[Database]:
        """As `new`, but the file appears whole or not at all. Raises OSError if it exists."""
        draft = file.with_name(f".tracer-{uuid.uuid4().hex}")
        try:
            draft.touch()
            with self.new(draft) as db, db.atomic():
                yield db
            file.touch(exist_ok=False)  # claims the name, as a rename alone would not
            draft.replace(file)
        except CannotWrite as error:
            raise CannotWrite(str(error).replace(str(draft), str(file))) from error
        finally:
            with suppress(OSError):
                draft.unlink()

    @contextmanager
    def existing(self, file: Path) -> Iterator[Database]:
        """Brings an older format up to date. Never creates the file."""
        with self._connect(file, "rw") as db:
            if db.execute("PRAGMA application_id").fetchone()[0] != int.from_bytes(self.magic):
                raise TracerError(f"{file} is not a Tracer {self.noun}. Choose another.")
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > self.version:
                raise TracerError(
                    f"{file} was made by a newer Tracer (format {version}; this one reads up to "
                    f"{self.version}). Update Tracer to open it."
                )
            if version < self.version:
                self.migrations.apply(db)
            yield db

    @contextmanager
    def writing(self, file: Path) -> Iterator[Database]:
        """One transaction that reads, then writes."""
        with self.existing(file) as db, db.conn:
            # The lock comes first: SQLite does not wait for one in a transaction that has read.
            db.conn.execute("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def parsing(self, file: Path) -> Iterator[None]:
        """Rows that do not hold what Tracer wrote count as damage."""
        try:
            yield
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise self.damaged(file, error) from error

    def damaged(self, file: Path, error: Exception) -> TracerError:
        return TracerError(
            f"{file} is damaged or is not a Tracer {self.noun} ({error}). Restore a copy of it."
        )

    @contextmanager
    def _connect(self, file: Path, mode: str) -> Iterator[Database]:
        # Path.as_uri() would turn a network share into a host name, which SQLite refuses.
        uri = f"file:{quote(os.fsencode(file), safe='')}?mode={mode}"
        try:
            with closing(sqlite3.connect(uri, uri=True, timeout=_LOCK_WAIT_S)) as connection:
                yield Database(connection, execute_plugins=False)
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
            if code in _DAMAGE:
                raise self.damaged(file, error) from error
            advice = _ADVICE.get(code, _OTHER_ADVICE)
            message = f"Cannot use the {self.noun} file {file}: {error}. {advice}"
            raise CannotWrite(message) from error
