import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.case.filmed import RATE, edit, filmed_case
from tests.case.staged import NINE_S
from tests.gui.staged import number_on
from tracer_core.case.store import Case
from tracer_core.model.review import Basis, ReviewState
from tracer_core.workflow.details import hash_sources
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import review_hit
from tracer_gui.clocks.dialog import ClocksDialog
from tracer_gui.exporting.verifying import VerifyDialog


@pytest.fixture
def path(tmp_path):
    """B's clock is 7 minutes fast, and the route is confirmed."""
    path = filmed_case(tmp_path, {"b": 420})
    with Investigation.open(path) as investigation:
        hash_sources(investigation)
        for candidate in range(1, 5):
            review_hit(investigation, 1, candidate, ReviewState.CONFIRMED, Basis.PLATE)
    return path


@pytest.fixture
def dialog(analyst, no_models, path):
    analyst.open(path).go_to("b", NINE_S + 440)
    analyst.press("Ctrl+K")
    return analyst.dialog(ClocksDialog)


def applied(analyst, dialog):
    """B's clock and the time of its hit, once the window has opened the case again."""
    before = analyst.session
    analyst.click(dialog.apply)
    analyst.wait(lambda: analyst.case and analyst.session is not before)
    hit = analyst.session.searches.shown.candidates[1]
    return analyst.session.investigation.case.clocks["b"], hit.sighting.moment.time_s - NINE_S


def test_a_typed_correction_is_previewed_and_moves_the_hit(analyst, dialog):
    assert not dialog.apply.isEnabled()
    QTest.keyClicks(dialog.typing.offset, "7:0")
    assert "not a length of time" in dialog.problem.text() and not dialog.apply.isEnabled()
    dialog.typing.offset.clear()
    QTest.keyClicks(dialog.typing.offset, "7 min")
    QTest.keyClick(dialog.typing.side, Qt.Key.Key_Down)
    assert "moves 7 min earlier, to start at 4 May 2026  09:00:00.0" in dialog.effect.text()
    clock, hit_s = applied(analyst, dialog)
    assert (clock.method, hit_s) == ("typed", 40)


def test_one_moment_is_marked_on_real_frames(analyst, dialog):
    dialog.tabs[1].trigger()
    own, trusted = dialog.marking.own, dialog.marking.trusted
    analyst.wait(lambda: number_on(own) == 20 * RATE and number_on(trusted) == 0)
    trusted.time.selectAll()
    trusted.time.setFocus()
    QTest.keyClicks(trusted.time, "2026-05-04 09:00:20.5\r")
    dialog.activateWindow()
    own.picture.setFocus()
    analyst.wait(own.picture.hasFocus)
    QTest.keyClick(own.picture, Qt.Key.Key_Right)
    analyst.wait(lambda: number_on(own) == number_on(trusted) == 20.5 * RATE)
    assert not dialog.apply.isEnabled()
    dialog.marking.is_marked.click()
    clock, hit_s = applied(analyst, dialog)
    assert (clock.method, clock.uncertainty_s, hit_s) == ("same moment", 0.5, 40)


def test_an_offset_that_the_hits_imply_is_offered(analyst, dialog):
    dialog.tabs[2].trigger()
    analyst.wait(dialog.apply.isEnabled)
    assert "confirmed hits suggest" in dialog.table.topLevelItem(1).text(3)
    clock, hit_s = applied(analyst, dialog)
    assert clock.method == "from hits" and abs(hit_s - 40) < 5


def test_verifying_passes_and_then_names_an_edit(analyst, no_models, path):
    def checked():
        dialog = analyst.dialog(VerifyDialog)
        analyst.wait(dialog.table.isVisible)
        return dialog

    analyst.open(path).press("Ctrl+Shift+V")
    dialog = checked()
    analyst.wait(lambda: dialog.table.geometry().bottom() < dialog.detail.y())
    assert dialog.rect().contains(dialog.table.geometry())
    assert dialog.headline.text().startswith("Passed")
    dialog.head.setText("12")
    dialog.check_again()
    assert "not the head of a log" in dialog.detail.text()
    dialog.head.setText(Case(path).log_head())
    edit(path, "UPDATE log SET data = replace(data, 'plate', 'mark') WHERE kind = 'Review'")
    dialog.check_again()
    dialog = checked()
    assert dialog.headline.text() == "Failed: 4 changes found."
    assert "confirmed by a distinctive mark) was edited" in dialog.detail.text()
