"""A case's searches, decisions and other entries, logged as they happen and read back."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from tracer_core.case import log
from tracer_core.case.format import CASE_FILE
from tracer_core.case.log import Row
from tracer_core.case.sharing import Sharing
from tracer_core.case.site_copy import SiteCopy, cited, encoded, read_copy, store_copy
from tracer_core.case.timing import Retiming, row_reader
from tracer_core.case.versions import note_version
from tracer_core.model.audit import (
    CaseDetails,
    Entry,
    HashedFile,
    LogEntry,
    SiteCopied,
    SourceCited,
    SourcesHashed,
)
from tracer_core.model.clock import Clock
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Event, RoundDone, SearchContinued, SearchEnded, SearchStarted
from tracer_core.model.network import SiteMap
from tracer_core.model.recording import Recording
from tracer_core.model.review import Decision, RouteDecision
from tracer_core.model.trajectory import Trajectory
from tracer_core.site.sqlite_file import CannotWrite
from tracer_core.site.store import Site

Sources = Iterable[tuple[Recording, Clock]]
_STEPS = log.names(Event) - log.names(SearchStarted | SearchContinued | SearchEnded)


class Case:
    """Holds no connection between calls, so any thread may use it and a copy is always whole.

    It reads and writes times on the clocks that it had when opened or last told to `follow`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        if not os.path.isfile(self.path):  # noqa: PTH113 (Path.is_file raises if access is denied)
            raise TracerError(f"There is no case file at {self.path}.")
        with self._reading() as db:
            [(self.site_id, folder, from_case)] = db.execute(
                "SELECT id, folder, from_case FROM site"
            )
            edition, self._copy = read_copy(db)
            self._cited = cited(db)
            self._sharing = Sharing(self.path, log.head(db)[0])
        self._edition: int | None = edition  # None while the file lacks this copy of the site
        self._lock = threading.RLock()
        # A case and its site are often moved together.
        self.site_folders = (self.path.parent / from_case, Path(folder))

    @classmethod
    def create(cls, path: Path, site: Site) -> "Case":
        """Never replaces a file."""
        path = path.absolute()
        from_case = str(site.folder)
        with suppress(ValueError):  # on another Windows drive there is no relative path
            from_case = Path(os.path.relpath(site.folder, path.parent)).as_posix()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with CASE_FILE.appearing(path) as db:
                row = [site.id, str(site.folder), from_case, encoded(SiteCopy(site.map, (), {}))]
                db.execute("INSERT INTO site VALUES (?, ?, ?, 0, ?)", row)
                store_copy(db, SiteCopy(site.map, site.recordings, site.clocks))
        except OSError as error:
            raise TracerError(
                f"Cannot create the case {path}: {error.strerror}. Choose another name or folder."
            ) from error
        return cls(path)

    @property
    def map(self) -> SiteMap:
        """The site's, with any camera that the case cites and the site has since lost."""
        return self._copy.map

    @property
    def clocks(self) -> dict[str, Clock]:
        return self._copy.clocks

    @property
    def recordings(self) -> tuple[Recording, ...]:
        """All the site's, cited or not."""
        return self._copy.recordings

    def open_site(self) -> Site:
        """Raises TracerError with why it cannot be had."""
        problem = (
            f"Its site is no longer in {self.site_folders[-1]}. Connect that drive or put the "
            "folder back, then open the case again."
        )
        for folder in filter(os.path.exists, self.site_folders):
            try:
                if (site := Site.open(folder)).id == self.site_id:
                    return site
                problem = f"The site in {folder} is not the one this case was made on."
            except TracerError as error:
                problem = str(error)
        raise TracerError(problem)

    def follow(self, site: Site) -> None:
        """Take the site as it is now. A case that cannot be written stores it when it next can."""
        copy = SiteCopy(site.map, site.recordings, site.clocks)
        lost = {each.camera for id_, each in self._cited.items() if id_ not in copy.by_id}
        if self._cited:  # a search may have weighed such a camera without citing its footage
            lost |= {each.camera.id for each in site.map.retired if not each.was_merged}
        with self._lock:
            # Taken even if equal: it shares the site's recordings, of which there may be many.
            before, self._copy = self._copy, copy.keeping(lost, self._copy)
            if self._copy != before:
                self._edition = None
                with suppress(CannotWrite), self._writing(()):
                    pass

    def begin(self, started: SearchStarted, recording: Recording, clock: Clock) -> SearchStarted:
        """Store a new search. The event comes back with its query numbered and named."""
        with self._writing([(recording, clock)]) as (db, edition):
            note_version(db, edition)
            id_ = log.last_query(db) + 1
            query = replace(started.query, id=id_, name=started.query.name or f"Vehicle {id_}")
            started = replace(started, query=query)
            self._sharing.wrote(id_, started, log.add(db, edition, started, id_))
        return started

    def append(self, query: int, event: Event | Decision, sources: Sources) -> None:
        """Commit an event, with the recordings it cites and the clocks that timed them."""
        with self._writing(sources) as (db, edition):
            self._sharing.check(db, query, event)
            if isinstance(event, SearchContinued):
                note_version(db, edition)
            self._sharing.wrote(query, event, log.add(db, edition, event, query))

    def log(self, decision: Decision, sources: Sources = ()) -> None:
        self.append(decision.query, decision, sources)

    def record(self, entry: Entry, sources: Sources = ()) -> None:
        """Log something that belongs to no search."""
        with self._writing(sources) as (db, edition):
            log.add(db, edition, entry)

    def decisions(self, query: int) -> list[Decision]:
        """Oldest first."""
        with self._reading() as db:
            return list(map(row_reader(db, self._copy), log.rows(db, log.names(Decision), query)))

    def queries(self) -> range:
        with self._reading() as db:
            return range(1, log.last_query(db) + 1)

    def trajectories(self, rounds: bool = True) -> list[Trajectory]:
        return [self.trajectory(query, rounds) for query in self.queries()]

    def trajectory(self, query: int, rounds: bool = True) -> Trajectory:
        """The rounds are most of a search, and a review needs none."""
        kinds = log.names(Event) if rounds else log.names(Event) - log.names(RoundDone)
        # An undo counts places, and whoever holds a trajectory is not told of route decisions.
        decided = log.names(Decision) - log.names(RouteDecision)
        with self._reading() as db:
            self._require(db, query)
            events, read = log.rows(db, kinds, query), row_reader(db, self._copy)
            started, *later = map(read, events + log.rows(db, decided, query))
            trajectory = Trajectory(started, later)
            _ = trajectory.hits  # so that a hit whose candidate is missing shows as damage, here
        if rounds:
            self._sharing.saw(query, events[-1].id)
        return trajectory

    def query_uuid(self, query: int) -> str:
        """What names the query outside this case, wherever the file is moved or copied."""
        with self._reading() as db:
            return self._start(db, query).hash

    def changes_since(self, query: int) -> tuple[Retiming, list[SiteCopied]]:
        """How the clocks, and the rest of the site, have changed since the search began."""
        with self._reading() as db:
            edition, read = self._start(db, query).edition, row_reader(db, self._copy)
            copies = [read(r) for r in log.rows(db, log.names(SiteCopied)) if r.edition > edition]
            return Retiming(db, edition, self._copy), copies

    def sources(self) -> list[tuple[Recording, Clock]]:
        """The recordings that the case cites, and their clocks."""
        with self._reading() as db:
            recordings = [self._copy.by_id.get(id_, each) for id_, each in cited(db).items()]
        return [(each, self._copy.clock(each.camera)) for each in recordings]

    def source_hashes(self) -> dict[int, HashedFile]:
        """The earliest of each recording that has one, by its id."""
        newest_first = reversed(self._entries(SourcesHashed))
        return {id_: file for entry in newest_first for id_, file in entry.files.items()}

    def details(self) -> CaseDetails:
        return next(reversed(self._entries(CaseDetails)), CaseDetails())

    def log_entries(self) -> list[LogEntry]:
        """Oldest first, without the steps that lie between a search's start and its end."""
        kinds = set(log.KINDS) - _STEPS
        with self._reading() as db:
            queries, read = (None, *range(1, log.last_query(db) + 1)), row_reader(db, self._copy)
            return [
                LogEntry(
                    r.id,
                    datetime.fromisoformat(r.time).timestamp(),
                    r.who,
                    r.query,
                    read(r),
                    r.hash,
                )
                for r in sorted(row for query in queries for row in log.rows(db, kinds, query))
            ]

    def log_head(self) -> str:
        """The hash that stands for everything logged so far."""
        with self._reading() as db:
            return log.head(db)[1]

    def _entries(self, kind: type) -> list[Any]:
        with self._reading() as db:
            return [row.value for row in log.rows(db, log.names(kind))]

    def _start(self, db: Database, query: int) -> Row:
        self._require(db, query)
        [row] = log.rows(db, log.names(SearchStarted), query)
        return row

    def _require(self, db: Database, query: int) -> None:
        if not 1 <= query <= log.last_query(db):
            raise TracerError(f"{self.path} holds no search number {query}.")

    @contextmanager
    def _writing(self, sources: Sources) -> Iterator[tuple[Database, int]]:
        """One transaction, in which the sources are cited. Gives the edition to write under."""
        used = sorted(sources, key=lambda source: source[0].id)
        with self._lock:
            if newer := {c.camera: c for _, c in used if c != self._copy.clock(c.camera)}:
                self._copy, self._edition = replace(self._copy, clocks=self.clocks | newer), None
            with CASE_FILE.writing(self.path) as db, CASE_FILE.parsing(self.path):
                edition = self._edition or store_copy(db, self._copy)
                known = self._cited if self._edition else cited(db)
                new = {each.id: each for each, _ in used if known.get(each.id) != each}
                for recording in new.values():
                    log.add(db, edition, SourceCited(recording))
                yield db, edition
            self._edition, self._cited = edition, known | new

    @contextmanager
    def _reading(self) -> Iterator[Database]:
        with CASE_FILE.existing(self.path) as db, db.atomic(), CASE_FILE.parsing(self.path):
            yield db
