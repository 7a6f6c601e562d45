import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.case.staged import NINE_S, new_case, new_site, route
from tracer_core.case.store import Case
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.network import Visit
from tracer_core.model.review import Basis, ReviewState, RouteDecision
from tracer_core.model.trips import cameras_of, trips_in
from tracer_core.site import history as site_history
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.store import Site
from tracer_core.workflow.history import (
    add_history,
    add_visits,
    forget_route,
    is_learned,
    learn_route,
    list_history,
    remove_history,
)
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import review_hit

HEADER = "vehicle,camera,enter,leave"
AT_A = "1,a,2026-05-04 09:00:00,2026-05-04 09:00:04"
AT_B = "1,b,2026-05-04 09:00:30,2026-05-04 09:00:33"
AT_C = "1,c,2026-05-04 09:01:00,2026-05-04 09:01:05"


@pytest.fixture
def site(tmp_path):
    return new_site(tmp_path / "alone")


@pytest.fixture
def investigation(tmp_path):
    with Investigation.open(new_case(tmp_path).path) as opened:
        yield opened


def table(path, *rows):
    path.write_text("\n".join([HEADER, *rows]))
    return path


def routes_in(site):
    return sorted("".join(cameras_of(trip)) for trip in trips_in(site.history()))


def set_state(investigation, query, cameras, state=ReviewState.CONFIRMED):
    for camera in cameras:
        basis = Basis.PLATE if state is ReviewState.CONFIRMED else None
        review_hit(investigation, query, "abcde".index(camera), state, basis)


def logged(investigation, query):
    decisions = investigation.case.decisions(query)
    return [each.learned for each in decisions if isinstance(each, RouteDecision)]


def test_batches_are_listed_and_their_vehicles_never_merge(site, tmp_path):
    add_history(site, table(tmp_path / "may.csv", AT_A, AT_B))
    add_history(site, table(tmp_path / "june.csv", AT_C))
    listed = [(b.id, b.source, b.vehicles, b.visits) for b in list_history(site)]
    assert listed == [(1, "may.csv", 1, 2), (2, "june.csv", 1, 1)]
    assert routes_in(site) == ["ab", "c"]


def test_the_same_visits_are_not_added_twice_under_any_name_or_order(tmp_path):
    (tmp_path / "cameras.csv").write_text("id\na\nb\n")
    first = table(tmp_path / "first.csv", AT_A, AT_B)
    create_site(tmp_path / "site", SiteSources(tmp_path / "cameras.csv", history=first))
    site = Site.open(tmp_path / "site")
    addition = add_history(site, table(tmp_path / "copy.csv", AT_B, AT_A))
    assert (addition.is_new, addition.batch.source) == (False, "first.csv")
    assert routes_in(site) == ["ab"]


@pytest.mark.parametrize("removed", [1, 2])
def test_tables_that_overlap_count_shared_visits_once_and_each_stays_whole(site, tmp_path, removed):
    add_history(site, table(tmp_path / "early.csv", AT_A, AT_B.replace("00:33", "00:31")))
    add_history(site, table(tmp_path / "late.csv", AT_B, AT_C, AT_C))
    assert routes_in(site) == ["abc"]
    assert sorted(visit.leave_s - visit.enter_s for visit in site.history()) == [3, 4, 5]
    remove_history(site, removed)
    assert routes_in(site) == [{1: "bc", 2: "ab"}[removed]]


def test_a_table_that_overlaps_two_others_joins_them(site, tmp_path):
    for name, rows in (("a", [AT_A]), ("c", [AT_C]), ("all", [AT_A, AT_B, AT_C])):
        add_history(site, table(tmp_path / f"{name}.csv", *rows))
    assert routes_in(site) == ["abc"]


@pytest.mark.parametrize("later", ["789", "321"])
def test_a_journey_under_a_new_id_counts_once_and_a_convoy_stays_a_convoy(site, tmp_path, later):
    for ids in ("12", later):
        rows = (id_ + row[1:] for id_ in ids for row in (AT_A, AT_B))
        add_history(site, table(tmp_path / f"{ids}.csv", *rows))
    assert routes_in(site) == ["ab"] * 3


def passing(vehicle, cameras, start_s=0):
    """Half a minute from one camera to the next, and 4 s in each view."""
    times_s = (NINE_S + start_s + 30 * place for place in range(len(cameras)))
    return [Visit(vehicle, c, at, at + 4) for c, at in zip(cameras, times_s, strict=True)]


@pytest.mark.parametrize("clips", [False, True])
@pytest.mark.parametrize("periods", [[(0, 302), (151, 999)], [(242, 999), (0, 245), (90, 362)]])
def test_renumbered_trips_that_exports_cut_count_once(site, periods, clips):
    routes = ["abcde", "edcba", "abcde", "bcd", "cbabc"] * 3
    trips = [passing("", cameras, 40 * (n // 3)) for n, cameras in enumerate(routes)]
    trips += [passing("", "abcde", start_s) for start_s in (200, 200, 240, 300)]
    for export, (start_s, end_s) in enumerate(periods):
        start_s, end_s = NINE_S + start_s, NINE_S + end_s
        least_s, most_s = (start_s, end_s) if clips else (0, math.inf)
        visits = [
            Visit(f"{export}-{n}", v.camera, max(v.enter_s, least_s), min(v.leave_s, most_s))
            for n, trip in enumerate(trips)
            for v in trip
            if v.leave_s > start_s and v.enter_s < end_s
        ]
        add_visits(site, visits, "export")

    def stays(trips):
        return sorted([(v.camera, v.enter_s, v.leave_s) for v in trip] for trip in trips)

    assert stays(trips_in(site.history())) == stays(trips)


@pytest.mark.parametrize(("other", "start_s"), [("cb", 0), ("ba", 30), ("b", 30)])
def test_vehicles_that_only_met_at_a_camera_stay_apart(site, other, start_s):
    before_and_after = passing("8", "e", -900) + passing("9", "e", 900)
    add_visits(site, passing("1", "abc"), "buses")
    add_visits(site, passing("2", other, start_s) + before_and_after, "taxis")
    assert routes_in(site) == sorted(["abc", other, "e", "e"])


def test_threads_that_add_the_same_visits_add_them_once(site):
    visits = [Visit("1", "a", NINE_S, NINE_S + 1)]
    with ThreadPoolExecutor(4) as threads:
        additions = list(threads.map(add_visits, [site] * 8, [visits] * 8, ["gps"] * 8))
    assert sum(addition.is_new for addition in additions) == len(site.history()) == 1


def test_a_removed_batch_goes_alone_and_its_number_is_not_used_again(site, tmp_path):
    add_history(site, table(tmp_path / "may.csv", AT_A, AT_B))
    add_history(site, table(tmp_path / "june.csv", AT_C))
    assert remove_history(site, 2).source == "june.csv"
    assert routes_in(site) == ["ab"]
    assert add_history(site, tmp_path / "june.csv").batch.id == 3
    with pytest.raises(TracerError, match="no batch number 2"):
        remove_history(site, 2)


def test_a_bad_or_cancelled_table_adds_nothing(site, tmp_path):
    def cancel(progress):
        raise Cancelled

    with pytest.raises(TracerError, match=r"bad\.csv, line 3.*no camera 'q'"):
        add_history(site, table(tmp_path / "bad.csv", AT_A, AT_B.replace("b", "q")))
    with pytest.raises(TracerError, match=r"empty\.csv holds no visit"):
        add_history(site, table(tmp_path / "empty.csv"))
    with pytest.raises(Cancelled):
        add_history(site, table(tmp_path / "good.csv", AT_A), cancel)
    assert list_history(site) == ()


@pytest.mark.parametrize(
    ("visit", "message"),
    [
        (Visit("1", "q", 1, 2), "no camera 'q'"),
        (Visit("1", "a", 2, 1), "before it enters"),
        (Visit("1", "a", math.nan, 1), "has no time"),
    ],
)
def test_an_impossible_visit_is_refused(site, visit, message):
    with pytest.raises(TracerError, match=message):
        add_visits(site, [visit], "gps")


def test_a_camera_is_stored_as_the_site_spells_it(site):
    add_visits(site, [Visit("1", "A", 1, 2)], "gps")
    assert routes_in(site) == ["a"]


def test_the_limit_on_rows_holds_for_all_batches_together(site, tmp_path, monkeypatch):
    monkeypatch.setattr(site_history, "MAX_VISITS", 2)
    add_history(site, table(tmp_path / "may.csv", AT_A, AT_B))
    with pytest.raises(TracerError, match="over the limit of 2"):
        add_history(site, table(tmp_path / "june.csv", AT_C))
    assert routes_in(site) == ["ab"]


def test_a_learned_route_has_the_times_in_view_of_the_query_and_its_confirmed_hits(investigation):
    query = route(investigation.case, "Van", start="b")
    set_state(investigation, query, "ac")
    assert learn_route(investigation, query).batch.source == "Van in row.tracer"
    visits = [
        (v.camera, v.enter_s - NINE_S, v.leave_s - NINE_S) for v in investigation.site.history()
    ]
    assert visits == [("a", 8, 12), ("b", 38, 42), ("c", 68, 72)]


@pytest.mark.parametrize("doubt", [ReviewState.PROPOSED, ReviewState.REJECTED])
def test_no_move_is_learned_across_a_hit_that_is_not_confirmed(investigation, doubt):
    query = route(investigation.case)
    set_state(investigation, query, "bde")
    set_state(investigation, query, "c", doubt)
    learn_route(investigation, query)
    assert routes_in(investigation.site) == ["ab", "de"]


@pytest.mark.parametrize("confirmed", ["", "ce"])
def test_a_route_with_no_confirmed_move_is_refused(investigation, confirmed):
    query = route(investigation.case)
    set_state(investigation, query, confirmed)
    with pytest.raises(TracerError, match="no confirmed move"):
        learn_route(investigation, query)
    assert not is_learned(investigation, query)


def test_learning_and_forgetting_are_logged_and_change_nothing_when_repeated(investigation):
    query, other = route(investigation.case), route(investigation.case, start="e")
    set_state(investigation, query, "bc")
    set_state(investigation, other, "d")
    learn_route(investigation, other)
    assert [learn_route(investigation, query).is_new for _ in range(2)] == [True, False]
    assert is_learned(investigation, query)
    assert routes_in(investigation.site) == ["abc", "de"]
    assert [forget_route(investigation, query) for _ in range(2)] == [True, False]
    assert not is_learned(investigation, query)
    assert routes_in(investigation.site) == ["de"]
    assert logged(investigation, query) == [True, False]


def test_a_learned_route_follows_later_reviews(investigation):
    query = route(investigation.case)
    set_state(investigation, query, "bc")
    learn_route(investigation, query)
    set_state(investigation, query, "d")
    assert routes_in(investigation.site) == ["abcd"]
    set_state(investigation, query, "b", ReviewState.REJECTED)
    assert routes_in(investigation.site) == ["cd"]
    set_state(investigation, query, "d", ReviewState.PROPOSED)
    assert routes_in(investigation.site) == []
    assert not is_learned(investigation, query)


def test_confirming_alone_adds_nothing_to_history(investigation):
    set_state(investigation, route(investigation.case), "bcde")
    assert investigation.site.history() == []


def test_a_route_removed_at_the_site_stays_out(investigation):
    query = route(investigation.case)
    set_state(investigation, query, "b")
    remove_history(investigation.site, learn_route(investigation, query).batch.id)
    set_state(investigation, query, "c")
    assert not is_learned(investigation, query)


def test_two_cases_on_one_site_keep_their_routes_apart(investigation, tmp_path):
    site = investigation.site
    with Investigation(Case.create(tmp_path / "second.tracer", site), site) as second:
        for each, confirmed in ((investigation, "b"), (second, "bc")):
            set_state(each, route(each.case), confirmed)
            learn_route(each, 1)
        forget_route(second, 1)
    assert routes_in(site) == ["ab"]


def test_a_route_that_the_case_cannot_log_is_not_learned(investigation, monkeypatch):
    def refuse(*_):
        raise TracerError("read-only")

    query = route(investigation.case)
    set_state(investigation, query, "b")
    monkeypatch.setattr(investigation.case, "log", refuse)
    with pytest.raises(TracerError, match="read-only"):
        learn_route(investigation, query)
    assert investigation.site.history() == []
