import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, Link, SiteMap, Visit
from tracer_core.site.link_proposals import propose_links
from tracer_core.site.links import link_graph

STEP_DEG = 0.001  # 111.3 m along the equator


def placed(*points):
    """Cameras a, b, c… at (east, north) steps from where the equator meets the meridian."""
    return tuple(
        Camera(id_, id_, north * STEP_DEG, east * STEP_DEG)
        for id_, (east, north) in zip("abcdefghijklmnop", points, strict=False)
    )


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
    assert set(propose_links(placed(*points))) == two_way(pairs)


@settings(max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(*[st.integers(0, 3) | st.floats(0, 90)] * 2), min_size=1, max_size=16))
def test_every_camera_can_be_reached(points):
    cameras = placed(*points)
    assert nx.is_strongly_connected(link_graph(SiteMap("", "UTC", cameras, propose_links(cameras))))


def test_a_camera_without_a_position_is_linked_to_all():
    cameras = (*placed((0, 0), (1, 0), (2, 0)), Camera("x", "x"))
    assert set(propose_links(cameras)) == two_way("ab bc xa xb xc")


def test_a_move_in_the_history_adds_a_one_way_link():
    history = [Visit("v", "c", 30, 33), Visit("w", "a", 40, 43), Visit("v", "a", 0, 3)]
    links = propose_links(placed((0, 0), (1, 0), (2, 0)), history)
    assert set(links) == two_way("ab bc") | {Link("a", "c")}


def test_too_many_links_are_refused():
    with pytest.raises(TracerError, match="250,000 links"):
        propose_links([Camera(str(number), "") for number in range(5000)])


def test_the_graph_has_every_camera_and_the_distances_that_are_known():
    cameras = (*placed((0, 0), (1, 0), (2, 0)), Camera("x", "x"))
    graph = link_graph(SiteMap("", "UTC", cameras, (Link("a", "b"), Link("x", "a"))))
    assert list(graph) == ["a", "b", "c", "x"]
    assert list(graph.edges(data="distance_m")) == [
        ("a", "b", pytest.approx(111.32, abs=0.01)),
        ("x", "a", None),
    ]
