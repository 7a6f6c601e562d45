"""A town with its traffic: everything that happens, before any of it is drawn."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tracer_core.simulate.fleet import make_fleet
from tracer_core.simulate.roads import RoadNetwork, build_network, read_network
from tracer_core.simulate.streets import StreetPlan
from tracer_core.simulate.traffic import WARM_UP_S, Drive, drive_trips
from tracer_core.simulate.trips import Demand, plan_trips
from tracer_core.simulate.viewpoints import Viewpoint, mount_cameras


@dataclass(frozen=True)
class Scenario:
    """`start_s` is the first frame's wall time. `recording_s` is the length of one video file."""

    plan: StreetPlan
    demand: Demand
    seed: int
    start_s: int
    length_s: int
    recording_s: int


@dataclass(frozen=True, eq=False)
class Town:
    scenario: Scenario
    network: RoadNetwork
    viewpoints: tuple[Viewpoint, ...]
    drives: tuple[Drive, ...]


def simulate_town(scenario: Scenario) -> Town:
    camera_rng, trip_rng, fleet_rng = np.random.default_rng(scenario.seed).spawn(3)
    with TemporaryDirectory(prefix="tracer-traffic-") as folder:
        network_file = build_network(scenario.plan, Path(folder))
        network = read_network(network_file)
        trips = plan_trips(network, scenario.demand, WARM_UP_S + scenario.length_s, trip_rng)
        fleet = make_fleet(len(trips), fleet_rng)
        sumo_seed = int(trip_rng.integers(2**31))
        drives = drive_trips(network_file, fleet, trips, scenario.length_s, sumo_seed)
    watched = [junction.id for junction in scenario.plan.junctions if junction.camera]
    viewpoints = mount_cameras(network, watched, camera_rng)
    return Town(scenario, network, tuple(viewpoints), tuple(drives))
