"""What the models found in recent frames, so that one search spares the next its work."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from tracer_core.model.detections import Detections
from tracer_core.model.network import Camera
from tracer_core.model.recording import Moment
from tracer_core.model.vision import Vision
from tracer_core.site.playback import READ_AT_ONCE, Playback

MOST_ROWS = 2000  # a row for each frame and each vehicle: a long search, in at most 50 MB

Check = Callable[[], None]


class DetectionCache:
    """For one site and one set of models, from any thread. It changes seconds, never results."""

    def __init__(self, vision: Vision, cameras: Sequence[Camera] = ()) -> None:
        self._vision = vision
        self._masks = {camera.id: camera.masks for camera in cameras}
        self._lock = threading.Lock()
        self._found: OrderedDict[Moment, Detections] = OrderedDict()
        self._rows = 0

    def examine(
        self, moments: Sequence[Moment], playback: Playback, check: Check = lambda: None
    ) -> list[Detections]:
        """`check` is called every few frames, and may raise `Cancelled`."""
        with self._lock:
            found = {moment: self._found[moment] for moment in moments if moment in self._found}
        # In file order, so that decoding runs on instead of seeking back.
        new = sorted(set(moments) - set(found), key=lambda moment: (moment.recording, moment.pts))
        for moment, detections in zip(new, self._examined(new, playback, check), strict=True):
            found[moment] = detections.outside(self._masks.get(moment.camera, ()))
        with self._lock:
            for moment, detections in found.items():
                self._keep(moment, detections)
        return [found[moment] for moment in moments]

    def _examined(
        self, moments: Sequence[Moment], playback: Playback, check: Check
    ) -> list[Detections]:
        """Each batch is decoded while the models work on the one before."""
        batches: list[Future[list[Detections]]] = []
        with ThreadPoolExecutor(1, "examining") as models:
            for first in range(0, len(moments), READ_AT_ONCE):
                check()
                frames = playback.read_all(moments[first : first + READ_AT_ONCE])
                if batches:
                    batches[-1].result()
                check()
                batches.append(models.submit(self._vision.examine, frames))
        return [detections for batch in batches for detections in batch.result()]

    def _keep(self, moment: Moment, detections: Detections) -> None:
        if moment not in self._found:
            self._found[moment] = detections
            self._rows += 1 + len(detections)
        self._found.move_to_end(moment)
        while self._rows > MOST_ROWS:
            self._rows -= 1 + len(self._found.popitem(last=False)[1])
