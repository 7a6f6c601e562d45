"""A video's size and length, reading as little of the file as can be trusted."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import av
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from tracer_core.footage.container import (
    DAMAGE_ADVICE,
    UnreadableVideo,
    explaining_failures,
    open_video,
)
from tracer_core.footage.packets import index_onwards, packet_index, stamped_packets
from tracer_core.footage.pictures import upright_picture, upright_size
from tracer_core.footage.reader import decode_packet
from tracer_core.footage.stated_start import stated_start
from tracer_core.model.picture import Image
from tracer_core.model.recording import Span

VIDEO_SUFFIXES = frozenset(
    [
        ".mp4",
        ".m4v",
        ".mov",
        ".3gp",
        ".mkv",
        ".webm",
        ".avi",
        ".ts",
        ".mts",
        ".m2ts",
        ".mpg",
        ".mpeg",
        ".ps",
        ".vob",
        ".dav",
        ".flv",
        ".asf",
        ".wmv",
        ".264",
        ".h264",
        ".avc",
        ".265",
        ".h265",
        ".hevc",
    ]
)

# These list their keyframes, and their timestamps only rise. Others are read from end to end.
_FORMATS_WITH_CONTENTS = ("mov", "matroska", "avi")


@dataclass(frozen=True)
class VideoHeader:
    """The size is that of the upright picture."""

    width: int
    height: int
    duration_s: float
    gaps: tuple[Span, ...] = ()
    stated_start: datetime | None = None
    rate_assumed: bool = False
    exact: bool = True


def read_header(path: Path, length_s: float | None = None, *, exact: bool = False) -> VideoHeader:
    container, stream = open_video(path)
    with container, explaining_failures(path):
        first_pts, frame = _first_frame(path, container, stream)
        width, height = upright_size(frame)
        duration_s = _duration_from_last_keyframe(path, container, stream, first_pts)
        start = stated_start(container, stream)
    return VideoHeader(width, height, duration_s or packet_index(path).duration_s, (), start)


def thumbnail(path: Path, width_px: int = 320) -> Image:
    container, stream = open_video(path)
    with container, explaining_failures(path):
        _, frame = _first_frame(path, container, stream)
    picture = upright_picture(frame)
    stride = -(-picture.shape[1] // width_px)
    return picture[::stride, ::stride].copy()


def _first_frame(
    path: Path, container: InputContainer, stream: VideoStream
) -> tuple[int, VideoFrame]:
    """Decoding one frame proves that the file plays, and only a frame tells its rotation."""
    for packet in stamped_packets(container, stream):
        for frame in decode_packet(packet):
            if frame.pts is not None:
                return frame.pts, frame
    raise UnreadableVideo(path, f"None of its frames can be decoded. {DAMAGE_ADVICE}")


def _duration_from_last_keyframe(
    path: Path, container: InputContainer, stream: VideoStream, first_pts: int
) -> float | None:
    """The length that a header states counts the sound too, and outlives a cut-off file."""
    if container.format.name.split(",")[0] not in _FORMATS_WITH_CONTENTS or not container.duration:
        return None
    try:
        container.seek((container.start_time or 0) + container.duration)
    except av.FFmpegError:
        return None
    tail = index_onwards(path, container, stream)
    if tail is None or tail.end_pts <= first_pts:
        return None
    return float((tail.end_pts - first_pts) * tail.time_base)
