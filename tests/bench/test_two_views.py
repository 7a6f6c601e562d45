"""Cutting a video in two, and labelling the vehicles that pass both views."""

from fractions import Fraction

import av
import numpy as np
import pytest

from tests.videos import numbered_picture, write_video
from tracer_core.bench.two_views import two_view_trials
from tracer_core.bench.two_views_cut import START, checked_views, cut
from tracer_core.bench.two_views_truth import LabelledFrame, vehicle_paths
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box

VIEWS = {"first": Box(0, 0, 200, 200), "second": Box(300, 50, 500, 200)}


def eastbound(time_s):
    return 100 * time_s, 60, 100 * time_s + 60, 100


def westbound(time_s):
    return 440 - 100 * time_s, 80, 500 - 100 * time_s, 120


def labelled(boxes_at):
    return [LabelledFrame(n / 10, tuple(boxes_at(n / 10))) for n in range(45)]


def test_each_view_holds_its_own_pixels_at_the_original_times(tmp_path):
    ticks = [0, 1, 2, 7, 8, 20]
    video = write_video(tmp_path / "road.mp4", ticks, first_number=1365)
    cut(video, checked_views(video, Box(0, 0, 41, 64), Box(56, 0, 96, 64)), tmp_path / "footage")

    for camera, columns in (("first", slice(0, 40)), ("second", slice(56, 96))):
        with av.open(tmp_path / f"footage/{camera}/{camera}_20260504_090000.mp4") as view:
            frames = list(view.decode(video=0))
        assert [f.pts * f.time_base for f in frames] == [Fraction(tick, 10) for tick in ticks]
        for number, frame in enumerate(frames, 1365):
            expected = numbered_picture(number)[:, columns].astype(int)
            assert np.abs(frame.to_ndarray(format="bgr24") - expected).mean() < 8


@pytest.mark.parametrize(
    ("second", "says"),
    [
        (Box(39, 0, 96, 64), "overlap"),
        (Box(50, 0, 100, 64), "within the 96×64 pixels"),
        (Box(90, 0, 96, 64), "at least 32 pixels"),
        (Box(50, 0, float("nan"), 64), "within the 96×64 pixels"),
    ],
)
def test_views_that_are_no_pair_of_cameras_are_refused(tmp_path, second, says):
    with pytest.raises(TracerError, match=says):
        checked_views(write_video(tmp_path / "road.mp4"), Box(0, 0, 40, 64), second)


def test_vehicles_keep_their_paths_as_they_pass_each_other_and_a_parked_one():
    parked = (220, 70, 280, 110)
    east, west = vehicle_paths(labelled(lambda t: [eastbound(t), parked, westbound(t)]))
    for path, true_at in ((east, eastbound), (west, westbound)):
        assert list(path) == [n / 10 for n in range(45)]
        assert all(box.corners == pytest.approx(true_at(t), abs=1) for t, box in path.items())


def test_a_vehicle_missed_for_half_a_second_is_filled_in():
    [path] = vehicle_paths(labelled(lambda t: [] if 2 <= t <= 2.5 else [eastbound(t)]))
    assert path[2.2].corners == pytest.approx((220, 60, 280, 100))


def test_a_vehicle_is_clicked_in_the_view_it_passes_first_in_that_views_pixels():
    paths = [{n / 10: Box(*at(n / 10)) for n in range(45)} for at in (eastbound, westbound)]
    east, west = two_view_trials(paths, VIEWS)

    assert (east.query.camera, west.query.camera) == ("first", "second")
    x1, _, x2, _ = westbound(west.query.time_s - START.timestamp())
    assert west.query.box.corners == pytest.approx((x1 - 300, 30, x2 - 300, 70), abs=0.01)
    [sought] = (passage for passage in east.passages if passage.expected)
    assert sought.camera == "second"
    assert sought.is_at(START.timestamp() + 4, Box(100, 10, 160, 50))
    assert [t.query.camera for t in two_view_trials(paths, VIEWS, True)] == ["second", "first"]


def test_a_vehicle_that_only_noses_into_the_second_view_is_no_trial():
    assert two_view_trials([{n / 10: Box(*eastbound(n / 10)) for n in range(27)}], VIEWS) == []
