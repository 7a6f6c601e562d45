"""Filming roads from a file, and the history that goes with a film."""

from dataclasses import replace

import numpy as np
import pytest

from tracer_core.simulate.demo import DEMO_START, demo_scenario
from tracer_core.simulate.filming import film_camera
from tracer_core.simulate.networks import record_history, road_scenario
from tracer_core.simulate.render.arms import surroundings
from tracer_core.simulate.render.backdrop import render_backdrop
from tracer_core.simulate.town import simulate_town
from tracer_core.simulate.traffic import Drive
from tracer_core.simulate.trips import Demand
from tracer_core.simulate.views import Passages, Track, View


@pytest.fixture(scope="module")
def village(village_osm):
    scenario = road_scenario(village_osm, 0, 1, None)
    return simulate_town(replace(scenario, demand=Demand(0.4, 0, 1), length_s=20))


def test_every_lane_in_view_is_drawn_as_road(village):
    viewpoint = next(view for view in village.viewpoints if view.junction == "4")
    backdrop = render_backdrop(surroundings(village.network, "4"), viewpoint, 1)
    lanes = village.network.lanes
    points = np.array([(*lane.point(s), 0) for lane in lanes for s in np.linspace(0, 1, 400)])
    x, y, _ = backdrop.view.project(points[backdrop.view.sees(points, -0.3)]).T.astype(int)
    bare = backdrop.cover[y, x] == 0
    blue, green, red = backdrop.picture[y[bare], x[bare]].T.astype(float)
    assert bare.sum() > 100
    assert (green < 1.1 * np.maximum(blue, red)).all()  # no grass


def test_no_vehicle_appears_in_view_or_hops_between_lanes(village):
    views = [View.through(viewpoint) for viewpoint in village.viewpoints]
    for drive in village.drives:
        assert not drive.first_frame or not any(v.contains(drive.poses[:1, :2])[0] for v in views)
        assert (np.linalg.norm(np.diff(drive.poses[:, :2], axis=0), axis=1) < 2.5).all()


def test_visits_found_by_geometry_are_those_filmed_and_a_return_is_a_new_one(village, tmp_path):
    viewpoint = village.viewpoints[1]
    centre = village.network.junctions[viewpoint.junction].at
    heading = np.radians(viewpoint.heading_deg)
    across_m = np.r_[np.arange(-30, 60, 2), np.arange(60, -30, -2)]
    points = centre + across_m[:, None] * (np.cos(heading), -np.sin(heading))
    drive = Drive(village.drives[0].vehicle, 0, np.column_stack([points, 0 * across_m - heading]))
    short = replace(village, drives=(drive,), scenario=replace(village.scenario, length_s=9))
    (filmed,) = film_camera(short, viewpoint, tmp_path, lambda frames: None).values()
    track = Track("v", village.scenario.start_s + np.arange(90) / 10, points)
    computed = Passages([track]).visits({"c": View.through(viewpoint)})
    assert len(filmed) == 2
    for seen, found in zip(filmed, computed, strict=True):
        assert (found.enter_s, found.leave_s) == pytest.approx(
            (seen.enter_s, seen.leave_s), abs=0.5
        )


def test_a_films_history_is_earlier_and_has_the_same_cameras(town):
    record = record_history(demo_scenario(), 100, filmed=True)
    assert max(visit.leave_s for visit in record.visits) < DEMO_START.timestamp()
    headings = [camera.heading_deg for camera in record.site_map.cameras]
    assert headings == [view.heading_deg for view in town.viewpoints]
    assert not {v.vehicle for v in record.visits} & {drive.vehicle.id for drive in town.drives}
