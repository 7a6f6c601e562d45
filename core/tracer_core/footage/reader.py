"""Decoding exactly the frame asked for, in whatever order frames are asked for."""

from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, dropwhile
from pathlib import Path

import av
import numpy as np
from av.packet import Packet
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from tracer_core.footage.container import (
    DAMAGE_ADVICE,
    UnreadableVideo,
    explaining_failures,
    open_video,
)
from tracer_core.footage.packets import Keyframe, packet_index, stamped_packets
from tracer_core.footage.pictures import upright_picture
from tracer_core.model.picture import Image

# About 30 frames of 1080p. Playing backward decodes from a keyframe again each time they run out.
KEPT_FRAME_BYTES = 96 * 2**20


def decode_packet(packet: "Packet[VideoStream]") -> list[VideoFrame]:
    """A damaged packet gives no frames, and leaves those after it readable."""
    try:
        return packet.decode()
    except av.InvalidDataError:
        return []


class VideoReader:
    """One open file, for one thread."""

    def __init__(self, path: Path, kept_frame_bytes: int = KEPT_FRAME_BYTES) -> None:
        self._path = path
        self._index = packet_index(path)
        self._container, self._stream = open_video(path)
        self._kept_frame_bytes = kept_frame_bytes
        self._kept: OrderedDict[int, VideoFrame] = OrderedDict()
        self._upcoming: Iterator[tuple[int, VideoFrame]] = iter(())
        self._last_pts: int | None = None  # None: the next read must seek

    def close(self) -> None:
        self.release_frames()
        self._upcoming = iter(())
        self._container.close()

    def release_frames(self) -> None:
        self._kept.clear()

    def read(self, pts: int) -> Image:
        with explaining_failures(self._path):
            if pts not in self._kept:
                self._decode_up_to(pts)
            return upright_picture(self._kept[pts])

    def _decode_up_to(self, pts: int) -> None:
        number = int(np.searchsorted(self._index.pts, pts))
        if number == len(self._index.pts) or self._index.pts[number] != pts:
            reason = "It has changed since it was imported. Put the original file back."
            raise UnreadableVideo(self._path, reason)
        keyframe = self._keyframe_for(pts)
        last_pts, self._last_pts = self._last_pts, None
        if last_pts is None or not self._pts_before(keyframe) <= last_pts < pts:
            self.release_frames()
            self._upcoming = self._frames_from(keyframe)
        for frame_pts, frame in self._upcoming:
            if frame_pts > pts:
                break
            self._keep(frame_pts, frame)
            if frame_pts == pts:
                self._last_pts = pts
                return
        offset_s = self._index.offsets_s[number]
        raise UnreadableVideo(self._path, f"It is damaged at {offset_s:.1f} s. {DAMAGE_ADVICE}")

    def _keyframe_for(self, pts: int) -> Keyframe:
        keyframes = self._index.keyframes
        return keyframes[max(bisect_right(keyframes, pts, key=lambda each: each.pts) - 1, 0)]

    def _pts_before(self, keyframe: Keyframe) -> int:
        """From this frame on, carrying on decoding is no slower than seeking to the keyframe."""
        number = int(np.searchsorted(self._index.pts, keyframe.pts))
        return int(self._index.pts[max(number - 1, 0)])

    def _keep(self, pts: int, frame: VideoFrame) -> None:
        self._kept[pts] = frame
        frame_bytes = sum(plane.buffer_size for plane in frame.planes)
        while len(self._kept) > max(self._kept_frame_bytes // frame_bytes, 1):
            self._kept.popitem(last=False)

    def _frames_from(self, keyframe: Keyframe) -> Iterator[tuple[int, VideoFrame]]:
        if not self._index.stamps_frames and self._stream.codec_context.has_b_frames:
            return self._counted_frames_from(keyframe)
        frames = chain.from_iterable(map(decode_packet, self._packets_from(keyframe)))
        return ((frame.pts, frame) for frame in frames if frame.pts is not None)

    def _counted_frames_from(self, keyframe: Keyframe) -> Iterator[tuple[int, VideoFrame]]:
        """The decoder puts frames in order, so the nth frame out takes the nth timestamp.

        No frame may go missing from that count. So decoding starts a keyframe early, for frames
        that refer back past this one, and a damaged packet ends it.
        """
        packets = self._packets_from(self._keyframe_for(keyframe.pts - 1))
        frames = (frame for packet in packets for frame in packet.decode())
        onwards = dropwhile(lambda frame: frame.pts is None or frame.pts < keyframe.pts, frames)
        first = np.searchsorted(self._index.pts, keyframe.pts)
        return zip(map(int, self._index.pts[first:]), onwards, strict=False)

    def _packets_from(self, keyframe: Keyframe) -> Iterator["Packet[VideoStream]"]:
        """Formats seek by either timestamp and some land late, so check where each try lands."""
        for target in (keyframe.pts, keyframe.dts, keyframe.dts - 1):
            with suppress(av.FFmpegError):
                self._container.seek(target, stream=self._stream)
                if packets := self._skip_to(keyframe):
                    return packets
        container, self._stream = open_video(self._path)
        self._container.close()
        self._container = container
        return self._skip_to(keyframe) or iter(())

    def _skip_to(self, keyframe: Keyframe) -> Iterator["Packet[VideoStream]"] | None:
        packets = stamped_packets(self._container, self._stream)
        for packet in packets:
            if packet.is_keyframe and packet.pts == keyframe.pts:
                return chain([packet], packets)
            if packet.pts is not None and packet.pts > keyframe.pts:
                break
        return None
