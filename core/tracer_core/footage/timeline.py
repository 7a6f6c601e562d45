"""When each frame is shown, going by what its format's timestamps can be trusted for."""

from dataclasses import dataclass

import numpy as np
from av.video.stream import VideoStream

from tracer_core.footage import timing
from tracer_core.footage.container import MPEG_FORMATS, RAW_FORMATS
from tracer_core.footage.scan import Scan, nominal_step
from tracer_core.footage.timing import Flags, Numbers, Ticks


@dataclass(frozen=True, eq=False)
class Timeline:
    """`pts` rises. If the file `stamps_frames`, `order` says which shown packet has each."""

    pts: Numbers
    order: Numbers
    step: float
    is_guess: Flags
    stamps_frames: bool


def timeline_of(scan: Scan, shown: Numbers, format_: str, stream: VideoStream) -> Timeline:
    assert stream.time_base is not None
    pts, dts = (_trusted(each, scan, format_)[shown] for each in (scan.pts, scan.dts))
    if np.isnan(pts).any():
        keyframes = np.searchsorted(shown, scan.keyframes)
        delay = _delay(pts, dts, stream)
        times = timing.in_order_shown(pts, dts, keyframes, delay)
        step = timing.usual_step(times, nominal_step(stream))
        pts, is_guess = timing.filled_in(times, step)
        stamps_frames = False
    else:
        step = timing.usual_step(np.unique(pts), nominal_step(stream))
        is_guess = np.zeros(len(pts), np.bool_)
        # Recorders stamp reordered frames in the order of decoding, too. And FFmpeg makes a
        # DAV's times from whole seconds, so that they may step back by a little.
        stamps_frames = format_ != "dhav" and bool((np.diff(pts) < 0).any())
    is_reordered = stamps_frames and stream.codec_context.reorder_depth
    decoded = timing.filled_in(dts, step)[0] if is_reordered else pts
    pts = timing.straightened(pts, decoded, step, float(1 / stream.time_base))
    order = np.argsort(pts, kind="stable") if stamps_frames else np.arange(len(pts))
    return Timeline(timing.strictly_rising(pts[order]), order, step, is_guess, stamps_frames)


def _trusted(stamps: list[int | None], scan: Scan, format_: str) -> Ticks:
    """Without those that FFmpeg made up."""
    ticks = np.array(stamps, np.float64)
    if format_ in RAW_FORMATS:
        ticks[:] = np.nan
    elif format_ in MPEG_FORMATS:
        ticks[np.array(scan.positions) < 0] = np.nan
        ticks = timing.unwrapped(ticks)
    return ticks


def _delay(pts: Ticks, dts: Ticks, stream: VideoStream) -> int:
    """How many packets are decoded before the first frame is shown."""
    return stream.codec_context.reorder_depth if pts[0] > dts[0] else 0
