"""From a camera list's file to its cameras, with every entry kept."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from types import MappingProxyType

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, Point
from tracer_core.site.camera_ids import id_key
from tracer_core.site.camera_lists.columns import Chosen, Columns, columns_of
from tracer_core.site.camera_lists.degrees import degrees_in, heading_in
from tracer_core.site.camera_lists.headings import Field, is_known
from tracer_core.site.camera_lists.json_lists import read_json
from tracer_core.site.camera_lists.kml_lists import read_kml
from tracer_core.site.camera_lists.positions import read_positions
from tracer_core.site.camera_lists.table import CameraTable, Entry, refuse_too_wide
from tracer_core.site.limits import MAX_CAMERAS
from tracer_core.site.tables import NO_VALUE, find_header, records_under

NONE_CHOSEN: Chosen = MappingProxyType({})
_UNITS = NO_VALUE | {"°", "deg", "degrees", "decimal degrees", "wgs84", "m", "text"}


@dataclass(frozen=True)
class CameraList:
    """`remarks` say what was mended, assumed or left without a position."""

    cameras: tuple[Camera, ...]
    remarks: tuple[str, ...] = ()


def read_camera_list(path: Path, chosen: Chosen = NONE_CHOSEN) -> CameraList:
    return cameras_in(read_camera_table(path), chosen)


def read_camera_table(path: Path) -> CameraTable:
    readers = {".json": read_json, ".geojson": read_json, ".kml": read_kml, ".kmz": read_kml}
    table = readers.get(path.suffix.lower(), _read_sheet)(path)
    if not table.entries:
        raise TracerError(f"{path} lists no cameras. It needs a line, entry or point for each.")
    return table


def cameras_in(table: CameraTable, chosen: Chosen) -> CameraList:
    columns = columns_of(table, chosen)
    positions = read_positions(table, columns)
    remarks = [*table.remarks, *positions.remarks]
    names, looks = (_cells(table, columns, field) for field in (Field.NAME, Field.HEADING))
    ids = _distinct_ids(table, _cells(table, columns, Field.ID), names, remarks)
    cameras = tuple(
        _camera(id_, name, point, look)
        for id_, name, point, look in zip(ids, names, positions.points, looks, strict=True)
    )
    remarks += _unread_headings(cameras, looks)
    if any(positions.written):
        remarks += _without_position(table, cameras, positions.written)
    else:
        remarks.append("The list gives no positions.")
    return CameraList(cameras, tuple(remarks))


def _read_sheet(path: Path) -> CameraTable:
    header = find_header(path, _likeness_to_header)
    refuse_too_wide(path, len(header.headings))
    if any("." in each and degrees_in(each) is not None for each in header.headings):
        raise TracerError(
            f"{path} has no header line. Add one that names its columns, such as: "
            "id,name,latitude,longitude"
        )
    blanks = [""] * len(header.headings)
    entries = [
        Entry(f"line {line}", tuple(islice([*cells, *blanks], len(blanks))))
        for line, cells in records_under(path, header, MAX_CAMERAS)
    ]
    others = [each for each in entries[:1] if _gives_units(each)]
    others += [each for each in entries[1:][-1:] if _gives_totals(each, entries[-2])]
    remarks = tuple(f"Left out {each.place}, which holds units or totals." for each in others)
    kept = tuple(each for each in entries if each not in others)
    return CameraTable(path, header.headings, kept, remarks)


def _gives_units(entry: Entry) -> bool:
    return all(cell.strip("()[]").casefold() in _UNITS for cell in entry.cells)


def _gives_totals(entry: Entry, above: Entry) -> bool:
    """A row as full as the one above is a camera, such as one at a Total petrol station."""
    word = next(filter(None, entry.cells)).rstrip(":").casefold()
    return word in ("total", "totals", "sum") and entry.cells.count("") > above.cells.count("")


def _likeness_to_header(cells: Sequence[str]) -> float:
    """A title has few cells, and an entry has numbers. A title may hold a known word too."""
    numbers = sum(degrees_in(cell) is not None for cell in cells)
    known = sum(len(cell) < 40 and is_known(cell) for cell in cells)
    return (
        0
        if numbers > known
        else 3 * known + min(len([*filter(None, cells)]) - 1, 2) * (not numbers)
    )


def _camera(id_: str, name: str, point: Point | None, look: str) -> Camera:
    latitude, longitude = point or (None, None)
    return Camera(id_, name or id_, latitude, longitude, heading_in(look))


def _cells(table: CameraTable, columns: Columns, field: Field) -> list[str]:
    return [entry.cells[columns[field]] if field in columns else "" for entry in table.entries]


def _distinct_ids(
    table: CameraTable, ids: list[str], names: list[str], remarks: list[str]
) -> list[str]:
    """A missing id is the camera's name, or else its number. A repeated one is numbered."""
    if not any(ids):
        made_of = "names" if any(names) else "numbers in the list"
        remarks.append(f"The list gives no ids, so the cameras' {made_of} serve.")
    wished = [id_ or names[at] or f"Camera {at + 1}" for at, id_ in enumerate(ids)]
    written, reserved, taken = set(map(id_key, ids)), set(map(id_key, wished)), set[str]()
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    distinct = []
    for entry, own, wish in zip(table.entries, ids, wished, strict=True):
        id_ = wish
        if id_key(wish) in taken or (not own and id_key(wish) in written):
            numbered = (f"{wish} ({number})" for number in numbers[id_key(wish)])
            id_ = next(each for each in numbered if id_key(each) not in reserved)
            reserved.add(id_key(id_))
            remarks.append(f"'{wish}' is repeated, so {entry.place} has the id '{id_}'.")
        elif not own and len(written) > 1:
            remarks.append(f"There is no id in {entry.place}, so it is '{id_}'.")
        taken.add(id_key(id_))
        distinct.append(id_)
    return distinct


def _unread_headings(cameras: Sequence[Camera], looks: Sequence[str]) -> Iterator[str]:
    unread = [
        look
        for camera, look in zip(cameras, looks, strict=True)
        if camera.heading_deg is None and look.casefold() not in NO_VALUE
    ]
    if unread:
        yield f"Headings left out, such as '{unread[0][:40]}' (no direction): {len(unread)}."


def _without_position(
    table: CameraTable, cameras: Sequence[Camera], written: Sequence[str]
) -> Iterator[str]:
    for entry, camera, text in zip(table.entries, cameras, written, strict=True):
        if not camera.position:
            why = f": '{text[:60]}' is not one" if text else ""
            yield f"'{camera.id}' ({entry.place}) has no position{why}."
