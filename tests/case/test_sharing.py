"""A case that is open twice, read-only, or on a full drive."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.case.filmed import filmed_case, hit_events, search
from tests.case.staged import NINE_S
from tracer_core.model.audit import CaseDetails
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Scope, SearchContinued
from tracer_core.model.review import ReviewState
from tracer_core.model.verification import Result
from tracer_core.site import sqlite_file
from tracer_core.site.clocks import recorder_of
from tracer_core.site.store import Site
from tracer_core.workflow.clocks import Typed, correct_clock, typed_clock
from tracer_core.workflow.details import hash_sources
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import add_note, review_hit, undo
from tracer_core.workflow.stale import stale_searches
from tracer_core.workflow.verify import verify_case


@pytest.fixture
def path(tmp_path):
    return filmed_case(tmp_path)


@pytest.fixture
def both(path):
    with Investigation.open(path) as first, Investigation.open(path) as second:
        yield first, second


def log_is_whole(path):
    return verify_case(path).findings[0].result is Result.UNCHANGED


def limit(monkeypatch, uri=lambda uri: uri, pragma="SELECT 1"):
    """Root may write anywhere, so SQLite itself stands in for the drive under the case."""
    connect = sqlite3.connect

    def limited(name, **options):
        if "row.tracer" not in str(name):
            return connect(name, **options)
        connection = connect(uri(name), **options)
        connection.execute(pragma)
        return connection

    monkeypatch.setattr(sqlite3, "connect", limited)


def test_two_programs_writing_at_once_lose_nothing_and_keep_one_chain(both, path):
    with ThreadPoolExecutor(2) as threads:
        assert sorted(threads.map(search, both)) == [2, 3]
    assert [len(each.hits) for each in both[0].trajectories()] == [4, 4, 4]
    assert log_is_whole(path)


def test_an_undo_is_refused_where_another_program_has_reviewed_since(both, path):
    first, second = both
    add_note(first, 1, None, "Mine")
    review_hit(second, 1, 1, ReviewState.REJECTED)
    with pytest.raises(TracerError, match=r"another window.*open the case again"):
        undo(first, 1)
    with Investigation.open(path) as again:
        assert undo(again, 1).decision == 1


def test_a_search_has_one_writer_at_a_time(both):
    first, second = (each.case for each in both)
    step = hit_events(both[0].site, 5, "e", 140)[0]
    for each in (first, second):
        each.trajectory(1)
    first.append(1, SearchContinued(Scope()), ())
    with pytest.raises(TracerError, match="has gone on in another window"):
        second.append(1, SearchContinued(Scope()), ())
    first.append(1, step, ())
    second.trajectory(1)
    second.append(1, SearchContinued(Scope()), ())
    with pytest.raises(TracerError, match="taken over"):
        first.append(1, step, ())


def test_a_read_only_case_opens_on_the_sites_clocks_and_logs_them_when_it_can(path, monkeypatch):
    site, before = Site.open(path.parent / "site"), path.read_bytes()
    correct_clock(site, typed_clock(site, recorder_of(site, "e"), Typed(offset_s=60)))
    limit(monkeypatch, uri=lambda uri: uri.replace("mode=rw", "mode=ro"))
    with Investigation.open(path) as investigation:
        last = investigation.trajectories()[0].hits[-1]
        assert last.candidate.sighting.moment.time_s == NINE_S + 190
        assert list(stale_searches(investigation)) == [1]
        assert len(hash_sources(investigation)) == 5
        with pytest.raises(TracerError, match=r"read-only\. To change it, copy it"):
            add_note(investigation, 1, None, "Lost?")
        assert log_is_whole(path)
        assert path.read_bytes() == before
        monkeypatch.undo()
        add_note(investigation, 1, None, "Kept")
        kinds = [type(entry.value).__name__ for entry in investigation.case.log_entries()]
        assert kinds[-3:] == ["SiteCopied", "ClocksChanged", "Note"]


def test_a_full_drive_refuses_the_entry_and_keeps_all_before_it(both, path, monkeypatch):
    case, head = both[0].case, both[0].case.log_head()
    limit(monkeypatch, pragma="PRAGMA max_page_count = 1")
    with pytest.raises(TracerError, match="drive is full"):
        case.record(CaseDetails(purpose="x" * 50_000))
    monkeypatch.undo()
    assert case.log_head() == head
    case.record(CaseDetails(number="7"))
    assert log_is_whole(path)


def test_a_case_that_another_program_holds_says_so(both, path, monkeypatch):
    monkeypatch.setattr(sqlite_file, "_LOCK_WAIT_S", 0.01)
    holder = sqlite3.connect(path)
    holder.execute("BEGIN IMMEDIATE")
    with pytest.raises(TracerError, match="Another program holds it"):
        add_note(both[0], 1, None, "x")
    holder.close()
