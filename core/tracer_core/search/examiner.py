"""One query's record of the frames it has examined, so that none is read or counted twice."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tracer_core.model.detections import Light
from tracer_core.model.events import Belief, Probe, RoundDone, Sighting
from tracer_core.model.picture import Box, Floats, overlaps
from tracer_core.model.plates import Plate
from tracer_core.model.recording import Moment
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.world import Matcher, World

# How often one frame fails to show a vehicle that is in view.
MISS_RATES = {Light.GOOD: 0.2, Light.POOR: 0.35, Light.INFRARED: 0.35}
PRIOR_FRAMES = 5  # how many frames of one camera count as much as the site's average
LEAST_VEHICLES_PER_FRAME = 0.3  # an empty road makes no poor likeness a good one
BUSIEST = 3.0  # times the site's moving traffic; a camera that shows more shows parked cars
SAME_BOX_OVERLAP = 0.4
EDGE_PX = 3


@dataclass(frozen=True, eq=False)
class View:
    """One vehicle in one frame, with its calibrated features."""

    moment: Moment
    box: Box
    vector: Floats
    frame_size: tuple[int, int]

    @property
    def time_s(self) -> float:
        return self.moment.time_s

    @property
    def sighting(self) -> Sighting:
        return Sighting(self.moment, self.box)

    @property
    def margin_px(self) -> float:
        """To the nearest edge of the frame."""
        width, height = self.frame_size
        return min(self.box.x1, self.box.y1, width - self.box.x2, height - self.box.y2)

    @property
    def is_whole(self) -> bool:
        return self.margin_px > EDGE_PX


class Examiner:
    """Also reports the frames in rounds. `clicked` is the view that the query names.

    Frames of an `earlier` run count as examined. Their boxes are known, so those that matter
    again need only be described, not searched.
    """

    def __init__(
        self, world: World, matcher: Matcher, query: Sighting, earlier: Trajectory | None = None
    ) -> None:
        self.world, self.matcher, self.earlier = world, matcher, earlier
        self.by_camera: defaultdict[str, list[Moment]] = defaultdict(list)
        self._boxes: dict[Moment, tuple[Box, ...]] = {}
        self._views: dict[Moment, list[View]] = {}
        self._plates: dict[View, Plate | None] = {}
        self._lights: dict[Moment, Light] = {}
        self._misses: defaultdict[str, float] = defaultdict(float)
        self._vehicles: Counter[str] = Counter()
        self._unreported: list[Moment] = []
        self._rounds = len(earlier.rounds) if earlier else 0
        for done in earlier.rounds if earlier else ():
            for probe in done.probes:
                self._count(probe.moment, probe.boxes, probe.light)
        self.clicked = self.view_of(query)

    def __contains__(self, moment: Moment) -> bool:
        return moment in self._boxes

    @property
    def has_unreported(self) -> bool:
        return bool(self._unreported)

    def examine(self, moments: Sequence[Moment]) -> list[Moment]:
        """Returns those that were new."""
        new = [moment for moment in dict.fromkeys(moments) if moment not in self]
        for moment, found in zip(new, self.world.examine(new) if new else [], strict=True):
            boxes = found.every_box()
            self._count(moment, boxes, found.light)
            self._views[moment] = self._as_views(moment, boxes, found.features)
            self._unreported.append(moment)
        return new

    def views(self, moment: Moment) -> list[View]:
        """The vehicles in a frame that has been examined."""
        if moment not in self._views:
            self._views[moment] = self._described(moment, self._boxes[moment])
        return self._views[moment]

    def view_of(self, sighting: Sighting) -> View:
        """The detection that the box means, framed like all others, or else the box itself."""
        self.examine([sighting.moment])
        views = self.views(sighting.moment)
        boxes = np.reshape([view.box.corners for view in views], (-1, 4))
        shared = overlaps(np.array([sighting.box.corners]), boxes)[0]
        if views and shared.max() >= SAME_BOX_OVERLAP:
            return views[int(shared.argmax())]
        return self._described(sighting.moment, [sighting.box])[0]

    def plate_in(self, view: View) -> Plate | None:
        if view not in self._plates:
            others = [box for box in self._boxes[view.moment] if box != view.box]
            self._plates[view] = self.world.read_plate(view.moment, view.box, others)
        return self._plates[view]

    def light(self, moment: Moment) -> Light:
        return self._lights[moment]

    def miss_rate(self, camera: str) -> float:
        """By the light in its frames so far; before the first, by the light of the query's."""
        if frames := len(self.by_camera[camera]):
            return round(self._misses[camera] / frames, 3)
        return MISS_RATES[self.light(self.clicked.moment)]

    def discount(self, moment: Moment) -> None:
        """Leave one of the frame's vehicles out of the traffic: the frame was chosen for it."""
        self._vehicles[moment.camera] -= bool(self._boxes[moment])

    def vehicles_per_frame(self, camera: str) -> float:
        vehicles = self._vehicles[camera] + PRIOR_FRAMES * self.matcher.vehicles_per_frame
        rate = vehicles / (len(self.by_camera[camera]) + PRIOR_FRAMES)
        return max(min(rate, BUSIEST * self.matcher.vehicles_per_frame), LEAST_VEHICLES_PER_FRAME)

    def end_round(self, hop: int, reason: str, belief: Belief, backward: bool = False) -> RoundDone:
        """The frames examined since the last round, as a round."""
        probes = tuple(self._probe(moment) for moment in self._unreported)
        self._unreported = []
        self._rounds += 1
        return RoundDone(self._rounds, hop, reason, probes, belief, len(self._boxes), backward)

    def _count(self, moment: Moment, boxes: tuple[Box, ...], light: Light) -> None:
        self._boxes[moment], self._lights[moment] = boxes, light
        self._misses[moment.camera] += MISS_RATES[light]
        self._vehicles[moment.camera] += len(boxes)
        self.by_camera[moment.camera].append(moment)

    def _described(self, moment: Moment, boxes: Sequence[Box]) -> list[View]:
        return self._as_views(moment, boxes, self.world.describe(moment, boxes)) if boxes else []

    def _as_views(self, moment: Moment, boxes: Sequence[Box], features: Floats) -> list[View]:
        if not boxes:
            return []
        size, vectors = self.world.frame_size(moment), self.matcher.vectors(features, moment.camera)
        return [View(moment, box, row, size) for box, row in zip(boxes, vectors, strict=True)]

    def _probe(self, moment: Moment) -> Probe:
        views = self._views[moment]
        similarities = (round(float(view.vector @ self.clicked.vector), 3) for view in views)
        return Probe(moment, self._boxes[moment], tuple(similarities), self.light(moment))
