"""Reading labelled photos of plates, each cropped to its vehicle by the detector."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tracer_core.footage.photos import read_photo
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box
from tracer_core.model.plate_text import folded, plate_characters
from tracer_core.model.plates import view_of
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.vision import Vision
from tracer_core.site.text_files import read_text
from tracer_core.workflow.plates import plate_in


@dataclass(frozen=True)
class Label:
    photo: Path
    box: Box
    text: str


@dataclass(frozen=True)
class Reading:
    photo: str
    truth: str
    text: str | None
    seconds: float

    @property
    def exact(self) -> bool:
        return self.text is not None and folded(self.text) == folded(self.truth)


@dataclass(frozen=True)
class Scores:
    """Counts of photos. `exact` takes O as 0 and I as 1, and `strictly_exact` does not."""

    photos: int
    exact: int
    wrong: int
    unread: int
    strictly_exact: int


def read_labels(folder: Path) -> list[Label]:
    """OpenALPR's form: beside each photo, a text file of `file x y width height text`."""
    files = sorted(folder.rglob("*.txt"), key=Path.as_posix)
    if not files:
        raise TracerError(
            f"{folder} holds no labels. Each photo needs a .txt file beside it, with the line: "
            "file x y width height text."
        )
    return [_label(file) for file in files]


def run_plates(labels: Sequence[Label], vision: Vision, on_progress: OnProgress) -> list[Reading]:
    readings = []
    for done, label in enumerate(labels):
        on_progress(Progress("Reading plates", done / len(labels)))
        readings.append(_read(label, vision))
    return readings


def scores_by_part(readings: Sequence[Reading]) -> dict[str, Scores]:
    """In halves as well, so that a change can be tuned on one and checked on the other."""
    parts = {"odd": readings[::2], "even": readings[1::2], "all": readings}
    return {name: _scores(part) for name, part in parts.items()}


def _label(file: Path) -> Label:
    try:
        name, *place, text = read_text(file).strip().rsplit(maxsplit=5)
        x, y, width, height = map(float, place)
    except ValueError as error:
        raise TracerError(
            f"{file} is not a label. Write one line: file x y width height text."
        ) from error
    return Label(file.parent / name, Box(x, y, x + width, y + height), plate_characters(text))


def _read(label: Label, vision: Vision) -> Reading:
    """The label only says which vehicle is meant. One that the detector misses is unread."""
    picture = read_photo(label.photo)
    (found,) = vision.detect([picture])
    vehicle = found.box_at(*label.box.centre)
    started_s = time.perf_counter()
    plate = plate_in(view_of(picture, vehicle, found.every_box()), vision) if vehicle else None
    seconds = time.perf_counter() - started_s
    return Reading(label.photo.name, label.text, plate.text if plate else None, seconds)


def _scores(readings: Sequence[Reading]) -> Scores:
    exact = sum(reading.exact for reading in readings)
    unread = sum(reading.text is None for reading in readings)
    strictly = sum(reading.text == reading.truth for reading in readings)
    return Scores(len(readings), exact, len(readings) - exact - unread, unread, strictly)
