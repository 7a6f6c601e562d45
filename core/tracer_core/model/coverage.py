"""How much of each camera's footage a search, or the analyst, has looked at."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby, pairwise

from tracer_core.model.events import SearchEnded, Unreadable
from tracer_core.model.recording import Span
from tracer_core.model.review import Watched
from tracer_core.model.trajectory import Trajectory

SWEPT_GAP_S = 1.0
# A vehicle followed for a moment does not make a sweep.
SHORTEST_SWEEP_S = 10.0
# Between frames further apart than this, footage counts as not examined at all.
SAMPLED_GAP_S = 30.0
# What one frame stands for. It also absorbs the jitter of a recorder's frame times.
_FRAME_S = 0.1


class Covered(StrEnum):
    SAMPLED = "sampled"
    SWEPT = "swept"
    WATCHED = "watched by the analyst"
    NOT_EXAMINED = "not examined"
    NO_FOOTAGE = "no footage"


@dataclass(frozen=True)
class Stretch:
    """`frames_s` are the times of the frames that the search examined in it."""

    state: Covered
    span: Span
    frames_s: tuple[float, ...]


@dataclass(frozen=True)
class CameraCoverage:
    """`stretches` fill the period without gap or overlap."""

    camera: str
    stretches: tuple[Stretch, ...]

    def seconds(self, state: Covered) -> float:
        return sum(each.span.end_s - each.span.start_s for each in self._in(state))

    @property
    def sampled_frames(self) -> int:
        return sum(len(each.frames_s) for each in self._in(Covered.SAMPLED))

    @property
    def longest_gap_s(self) -> float:
        """The longest time with footage, between or around sampled frames, that nothing saw."""
        unseen = (Covered.SAMPLED, Covered.NOT_EXAMINED)
        gaps_s = [0.0]
        for is_unseen, group in groupby(self.stretches, lambda each: each.state in unseen):
            run = list(group)
            frames_s = [time_s for each in run for time_s in each.frames_s]
            if is_unseen:
                edges_s = [run[0].span.start_s, *frames_s, run[-1].span.end_s]
                gaps_s += [later - earlier for earlier, later in pairwise(edges_s)]
        return max(gaps_s)

    def _in(self, state: Covered) -> Iterator[Stretch]:
        return (each for each in self.stretches if each.state is state)


@dataclass(frozen=True)
class Coverage:
    """`period` runs from the first to the last thing looked at, in whole seconds."""

    period: Span
    cameras: tuple[CameraCoverage, ...]


def coverage_of(trajectory: Trajectory, footage: Mapping[str, Sequence[Span]]) -> Coverage:
    """`footage` says when each camera has any."""
    frames_s = _frames_examined(trajectory)
    watched: defaultdict[str, list[Span]] = defaultdict(list)
    for decision in trajectory.decisions:
        if isinstance(decision, Watched):
            watched[decision.camera].append(decision.span)
    times_s = [time_s for each in frames_s.values() for time_s in each]
    times_s += _edges(span for spans in watched.values() for span in spans)
    period = Span(math.floor(min(times_s)), math.ceil(max(times_s) + _FRAME_S))
    cameras, unreadable = [], unreadable_in(trajectory)
    for camera, filmed in footage.items():
        lost = [each.span for each in unreadable if each.camera == camera]
        stretches = _stretches(period, filmed, lost, watched[camera], sorted(frames_s[camera]))
        cameras.append(CameraCoverage(camera, tuple(stretches)))
    return Coverage(period, tuple(cameras))


def unreadable_in(trajectory: Trajectory) -> list[Unreadable]:
    """The footage that the latest run of the search could not read. It counts as no footage."""
    ends = [event for event in trajectory.events if isinstance(event, SearchEnded)]
    return list(ends[-1].unreadable) if ends else []


def _frames_examined(trajectory: Trajectory) -> defaultdict[str, set[float]]:
    """A sighting added by hand is none of the search's work."""
    followed = [trajectory.query.sighting, *trajectory.target_path]
    followed += [
        step for each in trajectory.candidates.values() if not each.is_by_hand for step in each.path
    ]
    moments = [probe.moment for round_ in trajectory.rounds for probe in round_.probes]
    frames_s: defaultdict[str, set[float]] = defaultdict(set)
    for moment in moments + [each.moment for each in followed]:
        frames_s[moment.camera].add(moment.time_s)
    return frames_s


def _stretches(
    period: Span,
    filmed: Sequence[Span],
    lost: Sequence[Span],
    watched: Sequence[Span],
    frames_s: Sequence[float],
) -> Iterator[Stretch]:
    dense = _runs(frames_s, SWEPT_GAP_S + _FRAME_S)
    layers = {
        Covered.WATCHED: watched,
        Covered.SWEPT: [run for run in dense if run.end_s - run.start_s >= SHORTEST_SWEEP_S],
        Covered.SAMPLED: _runs(frames_s, SAMPLED_GAP_S),
        Covered.NOT_EXAMINED: filmed,
    }

    def state_of(piece: tuple[float, float]) -> Covered:
        middle_s = sum(piece) / 2
        if _holds(lost, middle_s) or not _holds(filmed, middle_s):
            return Covered.NO_FOOTAGE
        return next(state for state, spans in layers.items() if _holds(spans, middle_s))

    edges_s = _edges([period, *lost, *(span for spans in layers.values() for span in spans)])
    inside_s = sorted({edge for edge in edges_s if period.start_s <= edge <= period.end_s})
    for state, group in groupby(pairwise(inside_s), state_of):
        pieces = list(group)
        start_s, end_s = pieces[0][0], pieces[-1][1]
        within = frames_s[bisect_left(frames_s, start_s) : bisect_left(frames_s, end_s)]
        yield Stretch(state, Span(start_s, end_s), tuple(within))


def _runs(frames_s: Sequence[float], longest_gap_s: float) -> list[Span]:
    runs: list[Span] = []
    for time_s in frames_s:
        joins = runs and time_s + _FRAME_S - runs[-1].end_s <= longest_gap_s
        runs.append(Span(runs.pop().start_s if joins else time_s, time_s + _FRAME_S))
    return runs


def _edges(spans: Iterable[Span]) -> list[float]:
    return [edge for span in spans for edge in (span.start_s, span.end_s)]


def _holds(spans: Iterable[Span], time_s: float) -> bool:
    return any(span.start_s <= time_s < span.end_s for span in spans)
