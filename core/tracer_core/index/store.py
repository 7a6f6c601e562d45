"""A site's indexed tracks for one set of models."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tracer_core.index.catalogue import FEATURE_TYPE, IN_IDS, Catalogue, id_list
from tracer_core.index.database import DERIVED_FOLDER, FILE_NAME, INDEX_FILE
from tracer_core.index.sections import SLIVER_S, Section, Timetable, total_s, within, without
from tracer_core.model.errors import TracerError
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Headings, Holdings, Scope, Track
from tracer_core.site.store import Site

EVERYTHING = Scope()
_TRACKS_AT_ONCE = 500
_HEADING = np.dtype(
    {
        "names": ("id", "first", "start_s", "last", "end_s", "kind", "plate"),
        "formats": (np.int64, np.int64, float, np.int64, float, np.intp, object),
    }
)


class TrackStore:
    """Holds no connection between calls, so any thread may use it. With no file, it is empty.

    Ids only rise and are never used again. A track that grows is stored anew under a new id.
    """

    def __init__(self, site: Site, models: str) -> None:
        self.site, self.models = site, models
        self.timetable = Timetable(site)
        self.derived_folder = site.folder / DERIVED_FOLDER
        self._file = site.folder / FILE_NAME

    def revision(self) -> tuple[int, int]:
        """How many times the user has deleted from the index, and the highest id."""
        with self._reading() as catalogue:
            if catalogue is None:
                return 0, 0
            [(deletions, last_id)] = catalogue.db.execute(
                "SELECT deletions, (SELECT max(id) FROM tracks) FROM catalogues WHERE id = ?",
                [catalogue.id],
            )
        return deletions, last_id or 0

    def missing(self, scope: Scope = EVERYTHING) -> list[Section]:
        """The footage that is not indexed, camera by camera and in time order."""
        footage = self.timetable.sections(scope)
        return without(footage, self._indexed(footage))

    def indexed_spans(self, camera: str) -> list[Span]:
        """In time order, with those that adjoin as one."""
        footage = self.timetable.sections(Scope((camera,)))
        spans: list[Span] = []
        for span in map(self.timetable.span, within(footage, self._indexed(footage))):
            if spans and span.start_s - spans[-1].end_s < SLIVER_S:
                span = Span(spans.pop().start_s, span.end_s)
            spans.append(span)
        return spans

    def holdings(self, scope: Scope = EVERYTHING) -> Holdings:
        footage = self.timetable.sections(scope)
        indexed = within(footage, self._indexed(footage))
        with self._reading() as catalogue:
            counts = catalogue.count_in(indexed) if catalogue else (0, 0)
        return Holdings(total_s(footage), total_s(indexed), *counts)

    def ids(self, scope: Scope = EVERYTHING) -> list[int]:
        """Of the tracks in view at some time in the scope: camera by camera, in time order."""
        with self._reading() as catalogue:
            return catalogue.ids_in(self.timetable.sections(scope)) if catalogue else []

    def tracks(self, scope: Scope = EVERYTHING) -> Iterator[Track]:
        """In the order of `ids`, read a few hundred at a time."""
        ids = self.ids(scope)
        for first in range(0, len(ids), _TRACKS_AT_ONCE):
            yield from self.read(ids[first : first + _TRACKS_AT_ONCE])

    def read(self, ids: Sequence[int]) -> list[Track]:
        """In the order asked for, without those that are gone."""
        with self._reading() as catalogue:
            return catalogue.read(ids) if catalogue else []

    def headings(self, after_id: int = 0) -> Headings:
        rows = self._after(
            "SELECT id, first_recording, start_s, last_recording, end_s, kind, coalesce(plate, '') "
            "FROM tracks",
            after_id,
        )
        table = np.array(rows, _HEADING)
        numbers = {camera.id: number for number, camera in enumerate(self.site.map.cameras)}
        recordings, places = np.unique(table["first"], return_inverse=True)
        cameras = [numbers[self.timetable.camera(each)] for each in recordings.tolist()]
        return Headings(
            table["id"],
            np.array(cameras, np.intp)[places],
            self.timetable.wall_times_s(table["first"], table["start_s"]),
            self.timetable.wall_times_s(table["last"], table["end_s"]),
            table["kind"],
            table["plate"].tolist(),
        )

    def features_after(
        self, after_id: int, most: int
    ) -> tuple[NDArray[np.int64], NDArray[np.float16]]:
        """The ids and the features of the next `most` tracks, in order of id."""
        select = "SELECT id, features FROM tracks CROSS JOIN features ON track = id"
        return _matrix(self._after(select, after_id, most))

    def features(self, ids: Sequence[int]) -> tuple[NDArray[np.int64], NDArray[np.float16]]:
        """The ids that are still there, in order of id, and their features."""
        with self._reading() as catalogue:
            if catalogue is None:
                return _matrix([])
            select = (
                "SELECT id, features FROM tracks CROSS JOIN features ON track = id "
                f"WHERE catalogue = ? AND id {IN_IDS} ORDER BY id"
            )
            return _matrix(catalogue.db.execute(select, [catalogue.id, id_list(ids)]).fetchall())

    def fingerprints_after(self, after_id: int, most: int) -> list[tuple[int, bytes]]:
        """The id and the plate's fingerprint of the next `most` tracks that show a plate."""
        select = "SELECT id, fingerprint FROM tracks CROSS JOIN plates ON track = id"
        return self._after(select, after_id, most)

    @contextmanager
    def writing(self) -> Iterator[Catalogue]:
        """One transaction. Makes the file if there is none."""
        if not self._file.exists():
            _create(self._file)
        with INDEX_FILE.writing(self._file) as db:
            key = [self.site.id, self.models]
            db.execute("INSERT OR IGNORE INTO catalogues (site, models) VALUES (?, ?)", key)
            [(id_,)] = db.execute("SELECT id FROM catalogues WHERE site = ? AND models = ?", key)
            yield Catalogue(db, id_, self.timetable)

    @contextmanager
    def _reading(self) -> Iterator[Catalogue | None]:
        if not self._file.exists():
            yield None
            return
        with INDEX_FILE.existing(self._file) as db, db.atomic():
            key = [self.site.id, self.models]
            row = db.execute("SELECT id FROM catalogues WHERE site = ? AND models = ?", key)
            found = row.fetchone()
            yield Catalogue(db, found[0], self.timetable) if found else None

    def _indexed(self, footage: Sequence[Section]) -> list[Section]:
        with self._reading() as catalogue:
            return catalogue.sections({each.recording for each in footage}) if catalogue else []

    def _after(self, select: str, after_id: int, most: int = -1) -> list[Any]:
        with self._reading() as catalogue:
            if catalogue is None:
                return []
            chosen = f"{select} WHERE catalogue = ? AND id > ? ORDER BY id LIMIT ?"
            return catalogue.db.execute(chosen, [catalogue.id, int(after_id), most]).fetchall()


def _matrix(rows: Sequence[tuple[int, bytes]]) -> tuple[NDArray[np.int64], NDArray[np.float16]]:
    values = np.frombuffer(b"".join(blob for _, blob in rows), FEATURE_TYPE)
    ids = np.array([id_ for id_, _ in rows], np.int64)
    return ids, values.reshape(len(rows), -1 if rows else 0)


def _create(file: Path) -> None:
    """The file appears whole or not at all."""
    try:
        with suppress(FileExistsError), INDEX_FILE.appearing(file):  # another run may be first
            pass
    except OSError as error:
        raise TracerError(
            f"Cannot make the index in {file.parent}: {error.strerror}. Check that its drive has "
            "room, and that you may write to it."
        ) from error
