"""Every track's place, time, kind and plate text in memory, to choose among with numpy."""

import numpy as np
from numpy.typing import NDArray

from tracer_core.index.finding.level import Rows
from tracer_core.index.sections import SLIVER_S
from tracer_core.index.store import TrackStore
from tracer_core.model.network import Visit
from tracer_core.model.plate_pattern import PlatePattern
from tracer_core.model.plate_text import folded, look_alikes, plate_characters
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Headings, Scope

Mask = NDArray[np.bool_]


class Register:
    """A row keeps its place. `is_there` turns false once its track has grown under a new id."""

    def __init__(self, store: TrackStore) -> None:
        self._store = store
        self.camera_ids = [camera.id for camera in store.site.map.cameras]
        self._numbers = {camera: number for number, camera in enumerate(self.camera_ids)}
        self.headings = store.headings()
        self.is_there: Mask = np.ones(len(self.headings.ids), bool)
        self._letters = _letters_of(self.headings.plates)

    @property
    def is_read(self) -> Mask:
        return np.asarray(self._letters != 0)

    def refresh(self) -> None:
        old = self.headings
        new = self._store.headings(int(old.ids[-1]) if len(old.ids) else 0)
        if not len(new.ids):
            return
        for number in np.unique(new.cameras):
            own = new.cameras == number
            span = Span(new.starts_s[own].min(), new.ends_s[own].max() + SLIVER_S)
            scope = Scope((self.camera_ids[number],), span)
            rows = np.flatnonzero(self.within(scope))
            self.is_there[rows] = np.isin(old.ids[rows], self._store.ids(scope))
        self.is_there = np.concatenate([self.is_there, np.ones(len(new.ids), bool)])
        self._letters = np.concatenate([self._letters, _letters_of(new.plates)])
        self.headings = Headings(
            np.concatenate([old.ids, new.ids]),
            np.concatenate([old.cameras, new.cameras]),
            np.concatenate([old.starts_s, new.starts_s]),
            np.concatenate([old.ends_s, new.ends_s]),
            np.concatenate([old.kinds, new.kinds]),
            old.plates + new.plates,
        )

    def within(self, scope: Scope) -> Mask:
        """The tracks in view at some time in the scope."""
        headings, span = self.headings, scope.span
        kept = self.is_there & (headings.starts_s < span.end_s) & (headings.ends_s >= span.start_s)
        if scope.cameras is not None:
            is_chosen = np.zeros(len(self.camera_ids), bool)
            is_chosen[[self._numbers[camera] for camera in scope.cameras]] = True
            kept &= is_chosen[headings.cameras]
        return np.asarray(kept)

    def visit(self, row: int) -> Visit:
        headings = self.headings
        times_s = float(headings.starts_s[row]), float(headings.ends_s[row])
        return Visit("", self.camera_ids[headings.cameras[row]], *times_s)

    def fitting(self, pattern: PlatePattern, read: Rows) -> dict[int, float]:
        """The score of each of these rows whose plate fits. No plate that fits is passed over."""
        may_fit = self.lacking(pattern.text, read) <= pattern.most_dropped
        if pattern.parts:
            may_fit |= (self._letters[read] & ~np.uint64(_bits("".join(pattern.parts)))) == 0
        rows = read[may_fit].tolist()
        plates = self.headings.plates
        scores = {text: pattern.score(text) for text in {plates[row] for row in rows}}
        return {row: score for row in rows if (score := scores[plates[row]])}

    def lacking(self, text: str, rows: Rows) -> NDArray[np.uint8]:
        """How many of the text's characters are nowhere in each plate, even allowing for a slip."""
        letters, lacking = self._letters[rows], np.zeros(len(rows), np.uint8)
        for character in folded(plate_characters(text)):
            lacking += (letters & np.uint64(_bits(character + look_alikes(character)))) == 0
        return lacking


def _bits(characters: str) -> int:
    return sum({1 << (ord(character) % 64) for character in characters})


def _letters_of(plates: list[str]) -> NDArray[np.uint64]:
    """A bit for each character that a plate has."""
    bits = {text: _bits(folded(plate_characters(text))) for text in set(plates)}
    return np.fromiter(map(bits.__getitem__, plates), np.uint64, len(plates))
