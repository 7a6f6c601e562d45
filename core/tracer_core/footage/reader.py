"""Decoding exactly the frame asked for, in whatever order frames are asked for."""

from collections import OrderedDict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter

from tracer_core.footage.container import DAMAGE_ADVICE, UnreadableVideo, explaining_failures
from tracer_core.footage.decoding import Run
from tracer_core.footage.packets import packet_index
from tracer_core.footage.pictures import picture_of
from tracer_core.footage.seeking import PacketSource
from tracer_core.model.picture import Image
from tracer_core.model.recording import Span

KEPT_FRAME_BYTES = 24 * 2**20  # 8 frames of 1080p
_KEYFRAMES_TRIED = 3
_STEP_BACK = 30  # frames; further is a jump


class DamagedVideo(UnreadableVideo):
    """`span` is in seconds from the first frame. The rest of the file may be fine."""

    def __init__(self, path: Path, span: Span) -> None:
        where = f"from {span.start_s:.1f} s to {span.end_s:.1f} s"
        super().__init__(path, f"It is damaged {where}. {DAMAGE_ADVICE}")
        self.args = path, span
        self.span = span


class VideoReader:
    """One open file, for one thread.

    A decoder never gives back the memory of frames, so only few are kept until a read goes back.
    """

    def __init__(self, path: Path, kept_frame_bytes: int = KEPT_FRAME_BYTES) -> None:
        self._path = path
        self._index = packet_index(path)
        self._table = self._index.packets
        self.shape = self._index.shape
        self._source = PacketSource(path, self._table)
        self._converter = VideoReformatter()
        self._kept_frame_bytes = kept_frame_bytes
        self._kept: OrderedDict[int, VideoFrame] = OrderedDict()
        self._upcoming: Iterator[tuple[int, VideoFrame]] = iter(())
        self._last: int | None = None  # None: the next read must seek
        self._has_resized = self._needed_run_up = self._has_gone_back = False
        self._is_strict = True

    def close(self) -> None:
        self._kept.clear()
        self._upcoming = iter(())
        self._source.close()

    def read(self, pts: int, width_px: int | None = None) -> Image:
        """With `width_px`, the picture is shrunk to that width if it is wider.

        This refuses the damage that decoding reveals. For evidence, call `refuse_lost` first.
        """
        number = self._number_of(pts)
        with explaining_failures(self._path):
            if number not in self._kept:
                self._decode_up_to(number)
            return picture_of(self._kept[number], self.shape.at_most(width_px), self._converter)

    def refuse_lost(self, pts: int) -> None:
        """A frame that follows a loss may decode without complaint, into a smeared picture."""
        number = self._number_of(pts)
        if self._index.lost[number]:
            sound = np.flatnonzero(~self._index.lost)
            first = int(sound[sound < number].max(initial=-1)) + 1
            stop = int(sound[sound > number].min(initial=len(self._index.pts)))
            raise DamagedVideo(self._path, self._index.span_of(first, stop))

    def _number_of(self, pts: int) -> int:
        number = int(np.searchsorted(self._index.pts, pts))
        if number == len(self._index.pts) or self._index.pts[number] != pts:
            reason = "It has changed since it was imported. Put the original file back."
            raise UnreadableVideo(self._path, reason)
        return number

    def _decode_up_to(self, number: int) -> None:
        keyframe = self._table.keyframe_for(number)
        first = int(self._table.first_frames[keyframe])
        self._has_gone_back |= self._last is not None and 0 < self._last - number <= _STEP_BACK
        # From the frame before the keyframe on, carrying on is no slower than seeking.
        if self._last is not None and first - 1 <= self._last < number and self._reach(number):
            return None
        # In an open group of pictures, frames may depend on some from before their keyframe.
        for run_up in (self._needed_run_up, not self._needed_run_up):
            self._start_at(keyframe, run_up)
            if self._reach(number):
                self._needed_run_up = run_up
                return None
            first = max(first, 0 if self._last is None else self._last + 1)
        self._last = None
        if self._is_strict and self._is_faulty_throughout():
            self._is_strict = False
            self._source.reopen()
            return self._decode_up_to(number)
        stops = [*self._table.first_frames[keyframe + 1 : keyframe + 2], len(self._index.pts)]
        raise DamagedVideo(self._path, self._index.span_of(min(first, number), int(stops[0])))

    def _start_at(self, keyframe: int, run_up: bool = False) -> None:
        self._kept.clear()
        self._last = None
        if self._has_resized:  # the decoder may hold the wrong part's parameters
            self._has_resized = False
            self._source.reopen()
        packets = self._source.packets_from(max(keyframe - run_up, 0))
        self._upcoming = Run(self._table, keyframe, self._is_strict).frames(packets)

    def _reach(self, number: int) -> bool:
        for decoded, frame in self._upcoming:
            self._keep(decoded, frame)
            if decoded == number:
                return True
        return False

    def _is_faulty_throughout(self) -> bool:
        """Some cameras put a harmless fault in every keyframe, which is no damage."""
        count = len(self._table.keyframes)
        for keyframe in np.unique(np.linspace(0, count - 1, _KEYFRAMES_TRIED, dtype=int)):
            self._start_at(int(keyframe))
            if list(islice(self._upcoming, 1)):
                return False
        return count >= _KEYFRAMES_TRIED

    def _keep(self, number: int, frame: VideoFrame) -> None:
        self._last, self._kept[number] = number, frame
        self._has_resized |= (frame.width, frame.height) != self.shape.stored_size
        frame_bytes = sum(plane.buffer_size for plane in frame.planes)
        most = self._kept_frame_bytes
        most = most if self._has_gone_back else min(most, KEPT_FRAME_BYTES)
        while len(self._kept) > max(most // frame_bytes, 1):
            self._kept.popitem(last=False)
