"""The town as the files a user would bring: cameras, links and roads."""

import csv
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from tracer_core.model.ground import Ground
from tracer_core.simulate.roads import RoadNetwork
from tracer_core.simulate.town import Town
from tracer_core.simulate.viewpoints import Viewpoint, camera_links


def write_site_files(town: Town, viewpoints: Sequence[Viewpoint], out: Path) -> None:
    ground = Ground(town.scenario.plan.latitude, town.scenario.plan.longitude)
    cameras = [
        (
            view.camera,
            view.name,
            *(f"{angle:.7f}" for angle in ground.degrees(view.east_m, view.north_m)),
            str(round(view.heading_deg) % 360),
        )
        for view in viewpoints
    ]
    _write_csv(out / "cameras.csv", ("id", "name", "latitude", "longitude", "heading"), cameras)
    links = [(link.source, link.target) for link in camera_links(town.network, viewpoints)]
    _write_csv(out / "links.csv", ("from", "to"), links)
    _write_roads(out / "roads.geojson", town.network, ground)


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def _write_roads(path: Path, network: RoadNetwork, ground: Ground) -> None:
    one_per_street = {frozenset((lane.source, lane.target)): lane for lane in network.lanes}
    features = []
    for lane in one_per_street.values():
        points = (ground.degrees(east_m, north_m) for east_m, north_m in lane.centre_line)
        line = [(round(longitude, 7), round(latitude, 7)) for latitude, longitude in points]
        geometry = {"type": "LineString", "coordinates": line}
        properties = {"name": lane.street}
        features.append({"type": "Feature", "properties": properties, "geometry": geometry})
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}), "utf-8")
