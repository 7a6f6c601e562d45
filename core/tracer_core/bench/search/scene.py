"""The truth behind one query: who is in view where, and in which frames the detector finds them.

Everything is drawn from a hash of the seed, the trip and the camera, never from a shared stream,
so that every policy meets the same detections in whatever order it looks.
"""

import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from tracer_core.model.events import Sighting
from tracer_core.model.picture import Box, Floats
from tracer_core.model.recording import Moment, Span
from tracer_core.model.trips import Trip

FRAMES_PER_S = 10
FRAME_SIZE = (1920, 1080)
BOX_SIZE = (60, 40)
DETECTED_SHARE = 0.8
RUN_FRAMES = (10, 20)
FOOTAGE_MARGIN_S = 4 * 3600.0  # so that the end of the footage says nothing of the trip's end
# Other vehicles score N(0, 1). At this mean, 90% of true visits beat all but 1% of the others.
SEPARATION = NormalDist().inv_cdf(0.99) + NormalDist().inv_cdf(0.9)
# Other vehicles are drawn a block at a time, and none stays in view for longer than a block.
BLOCK_FRAMES = 1200

Dwells = Mapping[str, NDArray[np.int64]]  # by camera, the frames that its visits have lasted


@dataclass(frozen=True)
class Conditions:
    """Shares are drawn anew for each query, and spare the query's own camera and visit."""

    cameras_off: float = 0.0
    undetectable: float = 0.0
    misses_in_runs: bool = False
    others_per_frame: float = 0.0
    erring_matcher: bool = False

    @property
    def has_faults(self) -> bool:
        return bool(self.cameras_off or self.undetectable or self.misses_in_runs)


def frame_from(time_s: float) -> int:
    """The first frame at or after that time."""
    return math.ceil(time_s * FRAMES_PER_S - 1e-4)


def frame_at(time_s: float) -> int:
    """The frame on screen at that time."""
    return math.floor(time_s * FRAMES_PER_S + 1e-4)


def moment_of(camera: str, frame: int) -> Moment:
    return Moment(camera, 0, frame, frame / FRAMES_PER_S)


@dataclass(frozen=True, eq=False)
class Appearance:
    """One vehicle in one camera's view, from frame `first` up to, not including, `stop`."""

    camera: str
    first: int
    stop: int
    score: float  # what the matcher makes of it, the same in each frame
    key: int
    in_runs: bool
    detectable: bool = True

    @cached_property
    def detected(self) -> tuple[bool, ...]:
        """For each of its frames."""
        count, random = self.stop - self.first, np.random.default_rng([self.key, 0])
        if self.in_runs:
            lengths = random.integers(*RUN_FRAMES, count // RUN_FRAMES[0] + 3, endpoint=True)
            draws = np.repeat(random.random(len(lengths)), lengths)[random.integers(lengths[0]) :]
        else:
            draws = random.random(count)
        return tuple((draws[:count] < DETECTED_SHARE * self.detectable).tolist())

    @cached_property
    def box(self) -> Box:
        across, down = divmod(self.key, 2**31)
        left = 10.0 + across % (FRAME_SIZE[0] - BOX_SIZE[0] - 20)
        top = 10.0 + down % (FRAME_SIZE[1] - BOX_SIZE[1] - 20)
        return Box(left, top, left + BOX_SIZE[0], top + BOX_SIZE[1])

    def shows_in(self, frame: int) -> bool:
        return self.first <= frame < self.stop and self.detected[frame - self.first]

    def first_sighting(self) -> Sighting | None:
        if not any(self.detected):
            return None
        return Sighting(moment_of(self.camera, self.first + self.detected.index(True)), self.box)

    def is_in(self, sighting: Sighting) -> bool:
        moment = sighting.moment
        return (
            moment.camera == self.camera
            and self.first <= moment.pts < self.stop
            and sighting.box == self.box
        )


@dataclass(frozen=True, eq=False)
class _Block:
    """Other vehicles as parallel arrays: most are never looked at."""

    firsts: NDArray[np.int64]
    stops: NDArray[np.int64]
    scores: Floats
    keys: NDArray[np.int64]


class Scene:
    """`visits` are the followed vehicle's. `wanted` are the later ones that recall counts."""

    def __init__(self, trip: Trip, dwells: Dwells, conditions: Conditions, seed: int) -> None:
        self.conditions, self._dwells = conditions, dwells
        self._entropy = [seed, zlib.crc32(trip[0].vehicle.encode()), abs(frame_at(trip[0].enter_s))]
        self.seed = int(self._random(0).integers(2**32))
        self.footage = Span(
            math.floor(trip[0].enter_s) - FOOTAGE_MARGIN_S,
            math.ceil(trip[-1].leave_s) + FOOTAGE_MARGIN_S,
        )
        draws = zip(sorted(dwells), self._random(1).random(len(dwells)), strict=True)
        self.off = {c for c, draw in draws if draw < conditions.cameras_off} - {trip[0].camera}
        self.visits = [self._visit(trip, number) for number in range(len(trip))]
        self.wanted = [v for v in self.visits[1:] if any(v.detected) or not conditions.has_faults]
        query = self.visits[0].first_sighting()
        assert query is not None
        self.query = query
        self._blocks: dict[tuple[str, int], _Block] = {}
        self._met: dict[int, Appearance] = {}

    def in_view(
        self, camera: str, first: int, stop: int, least_score: float = -math.inf
    ) -> list[Appearance]:
        """The vehicles in view in any of those frames, in an order that gives none away."""
        present = [
            v
            for v in self.visits
            if v.camera == camera and v.first < stop and v.stop > first and v.score >= least_score
        ]
        if self.conditions.others_per_frame:
            for number in range(first // BLOCK_FRAMES - 1, (stop - 1) // BLOCK_FRAMES + 1):
                if (camera, number) not in self._blocks:
                    self._blocks[camera, number] = self._others(camera, number)
                block = self._blocks[camera, number]
                wanted = (
                    (block.firsts < stop) & (block.stops > first) & (block.scores >= least_score)
                )
                present += (self._other(camera, block, row) for row in wanted.nonzero()[0].tolist())
        return sorted(present, key=lambda each: each.key)

    def _random(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([*self._entropy, *purpose])

    def _visit(self, trip: Trip, number: int) -> Appearance:
        visit, random = trip[number], self._random(2, number)
        first = frame_from(visit.enter_s)
        stop = max(frame_at(visit.leave_s), first) + 1
        score = SEPARATION + random.normal() * self.conditions.erring_matcher
        is_hidden = random.random() < self.conditions.undetectable or visit.camera in self.off
        while True:  # the query's own visit is drawn again until it has a frame to click in
            appearance = Appearance(
                visit.camera,
                first,
                stop,
                score,
                int(random.integers(2**62)),
                self.conditions.misses_in_runs,
                detectable=number == 0 or not is_hidden,
            )
            if number > 0 or any(appearance.detected):
                return appearance

    def _others(self, camera: str, block: int) -> _Block:
        """Poisson arrivals, with times in view drawn from the camera's own."""
        random = self._random(3, zlib.crc32(camera.encode()), block % 2**63)
        dwells = np.minimum(self._dwells[camera], BLOCK_FRAMES)
        count = random.poisson(self.conditions.others_per_frame * BLOCK_FRAMES / dwells.mean())
        firsts = block * BLOCK_FRAMES + random.integers(BLOCK_FRAMES, size=count)
        stops = firsts + random.choice(dwells, count)
        scores = random.normal(size=count) * self.conditions.erring_matcher
        return _Block(firsts, stops, scores, random.integers(2**62, size=count))

    def _other(self, camera: str, block: _Block, row: int) -> Appearance:
        key = int(block.keys[row])
        if key not in self._met:
            drawn = int(block.firsts[row]), int(block.stops[row]), float(block.scores[row])
            self._met[key] = Appearance(camera, *drawn, key, self.conditions.misses_in_runs)
        return self._met[key]
