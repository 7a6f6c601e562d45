import numpy as np

from tracer_core.model.detections import Detections
from tracer_core.model.network import Camera
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_core.workflow import detection_cache
from tracer_core.workflow.detection_cache import DetectionCache


class Echo:
    """Playback and vision in one: a frame is its timestamp, and holds that one vehicle."""

    def __init__(self):
        self.read_pts = []

    def read(self, moment):
        self.read_pts.append(moment.pts)
        return moment.pts

    def examine(self, frames):
        boxes, one = np.array([[0.0, 0, 20, 20]]), np.ones(1, int)
        return [Detections(boxes, one, one, np.array([[frame]]), (100, 100)) for frame in frames]


def examine(cache, echo, *timestamps):
    found = cache.examine([Moment("gate", 1, pts, pts / 10) for pts in timestamps], echo)
    return [each.features[:, 0].tolist() for each in found]


def test_a_vehicle_in_a_masked_part_of_the_view_is_left_out():
    for mask, expected in ((Box(0, 0, 0.2, 0.2), []), (Box(0.2, 0, 1, 1), [7])):
        echo = Echo()
        cache = DetectionCache(echo, [Camera("gate", "Gate", masks=(mask,))])
        assert examine(cache, echo, 7) == [expected]


def test_answers_come_in_the_order_asked_and_no_frame_is_read_twice():
    cache = DetectionCache(echo := Echo())
    assert examine(cache, echo, 7, 3) == [[7], [3]]
    assert examine(cache, echo, 3, 9, 7) == [[3], [9], [7]]
    assert echo.read_pts == [3, 7, 9]


def test_the_frame_unused_for_longest_is_forgotten_first(monkeypatch):
    monkeypatch.setattr(detection_cache, "MOST_ROWS", 4)
    cache = DetectionCache(echo := Echo())
    for pts in (1, 2, 1, 3, 1, 2):
        examine(cache, echo, pts)
    assert echo.read_pts == [1, 2, 3, 2]
