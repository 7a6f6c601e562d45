import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tests.case.filmed import (
    BOX,
    edit_site,
    filmed_case,
    hit_events,
    remove_site,
    search,
    seen,
    source,
)
from tests.case.staged import NINE_S
from tracer_core.case.store import Case
from tracer_core.model.clock import Clock, ClockMethod
from tracer_core.model.clock_words import recorder_time
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Scope, SearchContinued
from tracer_core.model.recording import Span
from tracer_core.model.review import Basis, ReviewState
from tracer_core.model.trips import cameras_of, trips_in
from tracer_core.model.verification import Result
from tracer_core.site.clocks import clock_versions, recorder_of
from tracer_core.site.store import Site
from tracer_core.workflow.clock_suggestions import suggest_offsets
from tracer_core.workflow.clocks import Typed, correct_clock, matched_clock, typed_clock
from tracer_core.workflow.history import learn_route
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import add_sighting, note_watched, review_hit
from tracer_core.workflow.stale import stale_searches
from tracer_core.workflow.training import site_network
from tracer_core.workflow.verify import verify_case

TRUE_TIMES = {"b": 40, "c": 70, "d": 100, "e": 130}


@pytest.fixture
def path(tmp_path):
    return filmed_case(tmp_path)


def site_of(path):
    return Site.open(path.parent / "site")


def correct(path, recorder, tell_case=True, **typed):
    site = site_of(path)
    clock = typed_clock(site, recorder_of(site, recorder), Typed(**typed))
    correct_clock(site, clock, path if tell_case else None)


def times(path, query=1):
    with Investigation.open(path) as investigation:
        moments = [
            hit.candidate.sighting.moment for hit in investigation.case.trajectory(query).hits
        ]
    return {moment.camera: moment.time_s - NINE_S for moment in moments}


def stale(path):
    with Investigation.open(path) as investigation:
        return stale_searches(investigation)


def confirm(investigation, candidates=(1, 2, 3, 4)):
    for candidate in candidates:
        review_hit(investigation, 1, candidate, ReviewState.CONFIRMED, Basis.PLATE)


def rows(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT * FROM log ORDER BY id").fetchall()


def test_clocks_start_unchecked_and_the_newest_version_counts_for_a_whole_recorder(path):
    assert site_of(path).clocks == {camera: Clock(camera) for camera in "abcde"}
    correct(path, "shop", offset_s=420, uncertainty_s=2, note="By radio clock")
    correct(path, "d", offset_s=400)
    site = site_of(path)
    assert [site.clocks[camera].offset_s for camera in "bcde"] == [0, 400, 400, 0]
    assert [(c.version, c.method, c.uncertainty_s, c.note) for c in clock_versions(site, "c")] == [
        (1, "unchecked", None, ""),
        (2, "typed", 2, "By radio clock"),
        (3, "typed", None, ""),
    ]


def test_a_correction_moves_all_that_was_stored_and_rewrites_none_of_it(path):
    with Investigation.open(path) as investigation:
        add_sighting(investigation, 1, seen(investigation.site, "b", 20).moment, BOX)
        note_watched(investigation, 1, "b", Span(NINE_S, NINE_S + 5))
    before = rows(path)
    correct(path, "b", offset_s=420)
    assert rows(path)[: len(before)] == before
    assert verify_case(path).findings[0].result is Result.UNCHANGED
    remove_site(path)
    trajectory = Case(path).trajectory(1)
    *others, added, hit = (each.candidate for each in trajectory.hits)
    assert [each.sighting.moment.time_s - NINE_S for each in others] == [70, 100, 130]
    assert (added.sighting.moment.time_s, hit.seen) == (
        NINE_S + 440,
        Span(NINE_S + 458, NINE_S + 462),
    )
    assert trajectory.rounds[0].probes[0].moment.time_s == NINE_S + 460
    assert trajectory.rounds[0].belief.cameras[0].span == Span(NINE_S + 452, NINE_S + 468)
    assert trajectory.decisions[1].span == Span(NINE_S + 420, NINE_S + 425)


@pytest.mark.parametrize(
    "typed",
    [
        {"offset_s": -0.337},
        {"offset_s": 26 * 365 * 86400.1},
        {"offset_s": 3, "drift_s_per_day": 576},
        {"timezone": "Europe/Madrid"},
    ],
)
def test_a_moved_hit_is_the_frame_that_playback_shows_at_its_new_time(path, typed):
    correct(path, "e", **typed)
    with Investigation.open(path) as investigation, investigation.playback() as playback:
        moment = investigation.case.trajectory(1).candidates[4].sighting.moment
        shown = playback.require("e", moment.time_s)
    assert (shown.recording, shown.pts) == (moment.recording, moment.pts)
    assert shown.time_s == pytest.approx(moment.time_s, abs=2e-6, rel=0)
    assert moment.time_s != NINE_S + 130


def test_a_zone_rereads_the_recorders_digits_and_checks_nothing(path):
    correct(path, "e", timezone="Europe/Madrid")  # two hours ahead of UTC in May
    clock = site_of(path).clocks["e"]
    assert (times(path)["e"], clock.method) == (130 - 7200, ClockMethod.UNCHECKED)
    assert recorder_time(clock, NINE_S + 130 - 7200, "UTC") == "2026-05-04 09:02:10.0"
    assert "footage of E" in stale(path)[1]


def test_the_time_shown_and_the_true_time_give_the_offset_and_drift_counts_from_then(path):
    shown, actual = "2026-05-06 09:00:00", "2026-05-06 09:07:00"
    correct(path, "b", shown=shown, actual=actual, drift_s_per_day=10)
    assert times(path)["b"] == pytest.approx(40 + 420 - 20, abs=0.01)


@pytest.mark.parametrize("is_reopened", [True, False])
def test_what_is_added_to_a_search_after_a_correction_moves_only_as_it_should(path, is_reopened):
    """A search that is still running writes on the old clock, and a continued one on the new."""
    with Investigation.open(path) as earlier:
        query = search(earlier, cameras="bc")
        correct(path, "Shop", offset_s=5)
        with Investigation.open(path) as later:
            writer = later if is_reopened else earlier
            for event in (SearchContinued(Scope()), *hit_events(writer.site, 3, "d", 100)):
                writer.case.append(query, event, [source(writer.site, "d")])
    assert times(path, query) == {"b": 40, "c": 75, "d": 105}
    assert query in stale(path)
    correct(path, "Shop", offset_s=-1)
    assert times(path, query) == {"b": 40, "c": 69, "d": 99}


def test_only_searches_that_a_correction_touches_go_stale_and_taking_it_back_clears_them(path):
    with Investigation.open(path) as investigation:
        search(investigation, cameras="b")
    correct(path, "a", offset_s=0)
    assert stale(path) == {}
    correct(path, "e", tell_case=False, offset_s=420)
    assert stale(path) == {1: "Since this search began, the clock of E was corrected by 7 min."}
    with Investigation.open(path) as investigation:
        search(investigation)
    correct(path, "e", offset_s=0)
    assert list(stale(path)) == [3]
    assert times(path) == times(path, 3) == TRUE_TIMES


def new_recording(after_s):
    return (
        "CREATE TEMP TABLE one AS SELECT * FROM recordings WHERE id = 2;"
        f"UPDATE one SET id = 9, path = 'new.mp4', recorder_start_s = recorder_start_s + {after_s};"
        "INSERT INTO recordings SELECT * FROM one"
    )


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (new_recording(150), "footage of B was added or changed"),
        (new_recording(86_400), None),
        ("DELETE FROM links WHERE source = 'a'", "links of A, B were changed"),
        (
            """UPDATE cameras SET masks = '[{"x1":0,"y1":0,"x2":1,"y2":1}]' WHERE id = 'c'""",
            "the masks of C were changed",
        ),
        ("UPDATE cameras SET name = 'Mill'; UPDATE recordings SET path = path || '.moved'", None),
    ],
)
def test_other_changes_to_the_site_make_a_search_stale_if_they_bear_on_it(path, script, reason):
    edit_site(path, script)
    assert stale(path) == ({1: f"Since this search began, {reason}."} if reason else {})
    assert Case(path).map == site_of(path).map


def test_hits_follow_a_recording_to_a_new_start_or_camera_and_outlast_its_removal(path):
    edit_site(
        path,
        "UPDATE recordings SET recorder_start_s = recorder_start_s + 3 WHERE id = 2;"
        "UPDATE recordings SET camera = 'a' WHERE id = 3;"
        "DELETE FROM recordings WHERE id = 5; DELETE FROM cameras WHERE id = 'e';"
        "DELETE FROM clocks WHERE camera = 'e'; DELETE FROM links WHERE 'e' IN (source, target)",
    )
    assert times(path) == {"b": 43, "a": 70, "d": 100, "e": 130}
    assert Case(path).map.cameras[-1].name == "E"


@pytest.mark.parametrize("tell_case", [True, False])
def test_a_learned_route_moves_with_the_clock(tmp_path, tell_case):
    path = filmed_case(tmp_path, {"b": 420})
    with Investigation.open(path) as investigation:
        confirm(investigation)
        learn_route(investigation, 1)
    correct(path, "b", tell_case, offset_s=-420)
    entered = {visit.camera: visit.enter_s - NINE_S for visit in site_of(path).history()}
    assert entered == {"a": 10, "b": 38, "c": 68, "d": 98, "e": 128}


def test_one_moment_in_two_cameras_gives_the_offset_and_adds_their_uncertainties(tmp_path):
    path = filmed_case(tmp_path, {"c": 420, "d": 420})
    correct(path, "b", offset_s=0, uncertainty_s=2)
    site = site_of(path)
    correct_clock(site, matched_clock(site, seen(site, "c", 50).moment, seen(site, "b", 50).moment))
    clock = site_of(path).clocks["d"]
    assert (clock.offset_s, clock.method, clock.uncertainty_s) == (-420, "same moment", 2.5)
    assert times(path) == TRUE_TIMES
    with pytest.raises(TracerError, match="share its clock"):
        matched_clock(site, seen(site, "c", 1).moment, seen(site, "d", 1).moment)
    with pytest.raises(TracerError, match="has been corrected since"):
        correct_clock(site, clock)


def test_a_second_moment_gives_the_drift(path):
    correct(path, "b", shown="2026-05-02 09:00:00", offset_s=1)
    site = site_of(path)
    moments = seen(site, "b", 0).moment, seen(site, "a", 7).moment
    clock = matched_clock(site, *moments, finds_drift=True)
    assert (clock.drift_s_per_day, clock.wall_s(NINE_S - 2 * 86_400)) == (3, NINE_S - 172_799)
    assert "own clock is unchecked" in clock.note
    with pytest.raises(TracerError, match="two checks"):
        matched_clock(site, *reversed(moments), finds_drift=True)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"offset_s": float("nan")}, "outside the years"),
        ({"offset_s": -2e9}, "outside the years"),
        ({"drift_s_per_day": -86_400}, "over the limit"),
        ({"offset_s": 1, "uncertainty_s": -1}, "between 0 and a day"),
        ({"uncertainty_s": 1}, "goes with an offset"),
        ({"timezone": "Mars/Base"}, "no time zone"),
        ({"actual": "2026-05-04 09:00:00"}, "with the time shown"),
    ],
)
def test_an_impossible_clock_is_refused(path, typed, message):
    with pytest.raises(TracerError, match=message):
        correct(path, "b", **typed)
    assert site_of(path).clocks["b"].version == 1


@pytest.mark.parametrize(
    ("cameras", "name", "fast_s"),
    [("b", "B", 420), ("cd", "Shop", -420), ("e", "E", 3600), ("a", "A", -200)],
)
def test_confirmed_hits_suggest_the_offset_of_a_wrong_clock(tmp_path, cameras, name, fast_s):
    with Investigation.open(filmed_case(tmp_path, dict.fromkeys(cameras, fast_s))) as investigation:
        assert suggest_offsets(investigation) == []
        confirm(investigation)
        learn_route(investigation, 1)
        [found] = suggest_offsets(investigation)
    assert (found.recorder.name, found.clock.method) == (name, ClockMethod.FROM_HITS)
    assert abs(found.clock.offset_s + fast_s) <= found.clock.uncertainty_s <= 90


def test_right_clocks_and_checked_ones_get_no_suggestion(tmp_path):
    right, checked = filmed_case(tmp_path / "right"), filmed_case(tmp_path / "checked", {"b": 420})
    correct(checked, "b", offset_s=0)
    for path in (right, checked):
        with Investigation.open(path) as investigation:
            confirm(investigation)
            assert suggest_offsets(investigation) == []


def test_an_estimate_from_hits_stays_one_when_it_is_annotated_or_matched_to(path):
    site = site_of(path)
    correct_clock(site, replace(site.clocks["b"], offset_s=9, method=ClockMethod.FROM_HITS))
    correct(path, "b", note="Looks right", drift_s_per_day=1)
    site = site_of(path)
    matched = matched_clock(site, seen(site, "a", 1).moment, seen(site, "b", 1).moment)
    assert site.clocks["b"].method is matched.method is ClockMethod.FROM_HITS


def test_a_search_is_told_which_clocks_are_estimates(path):
    correct_clock(site_of(path), Clock("b", method=ClockMethod.FROM_HITS))
    assert site_network(site_of(path)).clocks["b"].method is ClockMethod.FROM_HITS


def apply_suggestion(path):
    with Investigation.open(path) as investigation:
        first, *_ = suggest_offsets(investigation)
    correct_clock(site_of(path), first.clock)
    return first


def learned_trips(path):
    return sorted("".join(cameras_of(trip)) for trip in trips_in(site_of(path).history()))


@pytest.mark.parametrize(("cameras", "trips"), [("b", ["cde"]), ("cd", ["ab", "cd"])])
def test_no_move_is_learned_through_an_estimated_clock_until_it_is_checked(
    tmp_path, cameras, trips
):
    path = filmed_case(tmp_path, dict.fromkeys(cameras, 420))
    with Investigation.open(path) as investigation:
        confirm(investigation)
        learn_route(investigation, 1)
    apply_suggestion(path)
    assert learned_trips(path) == trips
    correct(path, cameras[0], tell_case=False, offset_s=-420)
    assert learned_trips(path) == ["abcde"]


@pytest.mark.parametrize(("wrong", "leans"), [("e", True), ("b", False)])
def test_a_second_suggestion_does_not_take_an_estimated_clock_for_a_checked_one(
    tmp_path, wrong, leans
):
    path = filmed_case(tmp_path, {wrong: 420})
    estimate = Clock("c", method=ClockMethod.FROM_HITS, uncertainty_s=200)
    correct_clock(site_of(path), estimate)
    with Investigation.open(path) as investigation:
        confirm(investigation)
        [found] = suggest_offsets(investigation)
    assert found.reason.startswith("1 confirmed move would")
    assert ("Shop, which was itself estimated" in found.reason) == leans
    assert (found.clock.uncertainty_s > 200) == leans
