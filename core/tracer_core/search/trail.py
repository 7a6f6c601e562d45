"""One account of the route, read in the direction that the search is going."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.search.track import TARGET_ID, Track

HIT_VIEW_WEIGHT = 0.5  # against 1 for the query; more helps across viewpoints, and risks drift


@dataclass(frozen=True, eq=False)
class Trail:
    """`probability` is its share of the belief among the trails that are live."""

    tracks: tuple[Track, ...]
    probability: float = 1.0

    @property
    def last(self) -> Track:
        return self.tracks[-1]

    @cached_property
    def vectors(self) -> Floats:
        """Each sighting adds a side of the vehicle; the one the analyst chose counts most."""
        return np.array(
            [
                track.vectors.mean(axis=0) * (1.0 if track.id == TARGET_ID else HIT_VIEW_WEIGHT)
                for track in self.tracks
            ]
        )
