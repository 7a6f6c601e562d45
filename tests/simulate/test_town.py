"""The demo's streets, cameras and traffic, before anything is drawn."""

import math
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest

from tracer_core.model.errors import TracerError
from tracer_core.simulate.demo import demo_scenario
from tracer_core.simulate.fleet import make_fleet
from tracer_core.simulate.maps import filmed_map
from tracer_core.simulate.render.projection import camera_projection
from tracer_core.simulate.roads import Aspect
from tracer_core.simulate.town import simulate_town
from tracer_core.simulate.traffic import WARM_UP_S
from tracer_core.simulate.trips import Demand


def in_view(town, drive):
    """A row per camera and a column per frame: whether either bumper is in the picture."""
    east_m, north_m, yaw = drive.poses.T
    middles = np.column_stack([east_m, north_m, 0 * yaw])
    reach = np.column_stack([np.cos(yaw), np.sin(yaw), 0 * yaw]) * drive.vehicle.length_m / 2
    bumpers = np.array([middles + reach, middles - reach])
    views = [camera_projection(view) for view in town.viewpoints]
    return np.array([view.sees(bumpers, 0.5).any(axis=0) for view in views])


def test_twelve_cameras_have_distinct_short_names(town):
    names = {view.name for view in town.viewpoints}
    assert len(names) == 12
    assert max(map(len, names)) <= 24


def test_sixty_vehicles_are_seen_and_many_pass_five_cameras(town):
    cameras_passed = np.array([in_view(town, drive).any(axis=1).sum() for drive in town.drives])
    assert (cameras_passed >= 1).sum() >= 60
    assert (cameras_passed >= 5).sum() >= 30


def test_streets_are_busy_in_the_first_frame(town):
    assert sum(drive.first_frame == 0 for drive in town.drives) >= 25


def test_no_vehicle_is_in_two_views_at_once(town):
    assert max(in_view(town, drive).sum(axis=0).max() for drive in town.drives) == 1


def test_no_vehicle_appears_or_vanishes_in_view(town):
    for drive in town.drives:
        seen = in_view(town, drive).any(axis=0)
        assert drive.first_frame == 0 or not seen[0]
        assert drive.first_frame + len(seen) == 1800 or not seen[-1]


def test_traffic_neither_jumps_nor_locks_up(town):
    for drive in town.drives:
        steps_m = np.linalg.norm(np.diff(drive.poses[:, :2], axis=0), axis=1)
        assert (steps_m < 1.7).all()  # 60 km/h
        stops = [len(list(run)) for standing, run in groupby(steps_m < 0.01) if standing]
        assert max(stops, default=0) < 600


def test_vehicles_cross_stop_lines_on_the_right_and_not_on_red(town):
    crossings = 0
    for lane in (lane for lane in town.network.lanes if lane.aspects):
        ahead = (lane.line[-1] - lane.line[-2]) / math.dist(*lane.line[-2:])
        for drive in town.drives:
            facing = np.column_stack([np.cos(drive.poses[:, 2]), np.sin(drive.poses[:, 2])])
            bumpers = drive.poses[:, :2] + facing * drive.vehicle.length_m / 2
            past_m = (bumpers - lane.line[-1]) @ ahead
            near = np.linalg.norm(bumpers - lane.line[-1], axis=1) < 1.5
            for row in np.flatnonzero((past_m[:-1] < 0) & (past_m[1:] >= 0) & near[1:]):
                second = int(WARM_UP_S + (drive.first_frame + row) / 10)
                assert lane.aspects[second % len(lane.aspects)] is not Aspect.RED
                assert (bumpers[row] - lane.centre_line[-1]) @ (ahead[1], -ahead[0]) > 0
                crossings += 1
    assert crossings > 100


def test_links_pass_junctions_without_a_camera_and_stop_at_those_with_one(town):
    junctions = {view.camera: view.junction for view in town.viewpoints}
    watched = [view for view in town.viewpoints if view.junction != "a"]
    links = filmed_map(town.network, watched).links
    # From the street plan: Mill St leads to c, and through a to e; Station Rd leads to f.
    assert {junctions[link.target] for link in links if junctions[link.source] == "b"} == set("cef")


def test_the_fleet_has_every_body_mostly_plain_paint_and_look_alikes(town):
    fleet = [drive.vehicle for drive in town.drives]
    plain = [vehicle.colour in ("white", "black", "grey", "silver") for vehicle in fleet]
    assert len({vehicle.body for vehicle in fleet}) == 8
    assert 0.5 < np.mean(plain) < 0.8
    assert len({replace(vehicle, id="", plate="") for vehicle in fleet}) < len(fleet)


def test_another_seed_gives_other_traffic(town):
    other = simulate_town(replace(demo_scenario(seed=2), length_s=1))
    assert not {drive.vehicle for drive in other.drives} & {drive.vehicle for drive in town.drives}


def test_a_network_too_small_for_the_trips_is_refused(town):
    with pytest.raises(TracerError, match="no route through 40 junctions"):
        simulate_town(replace(town.scenario, demand=Demand(min_junctions=40)))


def test_every_vehicle_has_a_plate_of_its_own_even_an_exact_copy():
    fleet = make_fleet(64, np.random.default_rng(3))
    assert len({vehicle.plate for vehicle in fleet}) == 64
    assert len({replace(vehicle, id="", plate="") for vehicle in fleet}) == 60
    assert fleet == make_fleet(64, np.random.default_rng(3))
