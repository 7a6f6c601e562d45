"""A made-up city's worth of indexed tracks, with features that behave like the default models'.

Vehicles share a few hundred models and nine paints, unevenly, and each is seen about eight times
from one of four sides. So every vehicle has a crowd of look-alikes, as in real traffic.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tracer_core.index.catalogue import FEATURE_TYPE
from tracer_core.index.store import EVERYTHING, TrackStore
from tracer_core.model.detections import KINDS, Light
from tracer_core.model.events import Sighting
from tracer_core.model.network import Camera, Link, SiteMap
from tracer_core.model.picture import Box, Floats
from tracer_core.model.plates import FINGERPRINT_SIZE
from tracer_core.model.recording import Moment, Recording
from tracer_core.model.tracks import Points, Track
from tracer_core.site.database import FILE_NAME
from tracer_core.site.store import Site, write_site
from tracer_core.vision.features import COLOUR_NAMES, DETAIL_SIZE, HEAD_SIZE

SIDE, START_S, HOUR_S = 10, 1_780_000_000.0, 3600.0  # a grid of SIDE by SIDE cameras
TRACKS_AN_HOUR, STAY_S = 500, 5.0
MODELS, VIEWS, SIGHTINGS = 300, 4, 8
READ_SHARE, PICTURED_SHARE = 0.3, 0.4  # of tracks: with a plate that was read, and with any
LATENT = 192  # gives other vehicles' similarities about the spread that real ones have
PAINT_SHARES = (0.25, 0.27, 0.2, 0.09, 0.02, 0.02, 0.03, 0.1, 0.02)
KIND_SHARES = (0.8, 0.14, 0.03, 0.03)
CROP_BYTES = 6000

Numbers = NDArray[np.intp]


class Traffic:
    """Track number n has the id n + 1. They run camera by camera, as the crawler stores them."""

    def __init__(self, count: int) -> None:
        random, vehicles = np.random.default_rng(0), count // SIGHTINGS
        self.count, self.hours = count, max(round(count / SIDE**2 / TRACKS_AN_HOUR), 1)
        places = np.sort(random.random(count)) * SIDE**2
        self.cameras = places.astype(np.intp)
        self.offsets_s = places % 1 * (self.hours * HOUR_S - STAY_S)
        self.vehicles = random.integers(vehicles, size=count)
        self.views = random.integers(VIEWS, size=count)
        self.is_read, self.is_pictured = np.greater.outer(
            (READ_SHARE, PICTURED_SHARE), random.random(count)
        )
        popularity = 1 / np.arange(5, MODELS + 5)
        self._models = random.choice(MODELS, vehicles, p=popularity / popularity.sum())
        self.paints = random.choice(len(COLOUR_NAMES), vehicles, p=PAINT_SHARES)
        self.kinds = random.choice(len(KINDS), MODELS, p=KIND_SHARES)[self._models]
        characters = random.choice(list("ABCDEFGHJKLMNPRSTUVWXYZ"), (vehicles, 7))
        characters[:, 2:4] = random.choice(list("0123456789"), (vehicles, 2))
        self.plates: list[str] = characters.view("U7")[:, 0].tolist()
        # Any window on a long random row is as good as a vector drawn afresh, and costs nothing.
        self._rows = random.standard_normal((5, 2 * count + DETAIL_SIZE + 5000), np.float32)
        self._axes = random.standard_normal((LATENT, DETAIL_SIZE), np.float32) / LATENT**0.5

    def features(self, numbers: Numbers, afresh: bool = False) -> NDArray[np.float16]:
        """`afresh` gives another sighting from the same side, which is not among the tracks."""
        vehicles, views = self.vehicles[numbers], self.views[numbers]
        sightings, paints = numbers + self.count * afresh, self.paints[vehicles]
        kin = (self._models[vehicles], paints, vehicles)
        seen = [each * VIEWS + views for each in kin]
        detail = self._mixed(LATENT, (0.5, 0.35, 0.5, 0.6), [*seen, sightings]) @ self._axes
        detail += 0.5 * self._windows(4, DETAIL_SIZE, sightings)
        body = self._mixed(HEAD_SIZE, (0.45, 0.6, 0.4, 0.55), [k + 2000 for k in (*kin, sightings)])
        shape = self._mixed(HEAD_SIZE, (0.7, 0.1, 0.3, 0.65), [k + 4000 for k in (*kin, sightings)])
        tail = np.column_stack([np.eye(len(COLOUR_NAMES))[paints], np.ones(len(numbers))])
        return np.hstack([detail, body, shape, tail], dtype=FEATURE_TYPE, casting="same_kind")

    def fingerprints(self, numbers: Numbers) -> NDArray[np.int8]:
        own = self._windows(2, FINGERPRINT_SIZE, self.vehicles[numbers])
        mixed = own + 0.7 * self._windows(3, FINGERPRINT_SIZE, numbers)
        return np.asarray((25 * mixed).clip(-127, 127), np.int8)

    def _mixed(self, size: int, weights: Sequence[float], keys: Sequence[Numbers]) -> Floats:
        parts = [weights[row] * self._windows(row, size, key) for row, key in enumerate(keys)]
        return np.asarray(np.sum(parts, axis=0))

    def _windows(self, row: int, size: int, starts: Numbers) -> Floats:
        return sliding_window_view(self._rows[row], size)[starts]


def camera_id(number: int) -> str:
    return f"cam{number:02}"


class SyntheticStore(TrackStore):
    """A real index file, but for the 13 kB of features and the picture that each track has.

    Those are made as they are needed, and written to the file the first time that a query asks.
    """

    def __init__(self, folder: Path, traffic: Traffic) -> None:
        super().__init__(_city(folder, traffic.hours), "synthetic")
        self._traffic, self._written = traffic, {1}
        hours, starts_s = np.divmod(traffic.offsets_s, HOUR_S)
        recordings = (traffic.cameras * traffic.hours + hours.astype(int) + 1).tolist()
        vehicles = traffic.vehicles.tolist()
        rows = zip(recordings, starts_s.tolist(), vehicles, traffic.is_read.tolist(), strict=True)
        with self.writing() as catalogue:
            catalogue.mark(self.timetable.sections(EVERYTHING))
            catalogue.insert(self._pattern_track())
            db = catalogue.db.conn
            db.execute("DELETE FROM parts")
            db.executemany(
                "REPLACE INTO tracks VALUES (?1, 1, ?2, ?3, ?2, ?3 + ?4, ?5, ?6)",
                (
                    (id_, at, s, STAY_S, int(traffic.kinds[v]), traffic.plates[v] if r else None)
                    for id_, (at, s, v, r) in enumerate(rows, 1)
                ),
            )
            db.execute(
                "INSERT INTO parts SELECT 1, first_recording, start_s, id, end_s, plate NOT NULL "
                "FROM tracks"
            )
            for some in np.array_split(np.flatnonzero(traffic.is_pictured), 50):
                pictures = zip(some.tolist(), map(bytes, traffic.fingerprints(some)), strict=True)
                db.executemany("INSERT INTO plates VALUES (? + 1, 0.9, ?, x'')", pictures)

    def features_after(
        self, after_id: int, most: int
    ) -> tuple[NDArray[np.int64], NDArray[np.float16]]:
        numbers = np.arange(after_id, min(after_id + most, self._traffic.count))
        return numbers + 1, self._traffic.features(numbers)

    def features(self, ids: Sequence[int]) -> tuple[NDArray[np.int64], NDArray[np.float16]]:
        self._write(ids)
        return super().features(ids)

    def read(self, ids: Sequence[int]) -> list[Track]:
        self._write(ids)
        return super().read(ids)

    def _write(self, ids: Sequence[int]) -> None:
        if not (new := sorted(set(ids) - self._written)):
            return
        features = (row.tobytes() for row in self._traffic.features(np.array(new) - 1))
        with self.writing() as catalogue:
            db = catalogue.db.conn
            db.executemany("INSERT INTO features VALUES (?, ?)", zip(new, features, strict=True))
            db.executemany(
                "INSERT INTO details SELECT ?, length, views, light, points, clearest, crop "
                "FROM details WHERE track = 1",
                zip(new),
            )
        self._written.update(new)

    def _pattern_track(self) -> Track:
        """Its points and its picture stand for those of every track."""
        moments = [Moment(camera_id(0), 1, step, START_S + 0.4 * step) for step in range(12)]
        box = Box(0, 0, 80, 60)
        points = Points.of(moments, np.tile(box.corners, (len(moments), 1)))
        features, clearest = self._traffic.features(np.arange(1))[0], moments[0]
        view = Sighting(clearest, box, bytes(CROP_BYTES))
        return Track(camera_id(0), points, len(moments), 0, features, 4, Light.GOOD, view, None)


def _city(folder: Path, hours: int) -> Site:
    """With a recording an hour, and no video files."""
    cells = {divmod(number, SIDE): camera_id(number) for number in range(SIDE**2)}
    cameras = [Camera(id_, id_, 52 + 0.002 * y, 0.003 * x) for (y, x), id_ in cells.items()]
    links = [
        Link(id_, cells[cell])
        for (y, x), id_ in cells.items()
        for cell in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1))
        if cell in cells
    ]
    recordings = [
        Recording(n * hours + h + 1, c.id, f"{n}-{h}.mp4", START_S + h * HOUR_S, HOUR_S, 1280, 720)
        for n, c in enumerate(cameras)
        for h in range(hours)
    ]
    write_site(folder / FILE_NAME, SiteMap("City", "UTC", (*cameras,), (*links,)), recordings, ())
    return Site.open(folder)
