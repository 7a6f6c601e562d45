"""The units that H.264 and HEVC packets are made of, and damage that their decoders overlook."""

import re
from collections.abc import Iterator

from av.packet import Packet
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

START_CODE = b"\0\0\1"
# Where the settings that MP4 and Matroska keep for each codec say how long a unit's length is.
_LENGTH_SIZE_AT = {"h264": 4, "hevc": 21}
# A failed disk sector is copied as zeros, which a whole stream has only as padding between units.
_BLANK = bytes(128)
_BLANK_WITHIN_UNIT = re.compile(rb"\x00{128}[^\x00\x01]")


def length_bytes(decoder: VideoCodecContext) -> int:
    """The size of the length ahead of each unit, or 0 where there are start codes instead."""
    settings, at = decoder.extradata or b"", _LENGTH_SIZE_AT.get(decoder.name)
    return settings[at] % 4 + 1 if at and len(settings) > at and settings[0] == 1 else 0


def unit_starts(data: bytes, length_bytes: int) -> Iterator[int]:
    position = 0
    while length_bytes and (start := position + length_bytes) < len(data):
        yield start
        position = start + int.from_bytes(data[position:start])
    while not length_bytes and (found := data.find(START_CODE, position, -1)) >= 0:
        yield (position := found + len(START_CODE))


def starts_with_nonsense(packet: "Packet[VideoStream]", length_bytes: int) -> bool:
    length = int.from_bytes(memoryview(packet)[:length_bytes])
    return bool(length_bytes) and not 0 < length <= packet.size - length_bytes


def has_blank_sector(packet: "Packet[VideoStream]") -> bool:
    if packet.stream.codec_context.name not in _LENGTH_SIZE_AT:
        return False
    data = bytes(packet)
    found = data.find(_BLANK)
    return found >= 0 and _BLANK_WITHIN_UNIT.search(data, found) is not None
