"""Adding to a site's history and taking from it: tables, traces and confirmed routes."""

import math
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from tracer_core.case.analyst import analyst_name
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Visit
from tracer_core.model.progress import OnProgress, ignore_progress
from tracer_core.model.review import ReviewState, RouteDecision
from tracer_core.model.stops import stops_of
from tracer_core.model.trajectory import Trajectory
from tracer_core.site.camera_ids import CameraIds
from tracer_core.site.history import Addition, Batch
from tracer_core.site.network_tables import load_history
from tracer_core.site.store import Site

if TYPE_CHECKING:
    from tracer_core.workflow.investigation import Investigation

# A decision changes the case and the site in turn, and another must not come between the two.
DECIDING = threading.Lock()


def add_history(site: Site, csv_path: Path, on_progress: OnProgress = ignore_progress) -> Addition:
    visits = load_history(csv_path, CameraIds(site.map.cameras), site.map.timezone, on_progress)
    return add_visits(site, visits, csv_path.name)


def add_visits(site: Site, visits: Iterable[Visit], source_name: str) -> Addition:
    """One batch, whole or not at all. Visits that are a batch already are not added again."""
    visits = list(visits)
    if not visits:
        raise TracerError(f"{source_name} holds no visit to a camera, so there is nothing to add.")
    ids = {written: site.camera(written).id for written in {visit.camera for visit in visits}}
    for at, visit in enumerate(visits):
        if not 0 <= visit.leave_s - visit.enter_s < math.inf:
            raise TracerError(
                f"In {source_name}, vehicle '{visit.vehicle}' leaves camera '{visit.camera}' "
                "before it enters, or has no time there. Correct that visit."
            )
        if visit.camera != ids[visit.camera]:
            visits[at] = replace(visit, camera=ids[visit.camera])
    return site.history_store.add(visits, source_name)


def list_history(site: Site) -> tuple[Batch, ...]:
    return site.history_store.batches()


def remove_history(site: Site, batch_id: int) -> Batch:
    return site.history_store.remove(batch_id)


def learn_route(investigation: "Investigation", query_id: int) -> Addition:
    """Add the confirmed part of a route to history. From then on it follows the reviews."""
    with DECIDING:
        trajectory = investigation.case.trajectory(query_id, rounds=False)
        visits = confirmed_visits(trajectory)
        if not visits:
            raise TracerError(
                f"{trajectory.name} has no confirmed move to learn. Confirm a hit next to "
                "the sighting that you started from, or two hits in a row."
            )
        return _store_route(investigation, trajectory, visits)


def forget_route(investigation: "Investigation", query_id: int) -> bool:
    """Undo `learn_route`. Returns whether the route was in history."""
    with DECIDING:
        return _remove_route(investigation, query_id)


def is_learned(investigation: "Investigation", query_id: int) -> bool:
    """The site knows. While it is out of reach, the case's last word on it stands."""
    if investigation.site_problem:
        return _logged_as_learned(investigation, query_id)
    return _route_batch(investigation, query_id) is not None


def update_learned_route(investigation: "Investigation", trajectory: Trajectory) -> None:
    """Make history agree with these reviews, if the route is in it. The caller holds `DECIDING`."""
    if not is_learned(investigation, trajectory.query.id):
        return
    if visits := confirmed_visits(trajectory):
        _store_route(investigation, trajectory, visits)
    else:
        _remove_route(investigation, trajectory.query.id)


def confirmed_visits(trajectory: Trajectory) -> list[Visit]:
    """Each run of confirmed sightings as a vehicle of its own, so that no move spans a doubt.

    The query's own sighting counts as confirmed. One that stands alone shows no move.
    """
    by_state = groupby(stops_of(trajectory), lambda stop: stop.state is ReviewState.CONFIRMED)
    runs = [list(run) for confirmed, run in by_state if confirmed]
    return [
        Visit(str(number), stop.camera, stop.enter_s, stop.leave_s)
        for number, run in enumerate((run for run in runs if len(run) > 1), 1)
        for stop in run
    ]


def _store_route(
    investigation: "Investigation", trajectory: Trajectory, visits: Sequence[Visit]
) -> Addition:
    query, store = trajectory.query, investigation.site.history_store
    source = f"{trajectory.name} in {investigation.path.name}"
    addition = store.add(visits, source, investigation.case.query_uuid(query.id))
    if addition.is_new:
        investigation.reload_routes()
    if addition.is_new or not _logged_as_learned(investigation, query.id):
        try:
            investigation.case.log(RouteDecision(query.id, True, analyst_name(), time.time()))
        except TracerError:
            store.remove(addition.batch.id)  # history holds no route that its case does not log
            investigation.reload_routes()
            raise
    return addition


def _remove_route(investigation: "Investigation", query_id: int) -> bool:
    if batch := _route_batch(investigation, query_id):
        remove_history(investigation.site, batch.id)
        investigation.reload_routes()
    if _logged_as_learned(investigation, query_id):
        investigation.case.log(RouteDecision(query_id, False, analyst_name(), time.time()))
    return batch is not None


def _route_batch(investigation: "Investigation", query_id: int) -> Batch | None:
    query = investigation.case.query_uuid(query_id)
    return next((b for b in list_history(investigation.site) if b.query == query), None)


def _logged_as_learned(investigation: "Investigation", query_id: int) -> bool:
    newest_first = reversed(investigation.case.decisions(query_id))
    return next((each.learned for each in newest_first if isinstance(each, RouteDecision)), False)
