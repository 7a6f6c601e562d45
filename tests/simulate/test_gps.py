"""GPS traces as visits, cameras and links."""

import csv
import json

import pytest
from pyproj import Geod

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera
from tracer_core.simulate.gps import trace_visits
from tracer_core.simulate.networks import traffic_from_traces

START_S = 1_780_000_000


def at(east_m, north_m=0):
    """Longitude and latitude, from the middle junction of the village."""
    longitude, latitude, _ = Geod(ellps="WGS84").fwd(8.006, 50, 90, east_m)
    return Geod(ellps="WGS84").fwd(longitude, latitude, 0, north_m)[:2]


CAMERAS = [Camera("gate", "Gate", 50, 8.006), Camera("unplaced", "Unplaced")]
EASTWARD = [at(east_m) for east_m in range(-375, 400, 150)]  # 10 m/s, with no point in view


def polylines(folder, *lines):
    with (folder / "trips.csv").open("w", newline="") as file:
        rows = [(f"t{n}", START_S, False, json.dumps(line)) for n, line in enumerate(lines)]
        csv.writer(file).writerows([("TRIP_ID", "TIMESTAMP", "MISSING_DATA", "POLYLINE"), *rows])
    return folder / "trips.csv"


def stays(path):
    visits = trace_visits(path, CAMERAS)
    return [
        (v.vehicle, round(v.enter_s - START_S, 1), round(v.leave_s - START_S, 1)) for v in visits
    ]


def test_a_visit_is_interpolated_between_points_on_either_side(tmp_path):
    assert stays(polylines(tmp_path, EASTWARD, [])) == [("t0", 33.5, 41.5)]


def test_a_trace_on_the_next_street_is_not_a_visit(tmp_path):
    assert not stays(polylines(tmp_path, [at(-75, 45), at(75, 45)]))


def test_coming_back_is_a_second_visit(tmp_path):
    line = [at(-75), at(75), at(225), at(75), at(-75)]
    assert stays(polylines(tmp_path, line)) == [("t0", 3.5, 11.5), ("t0", 48.5, 56.5)]


def test_a_glitch_neither_makes_a_visit_nor_hides_one(tmp_path):
    passing = [at(east_m) for east_m in range(-600, 601, 150)]
    passing[4] = at(0, 9000)
    distant = [at(east_m, 5000) for east_m in range(-600, 601, 150)]
    distant[4] = at(0)
    assert stays(polylines(tmp_path, passing, distant)) == [("t0", 56, 64)]


def test_a_polyline_may_be_longer_than_the_csv_modules_limit(tmp_path):
    limit = csv.field_size_limit()
    assert stays(polylines(tmp_path, EASTWARD + EASTWARD[-1:] * 6000)) == [("t0", 33.5, 41.5)]
    assert csv.field_size_limit() == limit


def test_a_plain_table_is_sorted_and_not_interpolated_across_a_long_gap(tmp_path):
    rows = [("10:00:20", 100), ("10:00:00", -100), ("12:00:00", -100), ("12:00:20", 100)]
    lines = [f"van;2026-05-04 {time};{at(m)[1]};{at(m)[0]}" for time, m in rows]
    no_fix = "van;2026-05-04 10:00:10;;"
    (tmp_path / "log.csv").write_text("\n".join(["Vehicle;Time;Lat;Lon", *lines, no_fix]))
    visits = trace_visits(tmp_path / "log.csv", CAMERAS, "Europe/Berlin")
    eight_utc_s = 1_777_881_600
    assert [(v.vehicle, round(v.enter_s) - eight_utc_s) for v in visits] == [
        ("van", 6),
        ("van/2", 7206),
    ]


def test_cameras_go_at_the_junctions_that_traces_pass(tmp_path, village_osm):
    record = traffic_from_traces(polylines(tmp_path, EASTWARD[2:]), village_osm, 2)
    middle, east = sorted(record.site_map.cameras, key=lambda camera: camera.longitude)
    assert (middle.longitude, east.longitude) == pytest.approx((8.006, 8.009), abs=1e-5)
    assert [(link.source, link.target) for link in record.site_map.links] == [(middle.id, east.id)]
    with pytest.raises(TracerError, match="too few for 3"):
        traffic_from_traces(tmp_path / "trips.csv", village_osm, 3)


def test_with_no_roads_the_busiest_place_is_where_traces_cross_not_where_one_waits(tmp_path):
    waiting = [at(900, 900)] * 200
    path = polylines(tmp_path, EASTWARD, [at(0, -300), at(0, 0), at(0, 300)], waiting)
    (camera,) = traffic_from_traces(path, None, 1).site_map.cameras
    assert Geod(ellps="WGS84").inv(camera.longitude, camera.latitude, *at(0))[2] < 30


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "is empty"),
        ("a,b\n1,2", "no column called"),
        ("vehicle,time,latitude,longitude\n", "holds no traces"),
        ("vehicle,time,latitude,longitude\na,noon,50,8", "line 2"),
        ('TIMESTAMP,POLYLINE\n1780000000,"[[8,50],[8"', "line 2: POLYLINE"),
        ('TIMESTAMP,MISSING_DATA,POLYLINE\n1780000000,True,"[[8,50],[8,50]]"', "holds no traces"),
        ('TIMESTAMP,POLYLINE\n1780000000,"[[8,50],[9,50]]"', "can be followed"),
    ],
)
def test_unusable_traces_are_named_in_the_error(tmp_path, content, problem):
    (tmp_path / "log.csv").write_text(content)
    with pytest.raises(TracerError, match=problem) as error:
        traffic_from_traces(tmp_path / "log.csv", None, 1)
    assert "log.csv" in str(error.value)


def test_cameras_without_positions_cannot_take_traces(tmp_path):
    with pytest.raises(TracerError, match="No camera has a position"):
        trace_visits(polylines(tmp_path, EASTWARD), CAMERAS[1:])
