"""Footage as parts of recordings, which stay put when a clock or a camera's name changes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tracer_core.model.clock import DAY_S
from tracer_core.model.picture import Floats
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Scope
from tracer_core.site.reel import Reel
from tracer_core.site.store import Site

SLIVER_S = 0.003  # less than this holds no frame of its own: it is left over from rounding


@dataclass(frozen=True, order=True)
class Section:
    """Seconds from a recording's first frame."""

    recording: int
    start_s: float
    end_s: float

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s


class Timetable:
    """Turns wall times into sections and back, through the clocks that the site has now."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self._reels: dict[str, Reel] = {}

    def cameras(self, scope: Scope) -> list[str]:
        if scope.cameras is None:
            return [camera.id for camera in self.site.map.cameras]
        return list(dict.fromkeys(self.site.camera(camera).id for camera in scope.cameras))

    def sections(self, scope: Scope) -> list[Section]:
        """The footage in a scope, camera by camera and in time order."""
        return [each for camera in self.cameras(scope) for each in self._of(camera, scope.span)]

    def span(self, section: Section) -> Span:
        recording = section.recording
        return Span(self.wall_s(recording, section.start_s), self.wall_s(recording, section.end_s))

    def camera(self, recording: int) -> str:
        return self.site.recording(recording).camera

    def wall_s(self, recording: int, offset_s: float) -> float:
        file = self.site.recording(recording)
        return self.site.clocks[file.camera].wall_s(file.recorder_start_s + offset_s)

    def wall_times_s(self, recordings: NDArray[np.int64], offsets_s: Floats) -> Floats:
        """`wall_s` for each row. A clock is a straight line, so two points give all the rest."""
        ids, places = np.unique(recordings, return_inverse=True)
        origins_s, later_s = (
            np.array([self.wall_s(id_, offset_s) for id_ in ids.tolist()])[places]
            for offset_s in (0.0, DAY_S)
        )
        return np.asarray(origins_s + offsets_s * ((later_s - origins_s) / DAY_S))

    def offset_s(self, recording: int, wall_s: float) -> float:
        file = self.site.recording(recording)
        return self.site.clocks[file.camera].recorder_s(wall_s) - file.recorder_start_s

    def _of(self, camera: str, span: Span) -> Iterable[Section]:
        if camera not in self._reels:
            self._reels[camera] = Reel(self.site.recordings_of(camera), self.site.clocks[camera])
        reel = self._reels[camera]
        for stretch in reel.stretches[max(reel.last_begun(span.start_s), 0) :]:
            if stretch.span.start_s >= span.end_s:
                break
            start_s = max(stretch.span.start_s, span.start_s)
            end_s = min(stretch.span.end_s, span.end_s)
            if start_s < end_s:
                id_ = stretch.recording.id
                yield Section(id_, self.offset_s(id_, start_s), self.offset_s(id_, end_s))


def without(sections: Iterable[Section], taken: Iterable[Section]) -> list[Section]:
    """What is left of `sections`, in their order."""
    holes = defaultdict(list)
    for hole in sorted(taken):
        holes[hole.recording].append(hole)
    left = []
    for rest in sections:
        for hole in holes[rest.recording]:
            if hole.start_s < rest.end_s and hole.end_s > rest.start_s:
                left.append(replace(rest, end_s=hole.start_s))
                rest = replace(rest, start_s=hole.end_s)
        left.append(rest)
    return [each for each in left if each.duration_s > SLIVER_S]


def within(sections: list[Section], bounds: Iterable[Section]) -> list[Section]:
    """The parts of `sections` that lie in `bounds`, in their order."""
    return without(sections, without(sections, bounds))


def total_s(sections: Iterable[Section]) -> float:
    return sum(section.duration_s for section in sections)
