"""Recordings and moments in them. Wall times are seconds since 1970-01-01 UTC."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Span:
    """From `start_s` up to, and not including, `end_s`."""

    start_s: float
    end_s: float


@dataclass(frozen=True)
class Clock:
    """Wall time is the recorder's time plus `offset_s`. A correction is a new version."""

    camera: str
    version: int = 1
    offset_s: float = 0.0


@dataclass(frozen=True)
class Recording:
    """One video file. `recorder_start_s` is its first frame's time on the recorder's clock."""

    id: int
    camera: str
    path: str
    recorder_start_s: float
    duration_s: float
    width: int
    height: int

    def span(self, clock: Clock) -> Span:
        start_s = self.recorder_start_s + clock.offset_s
        return Span(start_s, start_s + self.duration_s)


@dataclass(frozen=True)
class Moment:
    """One frame.

    `recording` and `pts`, its presentation timestamp in the stream's time base, say which.
    `time_s` is derived from them through the camera's clock.
    """

    camera: str
    recording: int
    pts: int
    time_s: float
