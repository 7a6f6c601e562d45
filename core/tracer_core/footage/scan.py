"""One pass over a file's packets, noting what each says about itself and where some are missing."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast

import av
from av.container import InputContainer
from av.packet import Packet
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from tracer_core.footage.container import format_of, path_of
from tracer_core.footage.h264 import Slice, SliceReader
from tracer_core.footage.units import length_bytes, starts_with_nonsense

_USUAL_RATE = 25
# These put packets end to end, so bytes between two are bytes that FFmpeg could not make sense of.
_TIGHT_FORMATS = ("matroska", "flv")
_MOST_HEADER_BYTES = 128
_AVI_CHUNK_HEADER_BYTES = 8
_MOST_REPEAT_BYTES = 7
_TS_COUNTER_AT = 3
_TS_PACKET_BYTES = (188, 192)


@dataclass
class Scan:
    """The picture packets in decoding order, from the first keyframe. Sets hold their numbers.

    `hidden` ones have no frame of their own. `broken` ones are marked as damaged. Those
    `after_loss` lack their start or an earlier frame. Those `after_junk` follow unreadable bytes,
    which may or may not have held frames. At `joins`, frames may be missing but none is harmed.
    """

    pts: list[int | None] = field(default_factory=list)
    dts: list[int | None] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    keyframes: list[int] = field(default_factory=list)
    hidden: set[int] = field(default_factory=set)
    broken: set[int] = field(default_factory=set)
    after_loss: set[int] = field(default_factory=set)
    after_junk: set[int] = field(default_factory=set)
    joins: set[int] = field(default_factory=set)
    first_frame: VideoFrame | None = None


def nominal_step(stream: VideoStream) -> float:
    """Ticks from one frame to the next, at the rate that the stream states."""
    assert stream.time_base is not None
    rate = stream.guessed_rate or stream.average_rate or _USUAL_RATE
    return max(1 / (float(rate) * float(stream.time_base)), 1.0)


def picture_packets(
    container: InputContainer, stream: VideoStream
) -> Iterator["Packet[VideoStream]"]:
    """Up to where the file ends or stops making sense."""
    return (packet for packet, _ in _with_bytes_skipped(container, stream))


def position_of(packet: "Packet[VideoStream]") -> int:
    """-1 for a frame that starts within the container packet of the one before."""
    return -1 if packet.pos is None else packet.pos


def scan_onwards(container: InputContainer, stream: VideoStream, most: int | None = None) -> Scan:
    """To the end of the file, or until it has a first frame and `most` packets.

    Decoding one frame proves that the file plays, and only a frame tells its rotation.
    """
    scan = Scan()
    # A DAV may hold chunks of other data, which look the same.
    after_skips = {"dhav": scan.joins} | dict.fromkeys(_TIGHT_FORMATS, scan.after_junk)
    after_skip = after_skips.get(format_of(container), set())
    listed = _listed_times(container, stream)
    length_size = length_bytes(stream.codec_context)
    slices = _SliceCheck(stream) if stream.codec_context.name == "h264" else None
    for packet, skipped_bytes in _with_bytes_skipped(container, stream):
        number, position = len(scan.sizes), position_of(packet)
        if packet.is_keyframe:
            scan.keyframes.append(number)
        elif not scan.keyframes:
            continue  # it depends on pictures that the file does not hold
        # AVI stores only when a packet is decoded, whatever FFmpeg guesses beyond that.
        scan.pts.append(None if listed is not None else packet.pts)
        scan.dts.append(packet.dts if listed is None else listed.get(position, packet.dts))
        scan.positions.append(position)
        scan.sizes.append(packet.size)
        if packet.is_discard or _repeats_frame(packet):
            scan.hidden.add(number)
        if packet.is_corrupt:
            scan.broken.add(number)
        if starts_with_nonsense(packet, length_size):
            scan.after_loss.add(number)
        if skipped_bytes > _MOST_HEADER_BYTES:
            after_skip.add(number)
        if slices:
            slices.check(packet, scan)
        if packet.is_keyframe:
            _excuse_join(container, scan)
        if scan.first_frame is None:
            scan.first_frame = _decoded(stream, packet)
        if most is not None and number + 1 >= most and scan.first_frame is not None:
            break
    else:
        if scan.sizes and _ends_mid_packet(container):
            scan.broken.add(len(scan.sizes) - 1)
    scan.first_frame = scan.first_frame or _decoded(stream, None)
    return scan


def _repeats_frame(packet: "Packet[VideoStream]") -> bool:
    """MPEG-4 has a packet that only says that nothing changed. It decodes to no frame."""
    if packet.size > _MOST_REPEAT_BYTES:
        return False
    decoder = packet.stream.codec_context
    return decoder.name == "mpeg4" and not decoder.reorder_depth


def _ends_mid_packet(container: InputContainer) -> bool:
    size = container.size or 0
    return format_of(container) == "mpegts" and all(size % each for each in _TS_PACKET_BYTES)


def _excuse_join(container: InputContainer, scan: Scan) -> None:
    """Where two TS files were joined, FFmpeg marks the last packets of the first as corrupt."""
    number = len(scan.sizes) - 1
    suspects = scan.broken.intersection((number - 2, number - 1))
    if suspects and format_of(container) == "mpegts" and scan.positions[-1] >= 0:
        with path_of(container).open("rb") as file:
            file.seek(scan.positions[-1] + _TS_COUNTER_AT)
            counts_from_zero = int.from_bytes(file.read(1)) % 16 == 0
        if counts_from_zero:
            scan.broken -= suspects
            scan.joins.add(number)


def _decoded(stream: VideoStream, packet: "Packet[VideoStream] | None") -> VideoFrame | None:
    with suppress(av.FFmpegError):
        return next(iter(stream.codec_context.decode(packet)), None)
    return None


def _with_bytes_skipped(
    container: InputContainer, stream: VideoStream
) -> Iterator[tuple["Packet[VideoStream]", int]]:
    """Each picture packet, and the longest run of bytes since the last that is in no packet."""
    end = skipped = 0
    with suppress(av.InvalidDataError):
        for packet in container.demux():
            if packet.pos is not None:
                skipped = max(skipped, packet.pos - end if end else 0)
                end = max(end, packet.pos) + packet.size  # laced sound shares a position
            if packet.stream_index == stream.index and packet.size:
                yield cast("Packet[VideoStream]", packet), skipped
                skipped = 0


def _listed_times(container: InputContainer, stream: VideoStream) -> dict[int, int] | None:
    """An AVI's times by position. FFmpeg counts packets instead, which a loss throws out."""
    if format_of(container) != "avi":
        return None
    return {each.pos + _AVI_CHUNK_HEADER_BYTES: each.timestamp for each in stream.index_entries}


class _SliceCheck:
    """Reads an H.264 packet's header only where there is cause, as that doubles a scan's time."""

    def __init__(self, stream: VideoStream) -> None:
        self._reader = SliceReader(
            stream.codec_context.extradata or b"", length_bytes(stream.codec_context)
        )
        self._longest_step = 1.5 * nominal_step(stream)
        self._previous: Packet[VideoStream] | None = None
        self._first_field: Slice | None = None

    def check(self, packet: "Packet[VideoStream]", scan: Scan) -> None:
        number = len(scan.sizes) - 1
        previous, self._previous = self._previous, packet
        if packet.is_keyframe or self._reader.may_hold_fields:
            current = self._reader.first_slice(bytes(packet))
            if self._completes_frame(current):
                scan.hidden.add(number)
                if packet.is_keyframe:
                    scan.keyframes.pop()
        if previous and not packet.is_keyframe and not self._is_on_time(scan):
            before, after = (self._reader.first_slice(bytes(each)) for each in (previous, packet))
            if before and after and not before.leads_to(after):
                scan.after_loss.add(number)

    def _is_on_time(self, scan: Scan) -> bool:
        before, after = scan.dts[-2:]
        return before is not None and after is not None and after - before <= self._longest_step

    def _completes_frame(self, current: Slice | None) -> bool:
        first, self._first_field = self._first_field, None
        if current is None or current.field is None:
            return False
        if first is None or first.number != current.number or first.field == current.field:
            self._first_field = current
        return self._first_field is None
