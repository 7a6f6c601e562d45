"""How long `belief` takes to plan a round on a large site, apart from examining its frames."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from tracer_core.bench.search.dataset import Dataset, split
from tracer_core.bench.search.runs import events_of
from tracer_core.bench.search.scene import Conditions, Scene
from tracer_core.bench.search.world import TruthWorld
from tracer_core.model.detections import Detections
from tracer_core.model.events import RoundDone
from tracer_core.model.ground import Ground
from tracer_core.model.network import Camera, Visit
from tracer_core.model.recording import Moment
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.policies import POLICIES
from tracer_core.search.policy import PolicyFactory

BLOCK_M = 250.0
START_S = 1_780_000_000.0
TRIP_EVERY_S = 5.0
REACH_BLOCKS = 8


@dataclass(frozen=True)
class Planning:
    cameras: int
    rounds: int
    mean_ms: float
    percentile_99_ms: float
    worst_ms: float


def lattice(columns: int, rows: int, trips: int, seed: int) -> Dataset:
    """A camera at each crossing, and trips that go one way and then turn once."""
    ground, random = Ground(0.0, 0.0), np.random.default_rng(seed)
    cameras = {
        (x, y): Camera(f"{x}-{y}", f"{x}-{y}", *ground.degrees(x * BLOCK_M, y * BLOCK_M))
        for x, y in product(range(columns), range(rows))
    }
    visits = []
    for number in range(trips):
        start = random.integers((columns, rows))
        offset = random.integers(-REACH_BLOCKS, REACH_BLOCKS, 2, endpoint=True)
        end = np.clip(start + offset, 0, (columns - 1, rows - 1))
        time_s = START_S + number * TRIP_EVERY_S
        for crossing in _route(start.tolist(), end.tolist(), first_axis=number % 2):
            dwell_s, travel_s = random.lognormal(np.log([4.0, 22.0]), [0.5, 0.3]).tolist()
            visits.append(Visit(str(number), cameras[crossing].id, time_s, time_s + dwell_s))
            time_s += dwell_s + travel_s
    return split(list(cameras.values()), visits, seed)


def _route(at: list[int], end: Sequence[int], first_axis: int) -> Iterator[tuple[int, int]]:
    yield at[0], at[1]
    for axis in (first_axis, 1 - first_axis):
        while at[axis] != end[axis]:
            at[axis] += 1 if end[axis] > at[axis] else -1
            yield at[0], at[1]


class _TimedWorld(TruthWorld):
    examining_s = 0.0

    def examine(self, moments: Sequence[Moment]) -> list[Detections]:
        started_s = time.perf_counter()
        found = super().examine(moments)
        self.examining_s += time.perf_counter() - started_s
        return found


def round_times_s(
    scene: Scene, policy: PolicyFactory, network: RouteNetwork, horizon_s: float
) -> Iterator[float]:
    """From each round's end to the next's, less the time the world takes to examine frames."""
    world = _TimedWorld(scene)
    since_s = time.perf_counter()
    for event in events_of(scene, policy, network, horizon_s, world):
        if isinstance(event, RoundDone):
            yield time.perf_counter() - since_s - world.examining_s
            since_s, world.examining_s = time.perf_counter(), 0.0


def measure_planning(queries: int, seed: int) -> Planning:
    """On 1,000 cameras with 8,000 trips of history, and one other vehicle in a frame."""
    dataset = lattice(40, 25, 10_000, seed)
    network = RouteNetwork(dataset.map, dataset.history)
    times_ms = [
        1000 * time_s
        for scene in dataset.scenes(dataset.held_out, queries, Conditions(others_per_frame=1.0))
        for time_s in round_times_s(scene, POLICIES["belief"], network, dataset.horizon_s)
    ]
    mean_ms, high_ms = float(np.mean(times_ms)), float(np.quantile(times_ms, 0.99))
    return Planning(len(network.cameras), len(times_ms), mean_ms, high_ms, max(times_ms))
