"""The times in a table, whose own dates may show whether it puts the day or the month first."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from tracer_core.model.times import parse_time
from tracer_core.site.tables import Column, Row

_YEAR_LAST = re.compile(r"(\d\d?)[-./](\d\d?)[-./](\d{4})(?!\d)", re.ASCII)


class TableTimes:
    """`rows` reads the table afresh, which is needed only if it has dates like 04/05/2026."""

    def __init__(
        self, rows: Callable[[], Iterable[Row]], columns: Sequence[Column], timezone: str
    ) -> None:
        self._rows, self._columns, self._timezone = rows, columns, timezone

    def parse(self, text: str) -> float:
        if (date := _YEAR_LAST.match(text)) and self._day_part:
            day, month = date[self._day_part], date[3 - self._day_part]
            text = f"{date[3]}-{month:0>2}-{day:0>2}{text[date.end() :]}"
        return parse_time(text, self._timezone)

    @cached_property
    def _day_part(self) -> int | None:
        """1 or 2: the one that is ever over 12, if just one is."""
        cells = (row.cells.get(column, "") for row in self._rows() for column in self._columns)
        dates = filter(None, map(_YEAR_LAST.match, cells))
        parts = {part for date in dates for part in (1, 2) if int(date[part]) > 12}
        return parts.pop() if len(parts) == 1 else None
