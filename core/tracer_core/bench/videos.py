"""Video with nothing in it, for benchmarks that need many files."""

from pathlib import Path

import av
import numpy as np

_WIDTH_PX, _HEIGHT_PX = 320, 180


def write_plain_video(path: Path, frames: int, rate: int) -> None:
    with av.open(path, "w") as video:
        options = {"g": str(2 * rate)}
        stream = video.add_stream("libx264", rate, options, width=_WIDTH_PX, height=_HEIGHT_PX)
        for number in range(frames):
            picture = np.full((_HEIGHT_PX, _WIDTH_PX, 3), 100 + number % 30, np.uint8)
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        video.mux(stream.encode())
