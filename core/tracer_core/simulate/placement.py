"""Where on Earth a road network's metres lie."""

from dataclasses import dataclass

import numpy as np
from pyproj import Proj

from tracer_core.model.picture import Floats


@dataclass(frozen=True)
class Placement:
    """`projection` is a PROJ string, and `origin_m` is the network's (0, 0) in it."""

    projection: str
    origin_m: tuple[float, float] = (0.0, 0.0)

    @classmethod
    def around(cls, latitude: float, longitude: float) -> "Placement":
        return cls(f"+proj=aeqd +lat_0={latitude} +lon_0={longitude} +ellps=WGS84")

    def degrees(self, points: Floats) -> list[tuple[float, float]]:
        """Rows of (east, north) as (latitude, longitude), to about a centimetre."""
        east_m, north_m = (points + self.origin_m).T.tolist()
        longitudes, latitudes = Proj(self.projection)(east_m, north_m, inverse=True)
        return [(round(a, 7), round(b, 7)) for a, b in zip(latitudes, longitudes, strict=True)]

    def metres(self, points: Floats) -> Floats:
        """Rows of (latitude, longitude) as rows of (east, north)."""
        latitudes, longitudes = points.T.tolist()
        projected: Floats = np.column_stack(Proj(self.projection)(longitudes, latitudes))
        return projected - self.origin_m
