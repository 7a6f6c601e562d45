"""PVSS's indexer: a coarse level of looks and a fine level of plates, made from the tracks."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from tracer_core.index.finding.level import Level
from tracer_core.index.finding.looks import Looks
from tracer_core.index.finding.sketches import Sketcher
from tracer_core.index.store import TrackStore
from tracer_core.model.errors import TracerError
from tracer_core.model.folders import may_write_in
from tracer_core.model.plates import FINGERPRINT_SIZE
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.tracks import Headings
from tracer_core.vision.calibration import Calibration
from tracer_core.vision.features import Layout

STAGE = "Preparing the index for searching"
_PREFIX = "levels-"
_TRACKS_AT_ONCE = 256  # few enough to stay in the processor's cache
_PLATES_AT_ONCE = 20_000
_WAIT_S = 0.1


class Indexer:
    """The levels for one calibration, valid until something is deleted from the index."""

    def __init__(self, store: TrackStore, number: int, calibration: Calibration) -> None:
        self._store, self._calibration = store, calibration
        self.deletions = store.revision()[0]
        self.sketcher = Sketcher(Layout.of(calibration.sample.features.shape[1]))
        parent = store.derived_folder
        if not may_write_in(parent if parent.exists() else parent.parent):
            parent = Path(tempfile.mkdtemp(prefix="tracer-levels-"))
            weakref.finalize(self, shutil.rmtree, parent, ignore_errors=True)
        self._folder = parent / f"{_PREFIX}{number}-{self.deletions}"
        self.coarse = Level(self._folder, "coarse", self.sketcher.widths)
        self.fine = Level(self._folder, "fine", {"plate": FINGERPRINT_SIZE})

    def reload(self) -> None:
        self.coarse.reload()
        self.fine.reload()

    def update(self, headings: Headings, on_progress: OnProgress) -> None:
        """`headings` hold at least the tracks that the levels lack. What was done is kept."""
        self.reload()
        if not len(headings.ids) or headings.ids[-1] <= self.coarse.last_id:
            return
        try:
            with self._locked(on_progress):
                self.reload()
                self._add_plates(on_progress)  # first, since the coarse level says how far both are
                self._add_looks(headings, on_progress)
        except OSError as error:
            raise TracerError(
                f"Cannot write to {self._folder.parent}: {error.strerror}. Check that its drive "
                "has room, and search again."
            ) from error

    @contextmanager
    def _locked(self, on_progress: OnProgress) -> Iterator[None]:
        if not self._folder.exists():
            for outdated in self._folder.parent.glob(f"{_PREFIX}*"):
                shutil.rmtree(outdated, ignore_errors=True)  # another window may have it open
            self._folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._folder / "lock")
        while not lock.is_locked:
            on_progress(Progress(STAGE))
            with suppress(Timeout):
                lock.acquire(_WAIT_S)
        try:
            yield
        finally:
            lock.release()

    def _add_plates(self, on_progress: OnProgress) -> None:
        after_id = self.fine.last_id
        while rows := self._store.fingerprints_after(after_id, _PLATES_AT_ONCE):
            on_progress(Progress(STAGE))
            after_id = rows[-1][0]
            if pictured := {id_: blob for id_, blob in rows if blob}:
                codes = np.frombuffer(b"".join(pictured.values()), np.int8)
                self.fine.append(
                    np.array(list(pictured)), {"plate": codes.reshape(-1, FINGERPRINT_SIZE)}
                )

    def _add_looks(self, headings: Headings, on_progress: OnProgress) -> None:
        names = [camera.id for camera in self._store.site.map.cameras]
        while True:
            ids, features = self._store.features_after(self.coarse.last_id, _TRACKS_AT_ONCE)
            known = int(np.searchsorted(ids, headings.ids[-1], "right"))
            if not known:
                return
            rows, features = np.searchsorted(headings.ids, ids[:known]), features[:known]
            on_progress(Progress(STAGE, int(rows[0]) / len(headings.ids)))
            cameras = [names[number] for number in headings.cameras[rows]]
            looks = Looks.of(self._calibration, features, cameras)
            self.coarse.append(ids[:known], self.sketcher.columns(looks))
