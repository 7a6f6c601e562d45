"""The cameras in JSON or GeoJSON, however deep the list lies."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from tracer_core.model.errors import TracerError
from tracer_core.site.camera_lists.degrees import position_in
from tracer_core.site.camera_lists.headings import Field, is_known, rank_of
from tracer_core.site.camera_lists.table import CameraTable, refuse_too_many, table_of
from tracer_core.site.sheets import cell_text
from tracer_core.site.text_files import read_bytes

_SAMPLE = 20
_WRAPPERS = ("properties", "attributes", "fields", "tags")

Object = dict[str, Any]
Way = tuple[str, ...]  # the keys that lead to a list


def read_json(path: Path) -> CameraTable:
    try:
        lists: defaultdict[Way, list[Object]] = defaultdict(list)
        document = json.loads(read_bytes(path))
        for way, objects in _lists_in(document, ()):
            lists[way] += objects
            if _has_position(_keys(objects[:1])):
                refuse_too_many(path, len(lists[way]))
        alone = (
            [document] if isinstance(document, dict) and _has_position(_keys([document])) else []
        )
        objects = _cameras_among(lists) or alone
        points = [each for each in objects if not _is_line_or_area(each)]
        table = table_of(path, map(_flat, points))
    except (ValueError, RecursionError) as error:
        raise TracerError(f"{path} is not sound JSON: {error}. Export it again.") from error
    left_out = len(objects) - len(points)
    return replace(table, remarks=(f"Lines or areas left out: {left_out}.",) if left_out else ())


def _lists_in(node: object, way: Way) -> Iterator[tuple[Way, list[Object]]]:
    match node:
        case {"meta": {"view": {"columns": [*columns]}}, "data": [*rows]}:  # Socrata
            names = [each.get("name") if isinstance(each, dict) else each for each in columns]
            yield from _lists_in([names, *rows], way)
        case [[*names], *rows] if any(isinstance(each, str) and is_known(each) for each in names):
            keys = list(map(cell_text, names))
            yield way, [dict(zip(keys, row, strict=False)) for row in rows if isinstance(row, list)]
        case list() if objects := [each for each in node if isinstance(each, dict)]:
            yield way, objects
            for each in objects:
                yield from _lists_within(each, (*way, ""))
        case dict() if _is_keyed_by_id(node):
            yield from _lists_in([{"key": key, **each} for key, each in node.items()], way)
        case dict():
            yield from _lists_within(node, way)


def _lists_within(node: Object, way: Way) -> Iterator[tuple[Way, list[Object]]]:
    for key, value in node.items():
        if isinstance(value, dict | list):
            yield from _lists_in(value, (*way, key))


def _is_keyed_by_id(node: Object) -> bool:
    if len(node) < 2 or not all(isinstance(each, dict) for each in node.values()):
        return False
    first, *others = node.values()
    return 2 * sum(_alike(set(first), set(each)) for each in others) > len(others)


def _cameras_among(lists: dict[Way, list[Object]]) -> list[Object]:
    """The longest list that has positions, with those like it, such as other districts'."""
    keys = {way: _keys(objects) for way, objects in lists.items()}
    best = max(lists, key=lambda way: (_has_position(keys[way]), len(lists[way])), default=None)
    if best is None:
        return []
    alike = [way for way in lists if len(way) == len(best) and _alike(keys[way], keys[best])]
    return [each for way in alike for each in lists[way]]


def _keys(objects: list[Object]) -> set[str]:
    """Any key of a cell that holds a whole position counts as 'latitude'."""
    cells = (cell for each in objects[:_SAMPLE] for cell in islice(_cells(each, ""), 200))
    return {"latitude" if position_in(text, True) else key for key, text in cells}


def _has_position(keys: set[str]) -> bool:
    return any(rank_of(key, Field.LATITUDE) is not None for key in keys)


def _alike(first: set[str], second: set[str]) -> bool:
    return 2 * len(first & second) >= len(first | second) > 0


def _is_line_or_area(feature: Object) -> bool:
    match feature:
        case {"type": "Feature", "geometry": {"type": str(kind)}}:
            return kind.endswith(("LineString", "Polygon"))
    return False


def _flat(record: Object) -> dict[str, str]:
    """A feature's own id gives way to one among its properties."""
    wrapped = {key: record[key] for key in _WRAPPERS if isinstance(record.get(key), dict)}
    flat = dict(_cells({key: value for key, value in record.items() if key not in wrapped}, ""))
    if flat.get("type") == "Feature":
        del flat["type"]
        flat |= {"feature id": flat.pop("id")} if "id" in flat else {}
    for fields in wrapped.values():
        flat |= dict(_cells(fields, ""))
    return flat


def _cells(node: object, key: str) -> Iterator[tuple[str, str]]:
    """Nested keys are joined with dots."""
    match node:
        case {"type": "Point", "coordinates": [east, north, *_]} | {
            "type": "MultiPoint",
            "coordinates": [[east, north, *_], *_],
        } if key:
            yield key, cell_text(f"POINT ({east} {north})")
        case dict():
            for name, value in node.items():
                yield from _cells(value, f"{key}.{cell_text(name)}".removeprefix("."))
        case [int() | float() as east, int() | float() as north, *_] if key.endswith("coordinates"):
            yield key, f"POINT ({east} {north})"
        case [int() | float() | str() as first, int() | float() | str() as second, *_]:
            yield key, cell_text(f"{first}, {second}")
        case list():
            pass
        case _:
            yield key, cell_text(node)
