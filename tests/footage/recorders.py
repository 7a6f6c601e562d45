"""Writing the recorders' own formats, which FFmpeg reads but does not write."""

import struct
from datetime import datetime, timedelta

import av

DAV_START = datetime.fromisoformat("2023-01-31 23:59:57")
_DAV_CODECS = {"h264": 0x08, "hevc": 0x0C}
# System format 2 is MPEG-PS, and video format 0x100 is H.264.
IMKH_HEADER = b"IMKH" + struct.pack("<HHHH", 0x0101, 0, 2, 0x100) + bytes(28)


def packets_of(raw):
    with av.open(raw) as video:
        stream = video.streams.video[0]
        packets = [(bytes(each), each.is_keyframe) for each in video.demux(stream) if each.size]
        return packets, stream.codec_context.name, (stream.width, stream.height)


def dav_bytes(raw, times_ms, start=DAV_START):
    """Dahua's chunks, as libavformat/dhav.c reads them, with sound between the frames."""
    packets, codec, (width, height) = packets_of(raw)
    picture = bytes([0x80, 0, width // 8, height // 8, 0x81, 0, _DAV_CODECS[codec], 10])
    sound = bytes([0x83, 1, 0x0E, 2])
    chunks = []
    for number, ((data, is_keyframe), ms) in enumerate(zip(packets, times_ms, strict=True)):
        when = start + timedelta(milliseconds=ms)
        kind, extension = (0xFD, picture) if is_keyframe else (0xFC, b"")
        chunks.append(_dav_chunk(kind, number, when, ms, extension, data))
        chunks.append(_dav_chunk(0xF0, number, when, ms, sound, b"\xd5" * 160))
    return b"".join(chunks)


def _dav_chunk(kind, number, when, ms, extension, data):
    date = (when.year - 2000) << 26 | when.month << 22 | when.day << 17
    date |= when.hour << 12 | when.minute << 6 | when.second
    length = 24 + len(extension) + len(data) + 8
    head = struct.pack(
        "<4sB3xIIIHB", b"DHAV", kind, number, length, date, (ms + 61_000) % 2**16, len(extension)
    )
    return head + bytes([sum(head) % 256]) + extension + data + b"dhav" + struct.pack("<I", length)
