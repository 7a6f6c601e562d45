import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tests.case.filmed import edit
from tests.case.staged import (
    NINE_S,
    RECORDING,
    SITE_MAP,
    begin,
    new_case,
    new_site,
    passage,
    route,
    sighting,
    weighed,
)
from tracer_core.case.store import Case
from tracer_core.model.clock import Clock
from tracer_core.model.errors import TracerError
from tracer_core.model.events import (
    Belief,
    CameraBelief,
    FootageWanted,
    HitProposed,
    HitWithdrawn,
    Option,
    Outcome,
    Probe,
    RoundDone,
    Scope,
    SearchContinued,
    SearchEnded,
    TargetFollowed,
)
from tracer_core.model.network import Camera
from tracer_core.model.recording import Span
from tracer_core.model.review import Review, ReviewState, RouteDecision

PROPOSED, CONFIRMED, REJECTED = ReviewState.PROPOSED, ReviewState.CONFIRMED, ReviewState.REJECTED
AWKWARD = '<img src=x> =SUM(A1) \'); DROP TABLE events; -- "車"'
SPAN = Span(NINE_S + 20, NINE_S + 60)
ROUND = RoundDone(
    1,
    1,
    "Most likely at B",
    (Probe(sighting("b", 40).moment, (sighting("b", 40).box,), (0.75,)),),
    Belief((CameraBelief("b", 0.7, SPAN, (0.1, 0.5)),), 0.1, 0.2),
    7,
)


@pytest.fixture
def case(tmp_path):
    return new_case(tmp_path)


def sql(case, statement):
    with closing(sqlite3.connect(case.path)) as connection, connection:
        return connection.execute(statement).fetchall()


def review(candidate, state):
    return Review(1, candidate, state, "ana", NINE_S + 9_000)


def test_events_come_back_as_they_were_written(case):
    query = begin(case)
    hit, other = weighed(1, "b", 40), weighed(2, "b", 50)
    wanted = (FootageWanted("c", SPAN, 0.4),)
    ended = SearchEnded(Outcome.DONE, "Left town", 9, 1.5, (Option(2, 0.1),), 0.01, wanted)
    proposed = HitProposed(Option(1, 0.9), (Option(2, 0.05),), b"\0hit")
    for event in (TargetFollowed(passage("a", 10)), ROUND, hit, other, proposed, ended):
        case.append(query, event, ())
    [stored] = Case(case.path).trajectories()
    assert (stored.query.sighting, stored.frame_jpeg) == (sighting("a", 10), b"\xff\xd8frame")
    assert (stored.target_path, stored.rounds, stored.ended) == (passage("a", 10), [ROUND], ended)
    assert stored.candidates == {1: hit.candidate, 2: other.candidate}
    assert [(h.candidate.id, h.probability, h.runners_up, h.frame_jpeg) for h in stored.hits] == [
        (1, 0.9, (Option(2, 0.05),), b"\0hit")
    ]
    assert sql(case, "SELECT query, number, reason, frames_examined FROM rounds") == [
        (1, 1, "Most likely at B", 7)
    ]


def test_a_continued_search_is_open_again_with_its_new_scope(case):
    query = begin(case)
    case.append(query, SearchEnded(Outcome.DONE, "", 9, 1.5), ())
    case.append(query, SearchContinued(Scope(patience=1)), ())
    stored = case.trajectory(query)
    assert (stored.ended, stored.scope.patience) == (None, 1)


def test_queries_are_numbered_and_named_if_they_have_no_name(case):
    begin(case, "Van")
    begin(case)
    assert [(t.query.id, t.query.name) for t in case.trajectories()] == [
        (1, "Van"),
        (2, "Vehicle 2"),
    ]


@pytest.mark.parametrize("query", [0, 2, 10**30])
def test_a_query_that_is_not_there_is_refused(case, query):
    begin(case)
    with pytest.raises(TracerError, match=f"no search number {query}"):
        case.trajectory(query)


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([], PROPOSED),
        ([HitWithdrawn(2)], None),
        ([HitWithdrawn(2), HitProposed(Option(2, 0.6), ())], PROPOSED),
        ([review(2, CONFIRMED)], CONFIRMED),
        ([review(2, CONFIRMED), review(2, REJECTED)], REJECTED),
        ([review(2, REJECTED), review(2, PROPOSED)], PROPOSED),
        ([review(2, CONFIRMED), HitWithdrawn(2)], CONFIRMED),
        ([HitWithdrawn(2), review(2, CONFIRMED)], CONFIRMED),
        ([review(2, REJECTED), HitWithdrawn(2)], REJECTED),
        ([review(2, CONFIRMED), HitWithdrawn(2), review(2, PROPOSED)], None),
    ],
)
def test_the_stored_fold_and_the_live_fold_agree_on_hits(case, later, expected):
    query, untouched = route(case), route(case)
    live = case.trajectory(query)
    for each in later:
        live.apply(each)
        case.log(each) if isinstance(each, Review) else case.append(query, each, ())
    states = {"b": PROPOSED, "c": expected, "d": PROPOSED, "e": PROPOSED}
    hits = [(camera, state) for camera, state in states.items() if state]
    for folded in (live, case.trajectory(query)):
        assert [(h.candidate.sighting.moment.camera, h.state) for h in folded.hits] == hits
    assert [hit.state for hit in case.trajectory(untouched).hits] == [PROPOSED] * 4


def test_a_candidate_weighed_again_replaces_itself(case):
    query = route(case)
    case.append(query, weighed(1, "b", 41, similarity=0.5), ())
    assert case.trajectory(query).hits[0].candidate.similarity == 0.5


@pytest.mark.parametrize("change", ["DELETE FROM log", "UPDATE log SET data = ''"])
def test_decisions_stay_as_they_were_logged(case, change):
    query = route(case)
    decisions = [review(1, CONFIRMED), RouteDecision(query, True, "bo", 1.0), review(1, PROPOSED)]
    for decision in decisions:
        case.log(decision)
    with pytest.raises(sqlite3.IntegrityError, match="only ever added"):
        sql(case, change)
    assert case.decisions(query) == decisions
    assert case.trajectory(query).decisions == decisions[::2]
    assert sql(case, "SELECT state, who FROM reviews") == [
        ("confirmed", "ana"),
        ("proposed", "ana"),
    ]


def test_a_cited_recording_comes_with_the_newest_clock_used(case):
    case.append(begin(case), ROUND, [(RECORDING, Clock("a", 2, 420.0))])
    assert case.sources() == [(RECORDING, Clock("a", 2, 420.0))]


def test_markup_and_sql_in_names_stay_text(tmp_path):
    site_map = replace(SITE_MAP, name=AWKWARD, cameras=(Camera(AWKWARD, AWKWARD),), links=())
    case = Case.create(tmp_path / "100% caso #1?.tracer", new_site(tmp_path / "site", site_map))
    query = begin(case, AWKWARD)
    case.append(query, weighed(1, AWKWARD, 40), ())
    case.log(replace(review(1, CONFIRMED), who=AWKWARD))
    assert Case(case.path).map == site_map
    assert case.trajectory(query).query.name == AWKWARD
    assert sql(case, "SELECT who FROM reviews") == [(AWKWARD,)]
    assert case.trajectory(query).candidates[1].sighting.moment.camera == AWKWARD


def test_a_copy_opens_alone_and_reading_changes_nothing(case, tmp_path):
    route(case)
    copy = shutil.copy(case.path, tmp_path / "copy.tracer")
    shutil.rmtree(tmp_path / "site")
    assert len(Case(copy).trajectories()[0].hits) == 4
    assert copy.read_bytes() == case.path.read_bytes()


def test_a_file_is_never_overwritten(tmp_path):
    taken = tmp_path / "notes.tracer"
    taken.write_text("mine")
    with pytest.raises(TracerError, match="Cannot create the case"):
        Case.create(taken, new_site(tmp_path / "site"))
    assert taken.read_text() == "mine"


def test_a_missing_file_is_never_created(case):
    case.path.unlink()
    with pytest.raises(TracerError, match="There is no case file"):
        Case(case.path)
    with pytest.raises(TracerError, match="drive is connected"):
        begin(case)
    assert not case.path.exists()


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 99", "newer Tracer"),
        ("PRAGMA application_id = 0", "not a Tracer case"),
        ("DROP TABLE log", "damaged"),
        ("DELETE FROM site", "damaged"),
        ("UPDATE site SET copy = '{'", "damaged"),
        ("UPDATE log SET data = '{}'", "damaged"),
        ("UPDATE log SET kind = 'Unheard'", "damaged"),
        ("DELETE FROM head", "damaged"),
        ("DELETE FROM log WHERE kind = 'SearchStarted'", "damaged"),
        ("DELETE FROM log WHERE kind = 'CandidateWeighed'", "damaged"),
    ],
)
def test_a_newer_foreign_or_damaged_file_is_refused(case, statement, message):
    route(case)
    edit(case.path, statement)
    with pytest.raises(TracerError, match=rf"row\.tracer.*{message}"):
        Case(case.path).trajectories()


@pytest.mark.parametrize("kept_bytes", [0, 50, 5000])
def test_a_cut_off_file_is_refused(case, kept_bytes):
    case.path.write_bytes(case.path.read_bytes()[:kept_bytes])
    with pytest.raises(TracerError, match="not a Tracer case"):
        Case(case.path)


def test_a_site_file_is_not_taken_for_a_case(case, tmp_path):
    with pytest.raises(TracerError, match="not a Tracer case"):
        Case(tmp_path / "site" / "site.sqlite")


def test_a_name_that_is_not_text_is_refused_and_harms_nothing(case):
    with pytest.raises(TracerError, match="not valid text"):
        begin(case, "caf\udce9")
    assert begin(case) == 1
