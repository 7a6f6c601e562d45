"""The window's logic that needs no window."""

import threading
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from tracer_core.model.events import Belief, CameraBelief, Sighting
from tracer_core.model.map_layout import Label, lay_out, place_labels
from tracer_core.model.network import Camera, Link, SiteMap
from tracer_core.model.picture import Box, intersections
from tracer_core.model.recording import Moment, Span
from tracer_core.model.route import box_at
from tracer_gui.panels.belief_bars import bars_of
from tracer_gui.panels.frames_examined import tags_for
from tracer_gui.session.background import Background, NewestOnly
from tracer_gui.state import wording
from tracer_gui.state.viewport import TimeWindow, Viewport


def test_zooming_keeps_the_point_under_the_pointer():
    view = Viewport(Box(0, 0, 1920, 1080), max_zoom=16)
    view.resize(960, 540)
    view.zoom_by(3, anchor=(100, 400))
    assert view.to_content(100, 400) == pytest.approx((200, 800))


def test_panning_stops_at_the_edge_of_the_picture():
    view = Viewport(Box(0, 0, 1920, 1080), max_zoom=16)
    view.resize(960, 540)
    view.zoom_by(2)
    view.pan(5000, 5000)
    assert view.to_content(0, 0) == pytest.approx((0, 0))


def test_ticks_are_round_on_the_local_clock():
    india_s = 5.5 * 3600
    assert TimeWindow(Span(0, 3 * 3600)).ticks(3, india_s) == [1800, 5400, 9000]


def test_crowded_names_never_cover_each_other_or_a_camera():
    corners = np.random.default_rng(0).uniform(0, 300, (80, 2)).tolist()
    labels = [Label(str(n), Box(x, y, x + 12, y + 12), 60, 16) for n, (x, y) in enumerate(corners)]
    markers = [label.marker for label in labels]
    placed = place_labels(labels, markers, [], Box(0, 0, 320, 320))
    names = np.array([box.corners for box in placed.values()])
    assert len(names) > 5
    assert np.count_nonzero(intersections(names, names)) == len(names)
    assert not intersections(names, np.array([box.corners for box in markers])).any()


@pytest.mark.parametrize("placed", [0, 1, 3])
def test_cameras_without_a_position_get_a_place_of_their_own(placed):
    cameras = tuple(
        Camera(str(n), "", *((52 + n / 1000, 0.0) if n < placed else ())) for n in range(5)
    )
    layout = lay_out(SiteMap("", "UTC", cameras, (Link("0", "4"), Link("3", "4"))))
    assert layout.to_scale == bool(placed)
    assert all(
        np.hypot(*np.subtract(a, b)) > 1 for a, b in combinations(layout.cameras.values(), 2)
    )
    assert all(layout.bounds.contains(*xy) for xy in layout.cameras.values())


def test_bars_that_do_not_fit_are_summed_and_never_dropped():
    cameras = tuple(CameraBelief(str(n), 0.1, Span(0, 1), ()) for n in range(8))
    bars = bars_of(Belief(cameras, 0.05, 0.15), 4, str)
    assert [bar.name for bar in bars] == ["0", "1", "Other cameras", "Not seen again"]
    assert [bar.probability for bar in bars] == pytest.approx([0.1, 0.1, 0.65, 0.15])


@pytest.mark.parametrize(("moved_px", "boxed"), [(4, True), (400, False)])
def test_over_a_long_gap_only_a_vehicle_that_waited_in_place_keeps_its_box(moved_px, boxed):
    first = Sighting(Moment("a", 1, 0, 0.0), Box(0, 0, 60, 40))
    last = Sighting(Moment("a", 1, 300, 30.0), Box(moved_px, 0, moved_px + 60, 40))
    assert (box_at(first, (first, last), Moment("a", 1, 150, 15.0)) is not None) == boxed


def test_no_chance_is_worded_as_certain():
    assert [wording.percent(p) for p in (0, 0.004, 0.5, 0.996, 1)] == (
        ["<1%", "<1%", "50%", ">99%", ">99%"]
    )


def test_only_the_newest_request_is_worked_on_and_stale_answers_are_dropped(no_leaks, qtbot):
    background, started, release = Background(), threading.Event(), threading.Event()
    worker, worked, answers = NewestOnly(background), [], []
    worker.request(lambda: (started.set(), release.wait()), answers.append, answers.append)
    started.wait()
    worker.drop_answers()
    for number in range(5):
        worker.request(lambda n=number: worked.append(n) or n, answers.append, answers.append)
    release.set()
    qtbot.waitUntil(lambda: bool(answers))
    background.cancel()
    background.join()
    assert (worked, answers) == ([4], [4])


def test_the_similarities_of_a_queue_of_vehicles_never_cover_each_other():
    queue = [QRectF(100 + 5 * place, 50, 20, 20) for place in range(3)]
    first, second, third = tags_for(queue, QRectF(0, 0, 300, 200))
    assert first.bottom() <= 50 and second.top() >= 70 and third is None
