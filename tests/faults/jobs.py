"""Work that gets interrupted. Each job yields what a user would see as saved, and has a check.

A job's folder holds `site`, and `case.tracer` unless the job makes it. Footage lies elsewhere.
"""

from dataclasses import replace
from itertools import chain

from sqlite_utils import Migrations

from tests.gui import fork
from tests.gui.staged import START_S
from tests.index.street import contents
from tracer_core.case.format import CASE_FILE, create_tables
from tracer_core.case.store import Case
from tracer_core.index.keeping import keep
from tracer_core.index.sections import within
from tracer_core.index.store import TrackStore
from tracer_core.model.control import SearchControl
from tracer_core.model.events import Outcome
from tracer_core.model.review import Basis, ReviewState
from tracer_core.model.verification import Result
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.store import Site
from tracer_core.workflow import review
from tracer_core.workflow.cases import new_case_on_site
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.verify import verify_case

CASE = "case.tracer"
ROUTE = ["x", "y"]  # until the analyst rejects the look-alike


def follow(investigation):
    with investigation.playback() as playback:
        moment = playback.require("a", START_S + 1)
    return investigation.follow(moment, fork.PASSES[0].box(1), SearchControl())


def route(trajectory):
    return [hit.candidate.sighting.moment.camera for hit in trajectory.hits]


def verified(folder):
    """The case, with its file and the chain of its log found sound."""
    verification = verify_case(folder / CASE)
    assert verification.having(Result.CHANGED) == []
    assert "Log" in [finding.subject for finding in verification.having(Result.UNCHANGED)]
    with CASE_FILE.existing(folder / CASE) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return Case(folder / CASE)


def assert_kept(stored, shown):
    """One more may have been committed, and not shown yet."""
    assert stored[: len(shown)] == shown
    assert len(stored) <= len(shown) + 1


class Search:
    def run(self, folder):
        with Investigation.open(folder / CASE) as investigation:
            yield from follow(investigation)

    def check(self, folder, shown):
        assert_kept([e for each in verified(folder).trajectories() for e in each.events], shown)

    def go_on(self, folder):
        with Investigation.open(folder / CASE) as case:
            begun = case.case.queries()
            *_, ended = case.keep_looking(1, SearchControl()) if begun else follow(case)
        assert ended.outcome is Outcome.DONE
        assert route(verified(folder).trajectory(1)) == ROUTE


class Review:
    def run(self, folder):
        with Investigation.open(folder / CASE) as case:
            first, second = (hit.candidate.id for hit in case.case.trajectory(1).hits)
            yield review.review_hit(case, 1, first, ReviewState.CONFIRMED, Basis.MARK)
            yield review.add_note(case, 1, first, "A dent in the left door. " * 390)
            yield review.review_hit(case, 1, second, ReviewState.REJECTED)
            yield review.label_vehicle(case, 1, "Red van")
            yield review.undo(case, 1)
            with case.playback() as playback:
                moment = playback.require("b", START_S + 25)
            yield review.add_sighting(case, 1, moment, fork.PASSES[1].box(25))

    def check(self, folder, shown):
        case = verified(folder)
        assert_kept(case.decisions(1), shown)
        assert set(ROUTE) <= set(route(case.trajectory(1)))


class Index:
    """The pieces are crawled once beforehand, since crawling writes nothing."""

    def __init__(self, pieces, whole):
        self.pieces, self.whole = pieces, whole

    def run(self, folder):
        store = TrackStore(Site.open(folder / "site"), "blocks")
        for crawled in self.pieces:
            keep(store, crawled)
            yield crawled.done

    def check(self, folder, shown):
        store = TrackStore(Site.open(folder / "site"), "blocks")
        assert within(store.missing(), list(chain(*shown))) == []
        list(self.run(folder))
        assert contents(store.tracks()) == self.whole


class Create:
    def __init__(self, files):
        self.sources = SiteSources(files / "cameras.csv", files / "links.csv", files / "footage")

    def run(self, folder):
        """Whichever is not there yet."""
        if not (folder / "site" / "site.sqlite").exists():
            create_site(folder / "site", self.sources)
        yield "site/site.sqlite"
        if not (folder / CASE).exists():
            new_case_on_site(folder / CASE, folder / "site")
        yield CASE

    def check(self, folder, shown):
        assert all((folder / name).exists() for name in shown)
        list(self.run(folder))
        case = verified(folder)
        assert len(case.recordings) == len(case.open_site().recordings) == len(fork.NAMES)


_LATER = Migrations("case")
_LATER()(create_tables)


@_LATER()
def rebuild_the_log(db):
    db.execute("CREATE TABLE later_log AS SELECT * FROM log")
    db.execute("ALTER TABLE later_log ADD COLUMN remark TEXT")
    db.execute("UPDATE later_log SET remark = kind")
    db.execute("PRAGMA user_version = 2")


class Migrate:
    """There is one format so far. This is how a second would be brought in."""

    def run(self, folder):
        with replace(CASE_FILE, version=2, migrations=_LATER).existing(folder / CASE) as db:
            rows = db.execute("SELECT count(*) FROM later_log WHERE remark = kind").fetchone()[0]
            assert rows == db["log"].count > 0
        yield "migrated"

    def check(self, folder, shown):
        assert list(self.run(folder)) == ["migrated"]
