"""Playing, stepping, zooming and choosing a vehicle in the panes."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.analyst import LEFT, at
from tests.gui.staged import START_S, VEHICLE, number_on, pixels_of, write_sources
from tests.new_cases import new_case
from tests.videos import write_video
from tracer_core.model.picture import Box
from tracer_core.site.create import SiteSources


def test_quick_frame_steps_all_count(watching):
    watching.press(*["Right"] * 7, "Left", "Left")
    watching.wait(lambda: number_on(watching.pane) == 5)
    assert watching.player.time_s == pytest.approx(START_S + 0.5, abs=0.001)


def test_playing_runs_to_the_end_of_the_footage_and_back(watching):
    watching.go_to("north", START_S + 15)
    watching.press("]", "]", "]", "]", "Space")
    watching.wait(lambda: not watching.player.direction and number_on(watching.pane) == 199)
    watching.press("Shift+Space")
    watching.wait(lambda: not watching.player.direction and number_on(watching.pane) == 0)


def test_the_scrubber_jumps_to_where_it_is_pressed(watching):
    watching.click(watching.case.video.transport.scrubber)
    watching.wait(lambda: 97 <= number_on(watching.pane) <= 102)


def test_panes_show_different_cameras_on_one_clock(watching):
    watching.press("4", "Shift+Right")
    panes = watching.case.video.panes
    watching.wait(lambda: [number_on(pane) for pane in panes[:3]] == [50, 1050, 2050])

    watching.click(panes[2], (60, 12))
    watching.press("1")
    assert [pane.isVisible() for pane in panes] == [True, False, False, False]
    watching.wait(lambda: number_on(panes[0]) == 2050)
    assert not watching.session.searches.all


def test_a_time_with_no_footage_says_so_and_offers_a_way_back(watching):
    watching.go_to("mill", START_S + 15)
    watching.press("PgDown")
    watching.wait(lambda: watching.pane.feed.problem == "No footage at this time")
    assert watching.pane.feed.frame is None
    watching.press("G")
    watching.wait(lambda: number_on(watching.pane) == 2000)


def test_a_missing_video_file_is_named_in_its_pane(analyst, no_models, tmp_path):
    write_sources(tmp_path)
    new_case(tmp_path / "a.tracer", SiteSources(None, footage=tmp_path / "footage"))
    for video in tmp_path.glob("footage/*/*.mp4"):
        video.unlink()
    analyst.open(tmp_path / "a.tracer")
    assert "v_20260302_080000.mp4" in analyst.pane.feed.problem


def test_brightness_changes_the_display(watching):
    before = pixels_of(watching.pane.feed.frame).mean()
    watching.press(*["B"] * 5)
    watching.wait(lambda: watching.pane.feed.frame.brightness == 5)
    assert pixels_of(watching.pane.feed.frame).mean() > before


def test_hovering_outlines_the_vehicles(watching):
    pane = watching.pane
    watching.wait(lambda: watching.session.readiness.device)
    before = pane.grab().toImage()
    QTest.mouseMove(pane, at(pane.view.to_widget(*VEHICLE.centre)))
    watching.wait(lambda: watching.session.picking.vehicles_in(pane.feed.frame.moment))
    assert pane.grab().toImage() != before


def test_a_click_during_playback_takes_the_frame_that_was_on_screen(watching):
    watching.press("]", "]", "Space")
    watching.wait(lambda: number_on(watching.pane) > 3)
    on_screen, point = watching.pane.feed.frame, at(watching.pane.view.to_widget(*VEHICLE.centre))
    QTest.mousePress(watching.pane, LEFT, pos=point)
    watching.qtbot.wait(150)
    QTest.mouseRelease(watching.pane, LEFT, pos=point)
    watching.wait(lambda: watching.session.searches.shown)
    sighting = watching.session.searches.shown.query.sighting
    assert (sighting.moment, sighting.box) == (on_screen.moment, VEHICLE)


def test_a_box_drawn_under_zoom_is_in_the_recordings_pixels(watching):
    pane = watching.pane
    width, height = pane.width(), pane.height()
    fitted = min(width / 192, height / 128)
    watching.wheel(pane, (width / 2, height / 2), 4)
    scale = fitted * 1.25**4
    watching.drag(pane, (200, 100), (260, 140), Qt.MouseButton.RightButton)
    watching.drag(pane, (width / 2 + 100, height / 2 + 50), (width / 2, height / 2))

    watching.wait(lambda: watching.session.searches.shown)
    left, top = 96 - 60 / scale, 64 - 40 / scale
    expected = (left, top, left + 100 / scale, top + 50 / scale)
    box = watching.session.searches.shown.query.sighting.box
    assert box.corners == pytest.approx(expected, abs=0.5)


def test_a_box_drawn_past_the_edge_is_cut_to_the_picture(watching):
    watching.drag_box(Box(150, 90, 400, 300))
    watching.wait(lambda: watching.session.searches.shown)
    box = watching.session.searches.shown.query.sighting.box
    assert box.corners == pytest.approx((150, 90, 192, 128), abs=0.5)


def test_a_sliver_of_a_box_is_refused_with_advice(watching):
    watching.drag_box(Box(50, 60, 100, 61))
    assert "too small" in watching.notice
    assert not watching.session.searches.busy


def test_the_keyboard_alone_starts_a_search(watching):
    watching.press("V")
    watching.wait(lambda: watching.session.picking.marked)
    watching.press("Return")
    watching.wait(lambda: watching.session.searches.shown)
    assert watching.session.searches.shown.query.sighting.box == VEHICLE


def test_a_picture_plays_at_the_panes_size_and_pauses_at_its_own(analyst, no_models, tmp_path):
    write_video(tmp_path / "footage" / "gate" / "v_20260302_080000.mp4", 40, size=(1280, 720))
    new_case(tmp_path / "a.tracer", SiteSources(None, footage=tmp_path / "footage"))
    feed = analyst.open(tmp_path / "a.tracer").pane.feed
    analyst.press("4")
    analyst.wait(lambda: feed.shows_px)
    analyst.press("[", "[", "Space")  # slowly, or a busy machine could miss the whole recording
    analyst.wait(lambda: feed.frame.image.width() < 640)
    assert feed.frame.bounds == Box(0, 0, 1280, 720)
    analyst.press("Space")
    analyst.wait(lambda: feed.frame.image.width() == 1280)
