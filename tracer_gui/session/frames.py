"""Fetching the frame that a pane should show, off the GUI thread."""

from dataclasses import dataclass
from functools import lru_cache, partial

import cv2
import numpy as np
from PySide6.QtGui import QImage

from tracer_core.model.picture import Box, Image
from tracer_core.model.recording import Moment, Span
from tracer_core.model.route import Waypoint
from tracer_core.site.playback import Playback
from tracer_core.workflow.investigation import Investigation
from tracer_gui.session.background import Background, NewestOnly
from tracer_gui.state.notifier import Notifier
from tracer_gui.state.player import Player
from tracer_gui.state.searches import Searches

NO_FOOTAGE = "No footage at this time"
NO_SITE = "The footage is not available. Select a hit to see the frame saved with it."
_GAMMA_PER_STEP = 0.82


@lru_cache(maxsize=256)
def crop_image(jpeg: bytes) -> QImage:
    """Background threads call this as crops arrive, so that painting finds them decoded."""
    return QImage.fromData(jpeg)


@dataclass(frozen=True)
class Frame:
    """`bounds` is in the recording's own pixels. The image may have been shrunk."""

    moment: Moment
    image: QImage
    bounds: Box
    brightness: int


@dataclass(frozen=True)
class _Request:
    camera: str
    time_s: float
    brightness: int
    stored: Waypoint | None
    width_px: int | None


def _for_display(pixels: Image, brightness: int) -> QImage:
    """Brightness is a gamma curve, which lifts shadows without burning out lamps and plates."""
    if brightness:
        curve = 255 * np.linspace(0, 1, 256) ** (_GAMMA_PER_STEP**brightness)
        pixels = np.asarray(cv2.LUT(pixels, curve.round().astype(np.uint8)), dtype=np.uint8)
    pixels = np.ascontiguousarray(pixels)
    height, width = pixels.shape[:2]
    borrowed = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_BGR888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)


class FrameReader:
    """The part of a feed that lives on its thread."""

    def __init__(self, investigation: Investigation) -> None:
        self._investigation = investigation
        self._playback: Playback | None = None
        self._last: tuple[object, Frame] | None = None

    def frame(self, request: _Request) -> Frame | None:
        if self._investigation.site_problem:
            if saved := request.stored:
                return self.stored(saved.moment, saved.frame_jpeg, request.brightness)
            return None
        try:
            moment = self._opened().locate(request.camera, request.time_s)
            return self.at(moment, request.brightness, request.width_px) if moment else None
        finally:  # reading a file can reveal damage or pauses, which the timeline should show
            self._investigation.spans[request.camera] = self._opened().spans(request.camera)

    def at(self, moment: Moment, brightness: int, width_px: int | None = None) -> Frame:
        wanted, playback = (moment, brightness, width_px), self._opened()
        if self._last is None or self._last[0] != wanted:
            image = _for_display(playback.read(moment, width_px), brightness)
            recording = playback.recording(moment.recording)
            bounds = Box(0, 0, recording.width, recording.height)
            self._last = wanted, Frame(moment, image, bounds, brightness)
        return self._last[1]

    def step(self, camera: str, time_s: float, frames: int) -> Moment | None:
        moment = self._opened().locate(camera, time_s)
        return self._opened().step(moment, frames) if moment else None

    def close(self) -> None:
        """It opens again when next asked."""
        self._last = None
        if self._playback:
            self._playback.close()

    def _opened(self) -> Playback:
        self._playback = self._playback or self._investigation.playback(for_viewing=True)
        return self._playback

    @staticmethod
    def stored(moment: Moment, jpeg: bytes, brightness: int) -> Frame | None:
        pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
        if pixels is None:
            return None
        image = _for_display(np.asarray(pixels, np.uint8), brightness)
        return Frame(moment, image, Box(0, 0, image.width(), image.height()), brightness)


class FrameFeed:
    """Keeps one pane's `frame` in step with the player. With no frame, `problem` says why.

    While it plays, frames come only as wide as the pane `shows_px` them, which is quicker.
    """

    def __init__(
        self,
        pane: int,
        investigation: Investigation,
        player: Player,
        searches: Searches,
        background: Background,
    ) -> None:
        self.changed: Notifier[()] = Notifier()
        self.pane = pane
        self.frame: Frame | None = None
        self.problem = ""
        self.shows_px: int | None = None
        self._player = player
        self._searches = searches
        self._has_site = not investigation.site_problem
        self._reader = FrameReader(investigation)
        self._worker = NewestOnly(background, on_exit=self._reader.close)
        self._requested: _Request | None = None
        self._steps_owed = 0
        player.changed.listen(self.refresh)

    @property
    def camera(self) -> str:
        """The camera of what is on screen, which lags the player until its frame arrives."""
        return self.frame.moment.camera if self.frame else self._player.pane_cameras[self.pane]

    def refresh(self) -> None:
        if self.pane >= self._player.pane_count:
            if self._requested or self.frame:
                self._worker.drop_answers()
                self._worker.request(self._reader.close, lambda _: None, self._fail)
            self._requested = self.frame = None
            return
        request = self._wanted()
        if request == self._requested:
            return
        if self._steps_owed or (self._requested and self._requested.camera != request.camera):
            self._worker.drop_answers()
        self._requested, self._steps_owed = request, 0
        self._worker.request(partial(self._reader.frame, request), self._show, self._fail)

    def hold(self) -> None:
        """Pause on the very frame that is on screen, whatever was on its way."""
        if self.frame:
            self._player.activate(self.pane)
            self._worker.drop_answers()
            self._requested = None
            self._player.hold_at(self.frame.moment.camera, self.frame.moment.time_s)

    def step(self, frames: int) -> None:
        """Key presses that come faster than frames add up, so none is lost."""
        if self.frame is None or not self._has_site:
            return
        if self._player.direction:
            self.hold()
        self._worker.drop_answers()
        self._steps_owed += frames
        time_s, camera = self._player.time_s, self._player.pane_cameras[self.pane]
        work = partial(self._reader.step, camera, time_s, self._steps_owed)
        self._worker.request(work, self._stepped, self._fail)

    def _stepped(self, moment: Moment | None) -> None:
        self._steps_owed, self._requested = 0, None
        if moment:
            self._player.hold_at(moment.camera, moment.time_s)
        else:
            self.refresh()

    def _wanted(self) -> _Request:
        player = self._player
        camera, time_s = player.pane_cameras[self.pane], player.time_s
        width_px = self.shows_px if player.direction and not player.clip else None
        return _Request(camera, time_s, player.brightness, self._stored(camera, time_s), width_px)

    def _stored(self, camera: str, time_s: float) -> Waypoint | None:
        """With no footage, a hit's saved frame also stands for its clip."""
        if self._has_site:
            return None
        clip = self._player.clip or Span(time_s, time_s)
        here = (each for each in self._searches.waypoints if each.moment.camera == camera)
        return next(
            (each for each in here if clip.start_s <= each.moment.time_s <= clip.end_s), None
        )

    def _show(self, frame: Frame | None) -> None:
        if frame is None:
            self._fail(NO_FOOTAGE if self._has_site else NO_SITE)
        elif frame is not self.frame:
            self.frame, self.problem = frame, ""
            self.changed.notify()

    def _fail(self, problem: str) -> None:
        self.frame, self.problem = None, problem
        self.changed.notify()
