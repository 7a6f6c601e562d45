import getpass
import shutil
import time

import cv2
import numpy as np
import pytest

from tests.case.filmed import BOX, RATE, edit, filmed_case, remove_site, search, seen
from tests.case.staged import NINE_S, new_case, route, weighed
from tests.videos import number_in
from tracer_core.model.audit import CaseDetails
from tracer_core.model.errors import TracerError
from tracer_core.model.events import HitWithdrawn
from tracer_core.model.picture import Box
from tracer_core.model.recording import Span
from tracer_core.model.review import Basis, ReviewState
from tracer_core.workflow.details import set_details
from tracer_core.workflow.history import is_learned, learn_route
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import (
    add_note,
    add_sighting,
    choose_runner_up,
    label_vehicle,
    note_watched,
    review_hit,
    undo,
)

PROPOSED, CONFIRMED, REJECTED = ReviewState.PROPOSED, ReviewState.CONFIRMED, ReviewState.REJECTED
PLATE = Basis.PLATE


@pytest.fixture
def investigation(tmp_path):
    case = new_case(tmp_path)
    route(case)
    with Investigation.open(case.path) as opened:
        yield opened


def states(investigation):
    return [hit.state for hit in investigation.trajectories()[0].hits]


def test_a_review_records_who_and_when(investigation, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ana")
    before_s = time.time()
    review = review_hit(investigation, 1, 2, CONFIRMED, PLATE)
    assert review.who == "ana"
    assert before_s <= review.when_s <= time.time()
    assert investigation.case.decisions(1) == [review]


def test_an_account_with_no_name_can_review(investigation, monkeypatch):
    def no_name():
        raise OSError

    monkeypatch.setattr(getpass, "getuser", no_name)
    assert review_hit(investigation, 1, 2, CONFIRMED, PLATE).who == "unknown"


def test_an_undo_adds_to_the_log_and_reviews_outlast_the_session(investigation):
    for candidate, state in ((1, CONFIRMED), (2, REJECTED), (3, CONFIRMED), (3, PROPOSED)):
        review_hit(investigation, 1, candidate, state, PLATE if state is CONFIRMED else None)
    with Investigation.open(investigation.path) as reopened:
        assert states(reopened) == [CONFIRMED, REJECTED, PROPOSED, PROPOSED]
        assert len(reopened.case.decisions(1)) == 4


def test_a_hit_withdrawn_just_as_it_is_confirmed_stays(investigation):
    investigation.case.append(1, HitWithdrawn(4), ())
    review_hit(investigation, 1, 4, CONFIRMED, PLATE)
    assert states(investigation) == [PROPOSED, PROPOSED, PROPOSED, CONFIRMED]


@pytest.mark.parametrize(
    ("query", "candidate", "message"),
    [(2, 1, "no search number 2"), (1, 9, "9 is not a hit"), (1, 99, "99 is not a hit")],
)
def test_only_a_hit_can_be_reviewed(investigation, query, candidate, message):
    investigation.case.append(1, weighed(9, "b", 50), ())
    with pytest.raises(TracerError, match=message):
        review_hit(investigation, query, candidate, CONFIRMED, PLATE)
    assert investigation.case.decisions(1) == []


def test_with_the_site_gone_every_review_works_but_one_that_would_leave_a_hit_in_history(
    investigation,
):
    review_hit(investigation, 1, 1, CONFIRMED, PLATE)
    learn_route(investigation, 1)
    shutil.rmtree(investigation.site.folder)
    with Investigation.open(investigation.path) as alone:
        assert is_learned(alone, 1)
        review_hit(alone, 1, 2, CONFIRMED, PLATE)
        review_hit(alone, 1, 3, REJECTED)
        with pytest.raises(TracerError, match="in the site's history"):
            review_hit(alone, 1, 1, REJECTED)
        assert states(alone) == [CONFIRMED, CONFIRMED, REJECTED, PROPOSED]


@pytest.fixture
def filmed(tmp_path):
    with Investigation.open(filmed_case(tmp_path)) as opened:
        yield opened


def picture(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def learned(investigation):
    return "".join(visit.camera for visit in investigation.site.history())


def test_a_confirmation_and_nothing_else_has_a_basis(investigation):
    for state, basis in ((CONFIRMED, None), (REJECTED, PLATE)):
        with pytest.raises(TracerError, match="says what it rests on"):
            review_hit(investigation, 1, 1, state, basis)
    review_hit(investigation, 1, 1, CONFIRMED, Basis.MARK)
    assert investigation.case.trajectory(1).hits[0].review.basis is Basis.MARK


def test_a_runner_up_takes_a_hits_place_with_its_own_frame_until_undone(filmed):
    choose_runner_up(filmed, 1, 11, replaces=1)
    replaced, chosen, *_ = filmed.case.trajectory(1).hits
    assert (replaced.state, chosen.state, chosen.candidate.id) == (REJECTED, PROPOSED, 11)
    assert number_in(picture(chosen.frame_jpeg)) == 45 * RATE
    undo(filmed, 1)
    assert states(filmed) == [PROPOSED] * 4


@pytest.mark.parametrize(
    ("candidate", "replaces", "message"),
    [(99, 1, "no candidate 99"), (2, 1, "already on the route"), (11, 12, "12 is not a hit")],
)
def test_a_wrong_runner_up_is_refused(filmed, candidate, replaces, message):
    with pytest.raises(TracerError, match=message):
        choose_runner_up(filmed, 1, candidate, replaces)


def test_a_runner_up_can_be_chosen_with_the_site_gone(filmed):
    remove_site(filmed.path)
    with Investigation.open(filmed.path) as alone:
        assert choose_runner_up(alone, 1, 11, 1).frame_jpeg == b""


def test_a_sighting_added_by_hand_keeps_its_crop_and_frame_and_an_id_of_its_own(filmed):
    moment = seen(filmed.site, "e", 140).moment
    first = add_sighting(filmed, 1, moment, BOX)
    undo(filmed, 1)
    second = add_sighting(filmed, 1, moment, BOX)
    assert (first.candidate.id, second.candidate.id) == (-1, -2)
    *_, last = hits = filmed.case.trajectory(1).hits
    assert (len(hits), last.state, last.candidate.sighting.moment) == (5, PROPOSED, moment)
    assert number_in(picture(last.frame_jpeg)) == 140 * RATE
    assert picture(last.candidate.sighting.crop_jpeg).shape == (30, 40, 3)
    with pytest.raises(TracerError, match="outside the frame"):
        add_sighting(filmed, 1, moment, Box(90, 60, 200, 200))


def test_a_sighting_added_by_hand_cites_its_recording(filmed):
    query = search(filmed, cameras="")
    edit(filmed.path, "DELETE FROM log WHERE kind = 'SourceCited'")
    with Investigation.open(filmed.path) as reopened:
        add_sighting(reopened, query, seen(filmed.site, "c", 5).moment, BOX)
        assert [recording.camera for recording, _ in reopened.case.sources()] == ["c"]


def test_applying_each_returned_decision_gives_the_stored_trajectory(filmed):
    live = filmed.case.trajectory(1)
    live.apply(review_hit(filmed, 1, 1, CONFIRMED, PLATE))
    learn_route(filmed, 1)
    live.apply(*note_watched(filmed, 1, "B", Span(NINE_S, NINE_S + 9)))
    live.apply(review_hit(filmed, 1, 2, CONFIRMED, PLATE))
    live.apply(add_note(filmed, 1, 2, " Dent on the door "))
    live.apply(label_vehicle(filmed, 1, name="White van"))
    live.apply(label_vehicle(filmed, 1, colour="#AA0000"))
    live.apply(undo(filmed, 1, place=2))
    stored = filmed.case.trajectory(1)
    assert (live.decisions, live.hits) == (stored.decisions, stored.hits)
    assert states(filmed) == [CONFIRMED, PROPOSED, PROPOSED, PROPOSED]
    assert (stored.name, stored.colour) == ("White van", "#aa0000")
    assert (stored.notes[0].text, stored.decisions[1].camera) == ("Dent on the door", "b")


def test_undo_goes_back_one_decision_at_a_time(investigation):
    review_hit(investigation, 1, 1, CONFIRMED, PLATE)
    review_hit(investigation, 1, 1, REJECTED)
    for state in (CONFIRMED, PROPOSED):
        undo(investigation, 1)
        assert states(investigation)[0] is state
    with pytest.raises(TracerError, match="no decision left"):
        undo(investigation, 1)
    add_note(investigation, 1, None, "Seen by a witness")
    with pytest.raises(TracerError, match="undone already"):
        undo(investigation, 1, place=0)


def test_a_learned_route_follows_runners_up_added_sightings_and_undo(filmed):
    for candidate in (1, 2, 3):
        review_hit(filmed, 1, candidate, CONFIRMED, PLATE)
    learn_route(filmed, 1)
    choose_runner_up(filmed, 1, 13, replaces=3)
    assert learned(filmed) == "abc"
    undo(filmed, 1)
    assert learned(filmed) == "abcd"
    add_sighting(filmed, 1, seen(filmed.site, "e", 20).moment, BOX)
    assert learned(filmed) == "bcd"
    undo(filmed, 1)
    assert learned(filmed) == "abcd"


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda i: add_note(i, 1, None, " \n"), "note is empty"),
        (lambda i: add_note(i, 1, None, "x" * 10_001), "over the limit of 10,000"),
        (lambda i: add_note(i, 1, 77, "x"), "77 is not a hit"),
        (lambda i: label_vehicle(i, 1, name=" "), "name is empty"),
        (lambda i: label_vehicle(i, 1, colour="red;"), "not a colour"),
        (lambda i: note_watched(i, 1, "q", Span(1, 2)), "no camera 'q'"),
        (lambda i: note_watched(i, 1, "a", Span(2, 1)), "end after it starts"),
        (lambda i: set_details(i, CaseDetails(purpose="x" * 2001)), "purpose has 2,001"),
    ],
)
def test_bad_input_is_refused_and_logs_nothing(investigation, act, message):
    head = investigation.case.log_head()
    with pytest.raises(TracerError, match=message):
        act(investigation)
    assert investigation.case.log_head() == head
