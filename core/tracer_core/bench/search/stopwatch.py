"""A search's footage and models, with the time that is spent in each."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tracer_core.model.detections import Detections
from tracer_core.model.picture import Floats, Image
from tracer_core.model.plates import Plate, PlateView
from tracer_core.model.recording import Moment
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site
from tracer_core.vision.cuts import Cut
from tracer_core.vision.models import Models
from tracer_core.workflow.pixels import PixelWorld


class Stopwatch:
    """Charges each second of each thread to the innermost job that it has under way."""

    def __init__(self) -> None:
        self.spent_s: defaultdict[str, float] = defaultdict(float)
        self._thread = threading.local()

    @contextmanager
    def on(self, job: str) -> Iterator[None]:
        outer = self._switch(job)
        try:
            yield
        finally:
            self._switch(outer)

    def _switch(self, job: str) -> str:
        now_s = time.perf_counter()
        before, since_s = getattr(self._thread, "doing", ("", now_s))
        self.spent_s[before] += now_s - since_s
        self._thread.doing = job, now_s
        return before


class TimedModels(Models):
    def __init__(self, models: Models, watch: Stopwatch) -> None:
        vars(self).update(vars(models))
        self._watch = watch

    def examine(self, frames: Sequence[Image]) -> list[Detections]:
        with self._watch.on("detect"):
            return super().examine(frames)

    def _describe(self, squares: Sequence[Cut]) -> Floats:
        with self._watch.on("embed"):
            return super()._describe(squares)

    def read_plates(self, views: Sequence[PlateView]) -> list[Plate | None]:
        with self._watch.on("plates"):
            return super().read_plates(views)


class TimedPlayback(Playback):
    def __init__(self, site: Site, watch: Stopwatch) -> None:
        super().__init__(site)
        self._watch = watch

    def read(self, moment: Moment, width_px: int | None = None) -> Image:
        with self._watch.on("decode"):
            return super().read(moment, width_px)

    def read_all(self, moments: Sequence[Moment]) -> list[Image]:
        with self._watch.on("decode"):
            return super().read_all(moments)


class TimedWorld(PixelWorld):
    def __init__(self, playback: Playback, models: Models, watch: Stopwatch) -> None:
        super().__init__(playback, TimedModels(models, watch))
        self._watch = watch

    def examine(self, moments: Sequence[Moment]) -> list[Detections]:
        with self._watch.on("waiting for the models"):
            return super().examine(moments)
