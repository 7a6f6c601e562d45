from dataclasses import replace

import pytest

from tests.routes.traffic import TWO_FLOWS, links_of, trips_along
from tracer_core.model.trips import recency_weights
from tracer_core.routes.predictor import LocalFrequency, NGram, PublishedFrequency

CROSSING = links_of("axa", "bxb", "cxc", "dxd")
calibrated = pytest.mark.parametrize("kind", [LocalFrequency, NGram])


def test_a_trip_weighs_half_after_four_weeks_and_never_under_a_tenth():
    trips = [trips_along("ax", days_ago=days)[0] for days in (528, 500, 556, 4000)]
    assert recency_weights(trips) == pytest.approx([0.5, 1, 0.25, 0.1])
    assert len(recency_weights([])) == 0


def test_trips_mirrored_in_time_keep_their_weights():
    trips = trips_along("axb") + trips_along("ax", days_ago=30)
    mirrored = [
        tuple(replace(v, enter_s=-v.leave_s, leave_s=-v.enter_s) for v in reversed(trip))
        for trip in trips
    ]
    assert recency_weights(mirrored) == pytest.approx(recency_weights(trips))


def test_the_published_frequency_is_each_neighbours_count_over_their_total():
    predictor = PublishedFrequency(CROSSING, trips_along("bxa", "cxa", "dxa", "axb", "cx"))
    assert predictor.next_cameras("ax") == {"a": 0.75, "b": 0.25, "c": 0, "d": 0}


def test_the_published_frequency_is_even_with_no_history():
    assert PublishedFrequency(CROSSING, []).next_cameras("x") == dict.fromkeys("abcd", 0.25)
    assert PublishedFrequency(links_of("ab"), []).next_cameras("b") == {}


@calibrated
def test_with_no_history_links_share_evenly_but_for_the_u_turn(kind):
    shares = kind(CROSSING, []).next_cameras("ax")
    assert shares["b"] == shares["c"] == shares["d"] > 5 * shares["a"] > 0
    assert 0.5 < sum(shares.values()) < 1


@calibrated
def test_nothing_follows_a_camera_with_no_way_out(kind):
    assert kind(links_of("ab"), trips_along("ab")).next_cameras("ab") == {}


@calibrated
def test_ample_history_gives_the_true_odds_and_rules_out_no_link(kind):
    trips = trips_along(*["axb"] * 600, *["axc"] * 300, *["ax"] * 100)
    shares = kind(CROSSING, trips).next_cameras("ax")
    assert shares == pytest.approx({"a": 0, "b": 0.6, "c": 0.3, "d": 0}, abs=0.01)
    assert min(shares.values()) > 0


@calibrated
def test_one_trip_only_tilts_the_odds(kind):
    shares = kind(CROSSING, trips_along("axb")).next_cameras("ax")
    assert shares["c"] < shares["b"] < 0.6


@calibrated
def test_an_observed_move_is_offered_though_it_is_no_link(kind):
    assert set(kind(CROSSING, trips_along("ab")).next_cameras("a")) == {"x", "b"}


@pytest.mark.parametrize("kind", [PublishedFrequency, LocalFrequency, NGram])
def test_recent_traffic_outweighs_more_of_the_old(kind):
    trips = trips_along(*["axb"] * 60, days_ago=90) + trips_along(*["axc"] * 20)
    shares = kind(CROSSING, trips).next_cameras("ax")
    assert shares["c"] > 2 * shares["b"]


def test_an_n_gram_tells_flows_apart_and_backs_off_for_an_approach_never_seen():
    predictor = NGram(CROSSING, trips_along(*["axb", "cxd"] * 200))
    assert predictor.next_cameras("ax")["b"] > 0.97 < predictor.next_cameras("cx")["d"]
    assert predictor.next_cameras("x")["b"] == pytest.approx(0.5, abs=0.01)
    assert predictor.next_cameras("bx")["d"] > 0.8


@pytest.mark.parametrize(("order", "share"), [(2, 0.5), (3, 0.5), (4, 0.5), (5, 1)])
def test_an_n_gram_remembers_one_camera_fewer_than_its_order(order, share):
    predictor = NGram(links_of(*TWO_FLOWS), trips_along(*TWO_FLOWS * 200), order)
    assert predictor.next_cameras("axyz")["c"] == pytest.approx(share, abs=0.02)
