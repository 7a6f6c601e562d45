"""One camera's recordings laid along wall time, so that each instant belongs to at most one."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from tracer_core.model.clock import Clock
from tracer_core.model.recording import Recording, Span
from tracer_core.model.times import SAME_INSTANT_S

# Matroska rounds to the millisecond, so one file can end just short of where the next begins.
_SEAMLESS_S = 0.002


@dataclass(frozen=True)
class Stretch:
    """The time for which a recording is on screen. It begins with the recording's first frame."""

    recording: Recording
    span: Span


class Reel:
    """Where recordings overlap, the later takes over. One that lies within another is unused."""

    def __init__(self, recordings: Iterable[Recording], clock: Clock) -> None:
        used: list[Stretch] = []
        for each in sorted(recordings, key=lambda r: (r.recorder_start_s, -r.duration_s, r.id)):
            span = each.span(clock)
            if not used or span.end_s > used[-1].span.end_s:
                used.append(Stretch(each, span))
        next_starts_s = [stretch.span.start_s for stretch in used[1:]] + [math.inf]
        self.stretches = tuple(map(_until_next, used, next_starts_s))
        self.spans = _merged(stretch.span for stretch in self.stretches)

    def last_begun(self, time_s: float) -> int:
        """The position of the last stretch to begin by that time, or -1."""
        limit_s = time_s + SAME_INSTANT_S
        return bisect_right(self.stretches, limit_s, key=lambda each: each.span.start_s) - 1

    def at(self, time_s: float) -> Stretch | None:
        position = self.last_begun(time_s)
        if position >= 0 and time_s + SAME_INSTANT_S < self.stretches[position].span.end_s:
            return self.stretches[position]
        return None


def _until_next(stretch: Stretch, next_start_s: float) -> Stretch:
    if next_start_s > stretch.span.end_s + _SEAMLESS_S:
        return stretch
    return Stretch(stretch.recording, Span(stretch.span.start_s, next_start_s))


def _merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for span in spans:
        if merged and merged[-1].end_s == span.start_s:
            merged[-1] = Span(merged[-1].start_s, span.end_s)
        else:
            merged.append(span)
    return tuple(merged)
