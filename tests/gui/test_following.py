"""From a click to a stored trajectory, with the real models on the generated town."""

import shutil

import pytest

from tests.gui.analyst import MODELS_MS
from tracer_core.model.events import Outcome
from tracer_core.model.picture import Box
from tracer_core.workflow.cases import new_case_on_site
from tracer_core.workflow.investigation import Investigation


@pytest.fixture
def case_path(small_town, tmp_path):
    site = shutil.copytree(small_town.site, tmp_path / "site")
    new_case_on_site(tmp_path / "town.tracer", site)
    return tmp_path / "town.tracer"


@pytest.fixture
def in_town(analyst, case_path, small_town):
    analyst.open(case_path).go_to(small_town.camera, small_town.time_s)
    return analyst


def stored_search(path):
    with Investigation.open(path) as investigation:
        [trajectory] = investigation.trajectories()
    return trajectory


def test_a_click_gives_a_route_that_is_there_on_reopening_even_without_the_site(
    in_town, small_town, case_path
):
    in_town.click_picture(*small_town.box.centre)
    live = in_town.wait_for_end()

    stored = stored_search(case_path)
    route = tuple(hit.candidate.sighting.moment.camera for hit in stored.hits)
    assert route == small_town.later_cameras
    assert stored.ended.outcome is Outcome.DONE
    assert stored.hits == live.hits
    faces, bars = [card.face for card in in_town.cards], in_town.case.search.bars.bars
    assert [face.badge.text for face in faces] == ["★", *map(str, range(1, len(route) + 1))]

    last = stored.hits[-1].candidate.sighting
    for site_is_gone in (False, True):
        if site_is_gone:
            in_town.press("Ctrl+W")
            in_town.wait_for_threads()
            shutil.rmtree(case_path.with_name("site"))
        in_town.open(case_path)
        frame = in_town.wait_for_frame(last.moment.camera, last.moment.time_s)
        assert [box for box, _, _ in in_town.pane.boxes(frame)] == [last.box]
        assert [card.face for card in in_town.cards] == faces
        assert in_town.case.search.bars.bars[-1] == bars[-1]
        assert ("not available" in in_town.notice) == site_is_gone


def test_closing_in_mid_search_keeps_every_hit_that_was_shown(in_town, small_town, case_path):
    in_town.click_picture(*small_town.box.centre)
    in_town.wait(lambda: len(in_town.cards) > 1, MODELS_MS)
    shown = in_town.session.searches.shown.hits
    assert in_town.session.searches.shown.ended is None

    in_town.window.close()

    stored = stored_search(case_path)
    assert stored.hits[: len(shown)] == shown
    assert stored.ended.outcome is Outcome.CANCELLED


def test_a_box_on_bare_ground_starts_a_search_that_can_be_closed_while_paused(in_town, case_path):
    frame = in_town.pane.feed.frame
    in_town.wait(lambda: in_town.session.readiness.device, MODELS_MS)
    vehicles = in_town.session.investigation.vehicles_in(frame.moment)
    spots = (Box(x, 100, x + 80, 160) for x in range(20, 800, 100))
    bare = next(box for box in spots if vehicles.box_at(*box.centre) is None)
    in_town.click_picture(*bare.centre)
    in_town.wait(lambda: "Drag a box" in in_town.notice and not in_town.session.searches.busy)

    in_town.drag_box(bare)
    in_town.wait(lambda: in_town.session.searches.shown)
    in_town.press("P")
    in_town.window.close()

    stored = stored_search(case_path)
    assert stored.query.sighting.box.corners == pytest.approx(bare.corners, abs=2)
    assert stored.ended.outcome is Outcome.CANCELLED


def test_closing_while_the_models_load_leaves_nothing_running(in_town, small_town, case_path):
    in_town.click_picture(*small_town.box.centre)
    assert in_town.window.close()
