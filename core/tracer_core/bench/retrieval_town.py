"""Retrieval in a generated town, over the tracks that the crawler finds there.

Route history comes from linking those tracks, with no labels. The truth scores the rankings, and
keeps each fifth of the vehicles out of the history by which that fifth is ranked.
"""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tracer_core.bench.retrieval import (
    BY_NETWORKS,
    BY_TRAVEL,
    Fusion,
    Labelled,
    RetrievalReport,
    Tally,
)
from tracer_core.index.finding.learning import learn
from tracer_core.index.finding.looks import Looks
from tracer_core.index.finding.ranking import Ranking
from tracer_core.index.linking import linked_visits
from tracer_core.index.store import TrackStore
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Visit
from tracer_core.model.picture import overlaps
from tracer_core.model.progress import OnProgress
from tracer_core.model.tracks import Scope, Track
from tracer_core.model.trips import trips_in
from tracer_core.model.vision import Vision
from tracer_core.routes.network import RouteNetwork
from tracer_core.simulate.truth import TrueVisit, Truth, load_truth
from tracer_core.site.store import Site
from tracer_core.vision.calibration import Calibration
from tracer_core.workflow.calibrate import site_calibration
from tracer_core.workflow.demo import import_town
from tracer_core.workflow.find_training import learned_text
from tracer_core.workflow.indexing import index_site
from tracer_core.workflow.indexing_words import holdings_text

FOLDS = 5
LEAST_OVERLAP = 0.4


def score_town(
    town: Path, site_folder: Path | None, vision: Vision, on_progress: OnProgress
) -> RetrievalReport:
    """A site that is given is scored on what its index holds, or indexed if that is nothing."""
    truth = load_truth(town / "truth.json")
    with tempfile.TemporaryDirectory(prefix="tracer-bench-") as scratch:
        folder = site_folder or Path(scratch, "site")
        site = Site.open(folder) if folder.exists() else import_town(town, folder, on_progress)
        store = TrackStore(site, vision.identity)
        if not store.holdings().indexed_s:
            index_site(site, Scope(), vision, on_progress)
        return score_index(
            store, site_calibration(site, vision, on_progress)[1], truth, on_progress
        )


def score_index(
    store: TrackStore, calibration: Calibration, truth: Truth, on_progress: OnProgress
) -> RetrievalReport:
    site_map, gallery = store.site.map, _labelled(list(store.tracks()), calibration, truth)
    if not (vehicles := sorted({each.visit.vehicle for each in gallery} - {""})):
        raise TracerError(f"No track in {store.site.folder} is of this town. Name its own site.")
    linked = trips_in(linked_visits(store, RouteNetwork(site_map), calibration, on_progress))
    tally, notes = Tally(gallery), [holdings_text(store.holdings())]
    for fold in range(FOLDS):
        queries = [each for each in gallery if each.visit.vehicle in vehicles[fold::FOLDS]]
        scored = {(each.visit.camera, each.visit.enter_s) for each in queries}
        trips = [t for t in linked if scored.isdisjoint((v.camera, v.enter_s) for v in t)]
        routes = RouteNetwork(site_map, [visit for trip in trips for visit in trip])
        fusions: dict[str, Fusion] = {BY_TRAVEL: Ranking(site_map, routes, None).scores}
        learned = learn(store, calibration, trips, lambda: None)
        if learned.networks:
            fusions[BY_NETWORKS] = Ranking(site_map, routes, learned.networks).scores
        tally.add(queries, fusions, on_progress)
        notes.append(f"Fifth {fold + 1}: {learned_text(learned)}")
    return tally.report(notes)


def _labelled(tracks: Sequence[Track], calibration: Calibration, truth: Truth) -> list[Labelled]:
    visits = defaultdict(list)
    for vehicle in truth.vehicles:
        for visit in vehicle.visits:
            visits[visit.camera].append((vehicle.id, visit))
    return [
        Labelled(
            Visit(_vehicle(track, visits[track.camera]), track.camera, track.start_s, track.end_s),
            Looks.of(calibration, track.features[None], [track.camera]),
            track.plate,
        )
        for track in tracks
    ]


def _vehicle(track: Track, visits: Sequence[tuple[str, TrueVisit]]) -> str:
    """The one in its clearest frame, which is what the analyst is shown."""
    time_s, box = track.clearest.moment.time_s, np.array([track.clearest.box.corners])
    shares = {"": LEAST_OVERLAP}
    for vehicle, visit in visits:
        if visit.enter_s <= time_s <= visit.leave_s:
            frame = min(visit.frames, key=lambda frame: abs(frame.time_s - time_s))
            shares[vehicle] = float(overlaps(box, np.array([frame.box]))[0, 0])
    return max(shares, key=shares.__getitem__)
