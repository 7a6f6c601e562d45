"""CSV and Excel tables as people save them. Every error names the file and the line."""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tracer_core.model.errors import TracerError
from tracer_core.site.sheets import Record, Sheet, read_sheets

NO_VALUE = frozenset({"", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none"})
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
        return self.cells.get(column, "").casefold() not in NO_VALUE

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
class Header:
    sheet: Sheet
    line: int
    headings: tuple[str, ...]


def read_table(path: Path, columns: Sequence[Column], max_rows: int) -> Iterator[Row]:
    """The rows under the header, without empty ones. Columns not asked for are ignored."""
    header = find_header(path, lambda cells: len(_positions(cells, columns)))
    positions = _positions(header.headings, columns)
    if missing := [column for column in columns if column.required and column not in positions]:
        raise TracerError(
            f"{path} has no column called '{missing[0].name}'. It must be a CSV or Excel file "
            f"with a header line such as: {','.join(column.name for column in columns)}"
        )
    keys = [heading_key(heading) for heading in header.headings]
    for at in positions.values():
        if keys.count(keys[at]) > 1:
            raise TracerError(
                f"{path}, line {header.line}: two columns are called '{header.headings[at]}'. "
                "Rename or delete one."
            )
    if header.sheet.lines > max_rows:  # meet the limit before the slow work on each row
        deque(records_under(path, header, max_rows), maxlen=0)
    for line, cells in records_under(path, header, max_rows):
        found = {column: cells[at] for column, at in positions.items() if at < len(cells)}
        yield Row(path, line, header.sheet.delimiter, found)


def find_header(path: Path, fit: Callable[[Sequence[str]], float]) -> Header:
    """The first of the early lines that fit best, which also settles the delimiter or sheet."""
    candidates = (
        Header(sheet, line, tuple(cells))
        for sheet in read_sheets(path)
        for line, cells in sheet.top
        if any(cells)
    )
    header = max(candidates, key=lambda each: fit(each.headings), default=None)
    if header is None:
        raise TracerError(f"{path} is empty. It needs a header line, and a line for each entry.")
    return header


def records_under(path: Path, header: Header, max_rows: int) -> Iterator[Record]:
    count = 0
    for line, cells in header.sheet.records():
        if line <= header.line or not any(cells) or tuple(cells) == header.headings:
            continue
        count += 1
        if count > max_rows:
            raise TracerError(f"{path} has over {max_rows:,} rows, the limit. Use part of it.")
        if problem := _misfit(cells, len(header.headings), header.sheet.delimiter):
            raise TracerError(f"{path}, line {line}: {problem}")
        yield line, cells


def _misfit(cells: Sequence[str], columns: int, delimiter: str) -> str:
    """Only in text can a value slip into the wrong column."""
    if delimiter and any(cells[columns:]):
        return (
            f"'{delimiter.join(cells)}' has more values than the header has columns. "
            f"Put quotes around a value that contains '{delimiter}'."
        )
    if delimiter and len(cells) == 1 < columns:
        return (
            f"'{cells[0]}' stands alone, but the header has {columns} columns. "
            f"Delete the line if it is a note, or separate its values with '{delimiter}'."
        )
    return ""


def _positions(headings: Sequence[str], columns: Sequence[Column]) -> dict[Column, int]:
    keys = [heading_key(heading) for heading in headings]
    positions = {}
    for column in columns:
        names = (heading_key(name) for name in (column.name, *column.synonyms))
        if name := next((name for name in names if name in keys), None):
            positions[column] = keys.index(name)
    return positions


def heading_key(heading: str) -> str:
    """'Camera ID', 'camera_id' and 'CameraId (text)' are one heading, with or without accents."""
    without_unit = re.sub(r"[(\[][^(\[]*$", "", unicodedata.normalize("NFKD", heading))
    return "".join(filter(str.isalnum, without_unit.casefold()))


def _readings(text: str, delimiter: str) -> list[float]:
    """Every number that the text may stand for: '1,234' has two."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    plain = plain.removesuffix("°").strip()
    readings = [float(plain.replace(",", "."))] if _DECIMAL.fullmatch(plain) else []
    grouped = _GROUPED.fullmatch(plain)
    # Where points group thousands, commas mark decimals and so do not separate columns.
    if grouped and not (readings and grouped[1] == "." and delimiter in (",", "")):
        readings.append(float(plain.replace(grouped[1], "").replace(",", ".")))
    return readings
