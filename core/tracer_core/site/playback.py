"""A site's frames by camera and wall time."""

from collections import OrderedDict
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tracer_core.footage.container import UnreadableVideo
from tracer_core.footage.packets import PacketIndex, packet_index
from tracer_core.footage.reader import VideoReader
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Image
from tracer_core.model.recording import Moment, Recording, Span
from tracer_core.model.times import SAME_INSTANT_S, format_time
from tracer_core.site.reel import Reel, Stretch
from tracer_core.site.store import Site

# An open file spares a search its reopening. Decoded frames cost far more memory, so only as many
# files keep them as the window has panes.
_OPEN_FILES = 8
_FILES_KEEPING_FRAMES = 4
_SPANS_LISTED = 3
# How long a last frame lasts is an estimate, so an intact file may seem this much too short.
_LENGTH_TOLERANCE_S = 0.5


class Playback:
    """Cheap to make, and for one thread only."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._reels: dict[str, Reel] = {}
        self._readers: OrderedDict[int, VideoReader] = OrderedDict()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._readers:
            self._readers.popitem()[1].close()

    def recording(self, id: int) -> Recording:
        return self._site.recording(id)

    def spans(self, camera: str) -> tuple[Span, ...]:
        """When the camera has footage. Opens no file."""
        return self._reel(camera).spans

    def locate(self, camera: str, time_s: float) -> Moment | None:
        """The frame on screen at that time, or None where there is no footage."""
        stretch = self._reel(camera).at(time_s)
        if stretch is None:
            return None
        if time_s > stretch.span.start_s + _index(stretch).duration_s + _LENGTH_TOLERANCE_S:
            reason = "It is damaged, or has changed since it was imported: it ends too early."
            raise UnreadableVideo(Path(stretch.recording.path), f"{reason} Put the original back.")
        return _moment(stretch, _frame_at(stretch, time_s))

    def require(self, camera: str, time_s: float) -> Moment:
        if moment := self.locate(camera, time_s):
            return moment
        zone = self._site.map.timezone
        spans = self.spans(camera)
        if not spans:
            raise TracerError(f"Camera '{camera}' has no footage at all. Choose another camera.")
        nearest = sorted(spans, key=lambda span: max(span.start_s - time_s, time_s - span.end_s))
        listed = ", ".join(
            f"from {format_time(span.start_s, zone)} to {format_time(span.end_s, zone)}"
            for span in sorted(nearest[:_SPANS_LISTED], key=lambda span: span.start_s)
        )
        more = ", and at other times" if len(spans) > _SPANS_LISTED else ""
        raise TracerError(
            f"Camera '{camera}' has no footage at {format_time(time_s, zone)}. "
            f"It has footage {listed}{more}."
        )

    def step(self, moment: Moment, frames: int) -> Moment | None:
        """That many frames later, or earlier if negative, across recordings and their gaps."""
        reel = self._reel(moment.camera)
        position = max(reel.last_begun(moment.time_s), 0)
        number = _frame_at(reel.stretches[position], moment.time_s) + frames
        while number < 0:
            position -= 1
            if position < 0:
                return None
            number += _frame_count(reel.stretches[position])
        for stretch in reel.stretches[position:]:
            count = _frame_count(stretch)
            if number < count:
                return _moment(stretch, number)
            number -= count
        return None

    def frames_between(
        self, camera: str, start_s: float, end_s: float
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """The time of each frame from `start_s` up to, not including, `end_s`; and which are
        keyframes. Decodes nothing."""
        reel = self._reel(camera)
        times, is_keyframe = [np.empty(0)], [np.empty(0, dtype=np.bool_)]
        for stretch in reel.stretches[max(reel.last_begun(start_s), 0) :]:
            if stretch.span.start_s >= end_s:
                break
            if stretch.span.end_s > start_s:
                index = _index(stretch)
                stop = _frames_before(stretch, min(end_s, stretch.span.end_s))
                chosen = slice(_frames_before(stretch, start_s), stop)
                times.append(stretch.span.start_s + index.offsets_s[chosen])
                is_keyframe.append(index.is_keyframe[chosen])
        return np.concatenate(times), np.concatenate(is_keyframe)

    def read(self, moment: Moment) -> Image:
        reader = self._reader(moment.recording)
        try:
            return reader.read(moment.pts)
        except TracerError:
            # Open it afresh next time: its drive may have been connected again by then.
            self._readers.pop(moment.recording).close()
            raise

    def _reel(self, camera: str) -> Reel:
        if camera not in self._reels:
            clock = self._site.clocks[self._site.camera(camera).id]
            self._reels[camera] = Reel(self._site.recordings_of(camera), clock)
        return self._reels[camera]

    def _reader(self, recording: int) -> VideoReader:
        if recording not in self._readers:
            self._readers[recording] = VideoReader(Path(self.recording(recording).path))
        self._readers.move_to_end(recording)
        if len(self._readers) > _OPEN_FILES:
            self._readers.popitem(last=False)[1].close()
        for idle in list(self._readers.values())[:-_FILES_KEEPING_FRAMES]:
            idle.release_frames()
        return self._readers[recording]


def _index(stretch: Stretch) -> PacketIndex:
    return packet_index(Path(stretch.recording.path))


def _frames_before(stretch: Stretch, time_s: float) -> int:
    offset_s = time_s - stretch.span.start_s - SAME_INSTANT_S
    return int(np.searchsorted(_index(stretch).offsets_s, offset_s))


def _frame_count(stretch: Stretch) -> int:
    return _frames_before(stretch, stretch.span.end_s)


def _frame_at(stretch: Stretch, time_s: float) -> int:
    offset_s = time_s - stretch.span.start_s + SAME_INSTANT_S
    return max(int(np.searchsorted(_index(stretch).offsets_s, offset_s, side="right")) - 1, 0)


def _moment(stretch: Stretch, number: int) -> Moment:
    index, recording = _index(stretch), stretch.recording
    time_s = stretch.span.start_s + float(index.offsets_s[number])
    return Moment(recording.camera, recording.id, int(index.pts[number]), time_s)
