"""Gathering one vehicle's boxes and best views while it is followed, and making a track of them."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from tracer_core.footage.stills import jpeg
from tracer_core.index.standing import thinned
from tracer_core.model.detections import Detections, Light
from tracer_core.model.events import Sighting
from tracer_core.model.picture import Box, Floats, Image, areas, intersections
from tracer_core.model.plates import LEAST_VEHICLE_PX, Plate, PlateView, view_of, vote
from tracer_core.model.recording import Moment
from tracer_core.model.tracks import Points, Track
from tracer_core.model.vision import Vision
from tracer_core.vision.detector import resized

VIEWS = 4  # each costs one pass of the embedder
PLATE_VIEWS = 3  # each costs about half a pass of the detector
TURNED = 0.2  # the change in a box's proportions at which another side may show a plate
CROP_SIDE_PX = 192
SHORTEST_S = 0.7  # two detections; or one, in footage of a frame a second
EDGE_PX, CUT_OFF_WORTH = 3, 0.3


@dataclass(frozen=True)
class _View:
    worth: float
    moment: Moment
    box: Box
    picture: PlateView


class Gathering:
    def __init__(self) -> None:
        self._moments: list[Moment] = []
        self._boxes: list[Floats] = []
        self._views: list[_View] = []
        self._kinds: Counter[int] = Counter()
        self._lights: Counter[Light] = Counter()
        self._seen_s = 0.0

    @property
    def is_too_brief(self) -> bool:
        return self._seen_s < SHORTEST_S

    def add(self, moment: Moment, frame: Image, found: Detections, row: int, for_s: float) -> None:
        """`for_s` is how much footage this frame stands for."""
        self._moments.append(moment)
        self._boxes.append(found.boxes[row])
        self._seen_s += for_s
        box, worth = found.box(row), _worth(found, row)
        self._kinds[int(found.kinds[row])] += math.ceil(worth)
        self._lights[found.light] += 1
        if len(self._views) < VIEWS or worth > self._views[-1].worth:
            picture = view_of(frame, box, found.every_box())
            views = [*self._views, _View(worth, moment, box, picture)]
            self._views = sorted(views, key=lambda view: -view.worth)[:VIEWS]

    def stay(self, moment: Moment) -> None:
        """Nothing has moved since its last box."""
        self._moments.append(moment)
        self._boxes.append(self._boxes[-1])

    def track(self, vision: Vision, read_plates: bool) -> Track:
        best = self._views[0]
        views = [view for view in self._views if view.worth > best.worth * CUT_OFF_WORTH]
        return Track(
            best.moment.camera,
            thinned(Points.of(self._moments, np.array(self._boxes))),
            len(self._moments),
            self._kinds.most_common(1)[0][0],
            vision.describe([view.picture.crop for view in views]).mean(axis=0),
            len(views),
            self._lights.most_common(1)[0][0],
            Sighting(best.moment, best.box, jpeg(_small(best.picture.crop))),
            self._plate(vision) if read_plates else None,
        )

    def _plate(self, vision: Vision) -> Plate | None:
        """Largest view first, until two agree. One like a view that showed none is not tried."""
        large = [view for view in self._views if view.box.width >= LEAST_VEHICLE_PX]
        plates: list[Plate | None] = []
        bare: list[Box] = []
        for view in sorted(large, key=lambda view: -view.box.area):
            if any(_is_same_side(view.box, box) for box in bare):
                continue
            plates += vision.read_plates([view.picture])
            if not any(plates):
                bare.append(view.box)
            texts = [plate.text for plate in plates if plate and plate.text]
            if len(set(texts)) < len(texts) or len(plates) == PLATE_VIEWS:
                break
        return vote(plates)


def _is_same_side(first: Box, second: Box) -> bool:
    return abs(math.log(first.width * second.height / (second.width * first.height))) < TURNED


def _worth(found: Detections, row: int) -> float:
    """Large, surely a vehicle, whole, and with no other vehicle in its box."""
    box = found.boxes[[row]]
    area = float(areas(box)[0])
    shared = np.delete(intersections(box, found.boxes)[0], row).sum() / area
    is_cut = (box[0, :2] < EDGE_PX).any() or (found.frame_size - box[0, 2:] < EDGE_PX).any()
    clear = (1 - 0.8 * min(shared, 1.0)) * (CUT_OFF_WORTH if is_cut else 1.0)
    return float(math.sqrt(area) * min(found.scores[row], 1.0) * clear)


def _small(crop: Image) -> Image:
    height, width = crop.shape[:2]
    scale = min(CROP_SIDE_PX / max(height, width), 1.0)
    return resized(crop, max(round(width * scale), 1), max(round(height * scale), 1))
