"""Turning an unbroken run of one camera's frames into tracks."""

from collections import defaultdict, deque

from tracer_core.index.frames import DETECT_EVERY_S, Frame
from tracer_core.index.gathering import Gathering
from tracer_core.model.picture import Image
from tracer_core.model.recording import Recording
from tracer_core.model.tracks import Track
from tracer_core.model.vision import Vision
from tracer_core.site.store import Site
from tracer_core.vision.flow import is_still
from tracer_core.vision.tracker import Tracker

LONGEST_STILL_S = 10.0  # the detector looks this often though nothing moves


class Watch:
    def __init__(self, site: Site, recording: Recording, vision: Vision, read_plates: bool) -> None:
        self._vision, self._read_plates = vision, read_plates
        self._masks = site.camera(recording.camera).masks
        self._size = recording.width, recording.height
        self._tracker = Tracker()
        self._gatherings: defaultdict[int, Gathering] = defaultdict(Gathering)
        self._tracks: list[Track] = []
        self._detected: deque[Frame] = deque(maxlen=2)
        self._in_view: list[int] = []
        self._due_s: float | None = None

    def see(self, frame: Frame) -> None:
        self._tracker.advance(frame.sketch, frame.moment.time_s, self._size)
        if frame.picture is None:
            return
        if self._is_still(frame):
            for number in self._in_view:
                self._gatherings[number].stay(frame.moment)
        else:
            self._detect(frame, frame.picture)
        self._due_s = frame.moment.time_s

    def finish(self) -> list[Track]:
        self._end(set(self._gatherings))
        return self._tracks

    def _is_still(self, frame: Frame) -> bool:
        """A scene is detected twice before it is skipped, since one detection makes no track."""
        return (
            len(self._detected) == 2
            and not frame.is_last
            and frame.moment.time_s - self._detected[-1].moment.time_s < LONGEST_STILL_S
            and all(is_still(each.sketch, frame.sketch, self._masks) for each in self._detected)
        )

    def _detect(self, frame: Frame, picture: Image) -> None:
        found = self._vision.detect([picture])[0].outside(self._masks)
        numbers = self._tracker.assign(found, picture)
        since_s = 0.0 if self._due_s is None else frame.moment.time_s - self._due_s
        for row, number in numbers.items():
            for_s = max(since_s, DETECT_EVERY_S)
            self._gatherings[number].add(frame.moment, picture, found, row, for_s)
        self._detected.append(frame)
        self._in_view = list(numbers.values())
        self._end(self._gatherings.keys() - self._tracker.alive)

    def _end(self, numbers: set[int]) -> None:
        for gathering in map(self._gatherings.pop, sorted(numbers)):
            if not gathering.is_too_brief:
                self._tracks.append(gathering.track(self._vision, self._read_plates))
