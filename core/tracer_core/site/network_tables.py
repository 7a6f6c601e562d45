"""The tables that describe a site: cameras, links and history."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, Link, Visit
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.times import parse_time
from tracer_core.site.camera_ids import CameraIds, id_key
from tracer_core.site.limits import MAX_CAMERAS, MAX_LINKS, MAX_VISITS
from tracer_core.site.tables import Column, Row, read_table

CAMERA = Column("camera", ("camera id", "cam id", "cam"))

_ID = Column("id", (*CAMERA.synonyms, "camera", "camera number", "camera no", "code"))
_NAME = Column("name", ("camera name", "label", "title", "description"), required=False)
_LATITUDE = Column("latitude", ("lat", "latitude deg", "gps lat"), required=False)
_LONGITUDE = Column("longitude", ("lon", "lng", "long", "longitude deg", "gps lon"), required=False)
_HEADING = Column("heading", ("heading deg", "bearing", "azimuth"), required=False)
_FROM = Column("from", ("from camera", "from id", "source", "origin"))
_TO = Column("to", ("to camera", "to id", "target", "destination"))
_VEHICLE = Column("vehicle", ("vehicle id", "plate", "trip", "trip id"))
_ENTER = Column("enter", ("enter time", "entered", "entry", "arrival", "start"))
_LEAVE = Column("leave", ("leave time", "left", "exit", "departure", "end"))

_COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
_VISITS_BETWEEN_REPORTS = 2_000


def read_cameras(path: Path) -> tuple[Camera, ...]:
    cameras: list[Camera] = []
    lines: dict[str, int] = {}
    for row in read_table(path, (_ID, _NAME, _LATITUDE, _LONGITUDE, _HEADING), MAX_CAMERAS):
        id_ = row.text(_ID)
        first_line = lines.setdefault(id_key(id_), row.line)
        if first_line != row.line:
            raise row.error(f"camera '{id_}' is also on line {first_line}. Give each its own id.")
        latitude, longitude = _position(row)
        cameras.append(Camera(id_, row.text(_NAME) or id_, latitude, longitude, _heading_deg(row)))
    if not cameras:
        raise TracerError(f"{path} lists no cameras. Add a line for each under the header.")
    return tuple(cameras)


def read_links(path: Path, ids: CameraIds) -> tuple[Link, ...]:
    links = dict.fromkeys(
        Link(row.parsed(_FROM, ids.camera).id, row.parsed(_TO, ids.camera).id)
        for row in read_table(path, (_FROM, _TO), MAX_LINKS)
    )
    if not links:
        raise TracerError(
            f"{path} lists no links. Add some, or leave it out to have them proposed."
        )
    return tuple(links)


def read_history(path: Path, ids: CameraIds, timezone: str) -> Iterator[Visit]:
    parse = partial(parse_time, timezone=timezone)
    for row in read_table(path, (_VEHICLE, CAMERA, _ENTER, _LEAVE), MAX_VISITS):
        camera = row.parsed(CAMERA, ids.camera)
        enter_s, leave_s = row.parsed(_ENTER, parse), row.parsed(_LEAVE, parse)
        if leave_s < enter_s:
            raise row.error(
                f"leave '{row.text(_LEAVE)}' is before enter '{row.text(_ENTER)}'. Correct one."
            )
        yield Visit(row.text(_VEHICLE), camera.id, enter_s, leave_s)


def load_history(path: Path, ids: CameraIds, timezone: str, on_progress: OnProgress) -> list[Visit]:
    """All of `read_history`, which may take long enough to be cancelled."""
    visits: list[Visit] = []
    for visit in read_history(path, ids, timezone):
        if len(visits) % _VISITS_BETWEEN_REPORTS == 0:
            on_progress(Progress("Reading the history"))
        visits.append(visit)
    return visits


def _position(row: Row) -> tuple[float, float] | tuple[None, None]:
    if row.has_number(_LATITUDE) != row.has_number(_LONGITUDE):
        raise row.error(
            f"camera '{row.text(_ID)}' has only one of latitude and longitude. "
            "Give both, or neither."
        )
    if not row.has_number(_LATITUDE):
        return None, None
    return row.number(_LATITUDE, -90, 90), row.number(_LONGITUDE, -180, 180)


def _heading_deg(row: Row) -> float | None:
    point = row.text(_HEADING).upper()
    if point in _COMPASS:
        return 45.0 * _COMPASS.index(point)
    return row.number(_HEADING, -360, 360) % 360 if row.has_number(_HEADING) else None
