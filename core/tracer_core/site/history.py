"""A site's history, in batches that can be taken out again, and the predictor trained on it."""

import hashlib
import os
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path

import msgspec
from sqlite_utils import Database

from tracer_core.model.clock import Clock, ClockMethod, is_timed_by_hits
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Visit
from tracer_core.model.trips import trips_in
from tracer_core.site.database import SITE_FILE
from tracer_core.site.limits import MAX_VISITS
from tracer_core.site.rows import read_rows
from tracer_core.site.shared_visits import counted_once


@dataclass(frozen=True)
class Batch:
    """Visits added together. `query` is the UUID of the query whose confirmed route they are.

    An `id` is never used again, so a later batch always has a higher one.
    """

    id: int
    source: str
    added_s: float
    vehicles: int
    visits: int
    digest: str
    query: str | None


@dataclass(frozen=True)
class Addition:
    """`is_new` is false where the site held these very visits already, as `batch`."""

    batch: Batch
    is_new: bool


@dataclass(frozen=True)
class StoredPredictor:
    """Only a predictor that cannot be counted afresh from history has `weights`."""

    kind: str
    weights: bytes | None


@dataclass(frozen=True)
class Snapshot:
    """History at one instant, with the visits that imported batches share counted once.

    `learned` has the batches that belong to a query. A vehicle's id starts with its batch's, so
    that no two merge for having the same name. `clocks` are those in force, by camera.
    """

    batches: tuple[Batch, ...]
    imported: list[Visit]
    learned: dict[Batch, list[Visit]]
    predictor: StoredPredictor | None
    clocks: Mapping[str, Clock]

    @property
    def visits(self) -> list[Visit]:
        return self.without(None)

    def without(self, batch: Batch | None) -> list[Visit]:
        """All visits to learn from, but those of one learned batch."""
        learned = (visits for each, visits in self.learned.items() if each != batch)
        return [*self.imported, *chain.from_iterable(map(self._cut_at_estimates, learned))]

    def _cut_at_estimates(self, visits: list[Visit]) -> Iterator[Visit]:
        """A move timed by an offset from hits would make those hits' own times the usual ones.

        The stored route stays whole, so that the move counts once the clock is checked.
        """
        if all(clock.method is not ClockMethod.FROM_HITS for clock in self.clocks.values()):
            yield from visits
            return
        for number, trip in enumerate(trips_in(visits)):
            cuts = (
                at
                for at, (left, met) in enumerate(pairwise(trip), start=1)
                if is_timed_by_hits(left.camera, met.camera, self.clocks)
            )
            for start, end in pairwise([0, *cuts, len(trip)]):
                part = f"{trip[0].vehicle}/{number}/{start}"
                if end - start > 1:
                    yield from (replace(visit, vehicle=part) for visit in trip[start:end])


class HistoryStore:
    """Holds no connection between calls, so any thread may use it."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def batches(self) -> tuple[Batch, ...]:
        """Oldest first."""
        with SITE_FILE.existing(self._file) as db:
            return _batches(db)

    def snapshot(self) -> Snapshot:
        select = "SELECT batch, batch || ':' || vehicle, camera, enter_s, leave_s FROM visits"
        visits = defaultdict(list)
        with SITE_FILE.existing(self._file) as db, db.atomic():
            predictor = db.execute("SELECT kind, weights FROM predictor").fetchone()
            batches = _batches(db)
            clocks = sorted(read_rows(db, Clock), key=lambda clock: clock.version)
            for batch, *row in db.execute(f"{select} ORDER BY rowid"):
                visits[batch].append(Visit(*row))
        # Each batch keeps all its rows, so that removing one leaves the other whole.
        imported = counted_once([visits[each.id] for each in batches if not each.query])
        learned = {each: visits[each.id] for each in batches if each.query}
        stored = StoredPredictor(*predictor) if predictor else None
        return Snapshot(batches, imported, learned, stored, {c.camera: c for c in clocks})

    def add(self, visits: Sequence[Visit], source: str, query: str | None = None) -> Addition:
        """A query's route replaces the one stored for it before."""
        digest = _digest(visits)
        with SITE_FILE.writing(self._file) as db:
            for batch in _batches(db):
                if (batch.digest, batch.query) == (digest, query):
                    return Addition(batch, is_new=False)
                if query and batch.query == query:
                    _delete(db, batch)
            total = len(visits) + sum(batch.visits for batch in _batches(db))
            if total > MAX_VISITS:
                raise TracerError(
                    f"With {source}, the history of {self._file.parent} would have {total:,} rows, "
                    f"over the limit of {MAX_VISITS:,}. Remove an old batch first."
                )
            return Addition(insert_batch(db, visits, source, query), is_new=True)

    def remove(self, batch_id: int) -> Batch:
        with SITE_FILE.writing(self._file) as db:
            for batch in _batches(db):
                if batch.id == batch_id:
                    _delete(db, batch)
                    return batch
        raise TracerError(f"The history of {self._file.parent} has no batch number {batch_id}.")

    def store_predictor(self, predictor: StoredPredictor, trained_on: Sequence[Batch]) -> None:
        with SITE_FILE.writing(self._file) as db:
            if not set(trained_on) <= set(_batches(db)):
                raise TracerError(
                    f"History was removed from {self._file.parent} during training. Train again."
                )
            last_batch = max((batch.id for batch in trained_on), default=0)
            db.execute("DELETE FROM predictor")
            row = [predictor.kind, last_batch, predictor.weights]
            db.execute("INSERT INTO predictor VALUES (?, ?, ?)", row)


def insert_batch(
    db: Database, visits: Sequence[Visit], source: str, query: str | None = None
) -> Batch:
    source = os.fsencode(source).decode(errors="replace")  # a file's name need not be Unicode
    vehicles = len({visit.vehicle for visit in visits})
    row = (source, time.time(), vehicles, len(visits), _digest(visits), query)
    id_ = db.execute("INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
    assert id_ is not None
    db.conn.executemany(
        "INSERT INTO visits VALUES (?, ?, ?, ?, ?)", ((id_, *_row(visit)) for visit in visits)
    )
    return Batch(id_, *row)


def _batches(db: Database) -> tuple[Batch, ...]:
    columns = "id, source, added_s, vehicles, visits, digest, query"
    return tuple(Batch(*row) for row in db.execute(f"SELECT {columns} FROM batches ORDER BY id"))


def _delete(db: Database, batch: Batch) -> None:
    db.execute("DELETE FROM visits WHERE batch = ?", [batch.id])
    db.execute("DELETE FROM batches WHERE id = ?", [batch.id])
    # Weights cannot unlearn a batch, so they go with it.
    db.execute("DELETE FROM predictor WHERE weights IS NOT NULL AND last_batch >= ?", [batch.id])


def _digest(visits: Sequence[Visit]) -> str:
    """The same for the same visits, in whatever order and from whatever file."""
    return hashlib.sha256(msgspec.json.encode(sorted(map(_row, visits)))).hexdigest()


def _row(visit: Visit) -> tuple[str, str, float, float]:
    return visit.vehicle, visit.camera, float(visit.enter_s), float(visit.leave_s)
