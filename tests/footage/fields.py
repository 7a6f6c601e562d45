"""Uncompressed H.264 with each field as a picture of its own, which x264 cannot write."""

import re

_FRAMES_A_KEYFRAME = 10


def field_coded(pictures):
    """A raw stream of 96×64 pictures in grey, top field first, at ten frames a second."""
    units = []
    for count, picture in enumerate(pictures):
        number = count % _FRAMES_A_KEYFRAME
        if not number:
            units += [_unit(0x67, _SEQUENCE), _unit(0x68, _PICTURE)]
        units += [_field(picture[bottom::2, :, 1], number, bottom) for bottom in (0, 1)]
    return b"".join(units)


def _golomb(*values):
    return "".join("0" * ((n + 1).bit_length() - 1) + f"{n + 1:b}" for n in values)


_TIMING = f"1{0:04b}1{1:032b}{20:032b}1{0:04b}"
_SEQUENCE = f"{77:08b}{0:08b}{30:08b}{_golomb(0, 0, 2, 2)}0{_golomb(5, 1)}0010{_TIMING}"
_PICTURE = f"{_golomb(0, 0)}00{_golomb(0, 0, 0)}000{_golomb(0, 0, 0)}000"


def _field(lines, number, bottom):
    is_key = not number and not bottom
    bits = f"{_golomb(0, 7, 0)}{number:04b}1{bottom}{_golomb(0) + '00' if is_key else '0'}1"
    for block in lines.reshape(2, 16, 6, 16).swapaxes(1, 2).reshape(12, 256):
        bits += _golomb(25)
        bits += "0" * (-len(bits) % 8)
        bits += f"{int.from_bytes(block.clip(16, 235).tobytes() + bytes([128] * 128)):03072b}"
    return _unit(0x65 if is_key else 0x61, bits)


def _unit(header, bits):
    bits += "1" + "0" * (-(len(bits) + 1) % 8)
    data = int(bits, 2).to_bytes(len(bits) // 8)
    return b"\0\0\0\1" + bytes([header]) + re.sub(rb"\x00\x00(?=[\x00-\x03])", b"\0\0\3", data)
