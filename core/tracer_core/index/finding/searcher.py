"""PVSS's searcher, over what is indexed: from coarse to fine, and from near to distant."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tracer_core.index.finding.extent import Extent
from tracer_core.index.finding.indexer import Indexer
from tracer_core.index.finding.level import Rows
from tracer_core.index.finding.looks import Looks
from tracer_core.index.finding.ranking import Ranking, pattern_ratio, visual_scores
from tracer_core.index.finding.register import Register
from tracer_core.index.finding.spacetime import HORIZON_S
from tracer_core.index.store import TrackStore
from tracer_core.model.detections import KINDS
from tracer_core.model.events import Candidate, Sighting
from tracer_core.model.finding import Answer, Example, Origin, Result, Searched, Wanted
from tracer_core.model.network import Visit
from tracer_core.model.picture import overlaps
from tracer_core.model.plate_text import differ_once_at_most
from tracer_core.model.plates import Plate, plate_ratio
from tracer_core.model.progress import OnProgress
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Scope, Track
from tracer_core.vision.calibration import Calibration
from tracer_core.vision.features import COLOUR_NAMES
from tracer_core.vision.paint import colour_names

LONG_LIST, LONG_SHARE = 1500, 0.008  # the sketches put the greater forward, to rank by signs
SHORTLIST = 50  # of those, beyond the results asked for. Each costs a read of its full features.
SIDE_LIST = 20  # likewise from among the tracks close in time, and from the plates
MOST_HOPS = 4  # further off, good timing hardly lifts a track
MOST_LACKING = 2  # characters of the example's plate that a nearly equal one may lack
SAME_OVERLAP, SAME_WITHIN_S = 0.5, 0.5


@dataclass(frozen=True, order=True)
class _Weighed:
    score: float
    row: int
    similarity: float = 0.0
    ratio: float = 1.0


def track_showing(store: TrackStore, sighting: Sighting) -> Track | None:
    time_s, box = sighting.moment.time_s, np.array([sighting.box.corners])
    span = Span(time_s - SAME_WITHIN_S, time_s + SAME_WITHIN_S)
    tracks = list(store.tracks(Scope((sighting.moment.camera,), span)))
    shares = [overlaps(box, track.points.box_at(time_s)[None])[0, 0] for track in tracks]
    return tracks[int(np.argmax(shares))] if max(shares, default=0.0) >= SAME_OVERLAP else None


class Searcher:
    """For one thread at a time. `refresh` before each search."""

    _sizes: tuple[int, int]  # of the register and the coarse level, when their rows were paired

    def __init__(self, store: TrackStore, number: int, calibration: Calibration) -> None:
        self.store, self.number, self._calibration = store, number, calibration
        self._open()

    def refresh(self, on_progress: OnProgress) -> None:
        """Take in the tracks that were indexed or deleted since the last search."""
        if self.store.revision()[0] != self._indexer.deletions:
            self._open()
        self._extent.refresh()  # first, so that it never claims footage whose tracks are not in
        self._register.refresh()
        indexer, headings = self._indexer, self._register.headings
        indexer.update(headings, on_progress)
        if (sizes := (len(headings.ids), len(indexer.coarse.ids))) != self._sizes:
            self._coarse_rows = indexer.coarse.rows_of(headings.ids)
            self._fine_rows = indexer.fine.rows_of(headings.ids)
            self._register.is_there &= self._coarse_rows >= 0
            self._sizes = sizes

    def search(self, wanted: Wanted, ranking: Ranking) -> Iterator[Answer]:
        """An answer after each ring of cameras, and at least one. The last holds for them all."""
        register, footage_s = self._register, self._extent.footage_s(wanted.scope)
        searched_s = max(round(footage_s - self._extent.missing_s(wanted.scope), 3), 0.0)
        in_scope = register.within(wanted.scope)
        rows = self._filtered(np.flatnonzero(in_scope), wanted)
        read = rows[register.is_read[rows]]
        fits = register.fitting(wanted.pattern, read) if wanted.pattern else {}
        tracks = int(np.count_nonzero(in_scope))
        searched = Searched(footage_s, searched_s, tracks, len(rows), len(read), len(fits))
        known: dict[int, Result | None] = {}
        for best in self._best(wanted, rows, read, fits, ranking):
            results = self._results(wanted, best, known)
            yield Answer(wanted, results if wanted.example else _in_time_order(results), searched)

    def _open(self) -> None:
        self._indexer = Indexer(self.store, self.number, self._calibration)
        self._register, self._extent = Register(self.store), Extent(self.store)
        self._coarse_rows = self._fine_rows = np.empty(0, np.intp)
        self._sizes = 0, 0

    def _filtered(self, rows: Rows, wanted: Wanted) -> Rows:
        if wanted.kind:
            rows = rows[self._register.headings.kinds[rows] == KINDS.index(wanted.kind)]
        if wanted.colour:
            may_be = self._indexer.coarse.column("colours")[:, COLOUR_NAMES.index(wanted.colour)]
            rows = rows[may_be[self._coarse_rows[rows]] != 0]
        return rows

    def _best(
        self, wanted: Wanted, rows: Rows, read: Rows, fits: dict[int, float], ranking: Ranking
    ) -> Iterator[list[_Weighed]]:
        if (example := wanted.example) is None:
            starts_s = self._register.headings.starts_s
            order = sorted(fits, key=lambda row: (-fits[row], starts_s[row]))
            yield [_Weighed(fits[row], row) for row in order[: wanted.most]]
            return
        origin = example.origin
        camera = origin.sighting.moment.camera if origin else None
        looks = Looks.of(self._calibration, example.features[None], [camera])
        lists = [
            self._alike(looks, rows, wanted.most + SHORTLIST),
            self._alike(looks, np.array(list(fits), np.intp), wanted.most + SIDE_LIST),
            self._by_plate(example.plate, rows, read),
        ]
        if origin:
            close = self._close_to(origin, rows, ranking)
            lists.append(self._alike(looks, close, SIDE_LIST))
            if own := track_showing(self.store, origin.sighting):
                lists = [each[self._register.headings.ids[each] != own.id] for each in lists]
        best: list[_Weighed] = []
        for ring in self._rings(np.unique(np.concatenate(lists)), camera, ranking):
            best += self._weigh(wanted, example, looks, ring, fits, ranking)
            best = sorted(best, reverse=True)[: wanted.most]
            yield best

    def _alike(self, looks: Looks, rows: Rows, count: int) -> Rows:
        if len(rows) <= count:
            return rows
        level, sketcher = self._indexer.coarse, self._indexer.sketcher
        sketch = sketcher.columns(looks)["sketch"][0]
        longer = max(LONG_LIST, round(LONG_SHARE * len(rows)))
        rows = np.sort(rows[level.nearest("sketch", sketch, self._coarse_rows[rows], longer)])
        columns = {name: level.take(name, self._coarse_rows[rows]) for name in sketcher.widths}
        return rows[np.argsort(-sketcher.ratios(looks, columns))[:count]]

    def _by_plate(self, plate: Plate | None, rows: Rows, read: Rows) -> Rows:
        """The plates nearest to it, in their text and in their picture."""
        found = [rows[:0]]
        if plate and plate.text:
            lacking = self._register.lacking(plate.text, read)
            near = np.flatnonzero(lacking <= MOST_LACKING)
            count = np.count_nonzero(lacking == 0) + SIDE_LIST
            nearest = read[near[np.argsort(lacking[near], kind="stable")[:count]]].tolist()
            texts = self._register.headings.plates
            close = (row for row in nearest if differ_once_at_most(plate.text, texts[row]))
            alike = [row for row in close if plate_ratio(plate, Plate(texts[row], 1.0)) > 1]
            found.append(np.array(alike, np.intp))
        if plate and plate.fingerprint:
            is_pictured = self._fine_rows >= 0
            if plate.text:  # two plates that were read are compared by their text alone
                is_pictured &= ~self._register.is_read
            pictured = rows[is_pictured[rows]]
            code, places = np.frombuffer(plate.fingerprint, np.int8), self._fine_rows[pictured]
            found.append(pictured[self._indexer.fine.nearest("plate", code, places, SIDE_LIST)])
        return np.concatenate(found)

    def _close_to(self, origin: Origin, rows: Rows, ranking: Ranking) -> Rows:
        hops = ranking.spacing.hops_from(origin.sighting.moment.camera)
        cameras = tuple(camera for camera, count in hops.items() if count <= MOST_HOPS)
        span = Span(origin.span.start_s - HORIZON_S, origin.span.end_s + HORIZON_S)
        return rows[self._register.within(Scope(cameras, span))[rows]]

    def _rings(self, rows: Rows, camera: str | None, ranking: Ranking) -> list[Rows]:
        """Up to 1 link from the camera, then up to 2, 4, 8 and so on."""
        if camera is None or not len(rows):
            return [rows]
        hops = ranking.spacing.hops_from(camera)
        away = [hops[self._register.visit(row).camera] for row in rows]
        rings = np.array([max(count - 1, 0).bit_length() for count in away])
        return [rows[rings == ring] for ring in np.unique(rings)]

    def _weigh(
        self,
        wanted: Wanted,
        example: Example,
        looks: Looks,
        rows: Rows,
        fits: dict[int, float],
        ranking: Ranking,
    ) -> list[_Weighed]:
        """Exactly, from the full features."""
        all_ids = self._register.headings.ids
        ids, features = self.store.features(all_ids[rows].tolist())
        if not (there := np.searchsorted(all_ids, ids).tolist()):
            return []
        visits = [self._register.visit(row) for row in there]
        others = Looks.of(self._calibration, features, [visit.camera for visit in visits])
        ratios = looks.ratios(others)[0]
        plates = [
            pattern_ratio(wanted.pattern, fits.get(row, 0.0))
            if wanted.pattern and plate.text
            else plate_ratio(example.plate, plate)
            for row, plate in zip(there, self._plates(there), strict=True)
        ]
        scores = visual_scores(ratios, np.array(plates))
        if origin := example.origin:
            seen = Visit("", origin.sighting.moment.camera, origin.span.start_s, origin.span.end_s)
            scores = ranking.scores(scores, seen, visits)
        similarities = (others.vectors @ looks.vectors[0]).tolist()
        return list(map(_Weighed, scores.tolist(), there, similarities, ratios.tolist()))

    def _plates(self, rows: list[int]) -> Iterator[Plate]:
        pictures, texts = self._indexer.fine.column("plate"), self._register.headings.plates
        for row, place in zip(rows, self._fine_rows[rows], strict=True):
            fingerprint = pictures[place].tobytes() if place >= 0 else b""
            yield Plate(texts[row] or None, 1.0, fingerprint=fingerprint)

    def _results(
        self, wanted: Wanted, best: list[_Weighed], known: dict[int, Result | None]
    ) -> tuple[Result, ...]:
        """`known` spares reading a track again, and holds None for one that has just gone."""
        by_id = {int(self._register.headings.ids[each.row]): each for each in best}
        unread = [id_ for id_ in by_id if id_ not in known]
        known.update(dict.fromkeys(unread))
        for track in self.store.read(unread):
            known[track.id] = _result(track, by_id[track.id], wanted)
        return tuple(filter(None, map(known.get, by_id)))


def _in_time_order(results: tuple[Result, ...]) -> tuple[Result, ...]:
    """Among equal fits, and by the time that each shows, which is not when its track began."""
    return tuple(sorted(results, key=lambda r: (-(r.plate_fit or 0), r.sighting.moment.time_s)))


def _result(track: Track, weighed: _Weighed, wanted: Wanted) -> Result:
    likeness = weighed.similarity, weighed.ratio
    return Result(
        Candidate(track.id, track.clearest, (), *likeness, track.plate, track.light),
        Span(track.start_s, track.end_s),
        KINDS[track.kind],
        colour_names(track.features[None])[0],
        wanted.pattern.score(track.plate_text) if wanted.pattern and track.plate_text else None,
    )
