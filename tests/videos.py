"""Small videos whose frames carry their own number, as a row of black and white bars."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from tracer_core.model.picture import Image

_BITS = 12


def numbered_picture(number: int, size: tuple[int, int] = (96, 64)) -> Image:
    """Bars in the upper half, and pure blue below to show colour order and which way is up."""
    width, height = size
    bits = (number >> (np.arange(width) * _BITS // width)) & 1
    picture = np.zeros((height, width, 3), np.uint8)
    picture[: height // 2] = 255 * bits[None, :, None]
    picture[height // 2 :, :, 0] = 255
    return picture


def number_in(picture: Image) -> int:
    height, width = picture.shape[:2]
    centres = ((np.arange(_BITS) + 0.5) * width / _BITS).astype(int)
    return sum(1 << bit for bit, x in enumerate(centres) if picture[height // 4, x, 1] > 127)


def write_video(
    path: Path,
    frames: int | Sequence[int] = 30,
    *,
    rate: Fraction | int = 10,
    first_number: int = 0,
    size: tuple[int, int] = (96, 64),
    codec: str = "libx264",
    keyframe_every: int = 10,
    b_frames: int = 2,
    open_gop: bool = False,
    rotation_deg: int = 0,
    container_options: Mapping[str, str] | None = None,
    container: str | None = None,
    metadata: Mapping[str, str] | None = None,
    pixel_format: str | None = None,
    codec_params: str = "",
    paint: Callable[[int], Image] | None = None,
) -> Path:
    """`frames` is a count, or each frame's timestamp in units of 1 / `rate` seconds.

    `paint` gives the picture for a timestamp, in place of the frame's number.
    """
    ticks = range(frames) if isinstance(frames, int) else frames
    options = {"g": str(keyframe_every), "bf": str(b_frames)}
    if codec == "libx264":
        options["x264-params"] = f"scenecut=0:b-adapt=0:open-gop={open_gop:d}:{codec_params}"
    elif codec == "libx265":
        options["x265-params"] = (
            f"scenecut=0:b-adapt=0:open-gop={open_gop:d}:log-level=none:pools=none:{codec_params}"
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(
        f"file:{path}", "w", container, container_options=dict(container_options or {})
    ) as video:
        video.metadata.update(metadata or {})
        stream = video.add_stream(codec, rate=rate, options=options)
        stream.width, stream.height = size
        stream.pix_fmt = pixel_format or ("yuvj420p" if codec == "mjpeg" else "yuv420p")
        if rotation_deg:
            stream.set_display_rotation(rotation_deg)
        for number, tick in enumerate(ticks, first_number):
            picture = paint(tick) if paint else numbered_picture(number, size)
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            frame.pts, frame.time_base = tick, 1 / Fraction(rate)
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return path
