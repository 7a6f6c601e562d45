"""A video's size, length and start, reading as little of the file as can be trusted."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice, pairwise
from pathlib import Path

import av
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream

from tracer_core.footage.container import (
    INDEXED_FORMATS,
    MPEG_FORMATS,
    explaining_failures,
    format_of,
    open_video,
)
from tracer_core.footage.packets import PacketIndex, index_of, packet_index
from tracer_core.footage.pictures import picture_of
from tracer_core.footage.scan import picture_packets, scan_onwards
from tracer_core.footage.stated_start import stated_start
from tracer_core.footage.timing import MPEG_PERIOD
from tracer_core.model.picture import Image
from tracer_core.model.recording import Span

VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".flv", ".asf", ".wmv"}
    | {".ts", ".mts", ".m2ts", ".mpg", ".mpeg", ".ps", ".vob", ".dav"}
    | {".264", ".h264", ".avc", ".265", ".h265", ".hevc"}
)
# FFmpeg reads about this much of a stream just to open it.
WHOLE_FILE_BYTES = 4 * 2**20
_OPENING_PACKETS = 32
_TAIL_BYTES = 2**20
_SAMPLES = 8  # along a stream, to notice a clock that was reset
_SAMPLE_PACKETS = 4
_DAV_SECOND = 1000
_NAME_ACCURACY_S = 1.0  # a name gives whole seconds


@dataclass(frozen=True)
class VideoHeader:
    """The size is that of the upright picture, with square pixels. `gaps` are as a recording's.

    `stated_start` has a zone if the file names one, and is otherwise the recorder's local time.
    With `rate_assumed`, the file has no timestamps. Unless `exact`, it was only sampled: its gaps
    are unknown, and its length is that between its two ends.
    """

    width: int
    height: int
    duration_s: float
    gaps: tuple[Span, ...] = ()
    stated_start: datetime | None = None
    rate_assumed: bool = False
    exact: bool = True


def read_header(path: Path, length_s: float | None = None, *, exact: bool = False) -> VideoHeader:
    """`length_s` is how long the video is known to last. Only one without timestamps uses it."""
    container, stream = open_video(path)
    with container, explaining_failures(path):
        start = stated_start(container, stream)
        whole = exact or path.stat().st_size <= WHOLE_FILE_BYTES
        scan = scan_onwards(container, stream, None if whole else _OPENING_PACKETS)
        index = index_of(path, container, stream, scan)
        if not whole:
            sampled_s = (
                length_s if index.rate_assumed else _length_s(path, container, stream, index)
            )
            if sampled_s:
                header = _header(index, None, start)
                return replace(header, duration_s=sampled_s, gaps=(), exact=False)
            index = packet_index(path)
    return _header(index, length_s, start)


def thumbnail(path: Path, width_px: int | None = 320) -> Image:
    """The first frame, no wider than that. With None, at its full size."""
    container, stream = open_video(path)
    with container, explaining_failures(path):
        scan = scan_onwards(container, stream, _OPENING_PACKETS)
        shape = index_of(path, container, stream, scan).shape
        assert scan.first_frame is not None
        return picture_of(scan.first_frame, shape.at_most(width_px), VideoReformatter())


def _header(index: PacketIndex, length_s: float | None, start: datetime | None) -> VideoHeader:
    scale = 1.0
    if index.rate_assumed and length_s and abs(length_s - index.duration_s) > _NAME_ACCURACY_S:
        scale = length_s / index.duration_s
    gaps = tuple(Span(gap.start_s * scale, gap.end_s * scale) for gap in index.gaps)
    width, height = index.shape.width, index.shape.height
    return VideoHeader(width, height, index.duration_s * scale, gaps, start, index.rate_assumed)


def _length_s(
    path: Path, container: InputContainer, stream: VideoStream, opening: PacketIndex
) -> float | None:
    """From the first frame to the last, or None if only reading the whole file can tell.

    The length that a header states counts the sound too, and outlives a cut-off file.
    """
    longest = MPEG_PERIOD / 2 if format_of(container) in MPEG_FORMATS else math.inf
    with suppress(av.FFmpegError):
        times = [int(opening.pts[0]), *_later_times(path, container, stream)]
        if len(times) > 1 and all(
            0 < later - earlier < longest for earlier, later in pairwise(times)
        ):
            return float((times[-1] + opening.step - times[0]) * opening.time_base)
    return None


def _later_times(path: Path, container: InputContainer, stream: VideoStream) -> list[int]:
    """Timestamps from along the file, ending with its last. Empty if one cannot be had."""
    times: list[int | None] = []
    if format_of(container) == "dhav":  # FFmpeg reads the last frame's date, in whole seconds
        if stream.duration and stream.start_time is not None:
            times.append(stream.start_time + stream.duration + _DAV_SECOND)
    elif format_of(container) in INDEXED_FORMATS:
        if container.duration:
            container.seek((container.start_time or 0) + container.duration)
            times.append(_latest(container, stream))
    else:
        tail = max(path.stat().st_size - _TAIL_BYTES, 0)
        for sample in range(1, _SAMPLES + 1):
            container.seek(tail * sample // _SAMPLES, unsupported_byte_offset=True)
            times.append(
                _latest(container, stream, None if sample == _SAMPLES else _SAMPLE_PACKETS)
            )
    return [] if None in times else [time for time in times if time is not None]


def _latest(container: InputContainer, stream: VideoStream, most: int | None = None) -> int | None:
    is_avi = format_of(container) == "avi"
    packets = islice(picture_packets(container, stream), most)
    whole = (each for each in packets if not each.is_corrupt and not each.is_discard)
    times = (each.dts if is_avi else each.pts for each in whole)
    return max((time for time in times if time is not None), default=None)
