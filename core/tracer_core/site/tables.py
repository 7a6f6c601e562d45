"""CSV tables as people save them. Every error names the file and the line."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from tracer_core.model.errors import TracerError
from tracer_core.site.text_files import read_text

_DELIMITERS = ",;\t|"
_LINES_BEFORE_HEADER = 50
_NO_VALUE = frozenset({"", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none"})
_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,' ])\d{3}(?:(?!\1)[.,](\d+))?")

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Column:
    """`synonyms` are other headings for it, the most trusted first."""

    name: str
    synonyms: tuple[str, ...] = ()
    required: bool = True


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    delimiter: str
    cells: Mapping[Column, str]

    def error(self, problem: str) -> TracerError:
        return TracerError(f"{self.path}, line {self.line}: {problem}")

    def text(self, column: Column) -> str:
        """Empty only in a column that is not required."""
        text = self.cells.get(column, "")
        if not text and column.required:
            raise self.error(f"'{column.name}' is empty. Fill it in, or delete the line.")
        return text

    def parsed(self, column: Column, parse: Callable[[str], Value]) -> Value:
        """`parse` reports a bad value as a `TracerError`, which gains the file and line here."""
        text = self.text(column)
        try:
            return parse(text)
        except TracerError as error:
            raise self.error(str(error)) from error

    def has_number(self, column: Column) -> bool:
        return self.cells.get(column, "").casefold() not in _NO_VALUE

    def number(self, column: Column, lowest: float, highest: float) -> float:
        text = self.text(column)
        readings = _readings(text, self.delimiter)
        if not readings:
            raise self.error(f"{column.name} '{text}' is not a number. Write it like 12.5.")
        possible = sorted({value for value in readings if lowest <= value <= highest})
        if not possible:
            raise self.error(f"{column.name} '{text}' must be between {lowest:g} and {highest:g}.")
        if len(possible) > 1:
            raise self.error(
                f"{column.name} '{text}' could be {possible[0]:g} or {possible[1]:g}. "
                "Write it with no thousands separator and at most two decimals."
            )
        return possible[0]


@dataclass(frozen=True)
class _Header:
    delimiter: str
    line: int
    headings: tuple[str, ...]
    positions: Mapping[Column, int]


def read_table(path: Path, columns: Sequence[Column], max_rows: int) -> Iterator[Row]:
    """The rows under the header, without empty ones. Columns not asked for are ignored."""
    text = read_text(path)
    header = _find_header(path, text, columns)
    count = 0
    # The added empty line is the last record, unless an open quote swallows it.
    for line, cells in _records(path, text + "\n\n", header.delimiter):
        if line <= header.line or not any(cells) or tuple(cells) == header.headings:
            continue
        count += 1
        if count > max_rows:
            raise TracerError(f"{path} has over {max_rows:,} rows, the limit. Use part of it.")
        yield _row(path, line, cells, header)
    if cells:
        raise TracerError(f"{path}, line {line}: a quote is never closed. Close or delete it.")


def _row(path: Path, line: int, cells: Sequence[str], header: _Header) -> Row:
    found = {column: cells[at] for column, at in header.positions.items() if at < len(cells)}
    row = Row(path, line, header.delimiter, found)
    if any(cells[len(header.headings) :]):
        raise row.error(
            f"'{header.delimiter.join(cells)}' has more values than the header has columns. "
            f"Put quotes around a value that contains '{header.delimiter}'."
        )
    if len(cells) == 1 < len(header.headings):
        raise row.error(
            f"'{cells[0]}' stands alone, but the header has {len(header.headings)} columns. "
            f"Delete the line if it is a note, or separate its values with '{header.delimiter}'."
        )
    return row


def _records(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line on which it starts. Any gap within a cell becomes one space."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, [" ".join(cell.replace("\0", "").split()) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise TracerError(
            f"{path}, line {line}: this is not CSV ({error}). Look for a quote that is not closed."
        ) from error


def _find_header(path: Path, text: str, columns: Sequence[Column]) -> _Header:
    """The early line that names the most columns, which also settles the delimiter."""
    top = "".join(islice(io.StringIO(text), _LINES_BEFORE_HEADER))
    candidates = [
        _Header(delimiter, line, tuple(cells), _positions(cells, columns))
        for delimiter in _DELIMITERS
        for line, cells in _records(path, top, delimiter)
    ]
    header = max(candidates, key=lambda each: len(each.positions), default=None)
    required = [column for column in columns if column.required]
    missing = [column for column in required if header is None or column not in header.positions]
    if header is None or missing:
        raise TracerError(
            f"{path} has no column called '{missing[0].name}'. It must be a CSV file with a "
            f"header line such as: {','.join(column.name for column in columns)}"
        )
    keys = [_heading_key(heading) for heading in header.headings]
    for at in header.positions.values():
        if keys.count(keys[at]) > 1:
            raise TracerError(
                f"{path}, line {header.line}: two columns are called '{header.headings[at]}'. "
                "Rename or delete one."
            )
    return header


def _positions(headings: Sequence[str], columns: Sequence[Column]) -> dict[Column, int]:
    keys = [_heading_key(heading) for heading in headings]
    positions = {}
    for column in columns:
        names = (_heading_key(name) for name in (column.name, *column.synonyms))
        if name := next((name for name in names if name in keys), None):
            positions[column] = keys.index(name)
    return positions


def _heading_key(heading: str) -> str:
    """'Camera ID', 'camera_id' and 'CameraId (text)' are one heading."""
    without_unit = re.sub(r"[(\[][^(\[]*$", "", unicodedata.normalize("NFKC", heading))
    return "".join(filter(str.isalnum, without_unit.casefold()))


def _readings(text: str, delimiter: str) -> list[float]:
    """Every number that the text may stand for: '1,234' has two."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    plain = plain.removesuffix("°").strip()
    readings = [float(plain.replace(",", "."))] if _DECIMAL.fullmatch(plain) else []
    grouped = _GROUPED.fullmatch(plain)
    # Where points group thousands, commas mark decimals and so do not separate columns.
    if grouped and not (readings and grouped[1] == "." and delimiter == ","):
        readings.append(float(plain.replace(grouped[1], "").replace(",", ".")))
    return readings
