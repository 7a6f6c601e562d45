import math
from dataclasses import replace

import pytest

from tests.search.street import town
from tracer_core.model.ground import Ground
from tracer_core.model.network import Road
from tracer_core.routes.geometry import Geometry


def way(*roads):
    ground = Ground(48.0, 11.0)
    lines = tuple(Road(tuple(ground.degrees(*point) for point in road)) for road in roads)
    site_map = town({"a": (0, 0), "b": (200, 0)}, "ab")
    return Geometry(replace(site_map, roads=lines)).way("a", "b")


def test_with_no_roads_the_way_is_the_straight_line_and_is_doubted():
    straight = way()
    assert 200 < straight.distances_m[0] < 260
    assert straight.leaving.degrees == pytest.approx((90,), abs=0.1)
    assert not straight.leaving.is_sure


def test_a_bent_road_gives_its_own_length_and_bearings():
    bent = way([(0, 0), (100, 100), (200, 0)])
    assert bent.distances_m == pytest.approx((200 * math.sqrt(2),), abs=3)
    assert bent.leaving.degrees == pytest.approx((45,), abs=3)
    assert bent.entering.degrees == pytest.approx((135,), abs=3)


def test_each_of_two_roads_between_the_cameras_is_a_way_to_go():
    both = way([(0, 0), (0, -80), (200, -80), (200, 0)], [(0, 0), (200, 0)])
    assert both.distances_m == pytest.approx((200, 360), abs=3)
    assert both.leaving.degrees == pytest.approx((90, 180), abs=3)


def test_roads_that_do_not_join_the_cameras_are_passed_over():
    assert way([(0, 0), (0, 90)], [(200, 0), (200, 90)]) == way()
