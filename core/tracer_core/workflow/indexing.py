"""Indexing a site's footage, and reading, linking and deleting what the index holds."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass

from tracer_core.index.cluster import crawl_on_cluster
from tracer_core.index.crawler import Crawled, crawl_piece, pieces_of
from tracer_core.index.erasing import erase
from tracer_core.index.keeping import keep
from tracer_core.index.sections import total_s
from tracer_core.index.store import TrackStore
from tracer_core.index.worker import CrawlWorker
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.tracks import Holdings, Scope, Track
from tracer_core.model.vision import Vision
from tracer_core.site.store import Site
from tracer_core.vision.choice import ModelChoice
from tracer_core.vision.models import load_models
from tracer_core.workflow.find_levels import update_levels
from tracer_core.workflow.indexing_words import length

_ESTIMATE_AFTER_S = 30.0  # of footage


@dataclass(frozen=True)
class IndexReport:
    """`added_s` is the footage that this run indexed. `problems` has one for each recording."""

    added_s: float
    holdings: Holdings
    problems: tuple[str, ...]


def index_site(
    site: Site, scope: Scope, vision: Vision, on_progress: OnProgress = ignore_progress
) -> IndexReport:
    """Index what is not indexed yet. However it ends, each piece that was finished is kept."""
    run = _Run(TrackStore(site, vision.identity), scope, on_progress)
    return run.keep_all(crawl_piece(site, vision, piece, run.report) for piece in run.pieces)


def index_apart(
    site: Site, scope: Scope, choice: ModelChoice, on_progress: OnProgress
) -> IndexReport:
    """For the window: with models of its own in another process, so that searches go on."""
    with closing(CrawlWorker(choice)) as worker:
        worker.start(on_progress)
        return index_site(site, scope, worker, on_progress)


def index_on_cluster(
    site: Site,
    scope: Scope,
    models: str,
    address: str,
    on_progress: OnProgress = ignore_progress,
    load: Callable[[], Vision] = load_models,
) -> IndexReport:
    """The workers read the footage, under the same paths. Only this process writes the index."""
    run = _Run(TrackStore(site, models), scope, on_progress)
    with closing(crawl_on_cluster(address, site, run.pieces, models, load, run.report)) as crawled:
        return run.keep_all(crawled)


def index_holdings(site: Site, models: str, scope: Scope) -> Holdings:
    return TrackStore(site, models).holdings(_checked(scope))


def indexed_tracks(site: Site, models: str, scope: Scope) -> Iterator[Track]:
    return TrackStore(site, models).tracks(_checked(scope))


def delete_index(site: Site, scope: Scope, plates_only: bool = False) -> int:
    """How many tracks, or plates, were deleted. Cases and footage stay as they are."""
    return erase(site, _checked(scope), plates_only)


def check_scope(site: Site, scope: Scope) -> None:
    """Before indexing it or searching it."""
    if not TrackStore(site, "").timetable.sections(_checked(scope)):
        raise TracerError(
            "There is no footage at those cameras and times. Choose others, or add footage."
        )


class _Run:
    def __init__(self, store: TrackStore, scope: Scope, on_progress: OnProgress) -> None:
        self._store, self._scope, self._on_progress = store, scope, on_progress
        check_scope(store.site, scope)
        self.pieces = pieces_of(store.missing(scope))
        self._all_s, self._done_s = total_s(self.pieces), 0.0
        self._began_s = time.monotonic()
        self._pace: float | None = None  # seconds of work for each of footage

    def keep_all(self, results: Iterable[Crawled]) -> IndexReport:
        added_s = 0.0
        problems: dict[int, str] = {}
        for crawled in results:
            keep(self._store, crawled)
            added_s += total_s(crawled.done)
            self._done_s += crawled.piece.duration_s
            if added_s >= _ESTIMATE_AFTER_S:
                self._pace = (time.monotonic() - self._began_s) / added_s
            if crawled.problem:
                problems.setdefault(crawled.piece.recording, crawled.problem)
            self.report()
        update_levels(self._store, self._on_progress)
        return IndexReport(added_s, self._store.holdings(self._scope), tuple(problems.values()))

    def report(self, into_piece_s: float = 0.0) -> None:
        done_s = self._done_s + into_piece_s
        stage = f"Indexing {length(self._all_s)} of footage"
        if self._pace:
            stage += f", about {length((self._all_s - done_s) * self._pace)} to go"
        self._on_progress(Progress(stage, done_s / self._all_s))


def _checked(scope: Scope) -> Scope:
    if scope.span.end_s <= scope.span.start_s:
        raise TracerError("The end of that time range is not after its start. Correct one of them.")
    return scope
