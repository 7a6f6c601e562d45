"""Bringing the searcher's levels up to date, so that the next query need not."""

from tracer_core.index.store import TrackStore
from tracer_core.model.progress import OnProgress
from tracer_core.vision.calibration import Calibration, SiteSample


def stored_calibration(store: TrackStore) -> tuple[int, Calibration] | None:
    stored = store.site.calibration(store.models)
    return (stored[0], Calibration(SiteSample.from_bytes(stored[1]))) if stored else None


def update_levels(store: TrackStore, on_progress: OnProgress) -> None:
    """Does nothing on a site that is not calibrated yet: its first query then does both."""
    if calibration := stored_calibration(store):
        from tracer_core.index.finding.indexer import Indexer  # usearch is slow to load

        indexer = Indexer(store, *calibration)
        indexer.reload()
        indexer.update(store.headings(indexer.coarse.last_id), on_progress)
