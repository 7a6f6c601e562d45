from dataclasses import replace

import numpy as np
import pytest

from tests.search.street import START_S, Pass, Street, drive, road, town
from tracer_core.model.events import HitWithdrawn, Outcome, Scope
from tracer_core.model.network import Camera, Visit
from tracer_core.model.trajectory import Trajectory

CROSSING = {"x": (0, 0), "n": (0, 150), "e": (150, 0), "s": (0, -150), "w": (-150, 0)}


def others(cameras, until_s=200):
    random = np.random.default_rng(0)
    return [
        Pass(camera, enter_s, enter_s + 4, "other", lane=random.choice([-1, 1]))
        for camera in cameras
        for enter_s in np.arange(-60, until_s, 9) + random.uniform(0, 4)
    ]


def test_follows_a_vehicle_through_other_traffic_with_no_history():
    route = drive("abcde")
    street = Street(road(), route + others("abcde"))
    trajectory = street.follow()
    assert street.passes_hit(trajectory) == route[1:]
    assert trajectory.ended.outcome is Outcome.DONE


@pytest.mark.parametrize(
    ("scope", "found"), [({}, "abde"), ({"backward": False}, "de"), ({"forward": False}, "ab")]
)
def test_searches_both_ways_unless_told_otherwise(scope, found):
    street = Street(road(), drive("abcde"))
    assert "".join(each.camera for each in street.passes_hit(street.follow(2, **scope))) == found


def test_counts_each_frame_once_and_reads_none_twice():
    street = Street(road(), drive("abcde") + others("abcde"))
    trajectory = street.follow(2)
    probed = [probe.moment for done in trajectory.rounds for probe in done.probes]
    assert probed == street.examined
    assert len(set(probed)) == len(probed) == trajectory.frames_examined


def test_the_same_query_gives_the_same_events():
    first, second = (list(Street(road(), drive("abcd") + others("abcd")).events()) for _ in "12")
    assert first[:-1] == second[:-1]


def test_the_bars_always_sum_to_one():
    for done in Street(road(), drive("abc") + others("abcde")).follow(1).rounds:
        bars = sum(camera.probability for camera in done.belief.cameras)
        assert bars + done.belief.elsewhere + done.belief.not_seen_again == pytest.approx(1)


def test_proposes_nothing_when_only_other_vehicles_pass():
    trajectory = Street(road(), drive("c") + others("abcde")).follow()
    assert trajectory.hits == []
    assert "may have stopped" in trajectory.ended.reason
    assert 0 < trajectory.ended.unexamined < 0.05


@pytest.mark.parametrize("footage", [[], [(-900, 10), (40, 900)]], ids=["off", "gap"])
def test_carries_on_past_a_camera_without_footage_and_asks_for_it(footage):
    route = drive("abcd")
    street = Street(road(), route, {"b": footage})
    trajectory = street.follow(backward=False)
    assert street.passes_hit(trajectory) == route[2:]
    wanted = trajectory.ended.wanted[0]
    assert wanted.camera == "b"
    assert wanted.probability > 0.8
    assert wanted.span.start_s < START_S + 16
    assert START_S + 20 < wanted.span.end_s < START_S + 90


def test_asks_first_for_the_camera_that_history_makes_likelier():
    history = [
        Visit(str(n), camera, START_S - 5000 + 50 * n + enter_s, START_S - 4996 + 50 * n + enter_s)
        for n in range(40)
        for camera, enter_s in (("x", 0), ("n" if n % 4 else "e", 16))
    ]
    street = Street(town(CROSSING, "xn xe xs xw"), drive("x"), {"n": [], "e": []}, history)
    wanted = street.follow(backward=False).ended.wanted
    assert [each.camera for each in wanted] == ["n", "e"]


def test_carries_on_past_a_camera_that_missed_the_vehicle():
    route = [each for each in drive("abcd") if each.camera != "b"]
    street = Street(road(), route)
    assert street.passes_hit(street.follow()) == route[1:]


def test_looks_between_two_hits_for_a_glimpse_that_sampling_skipped():
    route = [Pass("a", 0, 4), Pass("b", 17.3, 18.2), Pass("c", 28, 40, wait_s=8)]
    street = Street(road("abc"), route)
    assert street.passes_hit(street.follow()) == route[1:]


@pytest.mark.parametrize("cameras", ["abcdab", "ababa"], ids=["loop", "u-turns"])
def test_finds_each_return_to_a_camera(cameras):
    block = town({"a": (0, 0), "b": (150, 0), "c": (150, 150), "d": (0, 150)}, "ab bc cd da")
    route = drive(cameras)
    street = Street(block, route)
    assert street.passes_hit(street.follow()) == route[1:]


def test_finds_a_visit_that_lies_within_another_cameras_view():
    route = [Pass("a", 0, 10), Pass("b", 3, 7)]
    street = Street(road("ab", apart_m=20, heading_deg=0.0), route)
    assert street.passes_hit(street.follow(backward=False)) == route[1:]


def test_waits_out_a_vehicle_that_parks_in_view():
    route = [Pass("a", 0, 4), Pass("b", 16, 1220, wait_s=1200), Pass("c", 1232, 1236)]
    street = Street(road(), route)
    trajectory = street.follow(backward=False)
    assert street.passes_hit(trajectory) == route[1:]
    assert trajectory.hits[0].candidate.seen.end_s > START_S + 1210


def test_says_when_the_footage_ends_with_the_vehicle_in_view():
    route = [Pass("a", 0, 4), Pass("b", 16, 1220, wait_s=1200)]
    street = Street(road("ab"), route, {"a": [(-60, 300)], "b": [(-60, 300)]})
    assert "footage of B ends with it in view" in street.follow().ended.reason


def test_a_twin_that_was_parked_there_all_along_is_no_hit():
    parked = Pass("b", -600, 600, "twin", wait_s=1196)
    assert Street(road(), [Pass("a", 0, 4), parked]).follow().hits == []


def test_timing_tells_a_twin_from_the_vehicle():
    route, twin = drive("ab"), Pass("b", 27, 31, "twin", lane=1)
    street = Street(road("ab"), [*route, twin])
    trajectory = street.follow(backward=False)
    assert street.passes_hit(trajectory) == route[1:]


def test_the_better_likeness_beats_the_first_one_met():
    true, similar = Pass("b", 19, 24), Pass("b", 13, 19, "similar", lane=1)
    street = Street(road("ab"), [Pass("a", 0, 4), similar, true])
    trajectory = street.follow(backward=False)
    assert street.passes_hit(trajectory) == [true]
    runner_up = trajectory.candidates[trajectory.hits[0].runners_up[0].candidate]
    assert street.pass_of(runner_up.sighting) == similar


def test_a_runner_up_replaces_the_hit_when_only_its_trail_goes_on():
    places = {"x": (0, 0), "n": (0, 150), "m": (0, 300), "e": (150, 0), "f": (300, 0)}
    route = [Pass("x", 0, 4), Pass("e", 16, 20, ratio=15), Pass("f", 32, 36)]
    street = Street(town(places, "xn nm xe ef"), [*route, Pass("n", 16, 20, "similar", ratio=25)])
    started, *later = street.events(scope=Scope(backward=False))
    assert any(isinstance(event, HitWithdrawn) for event in later)
    assert street.passes_hit(Trajectory(started, later)) == route[1:]


def test_a_poor_view_is_accepted_once_the_next_camera_shows_the_vehicle_well():
    route = [Pass("a", 0, 4), Pass("b", 16, 20, ratio=0.2), Pass("c", 32, 36)]
    street = Street(road("abc"), route)
    assert street.passes_hit(street.follow()) == route[1:]


@pytest.mark.parametrize(("toward", "camera"), [((1, 0), "e"), ((0, -1), "n"), ((-1, 0), "w")])
def test_the_direction_it_left_in_decides_between_twins(toward, camera):
    twins = [
        Pass(each, 16, 20, "twin", toward=way)
        for each, way in (("e", (1, 0)), ("n", (0, -1)), ("w", (-1, 0)))
    ]
    crossing = town(CROSSING, "xn xe xs xw", heading_deg=0.0)
    street = Street(crossing, [Pass("x", 0, 4, toward=toward), *twins])
    assert [hit.camera for hit in street.passes_hit(street.follow(backward=False))] == [camera]


def test_history_spares_frames():
    history = [
        Visit(str(n), each.camera, START_S + each.enter_s, START_S + each.leave_s)
        for n in range(30)
        for each in drive("xw", start_s=-9000 + 100 * n, travel_s=40)
    ]
    street = Street(town(CROSSING, "xn xe xs xw"), drive("xw", travel_s=40))

    def frames_to_hit(street):
        rounds = street.follow(backward=False).rounds
        return next(r.frames_examined for r in rounds if r.hop == 2)

    assert frames_to_hit(replace(street, history=history)) < frames_to_hit(street) / 3


def test_a_fair_likeness_suffices_where_it_shows_just_as_it_leaves_an_unplaced_camera():
    unplaced = road("ab")
    unplaced = replace(unplaced, cameras=tuple(Camera(c.id, c.name) for c in unplaced.cameras))
    route = [Pass("a", 0, 3), Pass("b", 2.8, 4, ratio=3)]
    street = Street(unplaced, route)
    assert street.passes_hit(street.follow(backward=False)) == route[1:]
