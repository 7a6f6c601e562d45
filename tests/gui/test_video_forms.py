"""The panes show exactly the right frame, whatever form the video has."""

import pytest
from PySide6.QtCore import QDeadlineTimer, QThread
from PySide6.QtWidgets import QApplication

from tests.footage.forms import FORMS, SIZE, START_S, site_of_forms
from tests.gui.analyst import WAIT_MS
from tests.gui.staged import number_on
from tracer_core.workflow.cases import new_case_on_site
from tracer_gui.session.frames import NO_FOOTAGE


@pytest.fixture
def watching(analyst, no_models, tmp_path_factory, tmp_path):
    new_case_on_site(tmp_path / "a.tracer", site_of_forms(tmp_path_factory.getbasetemp()).folder)
    return analyst.open(tmp_path / "a.tracer")


def comes_to_show(pane, camera, number):
    """Polled without the pauses of `waitUntil`, as there are thousands of these."""
    deadline = QDeadlineTimer(WAIT_MS)
    while not deadline.hasExpired():
        if number_on(pane) == number and pane.feed.camera == camera:
            return True
        QApplication.processEvents()
        QThread.usleep(200)
    return False


def test_the_pane_shows_the_right_frame_forward_and_backward(watching):
    pane = watching.pane
    for name, form in FORMS.items():
        times_s = form.sampled_times_s()
        for after_s in times_s + times_s[::-1]:
            watching.player.hold_at(name, START_S + after_s)
            assert comes_to_show(pane, name, form.shown_at(after_s)), (name, after_s)
            if frame := pane.feed.frame:
                assert frame.moment.time_s == pytest.approx(
                    START_S + number_on(pane) / 10, abs=2e-3
                )
                assert frame.image.size().toTuple() == SIZE
            else:
                assert pane.feed.problem == NO_FOOTAGE
