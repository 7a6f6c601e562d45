"""The start screen, new cases, the demo, and what is said when they fail."""

import os
import subprocess
import sys
import time

import pytest
from PySide6.QtCore import Qt

from tests.gui.staged import START_S, VEHICLE
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import Progress
from tracer_core.workflow.demo import DemoStart
from tracer_core.workflow.investigation import Investigation
from tracer_gui.session import opening


def endless(on_progress):
    while True:
        on_progress(Progress("Filming the town", 0.4))
        time.sleep(0.01)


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
