"""Confirming and rejecting hits, and teaching the site from them and from history."""

import time
from datetime import UTC, datetime

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLabel

from tests.gui.staged import START_S
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import Progress
from tracer_core.model.review import ReviewState
from tracer_core.model.route import legs_of
from tracer_core.workflow import review
from tracer_gui.panels.work_dialog import WorkDialog
from tracer_gui.session import learning

UNREVIEWED = ["Proposed", "Your choice", "Proposed"]


def learned_cameras(analyst):
    return [visit.camera for visit in analyst.session.investigation.site.history()]


def result_of(analyst):
    """All that the work's dialog says once it has ended. This closes it."""
    dialog = analyst.dialog(WorkDialog)
    analyst.wait(lambda: dialog.dismiss.text() == "Close")
    labels = dialog.findChildren(QLabel)
    analyst.wait(lambda: all(each.height() >= each.heightForWidth(each.width()) for each in labels))
    texts = [label.text() for label in labels]
    analyst.click(dialog.dismiss)
    return "\n".join(texts)


@pytest.fixture
def history_file(tmp_path, monkeypatch):
    """The file that the analyst will pick."""
    path = tmp_path / "journeys.csv"
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    return path


def test_reviews_show_in_words_change_the_route_and_are_there_on_reopening(finished):
    finished.click(finished.case.hits.verdicts[ReviewState.CONFIRMED])
    QTest.keyClick(finished.case.hits.commands.menu, Qt.Key.Key_M)
    finished.press("Up", "Up", "R")
    reviewed = ["Rejected", "Your choice", "Confirmed"]
    finished.wait(lambda: finished.states == reviewed)
    finished.wait(lambda: not finished.session.searches.busy)  # a rejection re-plans
    assert finished.case.hits.summary.text() == "1 confirmed, 1 rejected."
    [leg] = legs_of(finished.session.searches.waypoints)
    assert leg.is_confirmed and leg.source.moment.camera == "north"
    assert finished.reopen().states == reviewed


def test_undo_goes_back_one_review_at_a_time_and_shows_its_hit(finished):
    finished.press("Shift+T", "R", "Up", "Ctrl+Z")
    assert finished.player.camera == "north"
    finished.wait(lambda: finished.player.camera == "quay")
    finished.wait_for_frame("quay", START_S + 9)
    assert finished.reopen().states[2] == "Confirmed"
    finished.press("Shift+T", "R", "Ctrl+Z", "Shift+T", "Ctrl+Z")
    assert finished.reopen().states == UNREVIEWED


def test_a_verdict_never_lands_on_a_hit_while_its_runner_up_is_on_screen(finished):
    finished.click(finished.cards[0])
    finished.press("O", "Shift+T")
    assert finished.reopen().states == UNREVIEWED


def test_a_hit_can_be_confirmed_while_the_search_runs(searching):
    searching.press("Shift+T")
    searching.wait(lambda: searching.states == ["Your choice", "Confirmed"])
    assert searching.session.searches.shown_is_live


def test_a_review_that_cannot_be_saved_is_not_shown_as_made(finished, monkeypatch):
    def read_only(*_):
        raise TracerError("The case is read-only.")

    monkeypatch.setattr(review, "review_hit", read_only)
    finished.press("Shift+T")
    finished.wait(lambda: "not saved. The case is read-only." in finished.notice)
    assert finished.states == UNREVIEWED and not finished.session.reviewing.can_undo


def test_only_confirmed_hits_are_learned_and_that_can_be_undone(finished):
    finished.press("L")
    assert "Only confirmed hits" in finished.notice
    finished.press("Shift+T")
    finished.wait(finished.case.hits.learn.isVisible)
    finished.click(finished.case.hits.learn)
    finished.wait(lambda: "confirmed hits only" in finished.notice)
    assert learned_cameras(finished) == ["north", "quay"]

    finished.reopen().wait(lambda: finished.case.hits.learn.text() == "Learned · undo")
    finished.press("L")
    finished.wait(lambda: finished.case.hits.learn.text() == "Learn from this route")
    assert learned_cameras(finished) == []


def test_a_route_stops_showing_as_learned_with_its_last_confirmed_hit(finished):
    finished.press("Shift+T")
    finished.wait(finished.case.hits.learn.isVisible)
    finished.press("L")
    finished.wait(lambda: finished.session.learning.is_learned)
    finished.press("R")
    finished.wait(lambda: not finished.case.hits.learn.isVisible())


def test_history_is_added_and_training_says_how_well_it_predicts(watching, history_file):
    rows = ["vehicle,camera,enter,leave"]
    for vehicle in range(40):
        for place, camera in enumerate(("north", "mill", "quay")):
            when = datetime.fromtimestamp(START_S - 9000 + 100 * vehicle + 20 * place, UTC)
            rows.append(f"{vehicle},{camera},{when.isoformat()},{when.isoformat()}")
    history_file.write_text("\n".join(rows))
    watching.press("Ctrl+I")
    assert "120 sightings of 40 vehicles from journeys.csv" in result_of(watching)
    watching.press("Ctrl+T")
    result = result_of(watching)
    assert "40 journeys" in result and "100%\nin use" in result


def test_a_bad_history_file_is_named_and_no_history_is_not_an_error(watching, history_file):
    history_file.write_text("colour,make\nred,any\n")
    watching.press("Ctrl+I")
    assert "journeys.csv" in result_of(watching)
    watching.press("Ctrl+T")
    assert "Searches work without it" in result_of(watching)


def test_training_shows_progress_and_ends_on_cancel_or_close(watching, monkeypatch):
    def endless(site, on_progress):
        while True:
            on_progress(Progress("Learning routes", 0.4))
            time.sleep(0.01)

    monkeypatch.setattr(learning, "train_site", endless)
    watching.press("Ctrl+T")
    dialog = watching.dialog(WorkDialog)
    watching.wait(lambda: dialog.message.text() == "Learning routes")
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    watching.wait(lambda: not watching.window.findChild(WorkDialog))
    watching.press("Ctrl+T")
    watching.dialog(WorkDialog)
    assert watching.window.close()
