"""The timestamp of every frame in a video file, read from its packets without decoding."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream
from numpy.typing import NDArray

from tracer_core.footage.container import (
    DAMAGE_ADVICE,
    UnreadableVideo,
    explaining_failures,
    open_video,
)

# An hour at 30 frames/s takes 2 MB to keep, and one pass over the file to build again.
_INDEXES_KEPT = 128


@dataclass(frozen=True)
class Keyframe:
    """A place where decoding can start. An edit list may hide its own picture."""

    pts: int
    dts: int


@dataclass(frozen=True, eq=False)
class PacketIndex:
    """`pts` rises and has one entry a frame. The last frame stays on screen until `end_pts`."""

    time_base: Fraction
    pts: NDArray[np.int64]
    end_pts: int
    keyframes: tuple[Keyframe, ...]
    stored_in_order: bool

    @cached_property
    def offsets_s(self) -> NDArray[np.float64]:
        """Each frame's time since the first frame."""
        return (self.pts - self.pts[0]) * float(self.time_base)

    @cached_property
    def is_keyframe(self) -> NDArray[np.bool_]:
        return np.isin(self.pts, [keyframe.pts for keyframe in self.keyframes])

    @property
    def duration_s(self) -> float:
        return float((self.end_pts - int(self.pts[0])) * self.time_base)


def packet_index(path: Path) -> PacketIndex:
    """Built on first use and shared by all threads, for as long as the file stays the same."""
    with explaining_failures(path):
        status = path.stat()
    return _index_of_version(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=_INDEXES_KEPT)
def _index_of_version(path: Path, size: int, modified_ns: int) -> PacketIndex:
    container, stream = open_video(path)
    with container, explaining_failures(path):
        index = index_onwards(path, container, stream)
    if index is None:
        raise UnreadableVideo(path, f"It holds no whole frame with a timestamp. {DAMAGE_ADVICE}")
    return index


def index_onwards(path: Path, container: InputContainer, stream: VideoStream) -> PacketIndex | None:
    """Index from the next keyframe to the end of the file. None if no frame is there."""
    keyframes: list[Keyframe] = []
    shown: list[int] = []
    last_pts = last_duration = 0
    for packet in container.demux(stream):
        if packet.pts is None or not packet.size or packet.is_corrupt:
            continue
        if packet.is_keyframe:
            if keyframes and packet.pts < keyframes[-1].pts:
                reason = "Its timestamps jump backward. Export each stretch as a file of its own."
                raise UnreadableVideo(path, reason)
            keyframes.append(Keyframe(packet.pts, packet.pts if packet.dts is None else packet.dts))
        # Frames ahead of the first keyframe depend on pictures that the file does not hold.
        if keyframes and packet.pts >= keyframes[0].pts and not packet.is_discard:
            if not shown or packet.pts > last_pts:
                last_pts, last_duration = packet.pts, packet.duration or 0
            shown.append(packet.pts)
    if not shown:
        return None
    assert stream.time_base is not None
    pts = np.unique(np.array(shown, dtype=np.int64))
    # A packet's duration is missing in some files, and a single tick in others.
    usual_duration = int(np.median(np.diff(pts))) if len(pts) > 1 else 1
    return PacketIndex(
        time_base=stream.time_base,
        pts=pts,
        end_pts=last_pts + (last_duration if last_duration > 1 else usual_duration),
        keyframes=tuple(keyframes),
        stored_in_order=shown == pts.tolist(),
    )
