"""A camera list of any format as one table of text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from tracer_core.model.errors import TracerError
from tracer_core.site.limits import MAX_CAMERAS

_MOST_COLUMNS = 500


@dataclass(frozen=True)
class Entry:
    """`place` says where the file has it, such as "line 4". It has a cell for each heading."""

    place: str
    cells: tuple[str, ...]


@dataclass(frozen=True)
class CameraTable:
    """`remarks` say what the file holds that is not among the entries."""

    path: Path
    headings: tuple[str, ...]
    entries: tuple[Entry, ...]
    remarks: tuple[str, ...] = ()

    def filled(self, column: int) -> list[str]:
        return [entry.cells[column] for entry in self.entries if entry.cells[column]]


def table_of(path: Path, records: Iterable[Mapping[str, str]]) -> CameraTable:
    """From records that each name their own fields."""
    kept = []
    for record in records:
        kept.append(record)
        refuse_too_many(path, len(kept))
    headings = tuple(dict.fromkeys(key for record in kept for key in record))
    refuse_too_wide(path, len(headings))
    entries = (
        Entry(f"entry {number}", tuple(record.get(heading, "") for heading in headings))
        for number, record in enumerate(kept, 1)
    )
    return CameraTable(path, headings, tuple(entries))


def refuse_too_many(path: Path, entries: int) -> None:
    if entries > MAX_CAMERAS:
        raise TracerError(f"{path} has over {MAX_CAMERAS:,} entries, the limit. Use part of it.")


def refuse_too_wide(path: Path, columns: int) -> None:
    if columns > _MOST_COLUMNS:
        raise TracerError(f"{path} has over {_MOST_COLUMNS} columns, the limit. Delete some.")
