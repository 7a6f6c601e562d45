"""Judging a search's events, and keeping the comparison fair."""

from itertools import pairwise

import numpy as np
import pytest

from tracer_core.bench.search.arena import Arena
from tracer_core.bench.search.planning import lattice, round_times_s
from tracer_core.bench.search.rehearsal import Rehearsal
from tracer_core.bench.search.runs import Run, judge
from tracer_core.bench.search.scene import Conditions, Scene
from tracer_core.bench.search.scores import bar_honesty, mean, score
from tracer_core.model.errors import TracerError
from tracer_core.model.events import (
    Belief,
    CameraBelief,
    Candidate,
    CandidateWeighed,
    HitProposed,
    HitWithdrawn,
    Option,
    Outcome,
    RoundDone,
    SearchEnded,
    Sighting,
)
from tracer_core.model.network import Visit
from tracer_core.model.picture import Box
from tracer_core.model.recording import Span
from tracer_core.search.policies import POLICIES
from tracer_core.search.published.schedule import TRACER

PERFECT = Conditions()


@pytest.fixture
def truth():
    trip = tuple(Visit("car", camera, 20.0 * n, 20.0 * n + 4) for n, camera in enumerate("ABCD"))
    return Scene(trip, {camera: np.array([40]) for camera in "ABCD"}, PERFECT, 0)


@pytest.fixture(scope="module")
def arena():
    return Arena(lattice(4, 3, 150, seed=0), None)


def round_(frames, until_s=1000.0, **bars):
    listed = tuple(CameraBelief(c, p, Span(0, until_s), ()) for c, p in bars.items())
    return RoundDone(1, 1, "", (), Belief(listed, 0, 0), frames)


def hit(id_, sighting):
    candidate = Candidate(id_, sighting, (sighting,), 1, 1)
    return CandidateWeighed(candidate), HitProposed(Option(id_, 1), ())


def test_frames_are_counted_to_the_last_correct_hit_that_stands(truth):
    _, b, c, d = (visit.first_sighting() for visit in truth.visits)
    beside = Sighting(c.moment, Box(0, 0, 5, 5))
    events = [round_(10), *hit(1, b), round_(20), *hit(2, b), round_(30), *hit(3, beside)]
    events += [round_(40), *hit(4, d), HitWithdrawn(4), round_(90)]
    assert judge(truth, iter(events)) == Run(10, 90, wanted=3, found=1, hits=3)


def test_bars_are_judged_against_the_sighting_after_the_hit_they_stand_on(truth):
    events = [round_(1, B=0.7, C=0.2), *hit(1, truth.visits[2].first_sighting())]
    events += [round_(2, until_s=30.0, B=0.9), round_(3, B=0.1, D=0.6)]
    events += [*hit(2, truth.visits[3].first_sighting()), round_(4, A=0.3)]
    right = [shown for shown, is_right in judge(truth, iter(events), True).bars if is_right]
    assert right == [0.7, 0.9, 0.6]


def test_a_failed_search_fails_the_benchmark(truth):
    with pytest.raises(TracerError, match="a fault"):
        judge(truth, iter([SearchEnded(Outcome.FAILED, "a fault", 0, 0)]))


def test_calibration_error_weighs_each_bin_by_its_bars():
    honesty = bar_honesty([(0.75, True)] * 2 + [(0.75, False)] * 2 + [(0.01, False)] * 6)
    assert honesty.error == pytest.approx(0.4 * 0.25 + 0.6 * 0.01)
    assert honesty.error_from_5_percent == pytest.approx(0.25)


def test_recall_is_the_share_of_all_sightings_and_not_a_mean_of_shares():
    scored = score([Run(10, 20, 9, 9, 9), Run(0, 40, 1, 0, 3)])
    assert (scored.recall, scored.precision, scored.frames_total) == (0.9, 0.75, 30)


def test_an_interval_is_about_two_standard_errors_each_way():
    low, high = mean([0, 2] * 200).interval
    assert (low, high) == pytest.approx((1 - 1.96 / 20, 1 + 1.96 / 20), abs=0.015)


def test_links_and_history_come_from_training_trips_only():
    dataset = lattice(12, 12, 40, seed=0)
    moves = {(a.camera, b.camera) for trip in dataset.training for a, b in pairwise(trip)}
    assert {(link.source, link.target) for link in dataset.map.links} == moves
    assert not {v.vehicle for v in dataset.history} & {t[0].vehicle for t in dataset.held_out}
    assert len(dataset.held_out) == pytest.approx(8, abs=1)


def test_the_oracle_reads_the_query_and_one_frame_a_sighting(arena):
    runs = arena.runs("oracle", PERFECT, 10)
    assert [run.frames_total for run in runs] == [run.wanted + 1 for run in runs]
    assert score(runs).recall == 1


@pytest.mark.parametrize(
    ("name", "conditions"),
    [
        ("tracer", PERFECT),
        ("tracer-strided", PERFECT),
        ("tracer", Conditions(others_per_frame=0.3, erring_matcher=True)),
    ],
)
def test_tuning_rehearses_what_the_policy_really_does(arena, name, conditions):
    dataset, settings = arena.dataset, arena.tuned(name, conditions)
    scenes = dataset.scenes(dataset.held_out, 8, conditions)
    rehearsed = [
        Rehearsal(scene, arena.network, TRACER, settings).run(dataset.horizon_s) for scene in scenes
    ]
    assert [(run.frames_to_last_sighting, run.found) for run in rehearsed] == [
        (run.frames_to_last_sighting, run.found) for run in arena.runs(name, conditions, 8)
    ]


def test_the_tuned_stride_is_a_good_part_of_a_visit_and_no_more(arena):
    assert 3 <= arena.tuned("tracer-strided", PERFECT).stride <= 20  # visits last about 40 frames


def test_belief_finds_the_route_in_far_fewer_frames_than_tracer(arena):
    belief, tracer = (score(arena.runs(name, PERFECT, 10)) for name in ("belief", "tracer"))
    assert belief.recall > 0.85
    assert belief.frames_to_last_sighting < tracer.frames_to_last_sighting / 4


def test_each_round_is_timed(arena):
    dataset = arena.dataset
    (scene,) = dataset.scenes(dataset.held_out, 1, PERFECT)
    times_s = list(round_times_s(scene, POLICIES["belief"], arena.network, dataset.horizon_s))
    assert len(times_s) > len(scene.wanted)
    assert min(times_s) > 0
