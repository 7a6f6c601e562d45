"""Making the example that a query starts from: of a vehicle in a photo, or in the footage."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from tracer_core.footage.photos import read_photo
from tracer_core.footage.stills import jpeg
from tracer_core.index.store import TrackStore
from tracer_core.model.audit import HashedFile
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Sighting
from tracer_core.model.finding import Example, Origin
from tracer_core.model.picture import Box, Image
from tracer_core.model.plates import PlateView, view_of
from tracer_core.model.recording import Moment, Span
from tracer_core.model.vision import Vision
from tracer_core.model.wording import SiteWords
from tracer_core.site.hashes import hash_file
from tracer_core.workflow.investigation import SMALLEST_BOX_PX, Investigation, box_in_frame
from tracer_core.workflow.plates import plate_in

KEPT_SIDE_PX = 480  # of the picture that goes into the case's log


@dataclass(frozen=True, eq=False)
class Photo:
    """Upright. `vehicles` are largest first. A close-up may show the detector none."""

    source: HashedFile
    image: Image
    vehicles: tuple[Box, ...]

    @property
    def whole(self) -> Box:
        return Box(0, 0, self.image.shape[1], self.image.shape[0])

    @property
    def largest(self) -> Box:
        return self.vehicles[0] if self.vehicles else self.whole


def open_photo(path: Path, vision: Vision) -> Photo:
    image, hashed = read_photo(path), hash_file(path)
    (found,) = vision.detect([image])
    boxes = sorted(found.every_box(), key=lambda box: -box.area)
    return Photo(HashedFile(path.name, hashed.size, hashed.sha256), image, tuple(boxes))


def photo_example(photo: Photo, box: Box, vision: Vision) -> Example:
    whole = photo.whole
    inside = Box(max(box.x1, 0), max(box.y1, 0), min(box.x2, whole.x2), min(box.y2, whole.y2))
    if not (inside.width >= SMALLEST_BOX_PX and inside.height >= SMALLEST_BOX_PX):
        raise TracerError(
            f"That box shows no vehicle of {photo.source.name}, which is {whole.x2:g}×{whole.y2:g} "
            "pixels when upright. Give X1,Y1,X2,Y2 within it."
        )
    view = _view(photo.image, inside, photo.vehicles)
    features, plate = vision.describe([view.crop])[0], plate_in(view, vision)
    is_cropped = inside != whole or box in photo.vehicles
    return Example(photo.source, _kept(view.crop), features, plate, is_cropped=is_cropped)


def footage_example(investigation: Investigation, moment: Moment, box: Box) -> Example:
    """Where the vehicle is indexed, its whole track stands for it."""
    site, vision = investigation.site, investigation.vision
    sighting = Sighting(moment, box_in_frame(site, moment, box))
    with investigation.playback() as playback:
        frame = playback.read(moment)
    picture, words = _kept(sighting.box.crop(frame)), SiteWords(site.map)
    name = f"from {words.camera(moment.camera)}, {words.full_time(moment.time_s)}"
    source = HashedFile(name, len(picture), hashlib.sha256(picture).hexdigest())
    if tracked := _tracked(TrackStore(site, vision.identity), source, picture, sighting):
        return tracked
    found = investigation.vehicles_in(moment)
    view = _view(frame, sighting.box, found.every_box())
    features, plate = vision.describe([view.crop])[0], plate_in(view, vision)
    origin = Origin(sighting, Span(moment.time_s, moment.time_s))
    return Example(source, picture, features, plate, origin)


def with_its_track(example: Example, store: TrackStore) -> Example:
    """One frame shows one side. Once its track has been read, that stands for the vehicle."""
    origin = example.origin
    if origin is None or origin.span.start_s < origin.span.end_s:
        return example
    tracked = _tracked(store, example.source, example.jpeg, origin.sighting)
    if tracked and example.plate and example.plate.text:
        return replace(tracked, plate=example.plate)  # as the analyst has been told it reads
    return tracked or example


def _tracked(
    store: TrackStore, source: HashedFile, picture: bytes, sighting: Sighting
) -> Example | None:
    from tracer_core.index.finding.searcher import track_showing  # SciPy is slow to load

    if (track := track_showing(store, sighting)) is None:
        return None
    origin = Origin(sighting, Span(track.start_s, track.end_s))
    return Example(source, picture, track.features, track.plate, origin)


def _view(image: Image, box: Box, vehicles: tuple[Box, ...]) -> PlateView:
    """A box drawn by hand differs from the detector's for that vehicle, which is no neighbour."""
    own = max((v for v in vehicles if box.contains(*v.centre)), key=lambda v: v.area, default=None)
    return view_of(image, box, (each for each in vehicles if each != own))


def _kept(crop: Image) -> bytes:
    from tracer_core.vision.detector import resized

    height, width = crop.shape[:2]
    scale = min(KEPT_SIDE_PX / max(height, width), 1.0)
    return jpeg(resized(crop, max(round(width * scale), 1), max(round(height * scale), 1)))
