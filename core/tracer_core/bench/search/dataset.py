"""A history split into trips to learn from and trips to query."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from tracer_core.bench.search.scene import FRAMES_PER_S, Conditions, Dwells, Scene
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, Link, SiteMap, Visit
from tracer_core.model.trips import Trip, trips_in
from tracer_core.search.published.settings import Timings
from tracer_core.site.camera_ids import CameraIds, id_key
from tracer_core.site.camera_lists.reading import read_camera_list
from tracer_core.site.network_tables import read_history

QUERIED_SHARE = 0.2
LEAST_TRIPS = 5


@dataclass(frozen=True, eq=False)
class Dataset:
    """The map's links, the horizon and all that a policy may know come from `training` alone."""

    map: SiteMap
    training: tuple[Trip, ...]
    held_out: tuple[Trip, ...]
    horizon_s: float
    dwells: Dwells
    seed: int

    @property
    def history(self) -> list[Visit]:
        return [visit for trip in self.training for visit in trip]

    def scenes(self, trips: Iterable[Trip], count: int, conditions: Conditions) -> list[Scene]:
        """Of the first trips that have a later sighting to find."""
        onward = [trip for trip in trips if len(trip) > 1][:count]
        return [Scene(trip, self.dwells, conditions, self.seed) for trip in onward]


class _AnyCamera(CameraIds):
    """With no camera list, a history names its own cameras."""

    def __init__(self) -> None:
        self.met: dict[str, Camera] = {}

    def camera(self, written: str) -> Camera:
        return self.met.setdefault(id_key(written), Camera(written, written))


def read_dataset(history: Path, cameras: Path | None, seed: int) -> Dataset:
    listed, any_camera = read_camera_list(cameras).cameras if cameras else (), _AnyCamera()
    visits = list(read_history(history, CameraIds(listed) if listed else any_camera, "UTC"))
    try:
        return split(listed or tuple(any_camera.met.values()), visits, seed)
    except TracerError as error:
        raise TracerError(f"{history}: {error}") from None


def split(cameras: Sequence[Camera], visits: Iterable[Visit], seed: int) -> Dataset:
    trips = trips_in(visits)
    trips = [trips[index] for index in np.random.default_rng(seed).permutation(len(trips))]
    onward = [index for index, trip in enumerate(trips) if len(trip) > 1]
    if len(onward) < LEAST_TRIPS:
        raise TracerError(
            f"only {len(onward)} trips pass two cameras or more, and the benchmark needs "
            f"{LEAST_TRIPS}. Use a longer history."
        )
    cut = onward[round(QUERIED_SHARE * len(onward))]
    held_out, training = tuple(trips[:cut]), tuple(trips[cut:])
    moves = {(a.camera, b.camera) for trip in training for a, b in pairwise(trip)}
    links = tuple(Link(source, target) for source, target in sorted(moves) if source != target)
    site_map = SiteMap("benchmark", "UTC", tuple(cameras), links)
    horizon_s = Timings(training).horizon_s
    return Dataset(site_map, training, held_out, horizon_s, _dwells(cameras, trips), seed)


def _dwells(cameras: Sequence[Camera], trips: Sequence[Trip]) -> Dwells:
    frames = defaultdict(list)
    for trip in trips:
        for visit in trip:
            frames[visit.camera].append(round((visit.leave_s - visit.enter_s) * FRAMES_PER_S) + 1)
    anywhere = np.concatenate(list(frames.values()))
    return {c.id: np.array(frames[c.id]) if c.id in frames else anywhere for c in cameras}
