import cv2
import numpy as np
import pytest

from tracer_core.vision.calibration import Calibration, SiteSample
from tracer_core.vision.features import COLOUR_TRUST, FEATURE_SIZE
from tracer_core.vision.models import load_models


def views(random, vehicles, viewpoints):
    """Features in which the viewpoint moves a vehicle three times as far as its identity does."""
    features = vehicles + 3 * random.normal(size=(len(vehicles), 4)) @ viewpoints
    features[:, COLOUR_TRUST] = 1
    return features.astype(np.float32)


def test_calibration_finds_the_same_vehicle_where_raw_features_find_the_same_viewpoint():
    random = np.random.default_rng(0)
    viewpoints = random.normal(size=(4, FEATURE_SIZE))
    others, vehicles = (random.normal(size=(count, FEATURE_SIZE)) for count in (100, 40))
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


@pytest.mark.shared_data
def test_most_real_vehicles_are_matched_first_across_two_cameras(shared_data):
    photos = sorted((shared_data / "vehicle_pairs").glob("[bct]*.jpg"))
    features = load_models().describe([cv2.imread(str(photo)) for photo in photos])
    vectors = Calibration(SiteSample(features, 1.0)).vectors(features)
    best = (vectors[::2] @ vectors[1::2].T).argmax(axis=1)
    assert (best == np.arange(len(best))).mean() > 0.8
