"""The time of every frame in a video file, and where it has none, read without decoding them."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream
from numpy.typing import NDArray

from tracer_core.footage import timing
from tracer_core.footage.container import (
    DAMAGE_ADVICE,
    RAW_FORMATS,
    UnreadableVideo,
    explaining_failures,
    format_of,
    open_video,
)
from tracer_core.footage.limits import MAX_SIDE_PX
from tracer_core.footage.pictures import Shape, shape_of
from tracer_core.footage.scan import Scan, scan_onwards
from tracer_core.footage.timeline import timeline_of
from tracer_core.footage.timing import Flags, Numbers
from tracer_core.model.recording import Span

# An hour at 30 frames/s takes 5 MB to keep, and one pass over the file to build again.
_INDEXES_KEPT = 128
_HOLE_STEPS = 1.9  # one missing frame makes 2, and jitter less


@dataclass(frozen=True, eq=False)
class PacketTable:
    """A file's packets in decoding order. `frames` is each one's frame number, or -1 for none.

    Unless the file `stamps_frames`, that is only the packet's place in the order of decoding.
    `keyframes` are packet numbers. `seek_times` are their timestamps as the file has them.
    """

    positions: Numbers
    sizes: Numbers
    frames: Numbers
    keyframes: Numbers
    seek_times: tuple[tuple[int | None, int | None], ...]
    stamps_frames: bool

    @property
    def frames_before(self) -> Numbers:
        """For each packet, how many earlier ones have a frame."""
        return np.cumsum(self.frames >= 0) - (self.frames >= 0)

    @cached_property
    def first_frames(self) -> Numbers:
        """The first frame that decoding from each keyframe gives. It may be hidden itself."""
        own = self.frames[self.keyframes]
        return np.maximum.accumulate(np.where(own >= 0, own, self.frames_before[self.keyframes]))

    def keyframe_for(self, frame: int) -> int:
        """Its place among the keyframes."""
        return max(int(np.searchsorted(self.first_frames, frame, side="right")) - 1, 0)


@dataclass(frozen=True, eq=False)
class PacketIndex:
    """`pts` rises and has one entry a frame. `step` is the usual time between two, in ticks.

    Those are the file's timestamps wherever it has usable ones. Frames that are `lost` have a
    time but no picture. One that is `cut_short` is followed by a loss, and so lasts one step only.
    With `rate_assumed`, the file has no timestamps at all.
    """

    time_base: Fraction
    pts: Numbers
    step: int
    lost: Flags
    cut_short: Flags
    packets: PacketTable
    rate_assumed: bool
    shape: Shape

    @cached_property
    def offsets_s(self) -> NDArray[np.float64]:
        """Each frame's time since the first frame."""
        ticks: Numbers = self.pts - self.pts[0]
        return ticks.astype(np.float64) * float(self.time_base)

    @cached_property
    def is_keyframe(self) -> Flags:
        return _flags(len(self.pts), set(self.packets.frames[self.packets.keyframes]) - {-1})

    @cached_property
    def duration_s(self) -> float:
        return self._end_s(int(np.flatnonzero(~self.lost)[-1]))

    @cached_property
    def gaps(self) -> tuple[Span, ...]:
        """Pauses and losses, in seconds from the first frame."""
        sound = np.flatnonzero(~self.lost)
        paused = timing.is_pause(np.diff(self.pts[sound]), self.step, float(1 / self.time_base))
        before_gaps = np.flatnonzero(paused | (np.diff(sound) > 1) | self.cut_short[sound[:-1]])
        opening = [self.span_of(0, int(sound[0]))] if sound[0] else []
        return (*opening, *(self.span_of(sound[n] + 1, sound[n + 1]) for n in before_gaps))

    def span_of(self, first: int, stop: int) -> Span:
        """From the end of the frame before `first`, to the start of frame `stop`."""
        end_s = self.offsets_s[stop] if stop < len(self.pts) else self._end_s(stop - 1)
        return Span(self._end_s(first - 1) if first else 0.0, float(end_s))

    def _end_s(self, frame: int) -> float:
        end = min([int(self.pts[frame]) + self.step, *map(int, self.pts[frame + 1 : frame + 2])])
        return float((end - int(self.pts[0])) * self.time_base)


def packet_index(path: Path) -> PacketIndex:
    """Built on first use and shared by all threads, for as long as the file stays the same."""
    with explaining_failures(path):
        status = path.stat()
    return _index_of_version(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=_INDEXES_KEPT)
def _index_of_version(path: Path, size: int, modified_ns: int) -> PacketIndex:
    container, stream = open_video(path)
    with container, explaining_failures(path):
        return index_of(path, container, stream, scan_onwards(container, stream))


def index_of(path: Path, container: InputContainer, stream: VideoStream, scan: Scan) -> PacketIndex:
    assert stream.time_base is not None
    shown, format_ = _shown_packets(scan), format_of(container)
    # FFmpeg forgets the size of frames that are past its limit.
    or_large = (
        "" if stream.width else f", or they are over the limit of {MAX_SIDE_PX} pixels a side"
    )
    undecodable = UnreadableVideo(
        path, f"None of its frames can be decoded{or_large}. {DAMAGE_ADVICE}"
    )
    if scan.first_frame is None or not len(shown):
        raise undecodable
    times = timeline_of(scan, shown, format_, stream)
    pts, step = times.pts, times.step
    table = _table(scan, shown[times.order], times.stamps_frames)
    lost, cut_short = _losses(scan, table, pts, step, stream.codec_context.reorder_depth)
    lost |= times.is_guess
    if lost.all():
        raise undecodable
    shape = shape_of(scan.first_frame, stream.sample_aspect_ratio)
    time_base = Fraction(stream.time_base)
    is_raw = format_ in RAW_FORMATS
    return PacketIndex(time_base, pts, round(step), lost, cut_short, table, is_raw, shape)


def _shown_packets(scan: Scan) -> Numbers:
    """Frames shown ahead of the first keyframe depend on pictures that the file does not hold."""
    is_shown = ~_flags(len(scan.pts), scan.hidden)
    for number, pts in enumerate(scan.pts[1:], 1):
        if pts is None or scan.pts[0] is None or pts >= scan.pts[0] or number in scan.keyframes[:2]:
            break
        is_shown[number] = False
    return np.flatnonzero(is_shown)


def _table(scan: Scan, packets_of_frames: Numbers, stamps_frames: bool) -> PacketTable:
    frames = np.full(len(scan.sizes), -1)
    frames[packets_of_frames] = np.arange(len(packets_of_frames))
    return PacketTable(
        np.array(scan.positions),
        np.array(scan.sizes),
        frames,
        np.array(scan.keyframes),
        tuple((scan.pts[number], scan.dts[number]) for number in scan.keyframes),
        stamps_frames,
    )


def _losses(
    scan: Scan, table: PacketTable, pts: Numbers, step: float, reorder_depth: int
) -> tuple[Flags, Flags]:
    """Which frames are lost, and which are followed by frames that the file no longer holds.

    Damage spoils all up to the next keyframe, and the few frames before that may be shown later.
    A loss most likely began within the packet before it.
    """
    lost, near_break = np.zeros((2, len(pts)), np.bool_)
    precedes_hole = np.diff(pts, append=pts[-1]) > _HOLE_STEPS * step
    stops, places = np.append(table.first_frames, len(pts)), table.frames_before
    for number in scan.broken | scan.after_loss | scan.after_junk | scan.joins:
        place = int(places[number])
        nearby = slice(max(place - reorder_depth - 1, 0), place + reorder_depth)
        near_break[nearby] = True
        stop = stops[np.searchsorted(table.keyframes, number, side="right")]
        if number in scan.after_loss:
            lost[nearby.start : stop] = True
        elif number in scan.broken:
            lost[max(place - reorder_depth, 0) : stop] = True
        elif number in scan.after_junk and precedes_hole[nearby].any():
            lost[nearby.start : stops[np.searchsorted(table.keyframes, number)]] = True
    # A file that was cut off may hold its last frame, but not those to be shown just before it.
    tail = max(len(pts) - 1 - reorder_depth, 0)
    near_break[tail:] |= table.stamps_frames and not precedes_hole[:tail].any()
    return lost, near_break & precedes_hole


def _flags(count: int, raised: Collection[int]) -> Flags:
    flags = np.zeros(count, np.bool_)
    flags[list(raised)] = True
    return flags
