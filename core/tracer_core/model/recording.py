"""Recordings and moments in them. Wall times are seconds since 1970-01-01 UTC."""

from dataclasses import dataclass, field
from pathlib import PureWindowsPath

from tracer_core.model.clock import Clock
from tracer_core.model.picture import Box


@dataclass(frozen=True)
class Span:
    """From `start_s` up to, and not including, `end_s`."""

    start_s: float
    end_s: float


@dataclass(frozen=True)
class Recording:
    """One video file. `recorder_start_s` is its first frame's time on the recorder's clock.

    `gaps` are seconds from that frame in which the file holds no picture. `pane` is the part of
    a split screen that is this camera's; `width`, `height` and boxes are then the pane's.
    `start_source` says where the start time came from.
    """

    id: int
    camera: str
    path: str
    recorder_start_s: float
    duration_s: float
    width: int
    height: int
    gaps: tuple[Span, ...] = ()
    pane: Box | None = None
    start_source: str = ""
    exhibit: str = ""
    supplier: str = ""

    @property
    def file_name(self) -> str:
        """After either kind of slash, since a case may come from another system."""
        return PureWindowsPath(self.path).name

    def span(self, clock: Clock) -> Span:
        start_s = self.recorder_start_s
        return Span(clock.wall_s(start_s), clock.wall_s(start_s + self.duration_s))


@dataclass(frozen=True)
class Moment:
    """One frame.

    `recording` and `pts`, its presentation timestamp in the stream's time base, say which.
    `time_s` is derived from them through the camera's clock. `frame` is its number in the file,
    from 0. Only a moment that was located in the footage has one: the index does not keep them.
    """

    camera: str
    recording: int
    pts: int
    time_s: float
    frame: int | None = field(default=None, compare=False)
