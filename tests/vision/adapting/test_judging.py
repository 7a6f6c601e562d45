"""Adapting, on made-up features whose identities and nuisances are known."""

import numpy as np
import pytest

from tracer_core.vision.adapting.examples import Example, split
from tracer_core.vision.adapting.judging import adapt
from tracer_core.vision.adapting.learning import learn_metrics
from tracer_core.vision.calibration import Calibration, SiteSample
from tracer_core.vision.features import FEATURE_SIZE, TAIL_SIZE, Layout
from tracer_core.vision.whitening import unit

SIZE = 512 + TAIL_SIZE


class Traffic:
    """Each view is a vehicle's own features, moved along `nuisances` as the viewpoint would."""

    def __init__(self, nuisances):
        self.random, self.nuisances = np.random.default_rng(0), nuisances

    def vehicles(self, count):
        return self.random.normal(size=(count, self.nuisances.shape[1]))

    def view(self, vehicles):
        moves = self.random.normal(size=(len(vehicles), len(self.nuisances))) @ self.nuisances
        rows = vehicles + moves + 0.3 * self.random.normal(size=vehicles.shape)
        rows[:, -1] = 1
        return rows.astype(np.float32)

    def sample(self):
        return SiteSample(self.view(self.vehicles(40)), 1.0)

    def examples(self, vehicles, camera="a"):
        return [Example(self.view(np.tile(vehicle, (3, 1))), (camera,) * 3) for vehicle in vehicles]


def changing_traffic():
    return Traffic(np.random.default_rng(1).normal(size=(30, SIZE)) / 2)


def first_share(sample, first, second):
    calibration = Calibration(SiteSample.from_bytes(sample.to_bytes()))
    ratios = calibration.ratios(calibration.vectors(first), calibration.vectors(second))
    return np.mean(ratios.argmax(axis=1) == np.arange(len(first)))


def test_what_tracks_teach_is_kept_and_helps_on_vehicles_never_seen():
    traffic = changing_traffic()
    sample = traffic.sample()
    adapted, verdict = adapt(sample, traffic.examples(traffic.vehicles(120)))

    assert verdict.is_better
    new = traffic.vehicles(60)
    views = traffic.view(new), traffic.view(new)
    assert first_share(sample, *views) < 0.6
    assert first_share(adapted, *views) > 0.9


def test_adapting_again_on_the_same_tracks_is_no_better():
    traffic = changing_traffic()
    examples = traffic.examples(traffic.vehicles(120))
    adapted, _ = adapt(traffic.sample(), examples)
    assert not adapt(adapted, examples)[1].is_better


def test_tracks_with_nothing_to_teach_are_not_kept():
    traffic = Traffic(np.zeros((1, SIZE)))
    assert not adapt(traffic.sample(), traffic.examples(traffic.vehicles(120)))[1].is_better


@pytest.mark.parametrize(("vehicles", "laps"), [(20, 1), (1, 90)])
def test_too_few_different_vehicles_are_not_tried(vehicles, laps):
    traffic = Traffic(np.zeros((1, SIZE)))
    examples = traffic.examples(np.tile(traffic.vehicles(vehicles), (laps, 1)))
    assert adapt(traffic.sample(), examples) is None


def test_a_vehicle_that_passed_two_cameras_is_never_both_learned_from_and_tested():
    traffic = Traffic(np.zeros((1, SIZE)))
    vehicles = traffic.vehicles(45)
    examples = traffic.examples(vehicles, "a") + traffic.examples(vehicles, "b")
    parts = split(examples, Calibration(traffic.sample()))
    lessons, tests = ({int((vehicles @ e.features[0]).argmax()) for e in part} for part in parts)
    assert (len(lessons), len(tests)) == (30, 15)
    assert not lessons & tests


def test_the_heads_learn_to_overlook_what_changes_within_a_track():
    body = Layout.of(FEATURE_SIZE).body
    nuisances = np.zeros((8, FEATURE_SIZE))
    nuisances[:, body] = np.random.default_rng(1).normal(size=(8, 64))
    traffic = Traffic(nuisances)
    examples, calibration = traffic.examples(traffic.vehicles(40)), Calibration(traffic.sample())
    *_, both = learn_metrics(examples, calibration)

    new = traffic.vehicles(60)
    views = traffic.view(new), traffic.view(new)
    before = np.prod([unit(view[:, body]) for view in views], axis=0).sum(axis=1).mean()
    after = np.prod([unit(both(view)[:, body]) for view in views], axis=0).sum(axis=1).mean()
    assert after > before + 0.3
