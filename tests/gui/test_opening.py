"""The start screen, new cases, the demo, and what is said when they fail."""

import os
import shutil
import subprocess
import sys
import time

import pytest
from PySide6.QtCore import Qt

from tests.gui.staged import START_S, VEHICLE, number_on
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import Progress
from tracer_core.workflow.demo import DemoStart
from tracer_core.workflow.investigation import Investigation
from tracer_gui.session import opening


def endless(on_progress):
    while True:
        on_progress(Progress("Filming the town", 0.4))
        time.sleep(0.01)


def submit_new_case(analyst, **paths):
    analyst.click(analyst.window.start.choices[1])
    form = analyst.window.new_case_form
    form.timezone.setCurrentText("UTC")
    if "site" in paths:
        form.from_site.setChecked(True)
    for field, path in paths.items():
        getattr(form, field).edit.setText(str(path))
    analyst.click(form.create_button)
    return form


def test_a_footage_folder_alone_makes_a_case_and_skipped_files_are_listed(
    analyst, no_models, staged_sources, tmp_path
):
    footage = shutil.copytree(staged_sources.footage, tmp_path / "footage")
    (footage / "mill" / "broken_20260302_090000.mp4").write_bytes(b"not a video")
    submit_new_case(analyst, footage=footage, save_as=tmp_path / "Burglary 1.2")
    analyst.wait_for_case()
    assert (tmp_path / "Burglary 1.2.tracer").is_file()
    assert number_on(analyst.pane) == 1000
    assert not analyst.session.layout.to_scale
    assert "broken_20260302_090000.mp4" in analyst.message_box().text()


def test_a_new_case_can_use_an_earlier_site(analyst, staged_case, tmp_path):
    submit_new_case(analyst, site=tmp_path / "staged site", save_as=tmp_path / "second")
    analyst.wait_for_case()
    assert analyst.window.windowTitle() == "second – Tracer"


def test_the_form_asks_for_what_is_missing(analyst, tmp_path):
    form = submit_new_case(analyst, save_as=tmp_path / "case")
    assert form.isVisible()
    assert "footage" in form.problem.text()


def test_a_failed_import_returns_to_the_form_as_it_was_filled_in(analyst, tmp_path):
    form = submit_new_case(analyst, footage=tmp_path / "nowhere", save_as=tmp_path / "case")
    analyst.wait(form.isVisible)
    assert "nowhere" in form.problem.text()
    assert form.save_as.path == tmp_path / "case"


@pytest.mark.parametrize("content", [None, b"not a case"])
def test_a_case_that_cannot_be_opened_is_named_in_plain_text(analyst, tmp_path, content):
    path = tmp_path / "a &amp; b.tracer"
    if content:
        path.write_bytes(content)
    analyst.window.open_case(path)
    box = analyst.message_box()
    assert path.name in box.text() and "unexpected" not in box.text()
    assert box.textFormat() == Qt.TextFormat.PlainText
    assert analyst.window.start.isVisible()


def test_a_closed_case_is_one_click_away(watching):
    watching.press("Ctrl+W")
    watching.wait(lambda: watching.window.start.recent)
    [recent] = watching.window.start.recent
    assert recent.title == "staged"
    watching.click(recent)
    watching.wait_for_case()


def test_the_demo_opens_paused_on_a_marked_vehicle(analyst, staged_case, monkeypatch):
    start = DemoStart(staged_case, "mill", START_S + 3.07, VEHICLE)
    monkeypatch.setattr(opening, "prepare_demo", lambda _: start)
    analyst.click(analyst.window.start.choices[0])
    analyst.wait_for_case()
    [(box, caption, _)] = analyst.pane.boxes(analyst.wait_for_frame("mill", START_S + 3))
    assert box == VEHICLE and caption.startswith("Click")
    assert not analyst.player.direction


def test_preparing_the_demo_shows_progress_and_ends_on_cancel_or_close(analyst, monkeypatch):
    monkeypatch.setattr(opening, "prepare_demo", endless)
    waiting = analyst.window.waiting
    analyst.press("Ctrl+D")
    analyst.wait(lambda: waiting.stage.text() == "Filming the town")
    analyst.click(waiting.cancel)
    analyst.wait(analyst.window.start.isVisible)
    analyst.press("Ctrl+D")
    assert waiting.isVisible() and analyst.window.close()


def test_a_failed_download_is_explained_and_can_be_tried_again(analyst, staged_case, monkeypatch):
    def offline(*_):
        raise TracerError("The models could not be downloaded.")

    with monkeypatch.context() as patch:
        patch.setattr(Investigation, "warm_up", offline)
        analyst.open(staged_case)
        analyst.wait(lambda: analyst.notice == "The models could not be downloaded.")
        analyst.click_picture(*VEHICLE.centre)
        analyst.wait(lambda: not analyst.session.searches.busy)
    analyst.press("Ctrl+R")
    analyst.wait(lambda: analyst.case.toolbar.status.text() == "CPU · ready")
    assert analyst.notice == ""


def test_a_fault_in_a_search_shows_no_traceback_and_frees_the_window(watching, monkeypatch):
    monkeypatch.setattr(Investigation, "follow", lambda *_, **__: 1 / 0)
    watching.click_picture(*VEHICLE.centre)
    watching.wait(lambda: "unexpected problem" in watching.notice)
    assert "Traceback" not in watching.notice
    assert watching.case.toolbar.track.isEnabled()


def test_the_program_starts_without_torch_and_exits_cleanly():
    script = """
import sys
from tracer_gui.main import main
assert "PySide6" not in sys.modules, "spawned workers would import Qt"
from PySide6.QtCore import QTimer
from tracer_gui.window import MainWindow
show = MainWindow.show_fitted
MainWindow.show_fitted = lambda window: (show(window), QTimer.singleShot(50, window.close))
assert main([]) == 0
assert not {"torch", "scipy", "networkx"} & set(sys.modules)
"""
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True, timeout=60)
