"""A site of any size: copies of one filmed town side by side, with a day of footage a camera."""

import math
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from tracer_core.bench.overall.figures import Click
from tracer_core.bench.videos import write_plain_video
from tracer_core.model.network import Camera, Link, Point, SiteMap
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.recording import Recording
from tracer_core.simulate.site_files import write_map
from tracer_core.site.store import Site

QUIET_FILES, QUIET_S = 98, 880  # with the demo town's two files, 100 recordings and a day
SPARE_CAMERAS = ("video1", "video2", "video3", "video4")  # out of town, with no footage or links
_QUIET_BEFORE = 36  # in the first town
_SPACING = 1.1  # of a town's width


@dataclass(frozen=True)
class City:
    """Each town has its traffic at another time of day, so that no vehicle meets its copy."""

    town: Site
    towns: int

    def click_in(self, number: int, click: Click) -> Click:
        """The same vehicle in that copy of the town. The first copy keeps the ids and times."""
        return Click(_id(click.camera, number), click.time_s + _shift_s(number), click.box)

    def write(self, folder: Path, on_progress: OnProgress) -> None:
        """cameras.csv, links.csv, roads.geojson and footage/, whose files are hard links."""
        originals = folder / "originals"
        originals.mkdir(parents=True)
        write_map(self._map(), folder)
        write_plain_video(originals / "quiet.mp4", QUIET_S, 1)
        for recording in self.town.recordings:
            shutil.copyfile(recording.path, originals / f"{recording.id}.mp4")
        for number in range(self.towns):
            on_progress(Progress("Laying out the towns", number / self.towns))
            for camera in self.town.map.cameras:
                own = folder / "footage" / _id(camera.id, number)
                own.mkdir(parents=True)
                # A copy for each camera, since a file can have only so many links.
                quiet = shutil.copyfile(originals / "quiet.mp4", originals / f"{own.name}.mp4")
                for start_s, filmed in _day(self.town.recordings_of(camera.id), number):
                    name = f"{datetime.fromtimestamp(start_s, UTC):%Y%m%d_%H%M%S}.mp4"
                    os.link(originals / f"{filmed.id}.mp4" if filmed else quiet, own / name)

    def _map(self) -> SiteMap:
        town = self.town.map
        size = _SPACING * np.ptp([point for road in town.roads for point in road.points], axis=0)
        columns = math.ceil(math.sqrt(self.towns))

        def moved(point: Point | None, number: int) -> Point:
            latitude, longitude = np.asarray(point) + size * divmod(number, columns)
            return float(latitude), float(longitude)

        numbers = range(self.towns)
        cameras = (
            replace(each, id=_id(each.id, n), latitude=latitude, longitude=longitude)
            for n in numbers
            for each in town.cameras
            for latitude, longitude in [moved(each.position, n)]
        )
        links = (Link(_id(e.source, n), _id(e.target, n)) for n in numbers for e in town.links)
        roads = (
            replace(road, points=tuple(moved(point, n) for point in road.points))
            for n in numbers
            for road in town.roads
        )
        apart = (
            Camera(id_, id_, *(np.asarray(town.cameras[0].position) - size * (1, n / 4)).tolist())
            for n, id_ in enumerate(SPARE_CAMERAS)
        )
        return SiteMap("City", "UTC", (*cameras, *apart), tuple(links), tuple(roads))


def _id(camera: str, number: int) -> str:
    return f"{camera}-{number}" if number else camera


def _quiet_before(number: int) -> int:
    return (_QUIET_BEFORE + number) % QUIET_FILES


def _shift_s(number: int) -> int:
    return (_quiet_before(number) - _QUIET_BEFORE) * QUIET_S


def _day(filmed: tuple[Recording, ...], number: int) -> Iterator[tuple[float, Recording | None]]:
    """The start of each of a camera's files, and the town's recording if it is one."""
    before, shift_s = _quiet_before(number), _shift_s(number)
    first_s = filmed[0].recorder_start_s + shift_s
    last_s = filmed[-1].recorder_start_s + round(filmed[-1].duration_s) + shift_s
    yield from ((first_s - (n + 1) * QUIET_S, None) for n in range(before))
    yield from ((each.recorder_start_s + shift_s, each) for each in filmed)
    yield from ((last_s + n * QUIET_S, None) for n in range(QUIET_FILES - before))
