import numpy as np
import pytest

from tracer_core.vision.calibration import Calibration, SiteSample
from tracer_core.vision.features import COLOUR_TRUST, FEATURE_SIZE, TAIL_SIZE, Layout


def views(random, vehicles, viewpoints):
    """Features in which the viewpoint moves a vehicle three times as far as its identity does."""
    features = vehicles + 3 * random.normal(size=(len(vehicles), 4)) @ viewpoints
    features[:, COLOUR_TRUST] = 1
    return features.astype(np.float32)


@pytest.mark.parametrize("size", [FEATURE_SIZE, 512 + TAIL_SIZE], ids=["default", "other embedder"])
def test_calibration_finds_the_same_vehicle_where_raw_features_find_the_same_viewpoint(size):
    random = np.random.default_rng(0)
    viewpoints = random.normal(size=(4, size))
    others, vehicles = (random.normal(size=(count, size)) for count in (100, 40))
    sample = SiteSample(views(random, others, viewpoints), 1.0)
    calibration = Calibration(SiteSample.from_bytes(sample.to_bytes()))
    first, second = (views(random, vehicles, viewpoints) for _ in "12")
    assert ((first @ second.T).argmax(axis=1) == np.arange(40)).mean() < 0.5
    first, second = calibration.vectors(first), calibration.vectors(second)
    assert ((first @ second.T).argmax(axis=1) == np.arange(40)).mean() > 0.9
    assert calibration.compare(first[:1], second[:1]).likelihood_ratio > 10
    assert calibration.compare(first[:1], second[1:2]).likelihood_ratio < 1


def test_a_site_whose_frames_are_all_the_same_still_gives_finite_ratios():
    calibration = Calibration(SiteSample(np.ones((8, FEATURE_SIZE), np.float32), 0.0))
    vectors = calibration.vectors(np.random.default_rng(0).random((2, FEATURE_SIZE), np.float32))
    assert 0 <= calibration.compare(vectors[:1], vectors[1:]).likelihood_ratio <= 1000


def in_colour(random, count):
    features = random.normal(size=(count, FEATURE_SIZE)).astype(np.float32)
    features[:, COLOUR_TRUST] = 1
    return features


def test_what_every_vehicle_shares_at_one_camera_does_not_make_them_alike():
    random = np.random.default_rng(0)
    features = in_colour(random, 240)
    features[100:] += in_colour(random, 1) * 2
    cameras = ("sunny",) * 100 + ("hazy",) * 100
    sample = SiteSample.from_bytes(SiteSample(features[:200], 1.0, cameras).to_bytes())

    def likeness(camera):
        vectors = Calibration(sample).vectors(features[200:], camera)
        return np.mean(vectors[:20] @ vectors[20:].T)

    assert likeness("hazy") < likeness("a camera added later") / 4


def test_another_paint_counts_against_a_vehicle_only_where_colour_can_be_seen():
    random = np.random.default_rng(0)
    calibration, shape = (
        Calibration(SiteSample(in_colour(random, 100), 1.0)),
        Layout.of(FEATURE_SIZE).shape,
    )
    features = in_colour(random, 3)
    features[1:, shape], features[2, COLOUR_TRUST] = features[0, shape], 0
    query, by_day, at_night = calibration.vectors(features)[:, None]

    assert calibration.compare(query, by_day).likelihood_ratio < 2
    assert 50 < calibration.compare(query, at_night).likelihood_ratio <= 100
    assert calibration.compare(at_night, query) == calibration.compare(query, at_night)
    assert calibration.compare(query, query).likelihood_ratio > 100


def test_at_one_camera_shared_detail_counts_only_if_body_and_colour_agree_too():
    random = np.random.default_rng(0)
    calibration = Calibration(SiteSample(in_colour(random, 100), 1.0))
    features, detail = in_colour(random, 3), Layout.of(FEATURE_SIZE).detail
    features[1, detail] += 0.12 * features[0, detail]
    features[2] += features[0] * (np.arange(FEATURE_SIZE) < FEATURE_SIZE - TAIL_SIZE)
    query, other, same = calibration.vectors(features)[:, None]

    def ratios(vector):
        return [calibration.compare(query, vector, here).likelihood_ratio for here in (False, True)]

    assert ratios(other)[1] < ratios(other)[0] / 3
    assert ratios(same)[1] == pytest.approx(ratios(same)[0], rel=0.01)
