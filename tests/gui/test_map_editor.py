import PIL.Image
import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QPushButton

from tests.case.filmed import edit_site, filmed_case
from tracer_core.model.network import Link
from tracer_core.site.editing import placing
from tracer_core.site.store import Site
from tracer_core.workflow.footage import correct_recordings, label_recordings
from tracer_core.workflow.network import read_backdrop
from tracer_gui.importing.correcting import CorrectFootageDialog
from tracer_gui.importing.review import ReviewDialog
from tracer_gui.map_editor.areas import Masks, Panes
from tracer_gui.map_editor.column_picker import ColumnPicker
from tracer_gui.map_editor.dialog import MapEditor
from tracer_gui.map_editor.questions import Question


@pytest.fixture
def path(tmp_path):
    return filmed_case(tmp_path)


def opened(analyst, path):
    analyst.open(path).press("Ctrl+M")
    return analyst.dialog(MapEditor)


@pytest.fixture
def dialog(analyst, no_models, path):
    return opened(analyst, path)


def press(analyst, dialog, *keys):
    dialog.activateWindow()
    analyst.wait(dialog.isActiveWindow)
    for key in keys:
        QTest.keySequence(dialog.focusWidget() or dialog, QKeySequence(key))


def save(analyst, dialog):
    before = analyst.session
    press(analyst, dialog, "Ctrl+S")
    analyst.wait(lambda: analyst.case and analyst.session is not before)
    return analyst.session.investigation.site


def choose_file(monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))


def pick(picker, **numbers):
    for field, number in numbers.items():
        picker.choices[field].setCurrentIndex(number)
        picker.choices[field].activated.emit(number)


def test_cameras_are_moved_aimed_and_linked_with_the_mouse(analyst, dialog):
    canvas = dialog.canvas
    x, y = canvas.position_of("c")
    analyst.drag(canvas, (x, y), (x, y - 100))
    analyst.drag(canvas, (x, y - 142), (x + 80, y - 100))
    press(analyst, dialog, "Ctrl+3")
    analyst.drag(canvas, canvas.position_of("e"), canvas.position_of("c"))
    analyst.click(canvas, ((canvas.position_of("a")[0] + canvas.position_of("b")[0]) / 2, y))
    press(analyst, dialog, "Del")
    north_m = 100 / canvas.view.scale
    site = save(analyst, dialog)
    assert site.camera("c").latitude == pytest.approx(north_m / 110_574, rel=0.02)
    assert site.camera("c").heading_deg == pytest.approx(90, abs=1)
    links = set(site.map.links)
    assert Link("e", "c") in links and links.isdisjoint({Link(*"ce"), Link(*"ab"), Link(*"ba")})


def test_keys_rename_merge_and_undo(analyst, dialog):
    press(analyst, dialog, "Ctrl+F", "b", "Return", "F2")
    QTest.keyClicks(dialog.inspector.name, "<b>Mill")
    press(analyst, dialog, "Return")
    dialog.canvas.setFocus()
    press(analyst, dialog, "Up", "Up", "Ctrl+Z", "]", "Ctrl+G")
    question = analyst.dialog(Question)
    question.fields[0].setCurrentIndex(question.fields[0].findData("a"))
    assert (dialog.editor.camera.name, dialog.editor.camera.latitude) == ("<b>Mill", 0)
    analyst.click(question.yes)
    site = save(analyst, dialog)
    assert len(site.recordings_of("a")) == 2 and site.camera("a").heading_deg == 15
    assert [each.moment.camera for each in analyst.session.searches.waypoints] == list("aacde")


def test_closing_asks_first_and_writes_nothing(analyst, dialog, path):
    before = Site.open(path.parent / "site").map
    press(analyst, dialog, "Up", "Esc")
    analyst.click(analyst.dialog(Question).yes)
    assert not any(each.isVisible() for each in analyst.window.findChildren(MapEditor))
    assert Site.open(path.parent / "site").map == before


def test_masks_and_panes_are_drawn_on_a_frame(analyst, dialog):
    dialog.editor.select("c")
    press(analyst, dialog, "Ctrl+I")
    masks = analyst.dialog(Masks)
    analyst.wait(lambda: not masks.canvas.image.isNull())
    analyst.drag(
        masks.canvas, *(masks.canvas.to_widget.map(*at) for at in ((24.0, 16.0), (48.0, 48.0)))
    )
    analyst.click(masks.keep)
    dialog.editor.select("e")
    press(analyst, dialog, "Ctrl+T")
    panes = analyst.dialog(Panes)
    analyst.click(next(each for each in panes.findChildren(QPushButton) if "2 × 2" in each.text()))
    analyst.click(panes.keep)
    site = save(analyst, dialog)
    assert site.camera("c").masks[0].corners == pytest.approx((0.25, 0.25, 0.5, 0.75), abs=0.02)
    assert site.recordings_of("e 4")[0].pane.corners == (48, 32, 96, 64)
    analyst.session.view(analyst.session.searches.waypoints[-1].sighting)
    analyst.wait(lambda: analyst.pane.feed.frame and analyst.pane.feed.frame.moment.camera == "e")


def test_a_plan_is_laid_out_by_hand_and_the_case_keeps_it(analyst, no_models, path, monkeypatch):
    edit_site(path, "UPDATE cameras SET latitude = NULL, longitude = NULL")
    PIL.Image.new("RGB", (400, 200), "red").save(path.parent / "plan.png")
    choose_file(monkeypatch, path.parent / "plan.png")
    dialog = opened(analyst, path)
    dialog._loading.picture()
    analyst.wait(lambda: dialog.editor.picture)
    analyst.drag(dialog.canvas, *(dialog.canvas.view.to_widget(x, 100) for x in (0, 400)))
    question = analyst.dialog(Question)
    question.fields[0].setValue(200)
    analyst.click(question.yes)
    dialog.editor.select("a")
    for number in range(5):
        analyst.click(dialog.canvas, dialog.canvas.view.to_widget(20 + 40 * number, 20))
    site = save(analyst, dialog)
    assert site.map.plan.spots["e"] == pytest.approx((180, 20), abs=1)
    assert not any(camera.position for camera in site.map.cameras)
    (site.folder / "site.sqlite").unlink()
    shown = analyst.reopen().case.map.map
    x, y = shown.view.to_widget(190, 90)
    colour = shown.grab().toImage().pixelColor(round(x), round(y))
    assert colour.red() > colour.blue() + 60


def test_a_list_is_loaded_through_the_column_picker(analyst, dialog, path, monkeypatch):
    (path.parent / "list.csv").write_text("Tunnus,Leveys,Pituus\nb,0.0012,0.0034\n")
    choose_file(monkeypatch, path.parent / "list.csv")
    press(analyst, dialog, "Ctrl+O")
    picker = analyst.dialog(ColumnPicker)
    assert not picker.use.isEnabled()
    pick(picker, id=1, latitude=2, longitude=3)
    analyst.click(picker.use)
    assert save(analyst, dialog).camera("b").position == (0.0012, 0.0034)


def test_a_new_case_asks_for_unclear_columns(analyst, no_models, staged_sources, tmp_path):
    (tmp_path / "list.csv").write_text("Tunnus,Leveys,Pituus\nnorth,60.1712,24.9415\n")
    analyst.window.new_case.begin([staged_sources.footage])
    form = analyst.window.new_case.form
    form.cameras.edit.setText(str(tmp_path / "list.csv"))
    form.save_as.edit.setText(str(tmp_path / "new.tracer"))
    analyst.click(form.create_button)
    picker = analyst.dialog(ColumnPicker)
    pick(picker, id=1, latitude=2, longitude=3)
    analyst.click(picker.use)
    analyst.click(form.create_button)
    analyst.dialog(ReviewDialog).accept()
    analyst.wait_for_case()
    assert analyst.session.investigation.site.camera("north").position == (60.1712, 24.9415)


def test_a_camera_is_deleted_after_a_question(analyst, dialog):
    dialog.editor.select("c")
    press(analyst, dialog, "Ctrl+D")
    analyst.dialog(Question).yes.click()
    assert [camera.id for camera in save(analyst, dialog).map.cameras] == list("abde")


def test_an_imported_file_gets_another_camera_and_start(analyst, no_models, path):
    analyst.open(path).press("Ctrl+Shift+T")
    dialog, before = analyst.dialog(CorrectFootageDialog), analyst.session
    dialog.shown.setCurrentIndex(2)
    dialog.camera.setCurrentIndex(0)
    dialog.start.setText("soon")
    dialog.save.click()
    analyst.wait(lambda: "soon" in dialog.problem.text())
    dialog.start.setText("1970-01-02 00:00 UTC")
    dialog.save.click()
    analyst.wait(lambda: analyst.case and analyst.session is not before)
    recording = analyst.session.investigation.site.recording(3)
    assert (recording.camera, recording.recorder_start_s) == ("a", 86_400)


def test_imported_files_get_an_exhibit_number_and_keep_what_was_not_typed(analyst, no_models, path):
    site = Site.open(path.parent / "site")
    correct_recordings(site, [2], "a", "1970-01-02 00:00 UTC")
    label_recordings(site, [1], None, "The inn")
    starts_s = [each.recorder_start_s for each in Site.open(site.folder).recordings_of("a")]
    analyst.open(path).press("Ctrl+Shift+T")
    dialog, before = analyst.dialog(CorrectFootageDialog), analyst.session
    dialog.shown.setCurrentIndex(0)
    assert [dialog.files.topLevelItem(row).text(4) for row in (0, 1)] == ["", "The inn"]
    dialog.files.selectAll()
    dialog.exhibit.setText("AB/7")
    dialog.save.click()
    analyst.wait(lambda: analyst.case and analyst.session is not before)
    recordings = analyst.session.investigation.site.recordings_of("a")
    assert [(r.exhibit, r.supplier) for r in recordings] == [("AB/7", ""), ("AB/7", "The inn")]
    assert [each.recorder_start_s for each in recordings] == starts_s


def test_arrow_keys_move_the_picture_and_no_camera_while_that_tool_is_on(analyst, dialog, tmp_path):
    editor = dialog.editor
    PIL.Image.new("RGB", (80, 60)).save(tmp_path / "plan.png")
    editor.do("Load", lambda site: placing.set_picture(site, read_backdrop(tmp_path / "plan.png")))
    cameras, (x, y) = editor.map.cameras, editor.picture.centre
    press(analyst, dialog, "Ctrl+5", "Shift+Right")
    assert editor.map.cameras == cameras
    assert editor.picture.centre[0] > x + 1 and editor.picture.centre[1] == pytest.approx(
        y, abs=0.1
    )
