"""Decoded frames as upright pictures."""

import numpy as np
from av.video.frame import VideoFrame

from tracer_core.model.picture import Image


def upright_picture(frame: VideoFrame) -> Image:
    """A picture of the caller's own: drawing on it leaves the frame as it was."""
    pixels = np.rot90(frame.to_ndarray(format="bgr24"), _quarter_turns(frame))
    shares_frame_memory = frame.format.name == "bgr24"
    return np.array(pixels, dtype=np.uint8, order="C", copy=shares_frame_memory or None)


def upright_size(frame: VideoFrame) -> tuple[int, int]:
    """Width and height."""
    return (frame.height, frame.width) if _quarter_turns(frame) % 2 else (frame.width, frame.height)


def _quarter_turns(frame: VideoFrame) -> int:
    return round(frame.rotation / 90)
