"""Pictures as the bytes of an image file."""

from fractions import Fraction

import av
import numpy as np

from tracer_core.model.picture import Image

JPEG_QUANTISER = "3"  # from 2, the finest, to 31


def jpeg(image: Image) -> bytes:
    return _encoded(image, "mjpeg", "yuvj444p", {"qmin": JPEG_QUANTISER, "qmax": JPEG_QUANTISER})


def png(image: Image) -> bytes:
    return _encoded(image, "png", "rgb24", {})


def _encoded(image: Image, codec: str, pixel_format: str, options: dict[str, str]) -> bytes:
    frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), format="bgr24")
    encoder = av.CodecContext.create(codec, "w")
    assert isinstance(encoder, av.VideoCodecContext)
    encoder.width, encoder.height, encoder.pix_fmt = frame.width, frame.height, pixel_format
    encoder.time_base, encoder.options, encoder.thread_count = Fraction(1), options, 1
    packets = [*encoder.encode(frame.reformat(format=pixel_format)), *encoder.encode(None)]
    return b"".join(bytes(packet) for packet in packets)
