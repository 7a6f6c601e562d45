import numpy as np
import pytest

from tracer_core.model.detections import Detections
from tracer_core.model.picture import Box, overlaps


def test_overlap_is_shared_area_over_joint_area():
    others = np.array([[0, 0, 10, 10], [5, 0, 15, 10], [10, 10, 20, 20], [3, 3, 3, 3]], float)
    assert overlaps(others[:1], others)[0] == pytest.approx([1, 1 / 3, 0, 0])


@pytest.mark.parametrize(
    ("box", "shape"),
    [(Box(2, 1, 6, 4), (3, 4)), (Box(-5, -5, 50, 50), (8, 10)), (Box(30, 30, 40, 40), (1, 1))],
)
def test_a_crop_stays_inside_the_picture_and_is_never_empty(box, shape):
    assert box.crop(np.zeros((8, 10, 3), np.uint8)).shape[:2] == shape


def test_a_click_on_a_car_in_front_of_a_bus_picks_the_car():
    boxes = np.array([[0, 0, 100, 50], [40, 20, 60, 40]], float)
    found = Detections(boxes, np.ones(2), np.array([2, 0]), np.zeros((2, 1)), (200, 100))
    assert found.box_at(50, 30) == Box(40, 20, 60, 40)
    assert found.box_at(10, 10) == Box(0, 0, 100, 50)
    assert found.box_at(150, 10) is None
