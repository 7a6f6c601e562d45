"""A video's size and length, reading as little of the file as can be trusted."""

from dataclasses import dataclass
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
from tracer_core.footage.pictures import upright_size
from tracer_core.footage.reader import decode_packet

# These list their keyframes, and their timestamps only rise. Others are read from end to end.
_FORMATS_WITH_CONTENTS = ("mov", "matroska", "avi")


@dataclass(frozen=True)
class VideoHeader:
    """The size is that of the upright picture."""

    width: int
    height: int
    duration_s: float


def read_header(path: Path) -> VideoHeader:
    container, stream = open_video(path)
    with container, explaining_failures(path):
        first_pts, frame = _first_frame(path, container, stream)
        width, height = upright_size(frame)
        duration_s = _duration_from_last_keyframe(path, container, stream, first_pts)
    return VideoHeader(width, height, duration_s or packet_index(path).duration_s)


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
