"""The positions in a camera list, checked against each other."""

import math
from dataclasses import dataclass
from statistics import median

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Point
from tracer_core.site.camera_lists.columns import Columns
from tracer_core.site.camera_lists.degrees import degrees_in, position_in, states_its_order
from tracer_core.site.camera_lists.headings import POSITION_FIELDS, Field
from tracer_core.site.camera_lists.table import CameraTable
from tracer_core.site.tables import NO_VALUE

_NEARBY_DEG = 2.0
_LEAST_TO_COMPARE = 3


@dataclass(frozen=True)
class Positions:
    """For each entry: its position, and what was `written` in its place."""

    points: list[Point | None]
    written: list[str]
    remarks: list[str]


def read_positions(table: CameraTable, columns: Columns) -> Positions:
    used = [columns[field] for field in POSITION_FIELDS if field in columns][:2]
    cells = [[entry.cells[at] for at in used] for entry in table.entries]
    written = [", ".join(text for text in row if text.casefold() not in NO_VALUE) for row in cells]
    points = [_point(row, Field.LON_LAT not in columns) for row in cells]
    remarks = []
    if _mostly_swapped(points):
        points = _swapped(points)
        remarks.append("Latitude and longitude were swapped in the file, and are put right.")
    elif Field.LAT_LON in columns and not all(map(states_its_order, filter(None, written))):
        remarks.append(f"'{table.headings[used[0]]}' was read with its latitude first.")
    _refuse_unreadable(table, points, written)
    checked = [_on_earth(point) for point in _in_step(table, points, remarks)]
    return Positions(checked, written, remarks)


def _point(cells: list[str], latitude_first: bool) -> Point | None:
    if len(cells) == 1:
        return position_in(cells[0], latitude_first)
    match [degrees_in(text) for text in cells]:
        case [float(latitude), float(longitude)]:
            return latitude, longitude
    return None


def _on_earth(point: Point | None) -> Point | None:
    return point if point and abs(point[0]) <= 90 and abs(point[1]) <= 180 else None


def _swapped(points: list[Point | None]) -> list[Point | None]:
    return [point and (point[1], point[0]) for point in points]


def _mostly_swapped(points: list[Point | None]) -> bool:
    """It shows only where the longitudes are past 90°."""
    read = [point for point in points if point and any(point)]
    mended = [at for at in read if not _on_earth(at) and _on_earth((at[1], at[0]))]
    return 2 * len(mended) > len(read)


def _refuse_unreadable(table: CameraTable, points: list[Point | None], written: list[str]) -> None:
    """A few bad positions are listed. Where most are bad, the cause is the file's."""
    numeric = [at for at, text in enumerate(written) if any(map(str.isdigit, text))]
    bad = [at for at in numeric if not _on_earth(points[at])]
    if 2 * len(bad) > len(numeric):
        where = f"{table.path}, {table.entries[bad[0]].place}: '{written[bad[0]][:80]}'"
        if points[bad[0]]:
            raise TracerError(
                f"{where} is not in degrees, and looks like a projected grid such as UTM. "
                "Export the list with latitude and longitude in WGS 84 (EPSG:4326)."
            )
        raise TracerError(
            f"{where} is not a latitude and a longitude. Write both, like 41.149 and -8.611."
        )


def _in_step(
    table: CameraTable, points: list[Point | None], remarks: list[str]
) -> list[Point | None]:
    """Without the 0, 0 that stands for "not known", and with a stray swapped one put right."""
    known = [point for point in points if point and any(point) and _on_earth(point)]
    if not known:
        return [None for _ in points] if len(points) > 1 else points
    middle = median(point[0] for point in known), median(point[1] for point in known)
    checked = list(points)
    for at, point in enumerate(points):
        if point and math.dist(point, middle) > _NEARBY_DEG:
            if not any(point):
                checked[at] = None
            elif len(known) >= _LEAST_TO_COMPARE and math.dist(point[::-1], middle) < _NEARBY_DEG:
                checked[at] = point[1], point[0]
                place = table.entries[at].place
                remarks.append(f"The latitude and longitude of {place} were swapped: put right.")
    return checked
