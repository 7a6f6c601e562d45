"""Turning an unbroken run of one camera's frames into tracks."""

from collections import defaultdict, deque
from concurrent.futures import Executor, Future

from tracer_core.index.frames import DETECT_EVERY_S, Frame
from tracer_core.index.gathering import Gathering
from tracer_core.model.detections import Detections
from tracer_core.model.picture import Image
from tracer_core.model.recording import Recording
from tracer_core.model.tracks import Track
from tracer_core.model.vision import Vision
from tracer_core.site.store import Site
from tracer_core.vision.flow import is_still
from tracer_core.vision.tracker import Tracker

LONGEST_STILL_S = 10.0  # the detector looks this often though nothing moves
BATCH = 4  # pictures that wait for the detector together, which keeps every core or a GPU busy
MOST_UNDESCRIBED = 32  # each holds a few crops


class Watch:
    """Vehicles that have left are described on the `describer`'s one thread, meanwhile."""

    def __init__(
        self,
        site: Site,
        recording: Recording,
        vision: Vision,
        read_plates: bool,
        describer: Executor,
    ) -> None:
        self._vision, self._read_plates, self._describer = vision, read_plates, describer
        self._masks = site.camera(recording.camera).masks
        self._size = recording.width, recording.height
        self._tracker = Tracker()
        self._gatherings: defaultdict[int, Gathering] = defaultdict(Gathering)
        self._tracks: list[Future[Track]] = []
        self._detected: deque[Frame] = deque(maxlen=2)
        self._waiting: list[Frame] = []
        self._to_detect: dict[Frame, Image] = {}
        self._in_view: list[int] = []
        self._due_s: float | None = None

    def see(self, frame: Frame) -> None:
        self._waiting.append(frame)
        if frame.picture is not None and not self._is_still(frame):
            self._to_detect[frame] = frame.picture
            self._detected.append(frame)
        if sum(each.picture is not None for each in self._waiting) == BATCH:
            self._catch_up()

    def finish(self) -> list[Track]:
        self._catch_up()
        self._end(set(self._gatherings))
        return [track.result() for track in self._tracks]

    def _is_still(self, frame: Frame) -> bool:
        """A scene is detected twice before it is skipped, since one detection makes no track."""
        return (
            len(self._detected) == 2
            and not frame.is_last
            and frame.moment.time_s - self._detected[-1].moment.time_s < LONGEST_STILL_S
            and all(is_still(each.sketch, frame.sketch, self._masks) for each in self._detected)
        )

    def _catch_up(self) -> None:
        pictures = list(self._to_detect.values())
        found = iter(self._vision.detect(pictures) if pictures else ())
        for frame in self._waiting:
            self._tracker.advance(frame.sketch, frame.moment.time_s, self._size)
            if frame.picture is None:
                continue
            if frame in self._to_detect:
                self._assign(frame, frame.picture, next(found).outside(self._masks))
            else:
                for number in self._in_view:
                    self._gatherings[number].stay(frame.moment)
            self._due_s = frame.moment.time_s
        self._waiting, self._to_detect = [], {}

    def _assign(self, frame: Frame, picture: Image, found: Detections) -> None:
        numbers = self._tracker.assign(found, picture)
        since_s = 0.0 if self._due_s is None else frame.moment.time_s - self._due_s
        for row, number in numbers.items():
            for_s = max(since_s, DETECT_EVERY_S)
            self._gatherings[number].add(frame.moment, picture, found, row, for_s)
        self._in_view = list(numbers.values())
        self._end(self._gatherings.keys() - self._tracker.alive)

    def _end(self, numbers: set[int]) -> None:
        for gathering in map(self._gatherings.pop, sorted(numbers)):
            if not gathering.is_too_brief:
                track = self._describer.submit(gathering.track, self._vision, self._read_plates)
                self._tracks.append(track)
        if len(self._tracks) > MOST_UNDESCRIBED:
            self._tracks[-1 - MOST_UNDESCRIBED].result()
