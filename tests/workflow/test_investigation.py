"""Searches with the real models, and what the case holds at each moment."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tracer_core.model.control import SearchControl
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.events import HitProposed, Outcome, RoundDone, SearchStarted
from tracer_core.model.picture import Box
from tracer_core.workflow.cases import new_case_on_site
from tracer_core.workflow.investigation import Investigation, box_in_frame


@pytest.fixture(scope="module")
def investigation(small_town, tmp_path_factory):
    folder = tmp_path_factory.mktemp("investigation")
    shutil.copytree(small_town.site, folder / "site")
    new_case_on_site(folder / "case.tracer", folder / "site")
    with Investigation.open(folder / "case.tracer") as investigation:
        yield investigation


@pytest.fixture(scope="module")
def moment(investigation, small_town):
    with investigation.playback() as playback:
        return playback.require(small_town.camera, small_town.time_s)


def stored_kinds(investigation, query):
    with closing(sqlite3.connect(investigation.path)) as db:
        rows = db.execute("SELECT kind FROM log WHERE query = ? ORDER BY id", [query])
        return [kind for (kind,) in rows]


@pytest.fixture(scope="module")
def stopped(investigation, moment, small_town):
    """A search stopped at its first hit: each event, with the kinds stored when it was seen."""
    control, seen = SearchControl(), []
    for event in investigation.follow(moment, small_town.box, control):
        if isinstance(event, SearchStarted):
            query = event.query.id
        if isinstance(event, HitProposed):
            control.stop()
        seen.append((event, stored_kinds(investigation, query)))
    return query, seen


def trajectory_of(investigation, query):
    return next(t for t in investigation.trajectories() if t.query.id == query)


def test_each_event_is_in_the_case_before_it_is_seen(stopped):
    _, seen = stopped
    kinds = [type(event).__name__ for event, _ in seen]
    assert {"SearchStarted", "RoundDone", "CandidateWeighed", "HitProposed"} <= set(kinds)
    for count, (_, stored) in enumerate(seen, 1):
        assert stored == kinds[:count]


def test_a_stopped_search_ends_cancelled_and_keeps_its_hit(stopped, investigation, small_town):
    query, seen = stopped
    trajectory = trajectory_of(investigation, query)
    assert seen[-1][0].outcome is trajectory.ended.outcome is Outcome.CANCELLED
    assert trajectory.hits[0].candidate.sighting.moment.camera == small_town.later_cameras[0]


def test_a_search_whose_reader_leaves_is_stored_as_cancelled(investigation, moment, small_town):
    with closing(investigation.follow(moment, small_town.box, SearchControl())) as events:
        query = next(events).query.id
        next(event for event in events if isinstance(event, RoundDone))
    assert trajectory_of(investigation, query).ended.outcome is Outcome.CANCELLED


def test_a_stop_while_the_models_load_stores_nothing(small_town, moment, tmp_path):
    new_case_on_site(tmp_path / "case.tracer", small_town.site)
    control = SearchControl()
    control.stop()
    with Investigation.open(tmp_path / "case.tracer") as investigation:
        with pytest.raises(Cancelled):
            next(investigation.follow(moment, small_town.box, control))
        assert investigation.trajectories() == []


def test_the_vehicle_under_a_click_is_offered(investigation, moment, small_town):
    offered = investigation.vehicles_in(moment).box_at(*small_town.box.centre)
    assert offered.corners == pytest.approx(small_town.box.corners, abs=small_town.box.width / 5)


def test_with_its_site_gone_a_case_still_shows_its_hits(
    stopped, investigation, small_town, tmp_path
):
    copy = shutil.copy(investigation.path, tmp_path / "alone.tracer")
    site = investigation.site.folder
    elsewhere = site.rename(site.with_name("elsewhere"))
    try:
        alone = Investigation.open(copy)
    finally:
        elsewhere.rename(site)

    with alone:
        assert str(site) in alone.site_problem
        assert alone.map == investigation.map
        hit = trajectory_of(alone, stopped[0]).hits[0]
        assert hit.frame_jpeg[:2] == hit.candidate.sighting.crop_jpeg[:2] == b"\xff\xd8"
        assert alone.spans[small_town.camera]
        with pytest.raises(TracerError, match="video is not available"):
            alone.playback()


def test_a_box_that_pokes_past_the_edge_is_trimmed(investigation, moment):
    trimmed = box_in_frame(investigation.site, moment, Box(-5, 440, 95, 545))
    assert trimmed == Box(0, 440, 95, 540)


@pytest.mark.parametrize(
    ("box", "says"), [(Box(900, 0, 1100, 90), "outside the frame"), (Box(5, 5, 6, 6), "too small")]
)
def test_a_box_that_shows_nothing_is_refused(investigation, moment, box, says):
    with pytest.raises(TracerError, match=says):
        next(investigation.follow(moment, box, SearchControl()))
