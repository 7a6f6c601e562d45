"""The paper's policies, run by the engine on scenes small enough to work out by hand."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from tracer_core.bench.search.runs import events_of, judge
from tracer_core.bench.search.scene import Appearance, Conditions, Scene
from tracer_core.bench.search.world import ScoreMatcher, TruthWorld
from tracer_core.model.control import SearchControl
from tracer_core.model.events import Outcome, Query, RoundDone
from tracer_core.model.network import Camera, Link, SiteMap, Visit
from tracer_core.model.trajectory import Trajectory
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.engine import search
from tracer_core.search.policies import policy_named
from tracer_core.search.published.schedule import GRAPH, SPATULA, TRACER, after_miss
from tracer_core.search.published.settings import Settings, default_horizon_s, default_settings
from tracer_core.search.published.traversal import Traversal

PUBLISHED = ("tracer", "spatula", "graph", "pp", "naive")
EXACT = Settings(window_s=5.0, alpha=0.75, start_quantile=0.0, batch_frames=1, round_frames=1000)
FORK = ("AB", "AC", "AD", "BA", "BE")


@pytest.fixture(autouse=True)
def unfailing_detector(monkeypatch):
    detected = property(lambda visit: (visit.detectable,) * (visit.stop - visit.first))
    monkeypatch.setattr(Appearance, "detected", detected)


def trip(*stops, vehicle="car"):
    return tuple(Visit(vehicle, camera, 1000.0 + a, 1000.0 + b) for camera, a, b in stops)


def network(links, *trips, predictor=None):
    cameras = tuple(Camera(id_, f"{id_} Street") for id_ in "ABCDE")
    site_map = SiteMap("site", "UTC", cameras, tuple(Link(*link) for link in links))
    history = [replace(v, vehicle=str(n)) for n, visits in enumerate(trips) for v in visits]
    return RouteNetwork(site_map, history, predictor)


def scene(*stops, **conditions):
    dwells = {camera: np.array([40]) for camera in "ABCDE"}
    return Scene(trip(*stops), dwells, Conditions(**conditions), seed=0)


def follow(scene, policy, network, horizon_s=60.0):
    started, *later = events_of(scene, policy, network, horizon_s)
    return Trajectory(started, later)


def traversal(strategy, **changes):
    return partial(Traversal, strategy=strategy, settings=replace(EXACT, **changes))


def hits(trajectory):
    moments = [hit.candidate.sighting.moment for hit in trajectory.hits]
    return [(moment.camera, round(moment.time_s - 1000, 1)) for moment in moments]


def shares(done):
    return {bar.camera: bar.probability for bar in done.belief.cameras}


class Certain:
    def next_cameras(self, path):
        return {"B": 0.05, "C": 0.4, "D": 0.05}


def test_the_first_update_of_the_papers_figure_6():
    updated = after_miss({"C7": 0.1, "C8": 0.8, "C9": 0.1}, "C8", alpha=0.75)
    assert updated == pytest.approx({"C7": 0.2, "C8": 0.6, "C9": 0.2})


def test_tracers_bars_start_at_the_predictors_and_shift_after_an_empty_window():
    found = follow(scene(("A", 0, 2)), traversal(TRACER), network(FORK, predictor=Certain()))
    before, after = found.rounds[:2]
    assert shares(before) == pytest.approx({"B": 0.1, "C": 0.8, "D": 0.1})
    read = after.probes[0].moment.camera
    assert shares(after)[read] == pytest.approx(0.75 * shares(before)[read])
    assert sum(shares(after).values()) == pytest.approx(1)


def test_spatula_keeps_the_local_frequencies_and_graph_an_even_share():
    history = [trip(("A", 0, 2), (to, 20, 24)) for to in "BBBC"]
    for strategy, expected in (
        (SPATULA, {"B": 0.75, "C": 0.25, "D": 0.0}),
        (GRAPH, dict.fromkeys("BCD", 1 / 3)),
    ):
        found = follow(scene(("A", 0, 2)), traversal(strategy), network(FORK, *history))
        assert [shares(done) for done in found.rounds[:4]] == [pytest.approx(expected)] * 4


@pytest.mark.parametrize(("strategy", "frames"), [(TRACER, 32), (SPATULA, 32), (GRAPH, 232)])
def test_reading_runs_from_the_predicted_arrival_to_the_matching_frame(strategy, frames):
    site = network(["AB"], trip(("A", 0, 2), ("B", 20, 24)))
    truth = scene(("A", 0, 2), ("B", 23, 27))
    run = judge(truth, events_of(truth, traversal(strategy), site, 60.0))
    # The query's frame, then B from 20.0 s (from 0.0 s for graph) to 23.0 s.
    assert (run.found, run.frames_to_last_sighting) == (1, frames)


def test_every_frame_of_a_batch_counts():
    site = network(["AB"], trip(("A", 0, 2), ("B", 20, 24)))
    found = follow(scene(("A", 0, 2), ("B", 20.1, 27)), traversal(TRACER, batch_frames=4), site)
    assert (hits(found), found.frames_examined) == ([("B", 20.1)], 5)


def test_a_vehicle_that_comes_before_the_predicted_time_is_still_found():
    site = network(["AB"], trip(("A", 0, 2), ("B", 40, 44)))
    assert hits(follow(scene(("A", 0, 2), ("B", 6, 8)), traversal(TRACER), site)) == [("B", 6.0)]


@pytest.mark.parametrize(("stride", "frames"), [(1, 1 + 3 * 600), (5, 1 + 3 * 120)])
def test_giving_up_reads_each_neighbour_to_the_horizon(stride, frames):
    found = follow(scene(("A", 0, 2)), traversal(TRACER, stride=stride), network(FORK))
    assert found.frames_examined == frames
    assert "60 seconds after A Street" in found.ended.reason
    assert "or been missed" in found.ended.reason


def test_a_visit_that_is_still_going_on_is_not_a_second_hit():
    overlapping = scene(("A", 0, 40), ("B", 10, 14))
    assert hits(follow(overlapping, traversal(GRAPH), network(["AB", "BA"]))) == [("B", 10.0)]


def test_a_vehicle_that_comes_back_is_a_second_hit():
    loop = scene(("A", 0, 15), ("B", 10, 14), ("A", 30, 34))
    found = follow(loop, traversal(GRAPH), network(["AB", "BA"]))
    assert hits(found) == [("B", 10.0), ("A", 30.0)]


def test_a_camera_with_no_footage_has_no_bar_and_costs_nothing():
    found = follow(scene(("A", 0, 2), cameras_off=1.0), traversal(TRACER), network(FORK))
    assert (found.frames_examined, shares(found.rounds[0])) == (1, {})


def test_the_seed_decides_the_order_of_cameras():
    def order(seed):
        truth = scene(("A", 0, 2))
        truth.seed = seed
        rounds = follow(truth, traversal(GRAPH), network(FORK)).rounds
        return [done.probes[0].moment.camera for done in rounds]

    assert order(1) == order(1) != order(2)


@pytest.mark.parametrize("name", PUBLISHED)
def test_each_policy_follows_a_route_with_no_history_or_horizon_and_can_pause_often(name):
    truth = scene(("A", 0, 2), ("B", 10, 14), ("E", 30, 34), others_per_frame=0.1)
    query = Query(1, "car", truth.query, name, 0, 0, "")
    world, matcher = TruthWorld(truth), ScoreMatcher(truth.conditions)
    events = list(search(query, policy_named(name), world, matcher, network(FORK), SearchControl()))
    found = Trajectory(events[0], events[1:])
    assert found.ended.outcome is Outcome.DONE
    assert [camera for camera, _ in hits(found)] == ["B", "E"]
    assert max(len(event.probes) for event in events if isinstance(event, RoundDone)) <= 8
    assert sum(len(done.probes) for done in found.rounds) == found.frames_examined


def test_naive_ignores_links_and_pp_skips_an_empty_road():
    truth = scene(("A", 0, 2), ("E", 10, 14))
    naive, pp = (follow(truth, policy_named(name), network(FORK)) for name in ("naive", "pp"))
    assert [camera for camera, _ in hits(naive) + hits(pp)] == ["E", "E"]
    assert naive.frames_examined == pytest.approx(3 * 700 + 100, abs=10)
    assert pp.frames_examined < naive.frames_examined / 3


def test_the_window_and_the_horizon_come_from_history():
    site = network(["AB"], *[trip(("A", 0, 2), ("B", 200, 210))] * 40)
    assert default_settings(site).window_s == pytest.approx(6.0)
    assert default_horizon_s(site, "A") == pytest.approx(200.0)
