"""Turning a site's indexed tracks into traffic history."""

from tracer_core.index.store import TrackStore
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, ignore_progress
from tracer_core.model.vision import Vision
from tracer_core.model.wording import count
from tracer_core.site.history import Batch
from tracer_core.site.store import Site
from tracer_core.workflow.calibrate import site_calibration

LINKED_KEY = "index"  # stands for a query's UUID, so that each batch replaces the one before
_SOURCE = "linked from the index"


def link_index(
    site: Site, vision: Vision, on_progress: OnProgress = ignore_progress
) -> Batch | None:
    """The batch that takes the place of the last one, or None if no link was sure.

    An open case uses it after `Investigation.reload_routes`.
    """
    # SciPy and networkx are slow to load, and the window imports this module as it starts.
    from tracer_core.index.linking import linked_visits
    from tracer_core.routes.network import RouteNetwork

    store = TrackStore(site, vision.identity)
    if not store.revision()[1]:
        raise TracerError("This site has no indexed tracks to link. Index its footage first.")
    history = site.history_store.snapshot()
    earlier = next((batch for batch in history.batches if batch.query == LINKED_KEY), None)
    # Without the earlier links, which would otherwise vouch for themselves.
    known = history.without(earlier)
    matcher = site_calibration(site, vision, on_progress)[1]
    if visits := linked_visits(store, RouteNetwork(site.map, known), matcher, on_progress):
        return site.history_store.add(visits, _SOURCE, LINKED_KEY).batch
    if earlier:
        site.history_store.remove(earlier.id)
    return None


def linked_text(batch: Batch | None) -> str:
    if batch is None:
        return "No vehicle could be linked between two cameras with enough confidence."
    return (
        f"The traffic history now holds {count(batch.vehicles, 'journey')} linked from the index, "
        f"with {count(batch.visits - batch.vehicles, 'move')} between cameras."
    )
