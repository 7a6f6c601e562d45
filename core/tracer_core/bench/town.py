"""Trials in a generated town: vehicles drawn at random, each clicked at its first camera."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from tracer_core.bench.trials import Passage, Trial
from tracer_core.model.events import Sighting
from tracer_core.model.picture import Box, overlaps
from tracer_core.simulate.showing import clearest, is_plain
from tracer_core.simulate.truth import TrueVisit, Truth
from tracer_core.site.queries import QueryRow

SAME_VEHICLE_OVERLAP = 0.3


def town_trials(truth: Truth, count: int, seed: int) -> list[Trial]:
    """Any vehicle that is ever plainly in view may be drawn, whether or not it is seen again."""
    trials = []
    for vehicle in truth.vehicles:
        first = next((visit for visit in vehicle.visits if is_plain(visit)), None)
        if first:
            frame = clearest(first)
            query = QueryRow(vehicle.id, first.camera, frame.time_s, Box(*frame.box))
            passages = (
                Passage(partial(_shows, visit), is_plain(visit) and visit.enter_s > first.enter_s)
                for visit in vehicle.visits
            )
            trials.append(Trial(query, tuple(passages)))
    return [trials[index] for index in np.random.default_rng(seed).permutation(len(trials))[:count]]


def shows_one_of(camera: str, boxes: Mapping[float, Box], sighting: Sighting) -> bool:
    """Whether the sighting lies on the box that is true at its time."""
    time_s = min(boxes, key=lambda time_s: abs(time_s - sighting.moment.time_s))
    pair = np.array([boxes[time_s].corners]), np.array([sighting.box.corners])
    return (
        sighting.moment.camera == camera
        and abs(time_s - sighting.moment.time_s) < 0.15
        and bool(overlaps(*pair)[0, 0] >= SAME_VEHICLE_OVERLAP)
    )


def _shows(visit: TrueVisit, sighting: Sighting) -> bool:
    return shows_one_of(visit.camera, {f.time_s: Box(*f.box) for f in visit.frames}, sighting)
