"""Cutting one video into views, each an ordinary camera's recording."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from tracer_core.footage.header import read_header
from tracer_core.footage.packets import packet_index
from tracer_core.footage.reader import VideoReader
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box, Image, intersections

START = datetime(2026, 5, 4, 9, 0, tzinfo=UTC)  # any time would do; both views share it
SMALLEST_VIEW_PX = 32
KEYFRAME_EVERY_S = 2
_TICK = Fraction(1, 90_000)


def checked_views(video: Path, first: Box, second: Box) -> dict[str, Box]:
    """The views by camera id, trimmed to the even sizes that H.264 needs."""
    header = read_header(video)
    views = {"first": _even(first), "second": _even(second)}
    for camera, view in views.items():
        if not (
            0 <= view.x1 <= view.x2 - SMALLEST_VIEW_PX <= header.width - SMALLEST_VIEW_PX
            and 0 <= view.y1 <= view.y2 - SMALLEST_VIEW_PX <= header.height - SMALLEST_VIEW_PX
        ):
            raise TracerError(
                f"The {camera} view must lie within the {header.width}×{header.height} pixels of "
                f"{video}, with each side at least {SMALLEST_VIEW_PX} pixels long."
            )
    if intersections(*(np.array([view.corners]) for view in views.values())).item():
        raise TracerError("The two views overlap. Choose two that share no pixel.")
    return views


def _even(view: Box) -> Box:
    x1, y1, x2, y2 = (float(side) for side in np.round(view.corners))
    return Box(x1, y1, x1 + (x2 - x1) // 2 * 2, y1 + (y2 - y1) // 2 * 2)


def frames_of(video: Path, step: int = 1) -> Iterator[tuple[float, Image]]:
    """Each with its time since the first."""
    index = packet_index(video)
    with closing(VideoReader(video)) as reader:
        for offset_s, pts in zip(index.offsets_s[::step], index.pts[::step], strict=True):
            yield float(offset_s), reader.read(int(pts))


def frames_per_s(video: Path) -> float:
    index = packet_index(video)
    return len(index.pts) / index.duration_s


def cut(video: Path, views: Mapping[str, Box], footage: Path) -> None:
    for camera, view in views.items():
        path = footage / camera / f"{camera}_{START:%Y%m%d_%H%M%S}.mp4"
        try:
            path.parent.mkdir(parents=True)
            encode(video, view, path)
        except (OSError, av.FFmpegError) as error:
            raise TracerError(f"Cannot write {path}: {error.strerror}.") from error


def encode(video: Path, view: Box, path: Path, step: int = 1) -> None:
    rate = max(round(frames_per_s(video) / step), 1)
    # One thread, so that the same cut gives the same pixels on any machine.
    options = {"preset": "veryfast", "crf": "20", "g": str(KEYFRAME_EVERY_S * rate), "threads": "1"}
    with av.open(f"file:{path.absolute()}", "w") as out:
        stream = out.add_stream("libx264", rate=rate, options=options)
        stream.width, stream.height = int(view.width), int(view.height)
        stream.codec_context.time_base = _TICK
        for offset_s, picture in frames_of(video, step):
            frame = av.VideoFrame.from_ndarray(view.crop(picture).copy(), format="bgr24")
            frame.pts, frame.time_base = round(offset_s / _TICK), _TICK
            out.mux(stream.encode(frame))
        out.mux(stream.encode())
