"""Rows of small integers by track id, in files that only grow, and the nearest of them.

Every row in scope is compared. Unlike a graph, that loses nothing to a filter and needs no
building, and usearch gets through a million rows in under a tenth of a second.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from usearch.index import MetricKind, search

from tracer_core.model.picture import Floats

Codes = NDArray[np.int8]
Rows = NDArray[np.intp]

_ID = np.dtype("<i8")
_BLOCK_ROWS = 65_536  # the rows that a filter picks are copied together this many at a time
_WIDE = 512  # bytes; scattered rows this wide are quicker read than mapped
_DENSE_SHARE = 0.5  # where a filter keeps more, comparing the rest too is quicker than copying


def codes_of(vectors: Floats) -> Codes:
    """Only a row's direction is kept."""
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    return np.asarray(np.rint(vectors * (127 / largest)), np.int8)


class Level:
    """`widths` names its columns. A file is mapped only while in use, so that it can be deleted."""

    def __init__(self, folder: Path, name: str, widths: Mapping[str, int]) -> None:
        self._folder, self._name, self._widths = folder, name, widths
        self.ids: NDArray[np.int64] = np.empty(0, _ID)

    @property
    def last_id(self) -> int:
        return int(self.ids[-1]) if len(self.ids) else 0

    def reload(self) -> None:
        """Take in what was appended, here or by another process. A row cut short does not count."""
        sizes = {"ids": _ID.itemsize, **self._widths}
        count = min(self._size(column) // width for column, width in sizes.items())
        if count != len(self.ids):
            self.ids = np.fromfile(self._file("ids"), _ID, count) if count else np.empty(0, _ID)

    def append(self, ids: NDArray[np.int64], columns: Mapping[str, Codes]) -> None:
        """The caller holds the folder's lock, and has reloaded since taking it."""
        id_bytes = ids.astype(_ID)[:, None].view(np.int8)
        for column, values in {**columns, "ids": id_bytes}.items():
            self._file(column).touch()
            with self._file(column).open("r+b") as file:
                file.seek(len(self.ids) * values.shape[1])
                file.write(values.tobytes())
        self.ids = np.concatenate([self.ids, ids])

    def rows_of(self, ids: NDArray[np.int64]) -> Rows:
        """-1 for an id that it does not hold."""
        rows = np.searchsorted(self.ids, ids)
        return np.where(np.append(self.ids, -1)[rows] == ids, rows, -1)

    def column(self, name: str) -> Codes:
        shape = len(self.ids), self._widths[name]
        if not len(self.ids):
            return np.empty(shape, np.int8)
        return np.asarray(np.memmap(self._file(name), np.int8, "r", shape=shape))

    def take(self, name: str, rows: Rows) -> Codes:
        if (width := self._widths[name]) < _WIDE:
            return self.column(name)[rows]
        codes = np.empty((len(rows), width), np.int8)
        with self._file(name).open("rb", buffering=0) as file:
            for code, row in zip(codes, rows.tolist(), strict=True):
                file.seek(row * width)
                file.readinto(code.data)
        return codes

    def nearest(self, name: str, code: Codes, rows: Rows, count: int) -> Rows:
        """The places in `rows`, which ascend, of the `count` with the least angle to `code`."""
        if len(rows) <= count:
            return np.arange(len(rows))
        codes, among = self.column(name), int(rows[-1] - rows[0]) + 1
        if len(rows) >= _DENSE_SHARE * among:
            most = count if len(rows) == among else 2 * count
            found = rows[0] + _scan(codes[rows[0] : rows[-1] + 1], code, most)[0]
            places = np.searchsorted(rows, found)
            if len(places := places[rows[places] == found]) >= count:
                return np.asarray(places[:count])
        firsts = range(0, len(rows), _BLOCK_ROWS)
        scans = [_scan(codes.take(rows[at : at + _BLOCK_ROWS], 0), code, count) for at in firsts]
        places = np.concatenate([at + scan[0] for at, scan in zip(firsts, scans, strict=True)])
        return np.take(places, np.argsort(np.concatenate([scan[1] for scan in scans]))[:count])

    def _file(self, column: str) -> Path:
        return self._folder / f"{self._name}.{column}"

    def _size(self, column: str) -> int:
        return self._file(column).stat().st_size if self._file(column).exists() else 0


def _scan(codes: Codes, code: Codes, count: int) -> tuple[Rows, Floats]:
    """The nearest rows and their distances."""
    found = search(codes, code, min(count, len(codes)), MetricKind.Cos, exact=True)
    return found.keys.astype(np.intp), found.distances
