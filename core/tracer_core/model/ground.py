"""Camera positions as metres on a flat map."""

from collections.abc import Sequence

import numpy as np
from pyproj import Proj

from tracer_core.model.network import Camera
from tracer_core.model.picture import Floats


class Ground:
    """Metres east and north of an origin, true in distance and bearing over a city."""

    def __init__(self, latitude: float, longitude: float) -> None:
        self._projection = Proj(proj="aeqd", lat_0=latitude, lon_0=longitude, ellps="WGS84")

    @classmethod
    def around(cls, cameras: Sequence[Camera]) -> "Ground":
        for camera in cameras:
            if camera.latitude is not None and camera.longitude is not None:
                return cls(camera.latitude, camera.longitude)
        return cls(0.0, 0.0)

    def metres(self, points: Sequence[tuple[float, float]]) -> Floats:
        """(latitude, longitude) points as rows of (east, north)."""
        latitudes, longitudes = np.reshape(points, (-1, 2)).T
        return np.column_stack(self._projection(longitudes.tolist(), latitudes.tolist()))

    def degrees(self, east_m: float, north_m: float) -> tuple[float, float]:
        longitude, latitude = self._projection(east_m, north_m, inverse=True)
        return latitude, longitude

    def positions(self, cameras: Sequence[Camera]) -> dict[str, Floats]:
        """(east, north) by camera id, for the cameras that have a position."""
        placed = {
            camera.id: (camera.latitude, camera.longitude)
            for camera in cameras
            if camera.latitude is not None and camera.longitude is not None
        }
        return dict(zip(placed, self.metres(list(placed.values())), strict=True))
