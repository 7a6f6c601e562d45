"""A camera network and its traffic, without pictures: simulated, or taken from GPS traces."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tracer_core.model.clock import DAY_S
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, SiteMap, Visit
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.simulate import maps
from tracer_core.simulate.demo import DEMO_START
from tracer_core.simulate.gps import TRACE_RADIUS_M, clean_tracks, read_traces
from tracer_core.simulate.grid import Grid
from tracer_core.simulate.placement import Placement
from tracer_core.simulate.road_files import build_network
from tracer_core.simulate.roads import RoadNetwork
from tracer_core.simulate.town import Scenario, lay_out_town, require_junctions
from tracer_core.simulate.trace_cameras import busiest_places, observed_links, places_on_tracks
from tracer_core.simulate.traffic import Drive, Sampling
from tracer_core.simulate.trips import Demand
from tracer_core.simulate.viewpoints import camera_id
from tracer_core.simulate.views import Passages, Track, View

__all__ = [
    "DEFAULT_SKEW",
    "Grid",
    "TrafficRecord",
    "record_history",
    "road_scenario",
    "simulate_traffic",
    "traffic_from_traces",
]

DEFAULT_SKEW = 1.25  # a tenth of 300 places then has 80% of the trips
# The most popular place starts over a quarter of the trips. Many more, and its street jams.
_TRIPS_PER_S = 0.25
_LEAST_CAMERAS = 3  # a query, and two sightings to find
_FILM_S, _RECORDING_S = 180, 90
_STEPS_PER_S = 1  # visits are interpolated between steps


@dataclass(frozen=True)
class TrafficRecord:
    """`visits` come trip by trip, each in time order. A vehicle id names one trip."""

    site_map: SiteMap
    visits: tuple[Visit, ...]


def simulate_traffic(
    roads: Path | Grid,
    *,
    trips: int,
    skew: float = DEFAULT_SKEW,
    seed: int,
    cameras: int | None = None,
    on_progress: OnProgress = ignore_progress,
) -> TrafficRecord:
    """Trips that were caught in a jam are left out, so there may be fewer than asked for."""
    return record_history(road_scenario(roads, skew, seed, cameras), trips, False, on_progress)


def road_scenario(roads: Path | Grid, skew: float, seed: int, cameras: int | None) -> Scenario:
    demand, start_s = Demand(_TRIPS_PER_S, skew, _LEAST_CAMERAS), int(DEMO_START.timestamp())
    return Scenario(roads, demand, seed, start_s, _FILM_S, _RECORDING_S, cameras)


def record_history(
    scenario: Scenario, trips: int, filmed: bool, on_progress: OnProgress = ignore_progress
) -> TrafficRecord:
    """A run of the scenario's demand on an earlier day, with other trips than its film shows.

    If `filmed`, the views are those of the film's cameras, and not circles around the junctions.
    """
    with lay_out_town(scenario, filmed, on_progress) as layout:
        drives = layout.drive(trips, Sampling(_STEPS_PER_S), layout.history_rng, layout.history_rng)
    on_progress(Progress("Finding the visits"))
    last_frame = max((drive.first_frame + len(drive.poses) for drive in drives), default=0)
    start_s = scenario.start_s - DAY_S * math.ceil(last_frame / _STEPS_PER_S / DAY_S)
    tracks = [_track(number, drive, start_s) for number, drive in enumerate(drives, start=1)]
    visits = Passages(tracks).visits(layout.views)
    if not visits:
        raise TracerError("Every trip ended in a jam. Send fewer a minute, or lower the skew.")
    if filmed:
        site_map = maps.filmed_map(layout.network, layout.viewpoints)
    else:
        site_map = maps.junction_map(layout.network, layout.junctions)
    # A camera also sees roads that pass its junction by, such as a flyover.
    pairs = [*((link.source, link.target) for link in site_map.links), *maps.count_moves(visits)]
    return TrafficRecord(replace(site_map, links=maps.sorted_links(pairs)), tuple(visits))


def traffic_from_traces(
    traces: Path,
    roads: Path | None,
    cameras: int,
    on_progress: OnProgress = ignore_progress,
    timezone: str = "UTC",
) -> TrafficRecord:
    """Cameras go at the busiest junctions of `roads`, or with none at the busiest places."""
    recorded = read_traces(traces, timezone, on_progress)
    network = _read_roads(roads, on_progress) if roads else None
    middle = np.median([trace.fixes[len(trace.fixes) // 2, 1:] for trace in recorded], axis=0)
    placement = network.placement if network else Placement.around(*middle)
    tracks = clean_tracks(recorded, placement)
    if not tracks:
        raise TracerError(
            f"No trace in {traces} can be followed. Positions must be at most two minutes apart, "
            "and no further apart than a vehicle can drive."
        )
    on_progress(Progress("Placing the cameras"))
    if network:
        junctions = network.crossroads()
        places = np.array([network.junctions[junction].at for junction in junctions])
        rows = busiest_places(tracks, places, cameras)
        placed = maps.junction_cameras(network, [junctions[row] for row in rows])
    else:
        places = places_on_tracks(tracks)
        rows = busiest_places(tracks, places, cameras)
        positions = enumerate(placement.degrees(places[rows]))
        placed = tuple(Camera(camera_id(n), f"Place {n + 1}", *at) for n, at in positions)
    on_progress(Progress("Finding the visits"))
    views = [View.around(centre, TRACE_RADIUS_M) for centre in places[rows]]
    visits = Passages(tracks).visits({c.id: view for c, view in zip(placed, views, strict=True)})
    lines = maps.map_roads(network) if network else ()
    site_map = SiteMap(traces.stem, timezone, placed, observed_links(visits), lines)
    return TrafficRecord(site_map, tuple(visits))


def _read_roads(roads: Path, on_progress: OnProgress) -> RoadNetwork:
    with TemporaryDirectory(prefix="tracer-roads-") as folder:
        network = build_network(
            roads, Path(folder), lambda: on_progress(Progress("Reading the roads"))
        )
    require_junctions(network, roads)
    return network


def _track(number: int, drive: Drive, start_s: float) -> Track:
    times_s = start_s + (drive.first_frame + np.arange(len(drive.poses))) / _STEPS_PER_S
    return Track(f"trip{number:05}", times_s, drive.poses[:, :2])
