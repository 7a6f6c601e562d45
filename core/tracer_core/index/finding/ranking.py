"""One score from looks, plate, place and time."""

from collections.abc import Sequence

import numpy as np

from tracer_core.index.finding.networks import Networks
from tracer_core.index.finding.spacetime import Spacing, TravelTimes
from tracer_core.model.network import SiteMap, Visit
from tracer_core.model.picture import Floats
from tracer_core.model.plate_pattern import PlatePattern
from tracer_core.model.plate_text import plate_characters
from tracer_core.model.plates import LEAST_RATIO
from tracer_core.routes.network import RouteNetwork

# With these, a plate that reads the same outranks almost any likeness: the vehicle may have been
# resprayed or filmed at night, and a cloned plate is worth knowing of.
LEAST_LOOKS, PLATE_WEIGHT = 0.02, 1.5
# Each character that a witness knows narrows the field this much, so that a whole plate that fits
# outranks any likeness, and two characters do not.
CHARACTER_RATIO = 6.0
MISREAD_POWER = 8


def visual_scores(looks: Floats, plates: Floats | float) -> Floats:
    """The paper's weighted sum of the coarse and the fine similarity, as logarithms of ratios."""
    return np.asarray(np.log(looks + LEAST_LOOKS) + PLATE_WEIGHT * np.log(plates))


def pattern_ratio(pattern: PlatePattern, fit: float) -> float:
    """For a plate that was read, and fits the pattern this well."""
    known = len(plate_characters(pattern.text))
    return float(CHARACTER_RATIO**known * fit**MISREAD_POWER) if fit else LEAST_RATIO


class Ranking:
    """By the learned networks, or by travel times while there are none."""

    def __init__(self, site_map: SiteMap, routes: RouteNetwork, networks: Networks | None) -> None:
        self.spacing = Spacing(site_map)
        self._travel, self._networks = TravelTimes(routes), networks

    def scores(self, visual: Floats, origin: Visit, others: Sequence[Visit]) -> Floats:
        if self._networks is None:
            return visual + self._travel.log_ratios(origin, others)
        return self._networks.scores(self.spacing.distance_m, visual, origin, others)
