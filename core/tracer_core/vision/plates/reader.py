"""Reading a vehicle's own plate."""

from collections.abc import Sequence

import cv2
import numpy as np

from tracer_core.model.picture import Image
from tracer_core.model.plate_text import plate_characters
from tracer_core.model.plates import SURE, Plate, PlateView
from tracer_core.vision.plates.lines import cut_out, find_lines
from tracer_core.vision.plates.networks import TextNetworks


class PlateReader:
    def __init__(self) -> None:
        self._networks = TextNetworks()

    def read_plates(self, views: Sequence[PlateView]) -> list[Plate | None]:
        return [self._read(view) for view in views]

    def read_text(self, picture: Image) -> list[str]:
        lines = find_lines(self._networks, picture, min(2, 1280 / max(picture.shape)))
        lines.sort(key=lambda line: line.y)
        return [text for line in lines if (text := self._spell(cut_out(picture, line))[0].strip())]

    def _spell(self, strip: Image) -> tuple[str, float]:
        chances = self._networks.spell(strip)
        best = chances.argmax(axis=1)
        kept = (best > 0) & (np.diff(best, prepend=0) != 0)
        text = "".join(self._networks.symbols[each] for each in best[kept])
        return text, float(chances.max(axis=1)[kept].min(initial=1))

    def _read(self, view: PlateView) -> Plate | None:
        plates = []
        for line in find_lines(self._networks, view.crop, 384 / max(view.crop.shape)):
            if any(other.contains(line.x, line.y) for other in view.others):
                continue
            strip = cut_out(view.crop, line)
            text, confidence = self._spell(strip)
            text = plate_characters(text)
            if 5 <= len(text) <= 8 and not text.isalpha():
                jpeg = cv2.imencode(".jpg", strip)[1].tobytes()
                plates.append(Plate(text if confidence >= SURE else None, confidence, jpeg))
        return max(plates, key=lambda plate: plate.confidence, default=None)
