"""Reading the plate in a photo of one vehicle."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tracer_core.footage.photos import read_photo
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box, Image
from tracer_core.model.plates import Plate, PlateView, view_of, vote
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.vision import Vision

_FILLS_PHOTO = 0.6  # of its area. Such a photo is already cropped, and more would only cut it.
_IN_BACKGROUND = 0.1  # a smaller vehicle that is off centre is not what the photo is of


def require_distinct_names(photos: Sequence[Path]) -> None:
    """Results go by file name. One file may be named twice."""
    named: dict[str, Path] = {}
    for photo in photos:
        if (first := named.setdefault(photo.name, photo)).resolve() != photo.resolve():
            raise TracerError(
                f"{first} and {photo} have the same name, so their results could not be told "
                "apart. Rename one, or read them separately."
            )


def read_photo_plates(
    photos: Sequence[Path], vision: Vision, on_progress: OnProgress = ignore_progress
) -> list[Plate | None]:
    plates = []
    for done, photo in enumerate(photos):
        on_progress(Progress("Reading plates", done / len(photos)))
        plates.append(plate_in(_subject(read_photo(photo), vision), vision))
    return plates


def plate_in(view: PlateView, vision: Vision) -> Plate | None:
    """From the only picture that there is of a vehicle."""
    return vote(vision.read_plates([replace(view, is_sole=True)]))


def _subject(picture: Image, vision: Vision) -> PlateView:
    """The large vehicle near the middle. A close-up may show the detector no vehicle at all."""
    (found,) = vision.detect([picture])
    boxes = found.every_box()
    whole = Box(0, 0, picture.shape[1], picture.shape[0])

    def prominence(box: Box) -> float:
        return box.area * (1 - math.dist(box.centre, whole.centre) / math.hypot(*whole.corners))

    subject = max(boxes, key=prominence, default=whole)
    if subject.area < _IN_BACKGROUND * whole.area and not subject.contains(*whole.centre):
        return view_of(picture, whole, boxes if len(boxes) > 1 else ())
    others = [box for box in boxes if box != subject]
    return view_of(picture, whole if subject.area > _FILLS_PHOTO * whole.area else subject, others)
