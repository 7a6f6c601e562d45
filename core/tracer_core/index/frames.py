"""The few frames a second that the crawler looks at, decoded ahead of it."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Image
from tracer_core.model.recording import Moment, Span
from tracer_core.site.playback import Playback
from tracer_core.vision.flow import sketch, sketch_size

DETECT_EVERY_S = 0.4  # the detector is most of the cost; less often loses fast vehicles
STEPS_PER_DETECTION = 3  # of optical flow
_JITTER_S = 0.002  # of timestamps that were rounded
_NEXT_FRAME_S = 1.1
_FRAMES_AHEAD = 24  # two of the detector's batches


@dataclass(frozen=True, eq=False)
class Frame:
    """Only a frame that is due for the detector has its `picture`."""

    moment: Moment
    sketch: Image
    picture: Image | None
    is_last: bool = False


def frames_in(playback: Playback, camera: str, span: Span) -> Iterator[Frame]:
    """The span lies in one recording. The frame that follows it comes too, if it is in reach:
    the next span starts with that frame, which is how tracks are joined across the two."""
    times_s = playback.frames_between(camera, span.start_s, span.end_s)[0]
    if not len(times_s):
        return
    ticks_s = np.arange(0, times_s[-1] - times_s[0], DETECT_EVERY_S / STEPS_PER_DETECTION)
    rows = np.searchsorted(times_s - times_s[0], ticks_s - _JITTER_S)
    detected = {*rows[::STEPS_PER_DETECTION].tolist(), 0}
    plan = [(float(times_s[row]), row in detected) for row in sorted({*rows.tolist(), 0})]
    yield from _ahead(playback, camera, plan)
    last_s = float(times_s[-1])
    if following := _following(playback, playback.require(camera, last_s), span.end_s):
        yield replace(following, is_last=True)
    elif last_s > plan[-1][0]:
        yield replace(_read(playback, camera, last_s, True), is_last=True)


def _following(playback: Playback, last: Moment, end_s: float) -> Frame | None:
    """The next frame, if it is of the same size. If it is unreadable, its own span will say so."""
    own, camera = playback.recording(last.recording), last.camera
    with suppress(TracerError):
        for time_s in playback.frames_between(camera, end_s, end_s + _NEXT_FRAME_S)[0][:1]:
            other = playback.recording(playback.require(camera, time_s).recording)
            if (other.width, other.height) == (own.width, own.height):
                return _read(playback, camera, float(time_s), True)
    return None


def _ahead(playback: Playback, camera: str, plan: Sequence[tuple[float, bool]]) -> Iterator[Frame]:
    coming: deque[Future[Frame]] = deque()
    with ThreadPoolExecutor(1, "decoding") as decoder:
        for time_s, is_due in plan:
            coming.append(decoder.submit(_read, playback, camera, time_s, is_due))
            if len(coming) > _FRAMES_AHEAD:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()


def _read(playback: Playback, camera: str, time_s: float, is_due: bool) -> Frame:
    moment = playback.require(camera, time_s)
    recording = playback.recording(moment.recording)
    size = sketch_size(recording.width, recording.height)
    picture = playback.read(moment, None if is_due else size[0])
    return Frame(moment, sketch(picture, size), picture if is_due else None)
