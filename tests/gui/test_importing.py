"""Starting a case on footage, adding more, and finding it when it has moved."""

import shutil
import threading
from pathlib import Path
from zipfile import ZipFile

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton

from tests.gui.staged import number_on
from tests.videos import write_video
from tracer_core.site.hashes import stored_hashes
from tracer_core.site.importing.ledger import left_out
from tracer_core.vision.worker import VisionWorker
from tracer_gui.importing import thumbnails
from tracer_gui.importing.adding import AddFootageDialog
from tracer_gui.importing.clock_dialog import ClockDialog
from tracer_gui.importing.review import ReviewDialog
from tracer_gui.panels.work_dialog import WorkDialog

NINE_S = 1_777_885_200  # date -u -d "2026-05-04 09:00" +%s
pytestmark = pytest.mark.usefixtures("no_models")


@pytest.fixture
def disk(tmp_path):
    names = "inn/ch01_20260504090000", "inn/ch01_20260504090003", "spa/clip10", "spa/clip9"
    for number, name in enumerate(names, 1):
        write_video(tmp_path / f"disk/{name}.mp4", first_number=100 * number)
    (tmp_path / "disk/inn/ch02_20260504090000.mp4").write_bytes(b"not a video")
    return tmp_path / "disk"


def drop(widget, *urls):
    """The action that the widget accepts, where a move is proposed."""
    data, actions = QMimeData(), Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    data.setUrls([url if isinstance(url, QUrl) else QUrl.fromLocalFile(url) for url in urls])
    rest = actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    entering = QDragEnterEvent(QPointF(widget.rect().center()), *rest)
    QApplication.sendEvent(widget, entering)
    if not entering.isAccepted():
        return None
    dropping = QDropEvent(QPointF(widget.rect().center()), *rest)
    QApplication.sendEvent(widget, dropping)
    return dropping.dropAction()


def submit(analyst, *footage, **paths):
    analyst.window.new_case.begin(footage)
    form = analyst.window.new_case.form
    form.timezone.setCurrentText("UTC")
    form.from_site.setChecked("site" in paths)
    for field, path in paths.items():
        getattr(form, field).edit.setText(str(path))
    analyst.click(form.create_button)
    return form


@pytest.fixture
def review(analyst, disk, tmp_path):
    submit(analyst, disk, save_as=tmp_path / "Burglary 1.2")
    return analyst.dialog(ReviewDialog)


def choose(review, title):
    review.cameras.choose(next(each for each in review.cameras.shelves if each.title == title))


def type_into(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def import_from(analyst, review):
    before = analyst.case
    analyst.click(review.confirm)
    analyst.wait(lambda: analyst.case not in (None, before))
    analyst.wait_for_case()
    return analyst.session.investigation.site


def test_dropped_footage_is_never_moved_and_an_address_is_refused(analyst, disk):
    assert drop(analyst.window, QUrl("https://example.invalid/a.mp4")) is None
    assert drop(analyst.window, disk / "inn") == Qt.DropAction.CopyAction
    footage = analyst.window.new_case.form.footage
    assert drop(footage, disk / "spa", disk / "inn") == Qt.DropAction.CopyAction
    assert footage.paths == (disk / "inn", disk / "spa")


def test_corrections_reach_the_site_which_is_then_hashed(analyst, review, tmp_path):
    assert {shelf.title: len(shelf.files) for shelf in review.cameras.shelves} == {
        "All files": 4, "Start not settled": 2, "Cannot be used": 1, "inn ch01": 2, "spa": 2,
    }  # fmt: skip
    choose(review, "inn ch01")
    type_into(review.editor.camera, "Inn door")
    type_into(review.editor.zone, "Europe/Lisbon")
    type_into(review.editor.exhibit, "AB/1")
    choose(review, "spa")
    type_into(review.editor.start, "2026-05-04 09:00:10")
    QTest.keyClicks(review.editor.supplier, "The manager")
    site = import_from(analyst, review)

    assert (tmp_path / "Burglary 1.2.tracer").is_file() and number_on(analyst.pane) in (100, 400)
    assert [
        (r.camera, Path(r.path).stem[-6:], r.recorder_start_s - NINE_S, r.exhibit + r.supplier)
        for r in site.recordings
    ] == [
        ("Inn door", "090000", -3600, "AB/1"),
        ("Inn door", "090003", -3597, "AB/1"),
        ("spa", "clip9", 10, "The manager"),
        ("spa", "clip10", 13, "The manager"),
    ]
    assert [each.path.name for each in left_out(site)] == ["ch02_20260504090000.mp4"]
    analyst.wait(lambda: len(stored_hashes(site)) == 4)


def test_a_start_that_is_no_time_is_explained_and_holds_back_the_import(analyst, review):
    type_into(review.editor.start, "soon")
    analyst.click(review.confirm)
    assert review.isVisible() and "'soon' is not a date" in review.editor.problem.text()


def test_a_doubtful_date_is_asked(analyst, tmp_path):
    video = write_video(tmp_path / "disk/gate/04_05_2026 9_00_00 AM (UTC).mkv")
    submit(analyst, video, save_as=tmp_path / "case")
    review = analyst.dialog(ReviewDialog)
    assert "Day first: 4 May 2026" in review.editor.answers[0].text()
    analyst.click(review.editor.answers[0])
    assert import_from(analyst, review).recordings[0].recorder_start_s == NINE_S


def test_the_clock_in_the_picture_counts_only_once_confirmed(analyst, review, monkeypatch):
    monkeypatch.setattr(VisionWorker, "read_text", lambda *_: ["09:00:07", "Spa", "2026-05-04 Mon"])
    choose(review, "spa")
    first, second = review.editor.entries
    analyst.click(review.editor.read_clock)
    clock = analyst.dialog(ClockDialog)
    analyst.wait(clock.uses[0].isVisible)
    assert "4 May 2026, 09:00:07" in clock.uses[0].text() and first.start_s is None
    analyst.click(clock.uses[0])
    analyst.wait(clock.uses[0].isVisible)
    analyst.click(clock.dismiss)
    assert (first.start_s, second.start_s) == (NINE_S + 7, None)
    assert review.editor.start.text() == "2026-05-04 09:00:07"


def test_only_thumbnails_in_view_are_decoded_and_not_on_the_gui_thread(analyst, disk, monkeypatch):
    for minute in range(60):
        shutil.copy(disk / "spa/clip9.mp4", disk / f"inn/ch01_2026050410{minute:02}00.mp4")
    threads, thumbnail = [], thumbnails.thumbnail
    monkeypatch.setattr(
        thumbnails,
        "thumbnail",
        lambda *a: threads.append(threading.current_thread()) or thumbnail(*a),
    )
    submit(analyst, disk, save_as=disk.with_name("case"))
    analyst.dialog(ReviewDialog)
    analyst.wait(lambda: threads)
    analyst.wait_for_threads()
    assert len(threads) < 25 and threading.main_thread() not in threads


def test_a_failed_import_keeps_the_corrections_and_the_form(analyst, disk, tmp_path):
    form = submit(analyst, disk, save_as=tmp_path / "case", links=tmp_path / "absent.csv")
    review = analyst.dialog(ReviewDialog)
    type_into(review.editor.exhibit, "AB/1")
    analyst.click(review.confirm)
    review = analyst.dialog(ReviewDialog)
    assert "absent.csv" in review.problem.text()
    analyst.click(review.dismiss)
    form.links.edit.clear()
    analyst.click(form.create_button)
    assert import_from(analyst, analyst.dialog(ReviewDialog)).recordings[0].exhibit == "AB/1"


@pytest.mark.parametrize(
    ("footage", "case", "says"),
    [
        ([], "case", "Drop the footage"),
        (["nowhere"], "case", "nowhere"),
        (["disk"], "disk/inn/case", "within the footage folder"),
    ],
)
def test_the_form_says_what_is_wrong(analyst, disk, tmp_path, footage, case, says):
    form = submit(analyst, *(tmp_path / name for name in footage), save_as=tmp_path / case)
    analyst.wait(form.isVisible)
    assert says in form.problem.text() and form.save_as.path == tmp_path / case


def test_closing_the_window_removes_what_was_unpacked_for_a_case_never_made(
    analyst, disk, tmp_path
):
    with ZipFile(tmp_path / "inn.zip", "w") as archive:
        archive.write(disk / "spa/clip9.mp4", "ch01_20260504090000.mp4")
    submit(analyst, tmp_path / "inn.zip", save_as=tmp_path / "desk/case")
    analyst.dialog(ReviewDialog)
    assert (tmp_path / "desk/case site").is_dir()
    analyst.window.close()
    assert not (tmp_path / "desk").exists()


def test_a_new_case_can_use_an_earlier_site(analyst, staged_case, tmp_path):
    submit(analyst, site=tmp_path / "staged site", save_as=tmp_path / "second")
    analyst.wait_for_case()
    assert analyst.window.windowTitle() == "second – Tracer"


def test_a_file_left_for_later_is_given_its_start_in_the_open_case(analyst, review):
    import_from(analyst, review)
    analyst.press("Ctrl+Shift+F")
    analyst.click(analyst.dialog(AddFootageDialog).rescan)
    review = analyst.dialog(ReviewDialog)
    assert [entry.path.stem for entry in review.draft.entries] == ["clip9", "clip10"]
    type_into(review.editor.start, "2026-05-04 09:00:00")
    import_from(analyst, review)
    analyst.go_to("spa", NINE_S + 1)
    assert number_on(analyst.pane) == 410


def test_moved_footage_plays_again_once_relinked(analyst, review, disk, monkeypatch):
    site = import_from(analyst, review)
    analyst.wait(lambda: len(stored_hashes(site)) == 2)
    path = analyst.session.investigation.path
    analyst.press("Ctrl+W")
    analyst.wait_for_threads()
    moved = disk.rename(disk.with_name("moved"))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(moved))

    analyst.open(path).press("Ctrl+Shift+L")
    asking = analyst.dialog(WorkDialog)
    analyst.wait(lambda: "Missing: 2 files" in asking.message.text())
    analyst.click(next(b for b in asking.findChildren(QPushButton) if "Choose" in b.text()))
    result, before = analyst.dialog(WorkDialog), analyst.case
    analyst.wait(lambda: "Same size and SHA-256: 2" in result.message.text())
    analyst.click(result.dismiss)
    analyst.wait(lambda: analyst.case not in (None, before))
    analyst.wait_for_frame("inn", NINE_S)
    assert number_on(analyst.pane) == 100
