"""Fetching a few particular frames off the GUI thread, with or without the footage."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_core.workflow.investigation import Investigation
from tracer_gui.session.background import Background, NewestOnly, OnError
from tracer_gui.session.frames import FrameReader
from tracer_gui.state.notifier import Notifier


@dataclass(frozen=True)
class Still:
    """`bounds` is the frame in the recording's own pixels. With no picture, `image` is None."""

    bounds: Box
    image: QImage | None


class Stills:
    """Holds the frames last wanted, each at most `width_px` wide, and fetches them in order."""

    def __init__(
        self,
        investigation: Investigation,
        background: Background,
        on_error: OnError,
        width_px: int | None = None,
    ) -> None:
        self.changed: Notifier[()] = Notifier()
        self._investigation = investigation
        self._on_error = on_error
        self._width_px = width_px
        self._reader = FrameReader(investigation)
        self._worker = NewestOnly(background, on_exit=self._reader.close)
        self._wanted: Mapping[Moment, bytes] = {}
        self._brightness = 0
        self._held: dict[Moment, tuple[int, Still]] = {}
        self._bounds: dict[int, Box] = {}

    def get(self, moment: Moment) -> Still | None:
        """Blank until its picture comes, and None until even its size is known."""
        if moment in self._held:
            return self._held[moment][1]
        bounds = self._bounds.get(moment.recording)
        return Still(bounds, None) if bounds else None

    def lacks_footage(self, moment: Moment) -> bool:
        return moment in self._held and self._held[moment][1].image is None

    def want(self, frames: Mapping[Moment, bytes], brightness: int = 0) -> None:
        """Each moment comes with the JPEG that the case holds of it, which may be empty."""
        if (list(frames), brightness) != (list(self._wanted), self._brightness):
            self._wanted, self._brightness = frames, brightness
            self._held = {each: held for each, held in self._held.items() if each in frames}
            self._fetch_next()

    def _fetch_next(self) -> None:
        for moment, jpeg in self._wanted.items():
            if moment not in self._held or self._held[moment][0] != self._brightness:
                work = partial(self._read, moment, jpeg, self._brightness)
                self._worker.request(
                    work, partial(self._arrived, moment, self._brightness), self._on_error
                )
                return

    def _arrived(self, moment: Moment, brightness: int, still: Still) -> None:
        if moment in self._wanted:
            self._held[moment] = brightness, still
        self._fetch_next()
        self.changed.notify()

    def _read(self, moment: Moment, jpeg: bytes, brightness: int) -> Still:
        frame = None
        with suppress(TracerError):  # the panel says that the footage is not available
            frame = self._reader.at(moment, brightness, self._width_px)
        frame = frame or self._reader.stored(moment, jpeg, brightness)
        if frame is None:
            return Still(self._bounds_of(moment.recording), None)
        image = frame.image
        if self._width_px and image.width() > self._width_px:
            image = image.scaledToWidth(self._width_px, Qt.TransformationMode.SmoothTransformation)
        self._bounds[moment.recording] = frame.bounds
        return Still(frame.bounds, image)

    def _bounds_of(self, recording: int) -> Box:
        if recording not in self._bounds:
            for each, _ in self._investigation.case.sources():
                self._bounds[each.id] = Box(0, 0, each.width, each.height)
        return self._bounds[recording]
