"""Decoded frames as pictures in the recording's own pixels: upright, square and of one size."""

from dataclasses import dataclass, replace
from fractions import Fraction

import av
import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter

from tracer_core.footage.limits import MAX_SIDE_PX
from tracer_core.model.picture import Image

_MOST_STRETCH = 3  # no camera's pixels are further from square than this


@dataclass(frozen=True)
class Shape:
    """The size of the upright picture, and how far anticlockwise a frame is turned to get it.

    `stored_size` is the width and height of the first frame as the file has it.
    """

    width: int
    height: int
    quarter_turns: int
    stored_size: tuple[int, int]

    def at_most(self, width_px: int | None) -> "Shape":
        if width_px is None or width_px >= self.width:
            return self
        height_px = max(round(self.height * width_px / self.width), 1)
        return replace(self, width=width_px, height=height_px)


def shape_of(frame: VideoFrame, pixel_aspect: Fraction | None) -> Shape:
    """Pixels are made square by stretching, never by shrinking, so that no detail is lost."""
    width, height = frame.width, frame.height
    if pixel_aspect and 1 / _MOST_STRETCH <= pixel_aspect <= _MOST_STRETCH:
        width = min(max(width, round(width * float(pixel_aspect))), MAX_SIDE_PX)
        height = min(max(height, round(height / float(pixel_aspect))), MAX_SIDE_PX)
    turns = round(frame.rotation / 90)
    sides = (height, width) if turns % 2 else (width, height)
    return Shape(*sides, turns, (frame.width, frame.height))


def picture_of(frame: VideoFrame, shape: Shape, converter: VideoReformatter) -> Image:
    """A picture of the caller's own: drawing on it leaves the frame as it was."""
    instant = _first_field(frame) if frame.interlaced_frame and frame.height % 2 == 0 else frame
    sides = (shape.height, shape.width) if shape.quarter_turns % 2 else (shape.width, shape.height)
    converted = converter.reformat(instant, *sides, format="bgr24", threads=1)
    pixels = np.rot90(converted.to_ndarray(), shape.quarter_turns)
    shares_frame_memory = frame.format.name == "bgr24"
    return np.array(pixels, dtype=np.uint8, order="C", copy=shares_frame_memory or None)


def _first_field(frame: VideoFrame) -> VideoFrame:
    """The other field is of a later instant, and would put combs on whatever moves."""
    graph = av.filter.Graph()
    source = graph.add_buffer(
        width=frame.width, height=frame.height, format=frame.format, time_base=Fraction(1)
    )
    graph.link_nodes(source, graph.add("separatefields"), graph.add("buffersink")).configure()
    graph.vpush(frame)
    return graph.vpull()
