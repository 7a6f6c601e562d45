"""Roads from OpenStreetMap XML, Overpass JSON or GeoJSON."""

import codecs
import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from tracer_core.model.errors import TracerError
from tracer_core.model.ground import Ground
from tracer_core.model.network import Camera, Point, Road
from tracer_core.site import osm
from tracer_core.site.sheets import cell_text
from tracer_core.site.text_files import parse_xml, read_bytes

_DRIVEN = osm.STREETS | {"service", "road"}
_FURTHEST_KM = 50  # from the nearest camera, for roads that belong to the site

_Line = tuple[Sequence[Point], Mapping[str, object]]  # with its tags


def read_roads(path: Path, cameras: Sequence[Camera] = ()) -> tuple[Road, ...]:
    """Where lines are tagged as in OpenStreetMap, only those that vehicles use."""
    try:
        lines = list(_lines(path, read_bytes(path).removeprefix(codecs.BOM_UTF8).lstrip()))
    except (ValueError, RecursionError) as error:
        raise TracerError(
            f"{path} is not GeoJSON, Overpass JSON or OpenStreetMap XML that Tracer can read: "
            f"{error}. Export it again as one of those, in WGS 84."
        ) from error
    if any(tags.get("highway") for _, tags in lines):
        lines = [line for line in lines if str(line[1].get("highway")) in _DRIVEN]
    roads = tuple(_road(points, tags) for points, tags in lines if len(points) > 1)
    if not roads:
        raise TracerError(
            f"{path} holds no roads. It needs LineStrings, or ways for cars with their nodes."
        )
    _refuse_elsewhere(path, roads, cameras)
    return roads


def _lines(path: Path, content: bytes) -> Iterator[_Line]:
    if content.startswith(b"<"):
        return _ways(osm.xml_features(parse_xml(path, content)))
    document = json.loads(content)
    if isinstance(document, dict) and "elements" in document:
        return _ways(osm.overpass_features(content))
    return _lines_in(document, {})


def _ways(features: list[osm.Feature]) -> Iterator[_Line]:
    """A way is cut where the extract lacks its nodes."""
    positions = osm.node_positions(features)
    for way in features:
        if way.type == "way" and "highway" in way.tags:
            places = [positions.get(node) for node in way.nodes] or way.geometry
            for _, run in groupby(places, key=bool):
                yield [_point([at.lon, at.lat]) for at in run if at], way.tags


def _lines_in(node: object, tags: Mapping[str, object]) -> Iterator[_Line]:
    match node:
        case {"features": [*parts]} | {"geometries": [*parts]}:
            for part in parts:
                yield from _lines_in(part, tags)
        case {"geometry": geometry, "properties": dict(own_tags)}:
            yield from _lines_in(geometry, {key.lower(): tag for key, tag in own_tags.items()})
        case {"geometry": geometry}:
            yield from _lines_in(geometry, tags)
        case {"type": "MultiLineString", "coordinates": [*lines]}:
            for line in lines:
                yield from _lines_in({"type": "LineString", "coordinates": line}, tags)
        case {"type": "LineString", "coordinates": [*positions]}:
            yield [_point(position) for position in positions], tags


def _point(position: object) -> Point:
    match position:
        case [int() | float() as longitude, int() | float() as latitude, *_]:
            if abs(latitude) <= 90 and abs(longitude) <= 180:
                return float(latitude), float(longitude)
    raise ValueError(f"{str(position)[:60]} is not a longitude and a latitude in degrees")


def _road(points: Sequence[Point], tags: Mapping[str, object]) -> Road:
    implied = (
        tags.get("junction") in ("roundabout", "circular") or tags.get("highway") == "motorway"
    )
    way = (cell_text(tags.get("oneway")) or str(implied)).lower()
    ordered = tuple(points[::-1] if way == "-1" else points)
    return Road(ordered, cell_text(tags.get("name")), way in ("yes", "true", "1", "-1"))


def _refuse_elsewhere(path: Path, roads: Sequence[Road], cameras: Sequence[Camera]) -> None:
    ground = Ground(*roads[0].points[0])
    if positions := list(ground.positions(cameras).values()):
        points = np.vstack(ground.lines(roads))
        outside = np.clip(positions, points.min(axis=0), points.max(axis=0)) - positions
        if (apart_km := np.linalg.norm(outside, axis=1).min() / 1000) > _FURTHEST_KM:
            raise TracerError(
                f"The roads in {path} lie {apart_km:,.0f} km from the nearest camera. Check that "
                "they are of this place, and that the cameras' latitude and longitude are not "
                "swapped."
            )
