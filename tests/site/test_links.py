from dataclasses import replace

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, Link, Road, SiteMap, Visit
from tracer_core.site.link_proposals import propose_links
from tracer_core.site.links import link_graph
from tracer_core.site.roads import read_roads

STEP_DEG = 0.001  # 111.3 m along the equator


def placed(*points):
    """Cameras a, b, c… at (east, north) steps from where the equator meets the meridian."""
    return tuple(
        Camera(id_, id_, north * STEP_DEG, east * STEP_DEG)
        for id_, (east, north) in zip("abcdefghijklmnop", points, strict=False)
    )


def proposed(cameras, history=(), roads=()):
    return propose_links(SiteMap("", "UTC", tuple(cameras), (), roads), history)


def two_way(pairs):
    return {Link(*ends) for pair in pairs.split() for ends in (pair, pair[::-1])}


@pytest.mark.parametrize(
    ("points", "pairs"),
    [
        ([(0, 0)], ""),
        ([(0, 0), (1, 0)], "ab"),
        ([(0, 0), (1, 0), (2, 0)], "ab bc"),
        ([(0, 0), (3, 0), (1, 0), (4, 0), (9, 0)], "ac cb bd de"),
        ([(0, 0), (0, 0), (0, 0)], "ab ac bc"),
        ([(0, 0), (0.05, 0), (1, 0), (2, 0)], "ab ac bc cd"),
        ([(0, 0), (1, 0), (0, 1), (1, 1)], "ab ac bd cd"),
    ],
    ids=["one", "two", "three in line", "five in line", "one spot", "one junction", "block"],
)
def test_neighbours_are_linked_both_ways(points, pairs):
    assert set(proposed(placed(*points))) == two_way(pairs)


@settings(max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(*[st.integers(0, 3) | st.floats(0, 90)] * 2), min_size=1, max_size=16))
def test_every_camera_can_be_reached(points):
    cameras = placed(*points)
    assert nx.is_strongly_connected(link_graph(SiteMap("", "UTC", cameras, proposed(cameras))))


def test_a_camera_without_a_position_is_linked_to_all():
    cameras = (*placed((0, 0), (1, 0), (2, 0)), Camera("x", "x"))
    assert set(proposed(cameras)) == two_way("ab bc xa xb xc")


def test_many_cameras_without_a_position_do_not_stop_a_large_list():
    unplaced = [Camera(str(number), "") for number in range(1000)]
    assert set(proposed((*placed((0, 0), (1, 0)), *unplaced))) == two_way("ab")


def test_a_move_in_the_history_adds_a_one_way_link():
    history = [Visit("v", "c", 30, 33), Visit("w", "a", 40, 43), Visit("v", "a", 0, 3)]
    links = proposed(placed((0, 0), (1, 0), (2, 0)), history)
    assert set(links) == two_way("ab bc") | {Link("a", "c")}


def test_a_vehicle_that_is_next_seen_a_day_later_adds_no_link():
    history = [Visit("v", "a", 0, 3), Visit("v", "c", 86_400, 86_403)]
    assert set(proposed(placed((0, 0), (1, 0), (2, 0)), history)) == two_way("ab bc")


def test_too_many_links_are_refused():
    with pytest.raises(TracerError, match="250,000 links"):
        proposed([Camera(str(number), "") for number in range(5000)])


def test_the_graph_has_every_camera_and_the_distances_that_are_known():
    cameras = (*placed((0, 0), (1, 0), (2, 0)), Camera("x", "x"))
    graph = link_graph(SiteMap("", "UTC", cameras, (Link("a", "b"), Link("x", "a"))))
    assert list(graph) == ["a", "b", "c", "x"]
    assert list(graph.edges(data="distance_m")) == [
        ("a", "b", pytest.approx(111.32, abs=0.01)),
        ("x", "a", None),
    ]


def road(*points, one_way=False):
    return Road(tuple((north * STEP_DEG, east * STEP_DEG) for east, north in points), "", one_way)


def test_a_road_links_cameras_in_its_own_order_and_not_across_a_river():
    cameras = placed((0, 0), (5, 0), (5, 1), (0, 1))
    hairpin = road((0, 0), (5, 0), (5, 1), (0, 1))
    assert set(proposed(cameras, roads=(hairpin,))) == two_way("ab bc cd")


def test_a_one_way_street_gives_one_way_links():
    street = road((0, 0), (2, 0), (4, 0), one_way=True)
    assert proposed(placed((0, 0), (2, 0), (4, 0)), roads=(street,)) == (Link(*"ab"), Link(*"bc"))


@pytest.mark.parametrize(("north", "pairs"), [(1, "ab bc ac"), (9, "ab bc")])
def test_a_way_round_a_camera_counts_unless_it_is_much_longer(north, pairs):
    roads = road((0, 0), (2, 0), (8, 0), (10, 0)), road((2, 0), (5, north), (8, 0))
    assert set(proposed(placed((0, 0), (5, 0), (10, 0)), roads=roads)) == two_way(pairs)


def test_a_camera_beyond_the_roads_is_linked_to_its_neighbour():
    cameras = placed((0, 0), (2, 0), (9, 0))
    assert set(proposed(cameras, roads=(road((0, 0), (2, 0)),))) == two_way("ab bc")


def test_a_camera_is_linked_to_the_next_one_along_its_view():
    a, b, c = placed((0, 0), (2, 1.5), (4, 0))
    assert set(proposed((a, b, c))) == two_way("ab bc")
    assert set(proposed((replace(a, heading_deg=90), b, c))) == two_way("ab bc ac")


OSM = """<osm><node id="1" lat="1" lon="2"/><node id="2" lat="1" lon="3"/>
<way id="1"><nd ref="9"/><nd ref="1"/><nd ref="2"/>
<tag k="highway" v="primary"/><tag k="oneway" v="-1"/><tag k="name" v="Rua"/></way>
<way id="2"><nd ref="1"/><nd ref="2"/><tag k="highway" v="footway"/></way></osm>"""
OVERPASS = """{"elements": [{"type": "way", "id": 1, "nodes": [2, 1],
"geometry": [{"lat": 1, "lon": 3}, {"lat": 1, "lon": 2}],
"tags": {"highway": "motorway", "name": "Rua"}}]}"""
GEOJSON = """{"geometry": {"type": "LineString", "coordinates": [[3, 1], [2, 1]]},
"properties": {"NAME": "Rua", "oneway": true}}"""


@pytest.mark.parametrize("text", [OSM, OVERPASS, GEOJSON], ids=["osm", "overpass", "geojson"])
def test_roads_read_the_same_in_each_format(tmp_path, text):
    (path := tmp_path / "roads").write_text(text)
    assert read_roads(path) == (Road(((1, 3), (1, 2)), "Rua", one_way=True),)
    with pytest.raises(TracerError, match=r"km from the nearest camera.*swapped"):
        read_roads(path, [Camera("a", "a", 2.5, 1)])


@pytest.mark.shared_data
def test_links_from_portos_roads_cover_the_taxis_moves(shared_data, tracer_program):
    porto = shared_data / "porto"
    files = "--traces", porto / "taxi_trips.csv", "--roads", porto / "roads_overpass.json"
    score = tracer_program.json("bench", "links", *files)["roads"]
    assert score["with_one_skipped"] >= 0.95
    assert score["links_per_camera"] < 8
