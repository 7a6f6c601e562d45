"""The analyst's whole job in the window, with the real search deciding the route."""

import re
import shutil

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest

from tests.gui import fork
from tests.gui.analyst import settle
from tests.gui.staged import MARKUP, START_S
from tests.new_cases import new_case
from tests.report.cases import pdf_text
from tracer_core.model.events import Outcome, RoundDone, SearchStarted
from tracer_core.model.review import ReviewState
from tracer_core.site.create import SiteSources
from tracer_core.workflow.review import review_hit
from tracer_gui.exporting.dialog import ExportDialog
from tracer_gui.review.dialogs import NoteDialog
from tracer_gui.state.views import View

TRUE_ROUTE = [("Bridge St", "Proposed"), ("Canal Way", "Proposed")]


@pytest.fixture(scope="session")
def fork_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fork")
    fork.write_sources(folder)
    return folder


@pytest.fixture
def at_fork(analyst, fork_files, tmp_path, monkeypatch):
    fork.use_script_for_models(monkeypatch)
    files = shutil.copytree(fork_files, tmp_path / "files")
    sources = SiteSources(files / "cameras.csv", files / "links.csv", files / "footage")
    new_case(tmp_path / "fork.tracer", sources)
    analyst.open(tmp_path / "fork.tracer").go_to("a", START_S + 1)
    return analyst


def click_the_car(analyst):
    analyst.click_picture(*fork.PASSES[0].box(1).centre)


def hits(analyst):
    return [(c.face.title, c.face.state) for c in analyst.cards if c.face.badge.state]


def on_screen(analyst):
    settle(QEvent.Type.LayoutRequest)  # the room that the bars get decides how many there are
    case = analyst.case
    return case.search.bars.bars, case.rounds.sentence.text(), case.rounds.frames.probes


def replayed(analyst):
    """What is on screen at each round, stepping forward. Checked to be the same going back."""
    analyst.press("Ctrl+3")
    forward = [on_screen(analyst)]
    for _ in analyst.session.searches.shown.rounds[1:]:
        analyst.press(".")
        forward.append(on_screen(analyst))
    for expected in reversed(forward[:-1]):
        analyst.press(",")
        assert on_screen(analyst) == expected
    return forward


def export_pdf(analyst, out):
    analyst.press("Ctrl+E")
    dialog = analyst.dialog(ExportDialog)
    analyst.wait(lambda: not dialog.is_busy)
    dialog.form.save_as.edit.setText(str(out))
    analyst.click(dialog.export_button)
    analyst.wait(lambda: not dialog.is_busy)
    dialog.reject()
    return pdf_text(out)


def test_click_reject_a_look_alike_confirm_reopen_replay_and_export(at_fork, tmp_path):
    analyst = at_fork
    click_the_car(analyst)
    analyst.wait_for_end()
    assert hits(analyst) == [("Exchange Sq", "Proposed"), ("York Rd", "Proposed")]

    analyst.press("Ctrl+2", "Up", "R")
    analyst.wait(lambda: hits(analyst) == [("Exchange Sq", "Rejected"), *TRUE_ROUTE])
    analyst.wait_for_end()
    analyst.press("J", "Shift+M", "Shift+T", "Shift+N")
    note = analyst.dialog(NoteDialog)
    note.text.setPlainText(MARKUP)
    QTest.mouseClick(note.save, Qt.MouseButton.LeftButton)

    reviewed = [("Exchange Sq", "Rejected"), ("Bridge St", "Confirmed"), ("Canal Way", "Confirmed")]
    assert hits(analyst.reopen()) == reviewed
    rounds = replayed(analyst)
    routes = []
    for _ in rounds[1:]:
        analyst.press(".")
        routes.append([name for name, _ in hits(analyst)])
    assert ["Exchange Sq", "York Rd"] in routes and routes[-1] == [name for name, _ in reviewed]

    text = export_pdf(analyst, tmp_path / "report.pdf")
    sightings = "Bridge St Confirmed.*A distinctive mark.*Canal Way Confirmed.*Consistent type"
    assert re.search(f"{sightings}.*{MARKUP}.*Rejected hits.*Exchange Sq Rejected", text)

    analyst.press("Ctrl+W")
    analyst.wait_for_threads()
    for folder in ("files", "fork site"):
        shutil.rmtree(tmp_path / folder)
    assert hits(analyst.open(tmp_path / "fork.tracer")) == reviewed
    assert replayed(analyst) == rounds
    frames = analyst.case.rounds.frames
    analyst.wait(lambda: all(frames.stills.lacks_footage(each.moment) for each in frames.probes))
    assert frames.stills.get(frames.probes[0].moment).bounds.corners == (0, 0, *fork.SIZE)
    assert "A distinctive mark" in export_pdf(analyst, tmp_path / "without footage.pdf")


@pytest.mark.parametrize("policy", ["belief", "tracer", "spatula", "graph", "pp", "naive"])
def test_replayed_rounds_equal_the_live_ones(at_fork, policy):
    live = []

    def watch(event):
        if isinstance(event, SearchStarted):  # the first round may come before the click returns
            at_fork.session.views.show(View.ROUNDS)
        elif isinstance(event, RoundDone):
            live.append(on_screen(at_fork))

    at_fork.session.run.happened.listen(watch)
    at_fork.session.run.choices.set_policy(policy)
    click_the_car(at_fork)
    at_fork.wait_for_end()
    assert len({str(bars) for bars, _, _ in live}) > 3
    assert replayed(at_fork.reopen()) == live


def test_a_search_that_asks_waits_at_a_doubtful_hit_and_goes_on_after_the_verdict(
    at_fork, monkeypatch
):
    rival = fork.SmallPass("x", 17, 21, "twin", lane=1)
    monkeypatch.setattr(fork.STREET, "passes", [*fork.PASSES, rival])
    at_fork.press("Shift+W")
    click_the_car(at_fork)
    assert at_fork.wait_for_end().ended.outcome is Outcome.WAITING
    assert at_fork.case.compare.isVisible()
    assert at_fork.case.compare.panes[1].side.title == "Hit 1 · Proposed"
    assert hits(at_fork) == [("Exchange Sq", "Proposed")]
    at_fork.press("Shift+T")
    at_fork.wait(lambda: hits(at_fork) == [("Exchange Sq", "Confirmed"), ("York Rd", "Proposed")])


def test_a_rejection_made_elsewhere_marks_what_followed_and_offers_a_new_plan(at_fork):
    click_the_car(at_fork)
    look_alike = at_fork.wait_for_end().hits[0].candidate.id
    review_hit(at_fork.session.investigation, 1, look_alike, ReviewState.REJECTED)
    assert at_fork.reopen().cards[-1].face.warning == "Via rejected"
    assert at_fork.status.keep_looking.text() == "Re-plan"
    at_fork.press("K")
    at_fork.wait(lambda: hits(at_fork) == [("Exchange Sq", "Rejected"), *TRUE_ROUTE])
