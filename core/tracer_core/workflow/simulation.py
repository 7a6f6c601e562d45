"""Making a site from simulated traffic or GPS traces, and adding traces to a site."""

import math
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.times import time_zone
from tracer_core.simulate.demo import DEMO_SEED, demo_scenario
from tracer_core.simulate.generate import generate_town
from tracer_core.simulate.gps import trace_visits
from tracer_core.simulate.grid import Grid
from tracer_core.simulate.networks import (
    DEFAULT_SKEW,
    TrafficRecord,
    record_history,
    road_scenario,
    traffic_from_traces,
)
from tracer_core.simulate.site_files import write_history, write_map
from tracer_core.simulate.siting import DEFAULT_CAMERAS
from tracer_core.simulate.town import Scenario
from tracer_core.site.create import SiteSources, create_site, refuse_existing_site
from tracer_core.site.history import Addition
from tracer_core.site.new_folders import folder_for_work
from tracer_core.site.store import Site
from tracer_core.workflow.history import add_visits

DEFAULT_TRIPS = 2_000
_WRITTEN = ("cameras.csv", "links.csv", "roads.geojson", "history.csv", "truth.json", "footage")
_FILM_MINUTES = (1 / 60, 600)


@dataclass(frozen=True)
class Simulation:
    """With no `roads` it is the demo town. Any other None leaves the choice to the roads.

    `trips` are those of the history. A film shows other trips, and lasts `minutes`.
    """

    roads: Path | Grid | None
    seed: int = DEMO_SEED
    trips: int | None = None
    skew: float | None = None
    per_minute: float | None = None
    cameras: int | None = None
    video: bool = False
    minutes: float | None = None


def simulate_site(
    out: Path, simulation: Simulation, on_progress: OnProgress = ignore_progress
) -> TrafficRecord:
    """Write the files a user would bring, and a site made of them: all, or nothing."""
    scenario = _scenario(simulation)
    trips = DEFAULT_TRIPS if simulation.trips is None else simulation.trips
    with _all_or_nothing(out) as staging:
        record = record_history(scenario, trips, simulation.video, on_progress)
        if simulation.video:
            generate_town(scenario, staging, on_progress)
        _publish(record, staging, out, on_progress)
    return record


def site_from_traces(
    out: Path,
    traces: Path,
    roads: Path | None = None,
    cameras: int | None = None,
    timezone: str = "UTC",
    on_progress: OnProgress = ignore_progress,
) -> TrafficRecord:
    """As `simulate_site`. `timezone` is the site's, and that of times written with no offset."""
    timezone = time_zone(timezone).key
    cameras = DEFAULT_CAMERAS if cameras is None else cameras
    with _all_or_nothing(out) as staging:
        record = traffic_from_traces(traces, roads, cameras, on_progress, timezone)
        _publish(record, staging, out, on_progress)
    return record


def add_traces(site: Site, traces: Path, on_progress: OnProgress = ignore_progress) -> Addition:
    visits = trace_visits(traces, site.map.cameras, site.map.timezone, on_progress)
    if not visits:
        raise TracerError(
            f"No trace in {traces} passes a camera of this site. Check that they cover the same "
            "area, and that latitude and longitude are not swapped."
        )
    return add_visits(site, visits, traces.name)


def _scenario(simulation: Simulation) -> Scenario:
    if simulation.roads is not None:
        scenario = road_scenario(
            simulation.roads, DEFAULT_SKEW, simulation.seed, simulation.cameras
        )
    elif simulation.cameras is None:
        scenario = demo_scenario(simulation.seed)
    else:
        raise TracerError("The demo town's cameras are fixed. Leave out the number of cameras.")
    demand = scenario.demand
    if simulation.skew is not None:
        demand = replace(demand, skew=simulation.skew)
    if simulation.per_minute is not None:
        demand = replace(demand, vehicles_per_s=simulation.per_minute / 60)
    if simulation.minutes is not None:
        if not _FILM_MINUTES[0] <= simulation.minutes <= _FILM_MINUTES[1]:
            raise TracerError(f"A film lasts from one second to {_FILM_MINUTES[1]} minutes.")
        scenario = replace(scenario, length_s=math.floor(60 * simulation.minutes + 0.5))
    return replace(scenario, demand=demand)


def _publish(record: TrafficRecord, staging: Path, out: Path, on_progress: OnProgress) -> None:
    on_progress(Progress("Writing the files"))
    site_map = record.site_map
    write_map(site_map, staging)
    write_history(record.visits, site_map.timezone, staging)
    _refuse_taken(out)  # again, since a film takes minutes
    with _moved(staging, out):
        sources = SiteSources(
            cameras=out / "cameras.csv",
            links=out / "links.csv" if site_map.links else None,
            footage=out / "footage" if (out / "footage").exists() else None,
            history=out / "history.csv",
            roads=out / "roads.geojson" if site_map.roads else None,
            timezone=site_map.timezone,
        )
        create_site(out, sources, on_progress)


@contextmanager
def _moved(staging: Path, out: Path) -> Iterator[None]:
    """A site records where its footage is, so the files move first, and back if it fails."""
    moved: list[Path] = []
    try:
        for path in list(staging.iterdir()):
            moved.append(Path(shutil.move(path, out / path.name)))
        yield
    except BaseException:
        for path in moved:
            shutil.move(path, staging / path.name)
        raise


@contextmanager
def _all_or_nothing(out: Path) -> Iterator[Path]:
    """A folder to work in. If the work fails, it vanishes with any folder made to hold it."""
    _refuse_taken(out)
    # Not by tempfile: on Windows, what is moved out of its folders stays private to one account.
    staging = out / f".unfinished-{uuid.uuid4().hex}"
    try:
        with folder_for_work(out):
            staging.mkdir()
            try:
                yield staging
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise TracerError(
            f"Cannot write to {out} ({error.strerror}). "
            "Choose a folder that you can write to, on a disk with free space."
        ) from error


def _refuse_taken(out: Path) -> None:
    refuse_existing_site(out)
    if taken := [name for name in _WRITTEN if os.path.lexists(out / name)]:
        raise TracerError(f"{out} already holds {', '.join(taken)}. Choose another folder.")
