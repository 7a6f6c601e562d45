"""Tables that give files their start, and perhaps their camera, exhibit number and supplier."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from tracer_core.footage.written_times import WrittenTime, find_stamp
from tracer_core.model.errors import TracerError
from tracer_core.model.times import written_time
from tracer_core.model.wording import count
from tracer_core.site.camera_ids import id_key
from tracer_core.site.importing.entry import Entry, Found, Skipped, StartSource
from tracer_core.site.limits import MAX_FOOTAGE_FILES
from tracer_core.site.tables import Column, Row, read_table

_FILE = Column("file", ("file name", "path", "file path", "video", "clip", "recording"))
_START = Column(
    "start", ("start time", "started", "starts", "begin", "date time", "timestamp", "time"), False
)
_DATE = Column("date", ("start date",), required=False)
_CAMERA = Column("camera", ("camera id", "camera name", "cam"), required=False)
_EXHIBIT = Column("exhibit", ("exhibit number", "exhibit no", "exhibit ref"), required=False)
_SUPPLIER = Column("supplier", ("supplied by",), required=False)
_COLUMNS = (_FILE, _START, _DATE, _CAMERA, _EXHIBIT, _SUPPLIER)


def apply_tables(
    entries: Sequence[Entry], among_footage: Iterable[Found], given: Path | None, timezone: str
) -> list[Skipped]:
    """A table among the footage counts if it has a column of files. The given one must have."""
    by_name = defaultdict(list)
    for entry in entries:
        for name in {id_key(entry.path.name), id_key(entry.path.stem)}:
            by_name[name].append(entry)
    skipped = []
    for found in among_footage:
        table, is_chosen = found.path, found.path == found.source
        rows: list[Row] = []
        try:
            rows.extend(_rows(table))
            for row in rows:
                if named := _entry_of(row, by_name, anywhere=is_chosen):
                    _apply(row, named, timezone)
        except TracerError as error:
            if rows or is_chosen:
                skipped.append(
                    Skipped(table, f"It was not read as a table of start times. {error}")
                )
    unused = []
    for row in _rows(given) if given else ():
        if named := _entry_of(row, by_name, anywhere=True):
            _apply(row, named, timezone)
        else:
            unused.append(row)
    if unused:
        reason = (
            f"No new video fits {count(len(unused), 'row')} of it. The first is "
            f"'{unused[0].text(_FILE)}', on line {unused[0].line}. Check those names."
        )
        skipped.append(Skipped(unused[0].path, reason, settled=True))
    return skipped


def _rows(table: Path) -> Iterator[Row]:
    return read_table(table, _COLUMNS, MAX_FOOTAGE_FILES)


def _apply(row: Row, entry: Entry, timezone: str) -> None:
    entry.camera = row.text(_CAMERA) or entry.camera
    entry.exhibit = row.text(_EXHIBIT) or entry.exhibit
    entry.supplier = row.text(_SUPPLIER) or entry.supplier
    if start := row.text(_START):
        text = start if find_stamp(start) else f"{row.text(_DATE)} {start}".strip()
        try:
            entry.read_from(StartSource.TABLE, *_readings(text, timezone))
        except TracerError as error:
            entry.read_from(StartSource.TABLE)
            entry.bad_time = str(row.error(str(error)))


def _entry_of(row: Row, by_name: dict[str, list[Entry]], anywhere: bool) -> Entry | None:
    """The file whose path ends most like the row's, and of several the one by the table."""
    written = PurePosixPath(id_key(row.text(_FILE)).replace("\\", "/"))

    def likeness(entry: Entry) -> tuple[int, bool]:
        pairs = zip(reversed(written.parent.parts), reversed(entry.path.parent.parts), strict=False)
        alike = [wanted == id_key(part) for wanted, part in pairs]
        return [*alike, False].index(False), entry.path.is_relative_to(row.path.parent)

    ranked = sorted(by_name.get(written.name, ()), key=likeness, reverse=True)
    # One shop's list says nothing of another shop's file of the same name.
    if not ranked or (likeness(ranked[0]) == (0, False) and not anywhere):
        return None
    if len(ranked) > 1 and likeness(ranked[0]) == likeness(ranked[1]):
        raise row.error(
            f"'{row.text(_FILE)}' could be {ranked[0].path} or {ranked[1].path}. "
            "Write its folder before its name."
        )
    return ranked[0]


def _readings(text: str, timezone: str) -> tuple[WrittenTime, ...]:
    """Read as in a name where it can be, since that keeps both orders of day and month."""
    for stamp in (find_stamp(text), find_stamp(f"{text}:00")):
        if stamp and stamp.readings and not stamp.before and not stamp.after:
            return stamp.readings
    return (WrittenTime(written_time(text, timezone)),)
