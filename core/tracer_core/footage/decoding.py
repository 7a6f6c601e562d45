"""Decoding from a keyframe for as long as the frames are sound.

A decoder covers damage up with parts of other frames, and each frame inherits from those decoded
before it. So a frame is held back until all of those have come out whole.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import av
from av.packet import Packet
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from tracer_core.footage.packets import PacketTable
from tracer_core.footage.units import has_blank_sector

# A frame that has not come out this many packets later never will: 16 frames, of two fields each.
_LONGEST_WAIT_PACKETS = 34


def decode_packet(packet: "Packet[VideoStream]") -> list[VideoFrame] | None:
    """None if the packet is damaged."""
    try:
        return packet.decode()
    except av.FFmpegError:
        return None


@dataclass(frozen=True)
class _Held:
    number: int
    frame: VideoFrame
    last_needed: int  # a packet number


class Run:
    """One spell of decoding, which starts at a keyframe with a flushed decoder."""

    def __init__(self, table: PacketTable, keyframe: int, is_strict: bool) -> None:
        self._table = table
        self._is_strict = is_strict
        self._first_packet = int(table.keyframes[keyframe])
        self._first_frame = int(table.first_frames[keyframe])
        self._awaited: list[int] = []  # packets whose frame has not come out whole
        self._held: deque[_Held] = deque()
        self._uncounted: deque[int] = deque()  # packets, for files that do not stamp frames
        self._fed = self._first_packet - 1
        self._first_spoilt = len(table.frames)

    def frames(
        self, packets: Iterable[tuple[int, "Packet[VideoStream]"]]
    ) -> Iterator[tuple[int, VideoFrame]]:
        """Each with its number, in the order shown, up to the first damage.

        The numbered packets may start at an earlier keyframe, as a run-up that shows nothing.
        """
        decoder = None
        for number, packet in packets:
            decoder = packet.stream.codec_context
            if self._is_strict and decoder.name == "hevc" and not decoder.is_open:
                # Only when told to stop at the least fault does this decoder report any.
                decoder.options["err_detect"] = "crccheck+explode"
            self._feed(number, packet)
            yield from self._released()
            waited = number - min(self._awaited, default=number)
            if self._first_spoilt <= number or waited > _LONGEST_WAIT_PACKETS:
                break
        if decoder is not None:
            try:
                self._receive(decoder.decode(None), decoder.reorder_depth)
            except av.FFmpegError:
                return
            yield from self._released()

    def _feed(self, number: int, packet: "Packet[VideoStream]") -> None:
        self._fed = number
        frame_number = self._table.frames[number]
        if number >= self._first_packet and frame_number >= 0:
            if frame_number < self._first_frame:
                return  # shown ahead of the keyframe, and depends on what precedes it
            self._awaited.append(number)
            self._uncounted.append(number)
        packet.pts, packet.dts = number, None
        frames = None if self._is_strict and has_blank_sector(packet) else decode_packet(packet)
        if frames is None:
            self._spoil(number)
        self._receive(frames or [], packet.stream.codec_context.reorder_depth)

    def _receive(self, frames: list[VideoFrame], reorder_depth: int) -> None:
        for frame in frames:
            if frame.pts is not None and frame.is_corrupt:
                self._spoil(frame.pts)
            if frame.pts is None or frame.pts not in self._awaited:
                continue
            self._awaited.remove(frame.pts)
            place = self._uncounted.popleft()
            if self._table.stamps_frames:
                source, last_needed = frame.pts, frame.pts
            else:
                # The nth frame out takes the nth time, which holds only if none before is missing.
                source, last_needed = place, max(frame.pts, self._last_rival(place, reorder_depth))
            self._held.append(_Held(int(self._table.frames[source]), frame, last_needed))

    def _last_rival(self, place: int, reorder_depth: int) -> int:
        """The last packet whose frame could be the one shown in this place."""
        keyframes = self._table.keyframes
        following = keyframes[keyframes.searchsorted(place, side="right") :]
        stop = int(following[0]) if len(following) else len(self._table.frames)
        return min(place + reorder_depth, stop - 1)

    def _spoil(self, number: int) -> None:
        self._first_spoilt = min(self._first_spoilt, number)

    def _released(self) -> Iterator[tuple[int, VideoFrame]]:
        unproven = min(self._first_spoilt, self._fed + 1, *self._awaited)
        while self._held and self._held[0].last_needed < unproven:
            held = self._held.popleft()
            yield held.number, held.frame
