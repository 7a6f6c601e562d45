"""GPS traces: read from a table, cleared of glitches, and passed through cameras' views."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, Visit
from tracer_core.model.picture import Floats
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.simulate.placement import Placement
from tracer_core.simulate.views import Passages, Track, View
from tracer_core.site.table_times import TableTimes
from tracer_core.site.tables import Column, Row, read_table
from tracer_core.site.text_files import read_text

# Wider than a simulated view: a position is often 10 m out, and the line between two cuts corners.
TRACE_RADIUS_M = 40.0
_POLYLINE_STEP_S = 15
_FASTEST_M_S = 50.0
_LONGEST_GAP_S = 120.0  # past this, nobody knows which way it went
_SHORTEST_RUN = 3
_MOST_ROWS = 5_000_000
_ROWS_BETWEEN_REPORTS = 500
_EPOCH = re.compile(r"\d{9,10}(\.\d*)?|(?P<milliseconds>\d{12,13})")

_TRIP = Column("TRIP_ID", required=False)
_START = Column("TIMESTAMP")
_POLYLINE = Column("POLYLINE")
_MISSING = Column("MISSING_DATA", required=False)
_VEHICLE = Column(
    "vehicle", ("vehicle id", "trip id", "trip", "taxi id", "plate", "device id", "id")
)
_TIME = Column("time", ("timestamp", "date time", "time utc", "recorded at"))
_LATITUDE = Column("latitude", ("lat",))
_LONGITUDE = Column("longitude", ("lon", "lng", "long"))


@dataclass(frozen=True, eq=False)
class Trace:
    """`fixes` are rows of time, latitude and longitude, in time order."""

    vehicle: str
    fixes: Floats


def trace_visits(
    path: Path,
    cameras: Sequence[Camera],
    timezone: str = "UTC",
    on_progress: OnProgress = ignore_progress,
) -> list[Visit]:
    """When each trace was within `TRACE_RADIUS_M` of each camera that has a position."""
    placed = {camera.id: camera.position for camera in cameras if camera.position}
    if not placed:
        raise TracerError(
            "No camera has a position, and GPS traces need them. Add positions first."
        )
    positions = np.array(list(placed.values()), float)
    placement = Placement.around(*positions[0])
    tracks = clean_tracks(read_traces(path, timezone, on_progress), placement)
    views = [View.around(centre, TRACE_RADIUS_M) for centre in placement.metres(positions)]
    return Passages(tracks).visits(dict(zip(placed, views, strict=True)))


def read_traces(path: Path, timezone: str, on_progress: OnProgress) -> list[Trace]:
    """Either form: a trip a row, as the Porto taxis come, or a position a row."""
    text = read_text(path)
    with _fields_up_to(len(text)):
        read = _read_polylines if "polyline" in text[:2000].casefold() else _read_positions
        traces = [trace for trace in read(path, timezone, on_progress) if len(trace.fixes) > 1]
    if not traces:
        raise TracerError(f"{path} holds no traces. A trace needs two positions or more.")
    return traces


def clean_tracks(traces: Sequence[Trace], placement: Placement) -> list[Track]:
    """A trace is cut where it cannot be followed, and its later parts are named 'vehicle/2' on."""
    points = placement.metres(np.vstack([trace.fixes[:, 1:] for trace in traces]))
    ends = np.cumsum([len(trace.fixes) for trace in traces])
    tracks, parts = [], Counter[str]()
    for trace, own in zip(traces, np.split(points, ends[:-1]), strict=True):
        runs = _runs(np.column_stack([trace.fixes[:, 0], own]))
        # A glitch is a point or two far from the rest. Without it, its neighbours join up again.
        if len(runs) > 1 and (sound := [run for run in runs if len(run) >= _SHORTEST_RUN]):
            runs = _runs(np.vstack(sound))
        for run in (run for run in runs if len(run) > 1):
            parts[trace.vehicle] += 1
            suffix = f"/{parts[trace.vehicle]}" if parts[trace.vehicle] > 1 else ""
            tracks.append(Track(trace.vehicle + suffix, run[:, 0], run[:, 1:]))
    return tracks


def _runs(rows: Floats) -> list[Floats]:
    """Rows of time, east and north, split at each step that is too long or too quick."""
    rows = rows[np.isfinite(rows).all(axis=1)]
    steps = np.diff(rows, axis=0)
    too_quick = np.hypot(steps[:, 1], steps[:, 2]) > _FASTEST_M_S * steps[:, 0]
    return np.split(rows, np.flatnonzero(too_quick | (steps[:, 0] > _LONGEST_GAP_S)) + 1)


def _read_polylines(path: Path, timezone: str, on_progress: OnProgress) -> Iterator[Trace]:
    rows = partial(_rows, path, (_TRIP, _START, _POLYLINE, _MISSING), on_progress)
    parse = partial(_time_s, TableTimes(rows, (_START,), timezone))
    for row in rows():
        # Nothing says where the missing points were, so none of the later times can be trusted.
        if row.text(_MISSING).casefold() == "true":
            continue
        try:
            points = msgspec.json.decode(row.text(_POLYLINE), type=list[tuple[float, float]])
        except msgspec.DecodeError as error:
            raise row.error(
                "POLYLINE must be a list like [[-8.61,41.14],[-8.62,41.15]]."
            ) from error
        start_s = row.parsed(_START, parse)
        times_s = start_s + _POLYLINE_STEP_S * np.arange(len(points))
        fixes = np.column_stack([times_s, np.reshape(points, (-1, 2))[:, ::-1]])
        on_earth = (np.abs(fixes[:, 1:]) <= (90, 180)).all(axis=1)
        yield Trace(row.text(_TRIP) or f"trip{row.line}", fixes[on_earth])


def _read_positions(path: Path, timezone: str, on_progress: OnProgress) -> Iterator[Trace]:
    fixes: dict[str, dict[float, tuple[float, ...]]] = defaultdict(dict)
    rows = partial(_rows, path, (_VEHICLE, _TIME, _LATITUDE, _LONGITUDE), on_progress)
    parse = partial(_time_s, TableTimes(rows, (_TIME,), timezone))
    for row in rows():
        if row.has_number(_LATITUDE) and row.has_number(_LONGITUDE):  # else it had no fix
            time_s = row.parsed(_TIME, parse)
            position = row.number(_LATITUDE, -90, 90), row.number(_LONGITUDE, -180, 180)
            fixes[row.text(_VEHICLE)][time_s] = (time_s, *position)
    for vehicle, by_time in fixes.items():
        yield Trace(vehicle, np.array(sorted(by_time.values())))


def _rows(path: Path, columns: Sequence[Column], on_progress: OnProgress) -> Iterator[Row]:
    for number, row in enumerate(read_table(path, columns, _MOST_ROWS)):
        if number % _ROWS_BETWEEN_REPORTS == 0:
            on_progress(Progress("Reading the traces"))
        yield row


def _time_s(times: TableTimes, text: str) -> float:
    if epoch := _EPOCH.fullmatch(text):
        return float(text) / (1000 if epoch["milliseconds"] else 1)
    return times.parse(text)


@contextmanager
def _fields_up_to(characters: int) -> Iterator[None]:
    """A long trip's polyline is over the csv module's limit, which the whole process shares."""
    before = csv.field_size_limit()
    csv.field_size_limit(max(before, characters))
    try:
        yield
    finally:
        csv.field_size_limit(before)
