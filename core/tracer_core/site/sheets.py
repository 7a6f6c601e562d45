"""CSV and Excel files as rows of text, before anything is known of their columns."""

import csv
import io
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from tracer_core.model.errors import TracerError
from tracer_core.site.text_files import opened_zip, read_bytes, read_text

_DELIMITERS = ",;\t|"
_LINES_BEFORE_HEADER = 50
_EXCEL_ROWS = 1_048_576
_MOST_EXCEL_COLUMNS = 256

Record = tuple[int, list[str]]  # the line on which it starts, and its cells


@dataclass(frozen=True)
class Sheet:
    """`top` has the records among which the header must be. A workbook's has no `delimiter`."""

    delimiter: str
    top: list[Record]
    records: Callable[[], Iterator[Record]]
    lines: int = 0  # where that is quick to tell


def read_sheets(path: Path) -> list[Sheet]:
    """Each way to read the file: a workbook's visible sheets, or text split at each delimiter."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise TracerError(f"Tracer cannot read {path}. Save it as Excel (.xlsx) or as CSV UTF-8.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _workbook_sheets(path)
    text = read_text(path)
    top = "".join(islice(io.StringIO(text), _LINES_BEFORE_HEADER))
    lines, records = text.count("\n"), partial(_all_records, path, text)
    return [
        Sheet(each, list(_csv_records(path, top, each)), partial(records, each), lines)
        for each in _DELIMITERS
    ]


def cell_text(value: object) -> str:
    """Any gap within a cell becomes one space."""
    if isinstance(value, datetime | time):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = "" if value is None else str(value).encode(errors="replace").decode()
    return " ".join(text.replace("\0", "").split())


def _all_records(path: Path, text: str, delimiter: str) -> Iterator[Record]:
    # The added empty line is the last record, unless an open quote swallows it.
    for line, cells in _csv_records(path, text + "\n\n", delimiter):
        yield line, cells
    if cells:
        raise TracerError(f"{path}, line {line}: a quote is never closed. Close or delete it.")


def _csv_records(path: Path, text: str, delimiter: str) -> Iterator[Record]:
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


def _workbook_sheets(path: Path) -> list[Sheet]:
    """A formula gives the value that was saved with it. Links to other files are not followed."""
    import openpyxl  # slow to load, and the window imports this module as it starts

    with opened_zip(path, "an Excel workbook"):
        content = io.BytesIO(read_bytes(path))
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
            book = openpyxl.load_workbook(content, read_only=True, data_only=True, keep_links=False)
    except Exception as error:  # it has no error of its own for a damaged file
        raise _damaged(path, error) from error
    visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
    readers = (partial(_sheet_records, path, sheet) for sheet in visible)
    return [Sheet("", list(islice(read(), _LINES_BEFORE_HEADER)), read) for read in readers]


def _sheet_records(path: Path, sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs state the wrong size
    try:
        for line, values in enumerate(islice(sheet.iter_rows(values_only=True), _EXCEL_ROWS), 1):
            yield line, [cell_text(value) for value in values[:_MOST_EXCEL_COLUMNS]]
    except Exception as error:
        raise _damaged(path, error) from error


def _damaged(path: Path, error: Exception) -> TracerError:
    reason = cell_text(error)[:80]
    return TracerError(f"{path} is not a sound Excel workbook ({reason}). Save it again as .xlsx.")
