"""Finding a vehicle from the window."""

import time

import cv2
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.index.finding.streets import PaintVision
from tests.index.street import Car, picture
from tracer_core.model.progress import Progress
from tracer_core.workflow.cases import new_case_on_site
from tracer_core.workflow.investigation import Investigation
from tracer_gui.finding import job
from tracer_gui.finding.dialog import FindDialog


@pytest.fixture
def dialog(analyst, row_site, tmp_path):
    new_case_on_site(tmp_path / "case.tracer", row_site.folder)
    analyst.open(tmp_path / "case.tracer").press("Ctrl+F")
    return analyst.dialog(FindDialog)


def find(analyst, dialog):
    analyst.click(dialog.go)
    return answered(analyst, dialog)


def answered(analyst, dialog):
    analyst.wait(lambda: not (dialog.subject.is_busy or dialog.job.progress), 120_000)
    dialog.grab()
    results = dialog.grid.answer.results if dialog.grid.answer else ()
    assert dialog.grid.count() == len(results)
    return [(each.sighting.moment.camera, each.colour) for each in results]


def press(analyst, dialog, key):
    dialog.activateWindow()
    analyst.wait(dialog.isActiveWindow)
    QTest.keyClick(dialog.focusWidget(), key)


def test_a_plate_leads_to_look_alikes_and_one_key_follows_one(analyst, dialog, monkeypatch):
    QTest.keyClicks(dialog.form.plate, "*fl")  # letters are text here, and not commands
    assert find(analyst, dialog) == []
    assert "Searched all of the 30 s" in dialog.searched.text()
    assert "does not mean that the vehicle was not there" in dialog.grid.advice
    dialog.form.plate.setText("red*")
    assert find(analyst, dialog) == [("a", "red"), ("c", "red")]
    press(analyst, dialog, Qt.Key.Key_L)
    assert set(answered(analyst, dialog)[:2]) == {("b", "red"), ("c", "red")}
    assert dialog.minimumSizeHint().width() <= 1366 and dialog.minimumSizeHint().height() <= 690

    started, chosen = [], dialog.grid.selected.sighting
    monkeypatch.setattr(
        Investigation, "follow", lambda _, *start, **__: started.append(start) or ()
    )
    press(analyst, dialog, Qt.Key.Key_F)
    analyst.wait(lambda: started)
    assert started[0][:2] == (chosen.moment, chosen.box) and not dialog.isVisible()
    analyst.press("Ctrl+F")
    assert analyst.dialog(FindDialog).grid.selected.sighting == chosen


def test_the_vehicle_is_picked_in_the_photo_and_the_area_on_the_map(analyst, dialog, tmp_path):
    photo = picture((Car("red", 20, 20, width=150), Car("blue", 200, 100)), 0)
    cv2.imwrite(str(tmp_path / "photo.png"), photo)
    dialog.subject.open_photo(tmp_path / "photo.png")
    analyst.wait(lambda: "reads RED1234" in dialog.form.note.text())
    analyst.click(dialog.form.picture, dialog.form.picture.view.to_widget(220, 110))
    area = dialog.form.area
    (x, top), (_, bottom) = area.position_of("b"), area.position_of("a")
    analyst.drag(area, (x - 20, top - 10), (x + 20, bottom + 10))
    assert area.picked == {"a", "b"}
    analyst.click(area, area.position_of("a"))
    assert find(analyst, dialog) == [("b", "blue"), ("b", "red")]


def test_results_show_while_footage_is_read_and_escape_stops_it(analyst, dialog, monkeypatch):
    def start(_, on_progress):
        while True:
            on_progress(Progress("Waiting"))
            time.sleep(0.01)

    analyst.wait(lambda: analyst.session.readiness.device)
    monkeypatch.setattr(PaintVision, "start", start)
    dialog.form.plate.setText("RED1234")
    press(analyst, dialog, Qt.Key.Key_Return)
    analyst.wait(lambda: dialog.stage.text() == "Waiting")
    assert dialog.headline.text() == "So far: 1 sighting with a plate that fits"
    press(analyst, dialog, Qt.Key.Key_Escape)
    assert answered(analyst, dialog) == [("a", "red")]
    assert dialog.isVisible() and dialog.problem.text() == job.STOPPED
    assert "10 s was not searched" in dialog.searched.text()


def test_what_is_wrong_with_a_query_is_said_in_place(analyst, dialog):
    find(analyst, dialog)
    assert dialog.problem.text().startswith("Give a picture")
    dialog.form.plate.setText("A<b>")
    find(analyst, dialog)
    assert "does not read '<'" in dialog.problem.text()
