"""Reading proposals: centre, size, scores for car, truck, bus, motorcycle, and what is mistaken."""

import numpy as np
import pytest

from tracer_core.model.detections import KINDS
from tracer_core.vision import detector


def vehicles(*proposals):
    return detector.vehicles(np.array(proposals), 200, 100)


@pytest.mark.parametrize("size", [(1080, 1920), (288, 352), (1920, 1080), (200, 768)])
def test_any_frame_costs_about_the_same_and_keeps_its_proportions(size):
    height, width, _ = detector.fit(np.zeros((*size, 3), np.uint8)).shape
    assert height * width == pytest.approx(640 * 360, rel=0.1)
    assert width / height == pytest.approx(size[1] / size[0], rel=0.1)


def test_boxes_come_in_the_frames_pixels_and_stay_inside_it():
    boxes, _, _ = vehicles([0.95, 0.5, 0.3, 0.4, 0.9, 0, 0, 0, 0])
    np.testing.assert_allclose(boxes, [[160, 30, 200, 70]])


def test_a_van_that_is_half_car_and_half_truck_is_found():
    _, scores, kinds = vehicles([0.5, 0.5, 0.2, 0.2, 0.3, 0.4, 0, 0, 0])
    assert scores == pytest.approx([0.7])
    assert KINDS[kinds[0]] == "truck"


def test_of_two_boxes_on_one_vehicle_the_surer_stays():
    _, scores, _ = vehicles(
        [0.5, 0.5, 0.2, 0.2, 0.6, 0, 0, 0, 0], [0.51, 0.5, 0.2, 0.2, 0, 0.9, 0, 0, 0]
    )
    assert scores == pytest.approx([0.9])


def test_a_boat_counts_as_a_vehicle_unless_it_fills_the_frame():
    boxes, _, _ = vehicles([0.5, 0.5, 0.2, 0.2, 0, 0, 0, 0, 0.9], [0.5, 0.5, 1, 1, 0, 0, 0, 0, 1])
    np.testing.assert_allclose(boxes, [[80, 40, 120, 60]])


def test_a_bus_that_fills_the_frame_is_found():
    _, _, kinds = vehicles([0.5, 0.5, 1, 1, 0, 0, 0.9, 0, 0])
    assert [KINDS[kind] for kind in kinds] == ["bus"]


@pytest.mark.parametrize(("least", "expected"), [(0.25, [0.8, 0.6]), (0.5, [0.7]), (0.8, [])])
def test_the_least_score_decides_what_is_found_and_counts_as_a_half(least, expected):
    proposals = np.array([[x, 0.5, 0.2, 0.2, s, 0, 0, 0, 0] for x, s in ((0.2, 0.4), (0.7, 0.7))])
    assert detector.vehicles(proposals, 200, 100, least)[1] == pytest.approx(expected)
