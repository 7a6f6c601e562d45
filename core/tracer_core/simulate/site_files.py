"""A map and its history as the files a user would bring."""

import csv
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from tracer_core.model.network import Camera, Road, SiteMap, Visit
from tracer_core.model.times import format_time


def write_map(site_map: SiteMap, out: Path) -> None:
    """cameras.csv, links.csv and, where there are roads, roads.geojson."""
    header = ["id", "name", "latitude", "longitude"]
    if any(camera.heading_deg is not None for camera in site_map.cameras):
        header.append("heading")
    _write_csv(out / "cameras.csv", header, map(_camera_row, site_map.cameras))
    links = [(link.source, link.target) for link in site_map.links]
    _write_csv(out / "links.csv", ("from", "to"), links)
    if site_map.roads:
        roads = {"type": "FeatureCollection", "features": list(map(_feature, site_map.roads))}
        (out / "roads.geojson").write_text(json.dumps(roads), "utf-8")


def write_history(visits: Iterable[Visit], timezone: str, out: Path) -> None:
    rows = (
        (v.vehicle, v.camera, format_time(v.enter_s, timezone), format_time(v.leave_s, timezone))
        for v in visits
    )
    _write_csv(out / "history.csv", ("vehicle", "camera", "enter", "leave"), rows)


def _camera_row(camera: Camera) -> list[str]:
    heading = [] if camera.heading_deg is None else [str(round(camera.heading_deg) % 360)]
    return [camera.id, camera.name, f"{camera.latitude:.7f}", f"{camera.longitude:.7f}", *heading]


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def _feature(road: Road) -> dict[str, object]:
    line = [(longitude, latitude) for latitude, longitude in road.points]
    geometry = {"type": "LineString", "coordinates": line}
    return {"type": "Feature", "properties": {"name": road.name}, "geometry": geometry}
