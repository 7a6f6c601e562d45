"""One camera's recordings laid along wall time, so that each instant belongs to at most one."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from tracer_core.model.clock import Clock
from tracer_core.model.recording import Recording, Span
from tracer_core.model.times import SAME_INSTANT_S

# Matroska rounds to the millisecond, so one file can end just short of where the next begins.
_SEAMLESS_S = 0.002

Gaps = Mapping[int, tuple[Span, ...]]  # by recording id, in seconds from its first frame


@dataclass(frozen=True, slots=True)
class Stretch:
    """An unbroken time for which a recording is on screen."""

    recording: Recording
    span: Span


class Reel:
    """Where footage overlaps, the later to begin takes over. What lies within other footage is
    unused, so a duplicate or a short file only ever fills a gap."""

    def __init__(
        self, recordings: Iterable[Recording], clock: Clock, more_gaps: Gaps = MappingProxyType({})
    ) -> None:
        pieces = sorted(
            (
                (clock.wall_s(start_s), -clock.wall_s(end_s), recording.id, recording)
                for recording in recordings
                for start_s, end_s in _unbroken(recording, more_gaps.get(recording.id, ()))
            ),
            key=lambda piece: piece[:3],
        )
        used: list[tuple[float, float, Recording]] = []
        for start_s, minus_end_s, _, recording in pieces:
            if not used or -minus_end_s > used[-1][1]:
                used.append((start_s, -minus_end_s, recording))
        self._starts_s = [start_s for start_s, _, _ in used]
        self.stretches = tuple(
            Stretch(recording, Span(start_s, end_s if next_s > end_s + _SEAMLESS_S else next_s))
            for (start_s, end_s, recording), next_s in zip(
                used, [*self._starts_s[1:], math.inf], strict=False
            )
        )
        self.spans = _merged(self.stretches)

    def last_begun(self, time_s: float) -> int:
        """The position of the last stretch to begin by that time, or -1."""
        return bisect_right(self._starts_s, time_s + SAME_INSTANT_S) - 1

    def at(self, time_s: float) -> Stretch | None:
        position = self.last_begun(time_s)
        if position >= 0 and time_s + SAME_INSTANT_S < self.stretches[position].span.end_s:
            return self.stretches[position]
        return None


def _unbroken(recording: Recording, more_gaps: tuple[Span, ...]) -> Iterator[tuple[float, float]]:
    """The start and end of each part between gaps, on the recorder's clock."""
    origin_s, from_s = recording.recorder_start_s, 0.0
    for gap in sorted(recording.gaps + more_gaps, key=lambda gap: gap.start_s):
        if (until_s := min(gap.start_s, recording.duration_s)) > from_s + SAME_INSTANT_S:
            yield origin_s + from_s, origin_s + until_s
        from_s = max(from_s, gap.end_s)
    if recording.duration_s > from_s + SAME_INSTANT_S:
        yield origin_s + from_s, origin_s + recording.duration_s


def _merged(stretches: tuple[Stretch, ...]) -> tuple[Span, ...]:
    starts_s = [stretch.span.start_s for stretch in stretches]
    ends_s = [stretch.span.end_s for stretch in stretches]
    seams_s = set(starts_s).intersection(ends_s)
    outer = ([time_s for time_s in each if time_s not in seams_s] for each in (starts_s, ends_s))
    return tuple(map(Span, *outer))
