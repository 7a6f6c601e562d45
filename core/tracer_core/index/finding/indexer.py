"""PVSS's indexer: a coarse level of looks and a fine level of plates, made from the tracks."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from tracer_core.index.finding.level import Codes, Level, codes_of
from tracer_core.index.store import TrackStore
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Floats
from tracer_core.model.plates import FINGERPRINT_SIZE
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.tracks import Headings
from tracer_core.vision.calibration import Calibration
from tracer_core.vision.features import COLOUR_NAMES, Layout
from tracer_core.vision.paint import may_be

# A similarity is off by about one over the root of this, and a scan takes time in proportion.
SKETCH_SIZE = 512
STAGE = "Preparing the index for searching"
_PREFIX = "levels-"
_TRACKS_AT_ONCE = 256  # few enough to stay in the processor's cache
_PLATES_AT_ONCE = 20_000
_WAIT_S = 0.1


def vectors_at(calibration: Calibration, features: Floats, cameras: Sequence[str]) -> Floats:
    """Calibrated, each row for its own camera."""
    names, features = np.array(cameras), features.astype(np.float32)
    parts = {at: calibration.vectors(features[names == at], at) for at in set(cameras)}
    if len(parts) == 1:
        return parts[cameras[0]]
    vectors = np.empty((len(features), parts[cameras[0]].shape[1]), np.float32)
    for camera, part in parts.items():
        vectors[names == camera] = part
    return vectors


class Indexer:
    """The levels for one calibration, valid until something is deleted from the index."""

    def __init__(self, store: TrackStore, number: int, calibration: Calibration) -> None:
        self._store, self._calibration = store, calibration
        self.deletions = store.revision()[0]
        self._layout = layout = Layout.of(calibration.sample.features.shape[1])
        self._signs = np.random.default_rng(0).choice(np.float32([-1, 1]), layout.detail.stop)
        parent = store.derived_folder
        if not os.access(parent if parent.exists() else parent.parent, os.W_OK):
            self._scratch = tempfile.TemporaryDirectory(prefix="tracer-levels-")
            parent = Path(self._scratch.name)
        self._folder = parent / f"{_PREFIX}{number}-{self.deletions}"
        widths = {"detail": SKETCH_SIZE, "colours": len(COLOUR_NAMES)}
        if layout.has_heads:
            widths["outline"] = layout.shape.stop - layout.body.start
        self.coarse = Level(self._folder, "coarse", widths)
        self.fine = Level(self._folder, "fine", {"plate": FINGERPRINT_SIZE})

    def codes(self, vectors: Floats) -> dict[str, Codes]:
        """The coarse level's columns that are searched, for calibrated vectors.

        Detail is folded onto itself with random signs, which keeps dot products on average.
        """
        signed = vectors[:, self._layout.detail] * self._signs
        sketch = np.zeros((len(vectors), SKETCH_SIZE), np.float32)
        for first in range(0, signed.shape[1], SKETCH_SIZE):
            fold = signed[:, first : first + SKETCH_SIZE]
            sketch[:, : fold.shape[1]] += fold
        codes = {"detail": codes_of(sketch)}
        if self._layout.has_heads:
            codes["outline"] = codes_of(vectors[:, self._layout.body.start :])
        return codes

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
            codes = self.codes(vectors_at(self._calibration, features, cameras))
            colours = np.column_stack([may_be(features, name) for name in COLOUR_NAMES])
            self.coarse.append(ids[:known], codes | {"colours": colours.astype(np.int8)})
