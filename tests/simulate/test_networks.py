"""Cameras, links and traffic on road networks of each kind."""

from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
import pytest

from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.simulate.networks import (
    DEFAULT_SKEW,
    Grid,
    record_history,
    road_scenario,
    simulate_traffic,
)
from tracer_core.simulate.road_files import build_network
from tracer_core.simulate.siting import busiest_apart, watched_junctions
from tracer_core.simulate.traffic import flows
from tracer_core.simulate.trips import Demand, Journeys, plan_trips

STRAIGHT_ROAD = """<OpenDRIVE><header revMajor="1" revMinor="4">{}</header>
<road length="100" id="1" junction="-1"><planView>
<geometry s="0" x="500000" y="0" hdg="0" length="100"><line/></geometry></planView>
<lanes><laneSection s="0"><center><lane id="0" type="none"/></center><right>
<lane id="-1" type="driving"><width sOffset="0" a="3.5" b="0" c="0" d="0"/></lane>
</right></laneSection></lanes></road></OpenDRIVE>"""


def network_of(source, folder):
    return build_network(source, folder, lambda: None)


def routes(record):
    return [list(visits) for _, visits in groupby(record.visits, lambda visit: visit.vehicle)]


@pytest.fixture(scope="module")
def grid():
    return simulate_traffic(Grid(4, 3), trips=80, skew=0.5, seed=3)


def test_a_grid_has_a_camera_at_each_junction_linked_to_its_neighbours(grid):
    assert len(grid.site_map.cameras) == 12
    assert len(grid.site_map.links) == 2 * (3 * 3 + 4 * 2)
    assert all(camera.heading_deg is None for camera in grid.site_map.cameras)


def test_trips_take_short_routes_at_town_speeds(grid):
    assert len(routes(grid)) == 80
    for route in routes(grid):
        assert 3 <= len(route) <= 6 + 4  # corner to corner, and round a block for want of U-turns
        # 80 to 200 m lie between two views, and the limit is 11 m/s.
        assert all(4 < after.enter_s - before.leave_s < 90 for before, after in pairwise(route))


def test_vehicles_drive_through_a_view_in_seconds_or_wait_in_it_at_a_signal(grid):
    in_view_s = [visit.leave_s - visit.enter_s for visit in grid.visits]
    assert 3 < min(in_view_s) < 50 / 11 * 1.1
    assert 15 < max(in_view_s) < 100


def test_the_seed_sets_the_traffic_and_not_the_cameras(grid):
    assert simulate_traffic(Grid(4, 3), trips=80, skew=0.5, seed=3) == grid
    other = simulate_traffic(Grid(4, 3), trips=80, skew=0, seed=4)
    assert other.site_map == grid.site_map
    assert other.visits != grid.visits


@pytest.mark.parametrize(("skew", "least", "most"), [(DEFAULT_SKEW, 0.75, 0.86), (0, 0.1, 0.2)])
def test_the_default_skew_puts_four_trips_in_five_at_a_tenth_of_places(tmp_path, skew, least, most):
    demand, rng = Demand(skew=skew, min_junctions=1), np.random.default_rng(1)
    network = network_of(Grid(5, 5), tmp_path)
    trips = plan_trips(Journeys(network, network.junctions, [], demand, rng), demand, 2000, rng)
    for end in (0, 1):
        places = Counter(trip.between_m[end] for trip in trips)
        assert least < sum(count for _, count in places.most_common(30)) / 2000 < most


def test_trips_caught_in_a_jam_are_left_out():
    scenario = replace(road_scenario(Grid(3, 3), 0, 1, None), demand=Demand(5, 0, 3))
    record = record_history(scenario, 300, filmed=False)
    assert 100 < len(routes(record)) < 300
    assert max(visit.leave_s - visit.enter_s for visit in record.visits) < 200


@pytest.mark.parametrize(
    ("east_m", "sound"),
    [
        ([0, *[10] * 60, 20], True),
        ([0, *[10] * 130, 20], False),
        ([0, *[10] * 130], False),
        ([0, 10, 400, 410], False),
    ],
)
def test_a_red_light_is_traffic_but_a_jam_or_a_jump_is_not(east_m, sound):
    points = np.column_stack([east_m, np.zeros(len(east_m))])
    assert flows(np.arange(len(east_m), dtype=float), points) is sound


def test_cameras_go_to_busy_places_but_not_side_by_side():
    points = np.array([(0.0, 0), (10, 0), (500, 0), (1000, 0)])
    assert busiest_apart(points, np.array([9.0, 10, 1, 5]), 2, 50) == [1, 3]
    assert busiest_apart(points, np.array([9.0, 10, 1, 5]), 4, 50) == [0, 1, 2, 3]


@pytest.mark.parametrize("form", ["village_osm", "village_json"])
def test_openstreetmap_cameras_stand_on_its_junctions_and_obey_one_way_streets(request, form):
    site_map = simulate_traffic(request.getfixturevalue(form), trips=20, skew=0, seed=1).site_map
    west, middle, east = sorted(site_map.cameras, key=lambda camera: camera.longitude)
    assert [(c.latitude, c.longitude) for c in (west, middle, east)] == [
        pytest.approx((50, longitude), abs=1e-5) for longitude in (8.003, 8.006, 8.009)
    ]
    assert middle.name == "High St / Mühlweg"
    pairs = [(west, middle), (middle, west), (middle, east), (east, middle), (east, west)]
    assert {(link.source, link.target) for link in site_map.links} == {
        (source.id, target.id) for source, target in pairs
    }
    assert {road.name for road in site_map.roads} == {"High St", "Mühlweg", "Loop Rd"}


def test_the_converter_never_sees_what_a_file_refers_to(village_osm, tmp_path):
    (tmp_path / "local.dtd").write_text("not a DTD: reading it would fail the conversion")
    doctype = f'<!DOCTYPE osm SYSTEM "{(tmp_path / "local.dtd").as_uri()}">'
    (tmp_path / "with.osm").write_text(doctype + village_osm.read_text("utf-8"), "utf-8")
    assert len(network_of(tmp_path / "with.osm", tmp_path).crossroads()) == 3
    assert "local.dtd" not in (tmp_path / "roads.osm").read_text("utf-8")


def test_opendrive_lies_where_its_projection_puts_it(tmp_path):
    reference = "<geoReference>+proj=utm +zone=32 +datum=WGS84</geoReference>"
    (tmp_path / "road.xodr").write_text(STRAIGHT_ROAD.format(reference))
    network = network_of(tmp_path / "road.xodr", tmp_path)
    # UTM zone 32 has 500 km east and 0 km north where 9° E meets the equator.
    start = network.placement.degrees(network.lanes[0].centre_line)[0]
    assert start == pytest.approx((0, 9), abs=1e-4)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (None, "Cannot read"),
        (b" \n", "it is empty"),
        (b"id,name\n1,a", "not a road network"),
        (b"\x89PNG\r\n\x1a\n\x00", "not a road network"),
        (b"<html/>", "it holds <html>"),
        (b'{"type": "FeatureCollection", "features": []}', "not a road network"),
        (b'{"elements": []}', "no roads for cars"),
        (b'<osm><node id="1" lat="north" lon="8"/></osm>', "not a road network"),
        (b"<OpenDRIVE/>", "not a road network"),
        (STRAIGHT_ROAD.format("").encode(), "no junction"),
    ],
)
def test_a_file_without_usable_roads_is_named_in_the_error(tmp_path, content, problem):
    if content:
        (tmp_path / "mine.xodr").write_bytes(content)
    with pytest.raises(TracerError, match=problem) as error:
        simulate_traffic(tmp_path / "mine.xodr", trips=5, seed=1)
    assert "mine.xodr" in str(error.value)


def test_cancelling_stops_the_simulator():
    def cancel(progress):
        if progress.stage == "Simulating traffic":
            raise Cancelled

    with pytest.raises(Cancelled):
        simulate_traffic(Grid(2, 2), trips=5, seed=1, on_progress=cancel)


@pytest.mark.shared_data
@pytest.mark.parametrize(("name", "cameras"), [("Town05", 21), ("Town07", 20)])
def test_carla_towns_get_as_many_cameras_as_in_the_paper(shared_data, tmp_path, name, cameras):
    network = network_of(shared_data / "towns" / f"{name}.xodr", tmp_path)
    assert len(watched_junctions(network, None)) == cameras
    assert any(junction.signals for junction in network.junctions.values())
