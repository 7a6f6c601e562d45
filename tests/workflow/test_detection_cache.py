import threading

import numpy as np
import pytest

from tracer_core.model.detections import Detections
from tracer_core.model.errors import Cancelled
from tracer_core.model.network import Camera
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_core.workflow import detection_cache
from tracer_core.workflow.detection_cache import DetectionCache


class Echo:
    """Playback and vision in one: a frame is its timestamp, and holds that one vehicle."""

    def __init__(self):
        self.read_pts = []

    def read_all(self, moments):
        self.read_pts += [moment.pts for moment in moments]
        return [moment.pts for moment in moments]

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


def test_the_next_frames_are_decoded_while_the_models_work():
    decoded_all = threading.Event()

    class Waiting(Echo):
        def read_all(self, moments):
            if moments[-1].pts == 7:
                decoded_all.set()
            return super().read_all(moments)

        def examine(self, frames):
            assert decoded_all.wait(10)
            return super().examine(frames)

    echo = Waiting()
    assert examine(DetectionCache(echo), echo, *range(8)) == [[pts] for pts in range(8)]


def test_a_stop_does_not_wait_for_the_rest_of_a_round():
    echo = Echo()

    def check():
        if echo.read_pts:
            raise Cancelled

    with pytest.raises(Cancelled):
        DetectionCache(echo).examine([Moment("gate", 1, n, n) for n in range(40)], echo, check)
    assert len(echo.read_pts) <= 4
