"""A case's searches and decisions, written as they happen and read back."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, get_args

import msgspec
from sqlite_utils import Database

from tracer_core.case.format import CASE_FILE
from tracer_core.model.clock import Clock
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Event, SearchStarted
from tracer_core.model.network import SiteMap
from tracer_core.model.recording import Recording
from tracer_core.model.review import Decision
from tracer_core.model.trajectory import Trajectory
from tracer_core.site.rows import read_rows, write_rows
from tracer_core.site.store import Site

_KINDS = {kind.__name__: kind for kind in get_args(Event | Decision)}


class Case:
    """Holds no connection between calls, so any thread may use it and a copy is always whole."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        if not os.path.isfile(self.path):  # noqa: PTH113 (Path.is_file raises if access is denied)
            raise TracerError(f"There is no case file at {self.path}.")
        with self._reading() as db:
            [(self.site_id, folder, from_case, site_map)] = db.execute("SELECT * FROM site")
            self.map = msgspec.json.decode(site_map, type=SiteMap)
        # A case and its site are often moved together.
        self.site_folders = (self.path.parent / from_case, Path(folder))

    @classmethod
    def create(cls, path: Path, site: Site) -> "Case":
        """Never replaces a file."""
        path = path.absolute()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(exist_ok=False)
        except OSError as error:
            raise TracerError(
                f"Cannot create the case {path}: {error.strerror}. Choose another name or folder."
            ) from error
        from_case = str(site.folder)
        with suppress(ValueError):  # on another Windows drive there is no relative path
            from_case = Path(os.path.relpath(site.folder, path.parent)).as_posix()
        try:
            with CASE_FILE.new(path) as db, db.atomic():
                row = [site.id, str(site.folder), from_case, _json(site.map)]
                db.execute("INSERT INTO site VALUES (?, ?, ?, ?)", row)
        except BaseException:
            path.unlink()
            raise
        return cls(path)

    def begin(self, started: SearchStarted, recording: Recording, clock: Clock) -> SearchStarted:
        """Store a new search. The event comes back with its query numbered and named."""
        with CASE_FILE.existing(self.path) as db, db.atomic():
            now = datetime.now(UTC).isoformat(timespec="seconds")
            row = [now, str(uuid.uuid4())]
            id_ = db.execute("INSERT INTO queries VALUES (NULL, ?, ?)", row).lastrowid
            assert id_ is not None
            query = replace(started.query, id=id_, name=started.query.name or f"Vehicle {id_}")
            started = replace(started, query=query)
            _insert(db, id_, started, [(recording, clock)])
        return started

    def append(self, query: int, event: Event, sources: Iterable[tuple[Recording, Clock]]) -> None:
        """Commit an event, with the recordings it cites and the clocks that timed them."""
        with CASE_FILE.existing(self.path) as db, db.atomic():
            _insert(db, query, event, sources)

    def log(self, decision: Decision) -> None:
        with CASE_FILE.existing(self.path) as db, db.atomic():
            row = [decision.query, type(decision).__name__, _json(decision)]
            db.execute("INSERT INTO decisions VALUES (NULL, ?, ?, ?)", row)

    def decisions(self, query: int) -> list[Decision]:
        """Oldest first."""
        with self._reading() as db:
            return _select(db, "decisions", query)

    def trajectories(self) -> list[Trajectory]:
        with self._reading() as db:
            queries = db.execute("SELECT id FROM queries ORDER BY id").fetchall()
            return [_fold(db, query) for (query,) in queries]

    def trajectory(self, query: int) -> Trajectory:
        with self._reading() as db:
            self._query_uuid(db, query)
            return _fold(db, query)

    def query_uuid(self, query: int) -> str:
        """What names the query outside this case, wherever the file is moved or copied."""
        with self._reading() as db:
            return self._query_uuid(db, query)

    def sources(self) -> list[tuple[Recording, Clock]]:
        """The recordings that the searches cite, each with the newest clock used for it."""
        with self._reading() as db:
            clocks = {c.camera: c for c in sorted(read_rows(db, Clock), key=lambda c: c.version)}
            return [(each, clocks[each.camera]) for each in read_rows(db, Recording)]

    def _query_uuid(self, db: Database, query: int) -> str:
        # Looked up here and not in SQL, which cannot take every number that a user may type.
        uuids: dict[int, str] = dict(db.execute("SELECT id, uuid FROM queries").fetchall())
        if query not in uuids:
            raise TracerError(f"{self.path} holds no search number {query}.")
        return uuids[query]

    @contextmanager
    def _reading(self) -> Iterator[Database]:
        with CASE_FILE.existing(self.path) as db:
            try:
                yield db
            except (msgspec.DecodeError, ValueError, KeyError, AttributeError) as error:
                raise CASE_FILE.damaged(self.path, error) from error


def _fold(db: Database, query: int) -> Trajectory:
    started, *later = _select(db, "events", query)
    trajectory = Trajectory(started, later + _select(db, "decisions", query))
    _ = trajectory.hits  # so that a hit whose candidate is missing shows as damage, here
    return trajectory


def _select(db: Database, table: str, query: int) -> list[Any]:
    rows = db.execute(f"SELECT kind, data FROM {table} WHERE query = ? ORDER BY id", [query])
    return [msgspec.json.decode(data, type=_KINDS[kind]) for kind, data in rows.fetchall()]


def _insert(
    db: Database, query: int, event: Event, sources: Iterable[tuple[Recording, Clock]]
) -> None:
    row = [query, type(event).__name__, _json(event)]
    db.execute("INSERT INTO events VALUES (NULL, ?, ?, ?)", row)
    for recording, clock in sources:
        write_rows(db, Recording, [recording])
        write_rows(db, Clock, [clock])
        used = [query, clock.camera, clock.version]
        db.execute("INSERT OR IGNORE INTO query_clocks VALUES (?, ?, ?)", used)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
