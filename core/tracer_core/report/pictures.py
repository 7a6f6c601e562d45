"""Pictures fit to leave the case: blurred for good outside the followed vehicle's box."""

from collections.abc import Iterable
from io import BytesIO

import cv2
import numpy as np
import PIL.Image

from tracer_core.model.picture import Box, Image
from tracer_core.model.recording import Recording
from tracer_core.model.route import Waypoint
from tracer_core.report.choices import Masking
from tracer_core.report.document import Picture

# A blur keeps only the mean colours of this many squares along the longer side, and those
# coarsely, so that neither sharpening nor combining frames brings a face or a plate back.
_FRAME_SQUARES, _CLOSE_UP_SQUARES = 24, 4
_COLOUR_STEP = 8
_FRAME_PX, _CLOSE_UP_PX = 960, 480  # 300 to the inch, as printed
_JPEG_QUALITY = 88


def masked(frame: Image, recording: Recording, vehicle: Box | None, masking: Masking) -> Image:
    """The frame may be smaller than the recording's, in whose pixels the boxes are."""
    if masking.unaltered:
        return frame
    boxes = [area.box for area in masking.unmasked if area.camera == recording.camera]
    result = _blurred(frame, _FRAME_SQUARES)
    for box in _scaled([*boxes, vehicle] if vehicle else boxes, frame, recording):
        box.crop(result)[:] = box.crop(frame)
    return result


def outline(frame: Image, recording: Recording, vehicle: Box, colour: str) -> None:
    """Drawn around the box, so that it hides nothing of the vehicle."""
    [box] = _scaled([vehicle], frame, recording)
    width = max(round(frame.shape[1] / 400), 1)
    x1, y1, x2, y2 = map(round, box.corners)
    for ink, out in (((255, 255, 255), 2 * width + 1), (_bgr(colour), width + 1)):
        cv2.rectangle(frame, (x1 - out, y1 - out), (x2 + out, y2 + out), ink, width)


def stored_frame(jpeg: bytes, most_px: int | None = None) -> Image | None:
    """None where the case holds no picture. With a limit, most of the decoding is skipped."""
    try:
        picture = PIL.Image.open(BytesIO(jpeg))
        if most_px:
            picture.thumbnail((most_px, most_px), PIL.Image.Resampling.BILINEAR, reducing_gap=1)
        pixels = np.asarray(picture.convert("RGB"))
        return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), np.uint8)
    except OSError:
        return None


def frame_picture(
    waypoint: Waypoint, recording: Recording, masking: Masking, colour: str
) -> Picture | None:
    frame = stored_frame(waypoint.frame_jpeg, _FRAME_PX)
    if frame is None:
        return None
    frame = masked(frame, recording, waypoint.sighting.box, masking)
    outline(frame, recording, waypoint.sighting.box, colour)
    return _picture(frame, "The frame, with the vehicle outlined")


def close_up(jpeg: bytes, caption: str, blur: bool = False) -> Picture | None:
    crop = stored_frame(jpeg, _CLOSE_UP_PX)
    if crop is None:
        return None
    return _picture(_blurred(crop, _CLOSE_UP_SQUARES) if blur else crop, caption)


def _blurred(image: Image, squares: int) -> Image:
    height, width = image.shape[:2]
    grid = [max(round(side * squares / max(width, height)), 1) for side in (width, height)]
    means = np.asarray(cv2.resize(image, grid, interpolation=cv2.INTER_AREA), np.uint8)
    coarse = means // _COLOUR_STEP * _COLOUR_STEP + _COLOUR_STEP // 2
    return np.asarray(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC), np.uint8)


def _scaled(boxes: Iterable[Box], frame: Image, recording: Recording) -> list[Box]:
    scale = frame.shape[1] / recording.width
    return [Box(*(side * scale for side in box.corners)) for box in boxes]


def _picture(image: Image, caption: str) -> Picture:
    _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
    return Picture(jpeg.tobytes(), image.shape[1] / image.shape[0], caption)


def _bgr(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:])[::-1])
