"""A city of somewhat irregular blocks."""

import re
from dataclasses import dataclass
from itertools import product

import numpy as np

from tracer_core.model.errors import TracerError
from tracer_core.simulate.streets import PlannedJunction, Street, StreetPlan

_LARGEST = 50
_BLOCK_M = (130.0, 230.0)  # shorter, and the views of two filming cameras overlap
_ASKEW_M = 12.0
_OUT_OF_TOWN_M = 120.0
_MAIN_EVERY = 3
_LATITUDE, _LONGITUDE = 52.3, -0.4


@dataclass(frozen=True)
class Grid:
    """Junctions from west to east, and from south to north."""

    columns: int
    rows: int

    def __post_init__(self) -> None:
        if not (1 <= self.columns <= _LARGEST and 1 <= self.rows <= _LARGEST):
            raise TracerError(f"A grid has 1 to {_LARGEST} columns and rows, such as 15x14.")

    @classmethod
    def parse(cls, text: str) -> "Grid":
        if size := re.fullmatch(r"\s*(\d{1,6})\s*[x×]\s*(\d{1,6})\s*", text, re.IGNORECASE):
            return cls(int(size[1]), int(size[2]))
        raise TracerError(f"'{text}' is not the size of a grid. Write it like 15x14.")

    def street_plan(self) -> StreetPlan:
        """The same streets for every seed. Each runs on out of town at both ends."""
        rng = np.random.default_rng([self.columns, self.rows])
        easts_m, norths_m = (_offsets_m(count, rng) for count in (self.columns, self.rows))
        columns, rows = range(self.columns + 2), range(self.rows + 2)
        junctions = []
        for column, row in product(columns, rows):
            inside = (column in columns[1:-1]) + (row in rows[1:-1])
            east_m, north_m = rng.uniform(-_ASKEW_M, _ASKEW_M, 2)
            at = round(easts_m[column] + east_m, 2), round(norths_m[row] + north_m, 2)
            # Where ranks differ, the side street gives way.
            signals = inside == 2 and _rank(column) == _rank(row)
            if inside:
                junctions.append(PlannedJunction(f"{column}_{row}", at, signals=signals))
        streets = [
            *(
                Street(f"Avenue {column}", _rank(column), tuple(f"{column}_{row}" for row in rows))
                for column in columns[1:-1]
            ),
            *(
                Street(f"Street {row}", _rank(row), tuple(f"{column}_{row}" for column in columns))
                for row in rows[1:-1]
            ),
        ]
        return StreetPlan(_LATITUDE, _LONGITUDE, tuple(junctions), tuple(streets))


def _rank(street: int) -> int:
    return 2 if street % _MAIN_EVERY == 2 else 1


def _offsets_m(streets: int, rng: np.random.Generator) -> list[float]:
    steps_m = [0, _OUT_OF_TOWN_M, *rng.uniform(*_BLOCK_M, streets - 1), _OUT_OF_TOWN_M]
    return [float(offset_m) for offset_m in np.cumsum(steps_m) - sum(steps_m) / 2]
