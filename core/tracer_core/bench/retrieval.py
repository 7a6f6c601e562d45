"""PVSS's measure: each query track ranks all tracks, and those of its vehicle should come first."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tracer_core.index.finding.learning import average_precision
from tracer_core.index.finding.looks import Looks
from tracer_core.index.finding.ranking import visual_scores
from tracer_core.model.network import Visit
from tracer_core.model.picture import Floats
from tracer_core.model.plates import Plate, plate_ratio
from tracer_core.model.progress import OnProgress, Progress

LOOKS, PLATE = "appearance", "+ plate"
BY_TRAVEL, BY_NETWORKS = "+ space-time, by travel times", "+ space-time, by the networks"

# From visual scores, the query's visit and the others' visits.
Fusion = Callable[[Floats, Visit, Sequence[Visit]], Floats]


@dataclass(frozen=True, eq=False)
class Labelled:
    """`visit.vehicle` is the truth, or empty for a track of no known vehicle."""

    visit: Visit
    looks: Looks
    plate: Plate | None


@dataclass(frozen=True)
class Accuracy:
    queries: int
    mean_average_precision: float
    hit_at_1: float
    hit_at_5: float


@dataclass(frozen=True)
class RetrievalReport:
    tracks: int
    plates_read: int
    methods: dict[str, Accuracy]
    notes: tuple[str, ...]

    def text(self) -> str:
        rows = (
            f"{name:32}{each.queries:8}{each.mean_average_precision:8.1%}"
            f"{each.hit_at_1:8.1%}{each.hit_at_5:8.1%}"
            for name, each in self.methods.items()
        )
        held = f"{self.tracks:,} tracks, {self.plates_read:,} with a readable plate."
        heading = f"{'':32}{'queries':>8}{'mAP':>8}{'HIT@1':>8}{'HIT@5':>8}"
        return "\n".join([held, heading, *rows, *self.notes])


class Tally:
    """A query's own vehicle at its own camera is left out, as in VeRi's protocol."""

    def __init__(self, gallery: Sequence[Labelled]) -> None:
        self._gallery, self._looks = gallery, Looks.joined([each.looks for each in gallery])
        self._vehicles = np.array([each.visit.vehicle for each in gallery])
        self._cameras = np.array([each.visit.camera for each in gallery])
        self._rows: defaultdict[str, list[tuple[float, bool, bool]]] = defaultdict(list)

    def add(
        self, queries: Sequence[Labelled], fusions: Mapping[str, Fusion], on_progress: OnProgress
    ) -> None:
        """A query whose vehicle no other camera saw does not count."""
        if not queries:
            return
        looks = Looks.joined([each.looks for each in queries]).ratios(self._looks)
        for done, query in enumerate(queries):
            on_progress(Progress("Ranking the tracks", done / len(queries)))
            is_own = self._vehicles == query.visit.vehicle
            kept = ~(is_own & (self._cameras == query.visit.camera))
            if (right := is_own[kept]).any():
                for name, scores in self._scores(query, looks[done], fusions):
                    top = right[np.lexsort((right, -scores[kept]))[:5]]
                    precision = average_precision(scores[kept], right)
                    self._rows[name].append((precision, bool(top[0]), bool(top.any())))

    def report(self, notes: Sequence[str]) -> RetrievalReport:
        methods = {
            name: Accuracy(len(rows), *np.mean(rows, axis=0).tolist())
            for name, rows in self._rows.items()
        }
        read = sum(bool(each.plate and each.plate.text) for each in self._gallery)
        return RetrievalReport(len(self._gallery), read, methods, tuple(notes))

    def _scores(
        self, query: Labelled, looks: Floats, fusions: Mapping[str, Fusion]
    ) -> Iterator[tuple[str, Floats]]:
        plates = np.array([plate_ratio(query.plate, each.plate) for each in self._gallery])
        visual, visits = visual_scores(looks, plates), [each.visit for each in self._gallery]
        yield from ((LOOKS, looks), (PLATE, visual))
        yield from ((name, fuse(visual, query.visit, visits)) for name, fuse in fusions.items())
