"""Number plates as read, and what two of them say about being one vehicle."""

from dataclasses import dataclass

from tracer_core.model.picture import Box, Image


@dataclass(frozen=True, eq=False)
class PlateView:
    """A picture of one vehicle. `others` are the vehicles that overlap it, in its own pixels."""

    crop: Image
    others: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Plate:
    """`text` is None for a plate that was found and could not be read with confidence.

    `fingerprint` describes its picture, for comparing plates that are unread.
    """

    text: str | None
    confidence: float
    crop_jpeg: bytes = b""
    fingerprint: bytes = b""
