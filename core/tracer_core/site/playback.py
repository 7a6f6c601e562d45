"""A site's frames by camera and wall time."""

import math
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import astuple
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tracer_core.footage.container import UnreadableVideo
from tracer_core.footage.packets import PacketIndex
from tracer_core.footage.reader import KEPT_FRAME_BYTES, DamagedVideo, VideoReader
from tracer_core.model.errors import DamagedFootage, TracerError, UnreadableFootage
from tracer_core.model.picture import Box, Image
from tracer_core.model.recording import Moment, Recording, Span
from tracer_core.model.times import SAME_INSTANT_S, format_time
from tracer_core.site.found_gaps import found_gaps, note_gaps
from tracer_core.site.frame_times import FrameTimes
from tracer_core.site.reel import Gaps, Reel, Stretch
from tracer_core.site.store import Site

READ_AT_ONCE = 4
# How many files stay open, and the bytes of frames that each may keep. An open file spares a search
# its reopening. Playing backward decodes from a keyframe again each time the kept frames run out.
_FOR_SEARCHING, _FOR_VIEWING = (6, KEPT_FRAME_BYTES), (1, 4 * KEPT_FRAME_BYTES)
_SPANS_LISTED = 3
# A length taken from a file's two ends is an estimate, so an intact file may seem this much short.
_LENGTH_TOLERANCE_S = 1.2
_SEAM_S = 0.1  # less than this is how long the last frame lasts, and not worth a gap


class Playback:
    """Cheap to make, and for one thread only.

    Whatever opens a file may raise `UnreadableFootage`. To carry on without it, `skip` it.
    """

    def __init__(self, site: Site, for_viewing: bool = False) -> None:
        self._site = site
        self._open_files, self._kept_bytes = _FOR_VIEWING if for_viewing else _FOR_SEARCHING
        self._reels: dict[str, tuple[Gaps, Reel]] = {}
        self._readers: OrderedDict[int, VideoReader] = OrderedDict()
        self._checked: WeakKeyDictionary[PacketIndex, set[int]] = WeakKeyDictionary()
        self._skipped: set[int] = set()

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
        """When the camera has footage. Opens no file, so it may shrink as files are played."""
        return self._reel(camera).spans

    def skip(self, unreadable: UnreadableFootage) -> None:
        """Make that no footage. Damage already is, for everyone; a missing file only here."""
        if not isinstance(unreadable, DamagedFootage):
            self._skipped.add(unreadable.recording)
            self._reels.pop(unreadable.camera, None)

    def locate(self, camera: str, time_s: float) -> Moment | None:
        """The frame on screen at that time, or None where there is no footage."""
        while stretch := self._reel(camera).at(time_s):
            times = self._times(stretch.recording)
            if self._reel(camera).at(time_s) == stretch:
                return times.moment(times.on_screen_at(time_s), stretch.span)
        return None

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
        owed, has_begun = abs(frames), False
        for stretch, times in self._stretches(moment.camera, moment.time_s, backward=frames < 0):
            shown, here = times.within(stretch.span), times.on_screen_at(moment.time_s)
            if stretch.span.start_s <= moment.time_s + SAME_INSTANT_S < stretch.span.end_s:
                shown = range(shown.start, here + 1) if frames < 0 else range(here, shown.stop)
            elif frames and not has_begun:
                owed -= 1  # the moment has since become no footage
            has_begun = True
            if owed < len(shown):
                return times.moment(shown[-1 - owed if frames < 0 else owed], stretch.span)
            owed -= len(shown)
        return None

    def frames_between(
        self, camera: str, start_s: float, end_s: float
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """The time of each frame from `start_s` up to, not including, `end_s`; and which are
        keyframes. Reads none of them."""
        times_s, is_keyframe = [np.empty(0)], [np.empty(0, dtype=np.bool_)]
        for stretch, times in self._stretches(camera, start_s, end_s):
            frames = _beginning_between(stretch, times, start_s, end_s)
            times_s.append(times.times_s(frames, stretch.span))
            is_keyframe.append(times.index.is_keyframe[frames.start : frames.stop])
        return np.concatenate(times_s), np.concatenate(is_keyframe)

    def read(self, moment: Moment, width_px: int | None = None) -> Image:
        """With `width_px`, a wider picture is shrunk to about that, which is quicker."""
        recording = self.recording(moment.recording)
        with self._reading(recording):
            return _camera_picture(self._reader(recording.id), recording, moment.pts, width_px)

    def read_all(self, moments: Sequence[Moment]) -> list[Image]:
        """At most READ_AT_ONCE. Each file gets a thread, since one decoder uses one core."""
        assert len(moments) <= READ_AT_ONCE <= self._open_files
        by_file = defaultdict(list)
        for moment in sorted(moments, key=lambda moment: moment.pts):
            by_file[self.recording(moment.recording)].append(moment)
        readers, decoding, pictures = {}, {}, dict[Moment, Image]()
        for recording in by_file:
            with self._reading(recording):
                readers[recording] = self._reader(recording.id)
        with ThreadPoolExecutor(READ_AT_ONCE, "decoding") as threads:
            for recording, own in by_file.items():
                decoding[recording] = threads.submit(_pictures, readers[recording], recording, own)
        for recording, decoded in decoding.items():
            with self._reading(recording):
                pictures |= decoded.result()
        return [pictures[moment] for moment in moments]

    def frame_at(self, camera: str, time_s: float) -> tuple[Moment, Image] | None:
        """Locate and read, with damage as no footage."""
        while True:
            with suppress(DamagedFootage):
                moment = self.locate(camera, time_s)
                return None if moment is None else (moment, self.read(moment))

    def read_between(
        self, camera: str, start_s: float, end_s: float, per_s: float | None = None
    ) -> Iterator[tuple[Moment, Image]]:
        """Every frame in order, or the first in each 1 / `per_s` seconds. Passes over damage."""
        due_s = start_s
        while True:
            with suppress(DamagedFootage):
                moment = self._first_between(camera, due_s, end_s)
                if moment is None:
                    return
                picture = self.read(moment)
                due_s = moment.time_s + 2 * SAME_INSTANT_S
                if per_s:
                    due_s = start_s + math.ceil((due_s - start_s) * per_s) / per_s
                yield moment, picture

    @contextmanager
    def _reading(self, recording: Recording) -> Iterator[None]:
        try:
            yield
        except UnreadableVideo as error:
            # Open it afresh next time: its drive may have been connected again by then.
            if reader := self._readers.pop(recording.id, None):
                reader.close()
            if isinstance(error, DamagedVideo):
                gap = self._times(recording).in_recording(error.span)
                raise self._damaged(recording, gap, error) from error
            raise self._unreadable(recording, error) from error

    def _first_between(self, camera: str, start_s: float, end_s: float) -> Moment | None:
        for stretch, times in self._stretches(camera, start_s, end_s):
            if frames := _beginning_between(stretch, times, start_s, end_s):
                return times.moment(frames[0], stretch.span)
        return None

    def _stretches(
        self, camera: str, from_s: float, until_s: float = math.inf, *, backward: bool = False
    ) -> Iterator[tuple[Stretch, FrameTimes]]:
        """From the one at that time, or the next. Opening each file may change those to come."""
        while True:
            reel = self._reel(camera)
            position = reel.last_begun(from_s) + (not backward and reel.at(from_s) is None)
            if not 0 <= position < len(reel.stretches):
                return
            stretch = reel.stretches[position]
            if stretch.span.start_s >= until_s:
                return
            times = self._times(stretch.recording)
            if self._reel(camera) is reel:
                yield stretch, times
                from_s = (
                    stretch.span.start_s - 2 * SAME_INSTANT_S if backward else stretch.span.end_s
                )

    def _times(self, recording: Recording) -> FrameTimes:
        """This is when the pauses in a file that was only sampled at import come to light."""
        try:
            times = FrameTimes(recording, self._site.clocks[recording.camera])
        except UnreadableVideo as error:
            raise self._unreadable(recording, error) from error
        if recording.id not in self._checked.setdefault(times.index, set()):
            self._checked[times.index].add(recording.id)
            note_gaps(self._site, recording, map(times.in_recording, times.index.gaps))
            missing = Span(times.duration_s, recording.duration_s)
            missing_s = missing.end_s - missing.start_s
            if missing_s > _LENGTH_TOLERANCE_S:
                reason = "It is damaged, or has changed since it was imported: it ends too early."
                short = UnreadableVideo(Path(recording.path), f"{reason} Put the original back.")
                if note_gaps(self._site, recording, [missing]):
                    raise self._damaged(recording, missing, short)
            elif missing_s > _SEAM_S:
                note_gaps(self._site, recording, [missing])
        return times

    def _damaged(self, recording: Recording, gap: Span, cause: UnreadableVideo) -> DamagedFootage:
        note_gaps(self._site, recording, [gap])
        clock, origin_s = self._site.clocks[recording.camera], recording.recorder_start_s
        span = Span(clock.wall_s(origin_s + gap.start_s), clock.wall_s(origin_s + gap.end_s))
        start, end = (format_time(each, self._site.map.timezone) for each in astuple(span))
        message = f"Camera '{recording.camera}' has no footage from {start} to {end}. {cause}"
        return DamagedFootage(message, recording.camera, recording.id, span)

    def _unreadable(self, recording: Recording, cause: UnreadableVideo) -> UnreadableFootage:
        span = recording.span(self._site.clocks[recording.camera])
        return UnreadableFootage(str(cause), recording.camera, recording.id, span)

    def _reel(self, camera: str) -> Reel:
        # A split screen that was cut is no longer a camera, but keeps its clock and recordings.
        camera = camera if camera in self._site.clocks else self._site.camera(camera).id
        found = found_gaps(self._site, camera)
        if camera not in self._reels or self._reels[camera][0] is not found:
            kept = (
                each for each in self._site.recordings_of(camera) if each.id not in self._skipped
            )
            self._reels[camera] = found, Reel(kept, self._site.clocks[camera], found)
        return self._reels[camera][1]

    def _reader(self, recording: int) -> VideoReader:
        if recording not in self._readers:
            path = Path(self.recording(recording).path)
            self._readers[recording] = VideoReader(path, self._kept_bytes)
        self._readers.move_to_end(recording)
        if len(self._readers) > self._open_files:
            self._readers.popitem(last=False)[1].close()
        return self._readers[recording]


def _beginning_between(stretch: Stretch, times: FrameTimes, start_s: float, end_s: float) -> range:
    shown = times.within(stretch.span)
    is_whole = start_s <= stretch.span.start_s + SAME_INSTANT_S
    first = shown.start if is_whole else times.count_before(start_s)
    return range(first, max(min(shown.stop, times.count_before(end_s)), first))


def _pictures(
    reader: VideoReader, recording: Recording, moments: Sequence[Moment]
) -> dict[Moment, Image]:
    return {moment: _camera_picture(reader, recording, moment.pts, None) for moment in moments}


def _camera_picture(
    reader: VideoReader, recording: Recording, pts: int, width_px: int | None
) -> Image:
    """The whole frame, or this camera's part of a split screen."""
    reader.refuse_lost(pts)
    if recording.pane is None:
        return reader.read(pts, width_px)
    scale = min((width_px or recording.width) / recording.width, 1.0)
    screen = reader.read(pts, max(round(reader.shape.width * scale), 1))
    return Box(*(corner * scale for corner in recording.pane.corners)).crop(screen).copy()
