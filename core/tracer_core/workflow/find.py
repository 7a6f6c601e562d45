"""Finding a vehicle from a picture or a plate: in the index, then in the rest of the footage."""

import math
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from tracer_core.index.crawler import crawl_piece, pieces_of
from tracer_core.index.keeping import keep
from tracer_core.index.sections import total_s
from tracer_core.index.store import TrackStore
from tracer_core.index.worker import CrawlWorker
from tracer_core.model.audit import Found, LookedFor
from tracer_core.model.errors import TracerError
from tracer_core.model.finding import Answer, Searched, Wanted
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.recording import Span
from tracer_core.site.history import Batch
from tracer_core.site.sqlite_file import CannotWrite
from tracer_core.workflow.calibrate import site_calibration
from tracer_core.workflow.find_examples import with_its_track
from tracer_core.workflow.find_training import stored_networks
from tracer_core.workflow.find_words import searched_text
from tracer_core.workflow.indexing import check_scope
from tracer_core.workflow.indexing_words import length
from tracer_core.workflow.investigation import Investigation

if TYPE_CHECKING:
    from tracer_core.index.finding.ranking import Ranking
    from tracer_core.index.finding.searcher import Searcher

# Until a query has its own pace, it assumes this much work for each second of this much footage.
USUAL_PACE, USUAL_PACE_S = 0.25, 10.0


class Finder:
    """Keep one while a case is open, since only its first query has to read the index in."""

    def __init__(self, investigation: Investigation) -> None:
        self._investigation = investigation
        self._turn = threading.Lock()
        self._searcher: Searcher | None = None
        self._ranking: tuple[tuple[tuple[Batch, ...], bytes], Ranking] | None = None

    def find(
        self,
        wanted: Wanted,
        on_answer: Callable[[Answer], object] = lambda _: None,
        on_progress: OnProgress = ignore_progress,
    ) -> Answer:
        """`on_answer` hears each answer on the way. However it ends, the last one is logged."""
        if not (wanted.example or wanted.pattern):
            raise TracerError("Give a picture of the vehicle, a plate, or both.")
        if wanted.pattern:
            self._investigation.vision.choice.require_plates()
        site = self._investigation.site
        check_scope(site, wanted.scope)
        footage_s = total_s(TrackStore(site, "").timetable.sections(wanted.scope))
        answer = Answer(wanted, (), Searched(footage_s, 0.0, 0, 0, 0, 0))
        with self._turn, closing(self._answers(wanted, on_progress)) as answers:
            try:
                for answer in answers:
                    on_answer(answer)
            finally:
                self._log(answer)
        return answer

    def _answers(self, wanted: Wanted, on_progress: OnProgress) -> Generator[Answer, None, None]:
        on_progress(Progress("Searching the index"))
        searcher, ranking = self._current_searcher(on_progress), self._current_ranking()
        searcher.refresh(on_progress)
        for answer in searcher.search(wanted, ranking):
            yield answer
        if not (wanted.indexed_only or answer.searched.is_complete):
            with closing(CrawlWorker(self._investigation.vision.choice)) as worker:
                worker.start(on_progress)
                yield from _read_on(searcher, ranking, answer, worker, on_progress)

    def _current_searcher(self, on_progress: OnProgress) -> "Searcher":
        from tracer_core.index.finding.searcher import Searcher  # SciPy is slow to load

        investigation = self._investigation
        store = TrackStore(investigation.site, investigation.vision.identity)
        if not (stored := store.site.calibration(store.models)):
            investigation.warm_up(on_progress)  # which the window may be doing already
        if not (self._searcher and stored and self._searcher.number == stored[0]):
            calibration = site_calibration(store.site, investigation.vision, on_progress)
            self._searcher = Searcher(store, *calibration)
        return self._searcher

    def _current_ranking(self) -> "Ranking":
        from tracer_core.index.finding.ranking import Ranking
        from tracer_core.routes.network import RouteNetwork

        site = self._investigation.site
        batches = site.history_store.batches()
        networks = stored_networks(site, batches)
        key = batches, networks.to_bytes() if networks else b""
        if not self._ranking or self._ranking[0] != key:
            self._ranking = key, Ranking(site.map, RouteNetwork(site.map, site.history()), networks)
        return self._ranking[1]

    def _log(self, answer: Answer) -> None:
        """Without the results' pictures, most of which show bystanders."""
        site, wanted, example = self._investigation.site, answer.wanted, answer.wanted.example
        found = tuple(
            Found(
                replace(each.sighting, crop_jpeg=b""),
                each.candidate.similarity if example else None,
                each.plate_text,
            )
            for each in answer.results
        )
        entry = LookedFor(
            wanted.pattern.text if wanted.pattern else "",
            example.source if example else None,
            example.jpeg if example else b"",
            self._bounded(wanted.scope.span),
            wanted.scope.cameras or (),
            found,
            searched_text(answer),
            example is not None and example.is_cropped,
        )
        cited = sorted({each.sighting.moment.recording for each in found})
        self._investigation.case.record(entry, map(site.source, cited))

    def _bounded(self, span: Span) -> Span | None:
        if math.isinf(span.start_s) and math.isinf(span.end_s):
            return None
        spans = [each for own in self._investigation.spans.values() for each in own]
        return Span(
            min(each.start_s for each in spans) if math.isinf(span.start_s) else span.start_s,
            max(each.end_s for each in spans) if math.isinf(span.end_s) else span.end_s,
        )


def _read_on(
    searcher: "Searcher",
    ranking: "Ranking",
    answer: Answer,
    worker: CrawlWorker,
    on_progress: OnProgress,
) -> Iterator[Answer]:
    """An answer after each piece of footage, which stays in the index."""
    from tracer_core.index.finding.reading import has_lead, nearest_first

    store, began_s = searcher.store, time.monotonic()
    pieces = pieces_of(store.missing(answer.wanted.scope))
    pieces = nearest_first(pieces, store.timetable, answer, ranking.spacing)
    all_s, done_s, pace = total_s(pieces), 0.0, USUAL_PACE
    problems: dict[int, str] = {}

    def report(camera: str, into_piece_s: float) -> None:
        left_s = all_s - done_s - into_piece_s
        stage = f"Reading {camera}. {length(left_s)} of footage is not indexed yet"
        on_progress(Progress(f"{stage}: about {length(left_s * pace)} to go", 1 - left_s / all_s))

    while pieces:
        piece, had_lead = pieces.pop(0), has_lead(answer)
        camera = store.site.camera(store.timetable.camera(piece.recording))
        report(camera.name or camera.id, 0.0)
        crawled = crawl_piece(store.site, worker, piece, partial(report, camera.name or camera.id))
        try:
            keep(store, crawled)
        except CannotWrite as error:
            yield replace(answer, problems=(str(error), *problems.values()))
            return
        if crawled.problem:
            problems[piece.recording] = crawled.problem
        done_s += piece.duration_s
        pace = (time.monotonic() - began_s + USUAL_PACE * USUAL_PACE_S) / (done_s + USUAL_PACE_S)
        searcher.refresh(ignore_progress)
        example = answer.wanted.example and with_its_track(answer.wanted.example, store)
        *_, answer = searcher.search(replace(answer.wanted, example=example), ranking)
        yield replace(answer, problems=tuple(problems.values()))
        if has_lead(answer) and not had_lead:
            pieces = nearest_first(pieces, store.timetable, answer, ranking.spacing)
