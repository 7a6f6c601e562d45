"""The tables that describe a site: links and history."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Link, Visit
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.site.camera_ids import CameraIds
from tracer_core.site.limits import MAX_LINKS, MAX_VISITS
from tracer_core.site.table_times import TableTimes
from tracer_core.site.tables import Column, read_table

CAMERA = Column("camera", ("camera id", "cam id", "cam"))

_FROM = Column("from", ("from camera", "from id", "source", "origin"))
_TO = Column("to", ("to camera", "to id", "target", "destination"))
_VEHICLE = Column("vehicle", ("vehicle id", "plate", "trip", "trip id"))
_ENTER = Column("enter", ("enter time", "entered", "entry", "arrival", "start"))
_LEAVE = Column("leave", ("leave time", "left", "exit", "departure", "end"))

_VISITS_BETWEEN_REPORTS = 2_000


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
    rows = partial(read_table, path, (_VEHICLE, CAMERA, _ENTER, _LEAVE), MAX_VISITS)
    parse = TableTimes(rows, (_ENTER, _LEAVE), timezone).parse
    for row in rows():
        camera = row.parsed(CAMERA, ids.camera)
        enter_s, leave_s = row.parsed(_ENTER, parse), row.parsed(_LEAVE, parse)
        if leave_s < enter_s:
            raise row.error(
                f"leave '{row.text(_LEAVE)}' is before enter '{row.text(_ENTER)}'. Correct one."
            )
        yield Visit(row.text(_VEHICLE), camera.id, enter_s, leave_s)


def load_history(path: Path, ids: CameraIds, timezone: str, on_progress: OnProgress) -> list[Visit]:
    """All of `read_history`, which may take long enough to be cancelled, less repeated rows."""
    visits: list[Visit] = []
    for visit in read_history(path, ids, timezone):
        if len(visits) % _VISITS_BETWEEN_REPORTS == 0:
            on_progress(Progress("Reading the history"))
        visits.append(visit)
    return list(dict.fromkeys(visits))
