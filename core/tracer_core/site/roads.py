"""Roads for the map's background, from GeoJSON."""

import json
from collections.abc import Iterator
from pathlib import Path

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Road
from tracer_core.site.text_files import read_text


def read_roads(path: Path) -> tuple[Road, ...]:
    """Every line in the file. Points and areas are left out."""
    try:
        roads = tuple(_roads_in(json.loads(read_text(path)), ""))
    except (ValueError, RecursionError) as error:
        raise TracerError(
            f"{path} is not GeoJSON that Tracer can read: {error}. "
            "Export it again as GeoJSON in WGS 84."
        ) from error
    if not roads:
        raise TracerError(f"{path} holds no roads. It needs LineStrings or MultiLineStrings.")
    return roads


def _roads_in(node: object, name: str) -> Iterator[Road]:
    match node:
        case {"features": [*parts]} | {"geometries": [*parts]}:
            for part in parts:
                yield from _roads_in(part, name)
        case {"geometry": geometry, "properties": {"name": str(own_name)}}:
            yield from _roads_in(geometry, own_name)
        case {"geometry": geometry}:
            yield from _roads_in(geometry, name)
        case {"type": "MultiLineString", "coordinates": [*lines]}:
            for line in lines:
                yield from _roads_in({"type": "LineString", "coordinates": line}, name)
        case {"type": "LineString", "coordinates": [*positions]} if len(positions) > 1:
            yield Road(tuple(_point(position) for position in positions), name)


def _point(position: object) -> tuple[float, float]:
    match position:
        case [int() | float() as longitude, int() | float() as latitude, *_]:
            if abs(latitude) <= 90 and abs(longitude) <= 180:
                return float(latitude), float(longitude)
    raise ValueError(f"{str(position)[:60]} is not a longitude and a latitude in degrees")
