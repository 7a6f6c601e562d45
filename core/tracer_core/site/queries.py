"""The table of vehicles to follow."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tracer_core.footage.limits import MAX_SIDE_PX
from tracer_core.model.errors import TracerError
from tracer_core.model.network import SiteMap
from tracer_core.model.picture import Box
from tracer_core.site.camera_ids import CameraIds
from tracer_core.site.limits import MAX_QUERIES
from tracer_core.site.network_tables import CAMERA
from tracer_core.site.table_times import TableTimes
from tracer_core.site.tables import Column, Row, read_table

_QUERY = Column("query", ("query id", "query name", "name", "id"))
_TIME = Column("time", ("timestamp", "date time"))
_CORNERS = (
    Column("x1", ("left", "xmin")),
    Column("y1", ("top", "ymin")),
    Column("x2", ("right", "xmax")),
    Column("y2", ("bottom", "ymax")),
)


@dataclass(frozen=True)
class QueryRow:
    name: str
    camera: str
    time_s: float
    box: Box


def read_queries(path: Path, site_map: SiteMap) -> list[QueryRow]:
    ids = CameraIds(site_map.cameras)
    rows = partial(read_table, path, (_QUERY, CAMERA, _TIME, *_CORNERS), MAX_QUERIES)
    parse = TableTimes(rows, (_TIME,), site_map.timezone).parse
    queries = [
        QueryRow(
            row.text(_QUERY), row.parsed(CAMERA, ids.camera).id, row.parsed(_TIME, parse), _box(row)
        )
        for row in rows()
    ]
    if not queries:
        raise TracerError(f"{path} lists no queries. Add a line for each under the header.")
    return queries


def _box(row: Row) -> Box:
    # Whether it lies within the frame is for the search to say, which knows the frame.
    box = Box(*(row.number(corner, -MAX_SIDE_PX, MAX_SIDE_PX) for corner in _CORNERS))
    if box.width <= 0 or box.height <= 0:
        corners = ", ".join(f"{side:g}" for side in box.corners)
        raise row.error(f"the box {corners} is empty. x2 must be more than x1, and y2 than y1.")
    return box
