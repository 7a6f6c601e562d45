import getpass
import shutil
import time

import pytest

from tests.case.staged import new_case, route, weighed
from tracer_core.model.errors import TracerError
from tracer_core.model.events import HitWithdrawn
from tracer_core.model.review import ReviewState
from tracer_core.workflow.history import is_learned, learn_route
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import review_hit

PROPOSED, CONFIRMED, REJECTED = ReviewState.PROPOSED, ReviewState.CONFIRMED, ReviewState.REJECTED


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
    review = review_hit(investigation, 1, 2, CONFIRMED)
    assert review.who == "ana"
    assert before_s <= review.when_s <= time.time()
    assert investigation.case.decisions(1) == [review]


def test_an_account_with_no_name_can_review(investigation, monkeypatch):
    def no_name():
        raise OSError

    monkeypatch.setattr(getpass, "getuser", no_name)
    assert review_hit(investigation, 1, 2, CONFIRMED).who == "unknown"


def test_an_undo_adds_to_the_log_and_reviews_outlast_the_session(investigation):
    for candidate, state in ((1, CONFIRMED), (2, REJECTED), (3, CONFIRMED), (3, PROPOSED)):
        review_hit(investigation, 1, candidate, state)
    with Investigation.open(investigation.path) as reopened:
        assert states(reopened) == [CONFIRMED, REJECTED, PROPOSED, PROPOSED]
        assert len(reopened.case.decisions(1)) == 4


def test_a_hit_withdrawn_just_as_it_is_confirmed_stays(investigation):
    investigation.case.append(1, HitWithdrawn(4), ())
    review_hit(investigation, 1, 4, CONFIRMED)
    assert states(investigation) == [PROPOSED, PROPOSED, PROPOSED, CONFIRMED]


@pytest.mark.parametrize(
    ("query", "candidate", "message"),
    [(2, 1, "no search number 2"), (1, 9, "9 is not a hit"), (1, 99, "99 is not a hit")],
)
def test_only_a_hit_can_be_reviewed(investigation, query, candidate, message):
    investigation.case.append(1, weighed(9, "b", 50), ())
    with pytest.raises(TracerError, match=message):
        review_hit(investigation, query, candidate, CONFIRMED)
    assert investigation.case.decisions(1) == []


def test_with_the_site_gone_every_review_works_but_one_that_would_leave_a_hit_in_history(
    investigation,
):
    review_hit(investigation, 1, 1, CONFIRMED)
    learn_route(investigation, 1)
    shutil.rmtree(investigation.site.folder)
    with Investigation.open(investigation.path) as alone:
        assert is_learned(alone, 1)
        review_hit(alone, 1, 2, CONFIRMED)
        review_hit(alone, 1, 3, REJECTED)
        with pytest.raises(TracerError, match="in the site's history"):
            review_hit(alone, 1, 1, REJECTED)
        assert states(alone) == [CONFIRMED, CONFIRMED, REJECTED, PROPOSED]
