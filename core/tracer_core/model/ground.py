"""Camera positions as metres on a flat map."""

from collections.abc import Sequence

import numpy as np
from pyproj import Proj

from tracer_core.model.network import Camera, Road, SiteMap
from tracer_core.model.picture import Floats


class Ground:
    """Metres east and north of an origin, true in distance and bearing over a city."""

    def __init__(self, latitude: float, longitude: float) -> None:
        self._projection = Proj(proj="aeqd", lat_0=latitude, lon_0=longitude, ellps="WGS84")

    @classmethod
    def around(cls, cameras: Sequence[Camera]) -> "Ground":
        return cls(*next((each.position for each in cameras if each.position), (0.0, 0.0)))

    @classmethod
    def under(cls, site: SiteMap) -> "Ground | None":
        """None for a site with no coordinates."""
        origins = [camera.position for camera in site.cameras]
        origins += [site.plan.backdrop.centre] if site.plan.backdrop else []
        origins += [road.points[0] for road in site.roads[:1]]
        return next((cls(*origin) for origin in origins if origin), None)

    def metres(self, points: Sequence[tuple[float, float]]) -> Floats:
        """(latitude, longitude) points as rows of (east, north)."""
        latitudes, longitudes = np.reshape(points, (-1, 2)).T
        return np.column_stack(self._projection(longitudes.tolist(), latitudes.tolist()))

    def degrees(self, east_m: float, north_m: float) -> tuple[float, float]:
        longitude, latitude = self._projection(east_m, north_m, inverse=True)
        return latitude, longitude

    def positions(self, cameras: Sequence[Camera]) -> dict[str, Floats]:
        """(east, north) by camera id, for the cameras that have a position."""
        placed = {camera.id: camera.position for camera in cameras if camera.position}
        return dict(zip(placed, self.metres(list(placed.values())), strict=True))

    def lines(self, roads: Sequence[Road]) -> list[Floats]:
        points = self.metres([point for road in roads for point in road.points])
        return np.split(points, np.cumsum([len(road.points) for road in roads], dtype=int))[:-1]


def flat_positions(site: SiteMap) -> dict[str, Floats]:
    """(east, north) of the cameras on the ground or, with none there, of those on the plan."""
    on_plan = {id_: np.array([right, -down]) for id_, (right, down) in site.plan.spots.items()}
    return Ground.around(site.cameras).positions(site.cameras) or on_plan


def positions_m(site: SiteMap) -> dict[str, Floats]:
    """Those of `flat_positions` that are in metres."""
    return flat_positions(site) if site.plan.to_scale or not site.plan.spots else {}
