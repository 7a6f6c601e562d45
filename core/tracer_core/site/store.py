"""A site's values, written to its file and read back."""

import os
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from tracer_core.model.clock import Clock
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, SiteMap, Visit
from tracer_core.model.recording import Recording
from tracer_core.site.camera_ids import CameraIds
from tracer_core.site.database import FILE_NAME, SITE_FILE
from tracer_core.site.history import HistoryStore, insert_batch
from tracer_core.site.map_rows import read_map, write_map
from tracer_core.site.rows import read_rows, write_rows
from tracer_core.site.unpacked import follow_move


class Site:
    """Holds no connection between calls, so any thread may use it.

    `uncut` are the recordings of split screens that were cut into cameras, and of deleted cameras.
    They are no camera's any more, and stay so that the cases that cite them can still play them.
    """

    def __init__(
        self,
        folder: Path,
        id_: str,
        site_map: SiteMap,
        recordings: tuple[Recording, ...],
        clocks: dict[str, Clock],
    ) -> None:
        self.folder = folder
        self.id = id_
        self.map = site_map
        screens = {each.camera.id for each in site_map.retired}
        self.recordings = tuple(each for each in recordings if each.camera not in screens)
        self.uncut = tuple(each for each in recordings if each.camera in screens)
        self.clocks = clocks
        self.file = folder / FILE_NAME
        self.history_store = HistoryStore(self.file)
        self._ids = CameraIds(site_map.cameras)

    @classmethod
    def open(cls, folder: Path) -> "Site":
        folder = folder.absolute()
        file = folder / FILE_NAME
        if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises where access is denied)
            raise TracerError(
                f"There is no site in {folder}. Choose the folder that holds {FILE_NAME}, "
                "or create the site first."
            )
        follow_move(folder)
        with SITE_FILE.existing(file) as db, db.atomic():
            try:
                [(id_, name, timezone)] = db.execute("SELECT id, name, timezone FROM site")
                site_map = read_map(db, name, timezone)
                clocks, recordings = read_rows(db, Clock), read_rows(db, Recording)
            except (ValueError, TypeError) as error:
                raise SITE_FILE.damaged(file, error) from error
            oldest_first = sorted(clocks, key=lambda clock: clock.version)
            return cls(
                folder,
                id_,
                site_map,
                recordings,
                {clock.camera: clock for clock in oldest_first},
            )

    def camera(self, id: str) -> Camera:
        return self._ids.camera(id)

    def recording(self, id: int) -> Recording:
        if id not in self._recordings_by_id:
            raise TracerError(f"The site in {self.folder} has no recording number {id}.")
        return self._recordings_by_id[id]

    def source(self, id: int) -> tuple[Recording, Clock]:
        """A recording and its clock, as a case cites them."""
        recording = self.recording(id)
        return recording, self.clocks[recording.camera]

    def recordings_of(self, camera: str) -> tuple[Recording, ...]:
        """In order of their start."""
        by_camera = self._recordings_by_camera
        return by_camera.get(camera) or by_camera.get(self.camera(camera).id, ())

    def history(self) -> list[Visit]:
        return self.history_store.snapshot().visits

    def calibration(self, models: str) -> tuple[int, bytes] | None:
        """The number and content of the newest calibration for these models."""
        newest = "SELECT number, data FROM calibrations WHERE models = ? ORDER BY number DESC"
        with SITE_FILE.existing(self.file) as db:
            row = db.execute(newest, [models]).fetchone()
        return None if row is None else (row[0], row[1])

    def add_calibration(self, models: str, blob: bytes) -> int:
        """Its number, which counts from 1 across all models."""
        with SITE_FILE.existing(self.file) as db, db.atomic():
            added = db.execute("INSERT INTO calibrations VALUES (NULL, ?, ?)", [models, blob])
        assert added.lastrowid is not None
        return added.lastrowid

    @cached_property
    def _recordings_by_id(self) -> dict[int, Recording]:
        return {recording.id: recording for recording in (*self.recordings, *self.uncut)}

    @cached_property
    def _recordings_by_camera(self) -> dict[str, tuple[Recording, ...]]:
        grouped = defaultdict(list)
        for recording in sorted(
            self._recordings_by_id.values(), key=lambda each: each.recorder_start_s
        ):
            grouped[recording.camera].append(recording)
        return {camera: tuple(recordings) for camera, recordings in grouped.items()}


def write_site(
    file: Path,
    site_map: SiteMap,
    recordings: Iterable[Recording],
    history: Sequence[Visit],
    history_source: str = "History",
) -> None:
    """Write a new site file, with a new id and clocks that no one has corrected."""
    with SITE_FILE.new(file) as db, db.atomic():
        db.table("site").insert(
            {"id": str(uuid.uuid4()), "name": site_map.name, "timezone": site_map.timezone}
        )
        write_map(db, site_map)
        write_rows(db, Clock, (Clock(camera.id) for camera in site_map.cameras))
        write_rows(db, Recording, recordings)
        if history:
            insert_batch(db, history, history_source)
