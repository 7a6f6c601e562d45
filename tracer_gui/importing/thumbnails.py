"""First frames, decoded off the GUI thread as they come into view."""

from collections import OrderedDict, deque
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage

from tracer_core.footage.header import thumbnail
from tracer_core.model.picture import Image
from tracer_gui.session.background import Background
from tracer_gui.state.notifier import Notifier

_MOST_WAITING = 48  # a screenful: what scrolled past is forgotten
_KEPT_BYTES = 48 * 2**20


def qt_image(picture: Image) -> QImage:
    pixels, (height, width) = np.ascontiguousarray(picture), picture.shape[:2]
    borrowed = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_BGR888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)


class Thumbnails:
    """One is decoded at a time, the last asked for first."""

    def __init__(self, background: Background, width_px: int) -> None:
        self.arrived: Notifier[()] = Notifier()
        self._background, self._width_px = background, width_px
        self._kept: OrderedDict[Path, QImage] = OrderedDict()
        self._waiting: deque[Path] = deque(maxlen=_MOST_WAITING)
        self._decoding: Path | None = None
        self._stopped = False

    def of(self, path: Path) -> QImage:
        """A null image until it has arrived, or if it cannot be decoded."""
        if path in self._kept:
            self._kept.move_to_end(path)
            return self._kept[path]
        if path != self._decoding and path not in self._waiting:
            self._waiting.append(path)
            self._decode_next()
        return QImage()

    def stop(self) -> None:
        self._stopped = True

    def _decode_next(self) -> None:
        if self._waiting and not self._decoding and not self._stopped:
            path = self._decoding = self._waiting.pop()
            self._background.run(
                lambda _: qt_image(thumbnail(path, self._width_px)),
                partial(self._keep, path),
                lambda _: self._keep(path, QImage()),
            )

    def _keep(self, path: Path, image: QImage) -> None:
        self._kept[path], self._decoding = image, None
        while len(self._kept) > _KEPT_BYTES // (4 * self._width_px**2):
            self._kept.popitem(last=False)
        if not self._stopped:
            self.arrived.notify()
            self._decode_next()
