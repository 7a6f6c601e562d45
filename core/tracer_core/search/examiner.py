"""One query's record of the frames it has examined, so that none is read or counted twice."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tracer_core.model.detections import Detections
from tracer_core.model.events import Belief, Probe, RoundDone
from tracer_core.model.picture import Box, Floats, overlaps
from tracer_core.model.recording import Moment
from tracer_core.model.world import Matcher, World

PRIOR_FRAMES = 5  # how many frames of one camera count as much as the site's average
LEAST_VEHICLES_PER_FRAME = 0.3  # an empty road makes no poor likeness a good one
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
    def is_whole(self) -> bool:
        width, height = self.frame_size
        box = self.box
        return min(box.x1, box.y1, width - box.x2, height - box.y2) > EDGE_PX


class Examiner:
    """Also reports the frames in rounds. `clicked` is the view that the query names."""

    def __init__(self, world: World, matcher: Matcher, moment: Moment, box: Box) -> None:
        self.world, self.matcher = world, matcher
        self.views: dict[Moment, list[View]] = {}
        self.by_camera: defaultdict[str, list[Moment]] = defaultdict(list)
        self._unreported: list[Moment] = []
        self._rounds = 0
        (detections,) = world.examine([moment])
        self._record(moment, detections)
        self.clicked = self._view_in(moment, box, detections)

    def examine(self, moments: Sequence[Moment]) -> list[Moment]:
        """Returns those that were new."""
        new = [moment for moment in dict.fromkeys(moments) if moment not in self.views]
        for moment, detections in zip(new, self.world.examine(new) if new else [], strict=True):
            self._record(moment, detections)
        return new

    def vehicles_per_frame(self, camera: str) -> float:
        moments = self.by_camera[camera]
        vehicles = sum(len(self.views[moment]) for moment in moments)
        vehicles_expected = PRIOR_FRAMES * self.matcher.vehicles_per_frame
        rate = (vehicles + vehicles_expected) / (len(moments) + PRIOR_FRAMES)
        return max(rate, LEAST_VEHICLES_PER_FRAME)

    def end_round(self, hop: int, reason: str, belief: Belief) -> RoundDone:
        """The frames examined since the last round, as a round."""
        probes = tuple(self._probe(moment) for moment in self._unreported)
        self._unreported = []
        self._rounds += 1
        return RoundDone(self._rounds, hop, reason, probes, belief, len(self.views))

    def _record(self, moment: Moment, detections: Detections) -> None:
        vectors = self.matcher.vectors(detections.features)
        self.views[moment] = [
            View(moment, detections.box(row), vector, detections.frame_size)
            for row, vector in enumerate(vectors)
        ]
        self.by_camera[moment.camera].append(moment)
        self._unreported.append(moment)

    def _view_in(self, moment: Moment, box: Box, detections: Detections) -> View:
        """The detection that the box means, framed like all others, or else the box itself."""
        shared = overlaps(np.array([box.corners]), detections.boxes)[0]
        if len(shared) and shared.max() >= SAME_BOX_OVERLAP:
            return self.views[moment][int(shared.argmax())]
        (vector,) = self.matcher.vectors(self.world.describe(moment, box)[None])
        return View(moment, box, vector, detections.frame_size)

    def _probe(self, moment: Moment) -> Probe:
        views = self.views[moment]
        similarities = (round(float(view.vector @ self.clicked.vector), 3) for view in views)
        return Probe(moment, tuple(view.box for view in views), tuple(similarities))
