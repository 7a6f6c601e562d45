"""The picture that a query starts from: a photo with a vehicle picked in it, or a crop."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage

from tracer_core.model.finding import Example
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_core.workflow.find_examples import Photo, footage_example, open_photo, photo_example
from tracer_gui.session.background import Answer, NewestOnly
from tracer_gui.session.frames import crop_image
from tracer_gui.session.session import Session

_SHOWN_PX = 900


class Subject(QObject):
    """`example` is None while `is_busy`, after a `problem`, and with no picture."""

    changed = Signal()

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._investigation, self._worker = session.investigation, NewestOnly(session.background)
        self.photo: Photo | None = None
        self.box: Box | None = None
        self.example: Example | None = None
        self.image, self.is_busy, self.problem = QImage(), False, ""

    def clear(self) -> None:
        self._worker.drop_answers()
        self.photo = self.box = self.example = None
        self.image, self.is_busy, self.problem = QImage(), False, ""
        self.changed.emit()

    def open_photo(self, path: Path) -> None:
        def work() -> tuple[Photo, QImage]:
            photo = open_photo(path, self._investigation.vision)
            return photo, _shown(photo)

        def done(opened: tuple[Photo, QImage]) -> None:
            self.photo, self.image = opened
            self.pick(self.photo.largest)

        self.clear()
        self._request(work, done)

    def pick(self, box: Box) -> None:
        """In the photo's own pixels."""
        if self.photo:
            self.box = box
            work = partial(photo_example, self.photo, box, self._investigation.vision)
            self._request(work, self._described)

    def take(self, moment: Moment, box: Box) -> None:
        def work() -> tuple[Example, QImage]:
            example = footage_example(self._investigation, moment, box)
            return example, crop_image(example.jpeg)

        def done(taken: tuple[Example, QImage]) -> None:
            self.image = taken[1]
            self._described(taken[0])

        self.clear()
        self._request(work, done)

    def _request(self, work: Callable[[], Answer], done: Callable[[Answer], None]) -> None:
        self.example, self.is_busy, self.problem = None, True, ""
        self._worker.drop_answers()
        self._worker.request(work, done, self._failed)
        self.changed.emit()

    def _described(self, example: Example) -> None:
        self.example, self.is_busy = example, False
        self.changed.emit()

    def _failed(self, problem: str) -> None:
        self.problem, self.is_busy = problem, False
        self.changed.emit()


def _shown(photo: Photo) -> QImage:
    pixels = np.ascontiguousarray(photo.image)
    height, width = pixels.shape[:2]
    borrowed = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_BGR888)
    how = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    return borrowed.scaled(_SHOWN_PX, _SHOWN_PX, *how).convertToFormat(QImage.Format.Format_RGB32)
