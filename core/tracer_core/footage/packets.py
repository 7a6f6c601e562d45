"""The timestamp of every frame in a video file, read from its packets without decoding."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.packet import Packet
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
    """`pts` rises and has one entry a frame. The last frame stays on screen until `end_pts`.

    Unless the file `stamps_frames`, it does not say which packet holds which of those frames.
    """

    time_base: Fraction
    pts: NDArray[np.int64]
    end_pts: int
    keyframes: tuple[Keyframe, ...]
    stamps_frames: bool

    @cached_property
    def offsets_s(self) -> NDArray[np.float64]:
        """Each frame's time since the first frame."""
        ticks: NDArray[np.int64] = self.pts - self.pts[0]
        return ticks.astype(np.float64) * float(self.time_base)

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


def stamped_packets(
    container: InputContainer, stream: VideoStream
) -> Iterator["Packet[VideoStream]"]:
    """Packets for a decoder, with the timestamps under which the index knows them."""
    for packet in container.demux(stream):
        packet.pts = _shown_at(packet)
        yield packet


def _shown_at(packet: "Packet[VideoStream]") -> int | None:
    """AVI stores only when a packet is decoded, which then has to stand for when it is shown."""
    return packet.dts if packet.pts is None else packet.pts


def index_onwards(path: Path, container: InputContainer, stream: VideoStream) -> PacketIndex | None:
    """Index from the next keyframe to the end of the file. None if no frame is there."""
    keyframes: list[Keyframe] = []
    shown: list[int] = []
    last_pts = last_duration = 0
    stamps_frames = True
    for pts, packet in _whole_packets(container, stream):
        stamps_frames &= packet.pts is not None
        if packet.is_keyframe:
            if keyframes and pts < keyframes[-1].pts:
                reason = "Its timestamps jump backward. Export each stretch as a file of its own."
                raise UnreadableVideo(path, reason)
            keyframes.append(Keyframe(pts, pts if packet.dts is None else packet.dts))
        # Frames ahead of the first keyframe depend on pictures that the file does not hold.
        if keyframes and pts >= keyframes[0].pts and not packet.is_discard:
            if not shown or pts > last_pts:
                last_pts, last_duration = pts, packet.duration or 0
            shown.append(pts)
    if not shown:
        return None
    assert stream.time_base is not None
    # The last packet's duration is missing in some files, and a single tick in others.
    if last_duration <= 1 and stream.guessed_rate:
        last_duration = round(1 / (stream.guessed_rate * stream.time_base))
    return PacketIndex(
        time_base=stream.time_base,
        pts=np.unique(np.array(shown, dtype=np.int64)),
        end_pts=last_pts + max(last_duration, 1),
        keyframes=tuple(keyframes),
        stamps_frames=stamps_frames,
    )


def _whole_packets(
    container: InputContainer, stream: VideoStream
) -> Iterator[tuple[int, "Packet[VideoStream]"]]:
    """With their timestamps, up to where the file ends or stops making sense."""
    with suppress(av.InvalidDataError):
        for packet in container.demux(stream):
            pts = _shown_at(packet)
            if pts is not None and packet.size and not packet.is_corrupt:
                yield pts, packet
