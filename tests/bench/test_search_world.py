"""Ground truth behaves as the benchmark says it does, and gives no answer away."""

from itertools import groupby

import numpy as np
import pytest
from scipy.stats import norm

from tracer_core.bench.search.scene import Conditions, Scene
from tracer_core.bench.search.world import ScoreMatcher, TruthWorld
from tracer_core.model.network import Visit
from tracer_core.model.recording import Span

DWELLS = {f"c{number}": np.array([20, 60]) for number in range(400)}
START_S = 1_780_000_000.0


def scene(visits=2, dwell_s=4.0, seed=0, **conditions):
    entries_s = (START_S + number * (dwell_s + 10) for number in range(visits))
    trip = tuple(Visit("car", f"c{n % 400}", at, at + dwell_s) for n, at in enumerate(entries_s))
    return Scene(trip, DWELLS, Conditions(**conditions), seed)


def watch(world, camera, seconds, step=1):
    times_s, _ = world.frames(camera, Span(START_S, START_S + seconds))
    return world.examine([world.locate(camera, time_s) for time_s in times_s[::step]])[::step]


def test_there_are_ten_frames_a_second_at_one_cost_long_after_the_trip():
    times_s, costs = TruthWorld(scene()).frames("c7", Span(START_S + 7200, START_S + 7203))
    assert times_s - START_S - 7200 == pytest.approx(np.arange(30) / 10, abs=1e-5)
    assert set(costs) == {1}


@pytest.mark.parametrize(("in_runs", "shortest_miss"), [(False, 1), (True, 10)])
def test_a_visit_is_detected_in_four_frames_of_five(in_runs, shortest_miss):
    world = TruthWorld(scene(1, dwell_s=2000, misses_in_runs=in_runs))
    seen = [len(found) for found in watch(world, "c0", 2000)]
    assert np.mean(seen) == pytest.approx(0.8, abs=0.03)
    runs = [(count, len(list(run))) for count, run in groupby(seen)][1:-1]
    assert min(length for count, length in runs if not count) == shortest_miss


def test_the_same_frames_show_the_same_vehicles_in_any_order():
    def boxes(step, seed=0):
        world = TruthWorld(scene(seed=seed, others_per_frame=2))
        return [found.boxes.tolist() for found in watch(world, "c1", 300, step)]

    assert boxes(1) == boxes(-1) != boxes(1, seed=1)


def test_other_vehicles_come_at_the_set_mean():
    world = TruthWorld(scene(others_per_frame=3))
    assert np.mean([len(found) for found in watch(world, "c9", 1500)]) == pytest.approx(
        3 * 0.8, rel=0.08
    )


def test_vectors_tell_visits_apart_and_do_not_tell_the_same_vehicle():
    truth = scene(30)
    world = TruthWorld(truth)
    sightings = [visit.first_sighting() for visit in truth.visits]
    vectors = np.vstack([world.examine([each.moment])[0].features for each in sightings])
    assert vectors @ vectors.T == pytest.approx(np.eye(30), abs=0.3)
    again = world.describe(sightings[3].moment, [sightings[3].box])
    assert again[0] @ vectors[3] == pytest.approx(1, abs=1e-3)


def ratios(truth, appearances):
    world, matcher = TruthWorld(truth), ScoreMatcher(truth.conditions)
    target = world.describe(truth.query.moment, [truth.query.box])
    sightings = filter(None, (each.first_sighting() for each in appearances))
    views = (world.describe(each.moment, [each.box]) for each in sightings)
    return np.array([matcher.compare(target, view).likelihood_ratio for view in views])


def others(truth, seconds):
    first = int(START_S * 10)
    return [a for a in truth.in_view("c399", first, first + 10 * seconds) if a not in truth.visits]


def test_perfect_matching_is_certain():
    truth = scene(5, others_per_frame=1)
    assert set(ratios(truth, truth.visits)) == {1e6}
    assert set(ratios(truth, others(truth, 100))) == {0}


def test_the_erring_matcher_finds_90_percent_at_1_percent_false():
    truth = scene(1000, others_per_frame=3, erring_matcher=True)
    threshold = norm.pdf(norm.ppf(0.1)) / norm.pdf(norm.ppf(0.99))
    assert np.mean(ratios(truth, truth.visits) > threshold) == pytest.approx(0.9, abs=0.03)
    assert np.mean(ratios(truth, others(truth, 4000)) > threshold) == pytest.approx(0.01, abs=0.005)


def test_faults_take_their_share_of_sightings_and_spare_the_query():
    truth = scene(2000, cameras_off=0.1, undetectable=0.05)
    world = TruthWorld(truth)
    off = [camera for camera in DWELLS if not world.spans(camera)]
    assert len(off) == pytest.approx(40, abs=15)
    assert world.locate(off[0], START_S) is None
    assert len(truth.wanted) / 1999 == pytest.approx((1 - len(off) / 400) * 0.95, abs=0.02)
    worst = scene(cameras_off=1.0, undetectable=1.0)
    assert len(TruthWorld(worst).examine([worst.query.moment])[0]) == 1
