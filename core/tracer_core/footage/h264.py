"""Two things about H.264 that FFmpeg keeps to itself: missing frames, and separate fields.

Its decoder replaces a missing reference frame with a copy of the one before, and reports nothing.
The syntax is that of ITU-T H.264, sections 7.3.2.1 and 7.3.3.
"""

from dataclasses import dataclass

from tracer_core.footage.units import START_CODE, unit_starts

_SLICE, _KEY_SLICE, _PARAMETERS = 1, 5, 7
_HIGH_PROFILES = {44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244}
_BYTES_READ = {_SLICE: 16, _KEY_SLICE: 16, _PARAMETERS: 512}


@dataclass(frozen=True)
class Slice:
    """`next_number` is the frame number that must follow, or None if the stream may skip some."""

    number: int
    next_number: int | None
    field: int | None  # 0 for the top one, 1 for the bottom, None for a whole frame

    def leads_to(self, later: "Slice") -> bool:
        return self.next_number is None or later.number in (self.number, self.next_number)


@dataclass(frozen=True)
class _Parameters:
    number_bits: int
    may_skip_numbers: bool
    may_hold_fields: bool


class _Bits:
    """Raises ValueError past the end."""

    def __init__(self, escaped: bytes) -> None:
        data = escaped.replace(b"\0\0\3", b"\0\0")
        self._value, self._left = int.from_bytes(data), 8 * len(data)

    def take(self, count: int) -> int:
        self._left -= count
        taken = self._value >> self._left
        self._value -= taken << self._left
        return taken

    def golomb(self) -> int:
        return self.take(2 * (self._left - self._value.bit_length()) + 1) - 1


class SliceReader:
    """Give it each keyframe, for the parameters that come with one."""

    def __init__(self, extradata: bytes, length_bytes: int) -> None:
        self._parameters: _Parameters | None = None
        self._length_bytes = 0
        # With lengths, the parameters come after eight bytes of other settings.
        self.first_slice(START_CODE + extradata[8:] if length_bytes else extradata)
        self._length_bytes = length_bytes

    @property
    def may_hold_fields(self) -> bool:
        return self._parameters is not None and self._parameters.may_hold_fields

    def first_slice(self, data: bytes) -> Slice | None:
        for start in unit_starts(data, self._length_bytes):
            kind = data[start] % 32
            bits = _Bits(data[start + 1 : start + 1 + _BYTES_READ.get(kind, 0)])
            try:
                if kind == _PARAMETERS:
                    self._parameters = _parameters(bits)
                elif kind in (_SLICE, _KEY_SLICE) and self._parameters:
                    return _slice(bits, self._parameters, is_reference=data[start] >= 32)
            except ValueError:
                break  # the decoder will have its say
        return None


def _slice(bits: _Bits, parameters: _Parameters, is_reference: bool) -> Slice:
    for _ in ("first block", "type", "picture parameters"):
        bits.golomb()
    number = bits.take(parameters.number_bits)
    following = (number + is_reference) % (1 << parameters.number_bits)
    field = bits.take(1) if parameters.may_hold_fields and bits.take(1) else None
    return Slice(number, None if parameters.may_skip_numbers else following, field)


def _parameters(bits: _Bits) -> _Parameters:
    profile = bits.take(24) >> 16
    bits.golomb()
    if profile in _HIGH_PROFILES:
        _skip_sample_format(bits)
    number_bits = bits.golomb() + 4
    _skip_picture_order(bits)
    bits.golomb()
    may_skip_numbers = bool(bits.take(1))
    for _ in ("width", "height"):
        bits.golomb()
    return _Parameters(number_bits, may_skip_numbers, may_hold_fields=not bits.take(1))


def _skip_sample_format(bits: _Bits) -> None:
    has_full_colour = bits.golomb() == 3
    bits.take(has_full_colour)
    for _ in ("luma depth", "chroma depth"):
        bits.golomb()
    if bits.take(2) % 2:
        for table in range(12 if has_full_colour else 8):
            if bits.take(1):
                _skip_scaling_list(bits, 16 if table < 6 else 64)


def _skip_scaling_list(bits: _Bits, length: int) -> None:
    scale = 8
    for _ in range(length):
        code = bits.golomb()
        scale = (scale + ((code + 1) // 2 if code % 2 else -code // 2)) % 256
        if not scale:
            return


def _skip_picture_order(bits: _Bits) -> None:
    kind = bits.golomb()
    if kind == 0:
        bits.golomb()
    elif kind == 1:
        bits.take(1)
        for _ in ("other frames' offset", "fields' offset"):
            bits.golomb()
        for _ in range(bits.golomb()):
            bits.golomb()
