"""Adapting to the site from the window."""

import time

import pytest
from PySide6.QtWidgets import QLabel

from tests.gui.analyst import settle
from tracer_core.model.progress import Progress
from tracer_core.vision.adapting.judging import Marks, Verdict
from tracer_core.workflow import adapt
from tracer_gui.adapting.dialog import AdaptDialog


@pytest.mark.parametrize(("is_better", "says"), [(True, "Adapted"), (False, "Nothing changed")])
def test_the_result_is_shown_and_a_better_one_is_put_to_use(watching, monkeypatch, is_better, says):
    def adapt_site(site, cases, worker, on_progress):
        assert cases == [before.investigation.path]
        return adapt.Adaptation(212, 1, Verdict(96, 70, Marks(0.8, 2), Marks(0.9, 1), is_better), 2)

    before = watching.session
    monkeypatch.setattr(adapt, "adapt_site", adapt_site)
    watching.press("Ctrl+Shift+A")
    dialog = watching.dialog(AdaptDialog)
    watching.wait(lambda: dialog.message.text().startswith(says))
    assert {"80%", "90%"} <= {each.text() for each in dialog.findChildren(QLabel)}
    watching.click(dialog.dismiss)
    settle()  # which starts the reopening, if there is one
    watching.wait(lambda: watching.case and (watching.session is not before) is is_better)


def test_adapting_can_be_cancelled(watching, monkeypatch):
    def adapt_site(site, cases, worker, on_progress):
        while True:
            on_progress(Progress("Following vehicles", 0.25))
            time.sleep(0.01)

    monkeypatch.setattr(adapt, "adapt_site", adapt_site)
    watching.press("Ctrl+Shift+A")
    dialog = watching.dialog(AdaptDialog)
    watching.wait(lambda: dialog.message.text() == "Following vehicles")
    watching.click(dialog.dismiss)
    watching.wait(lambda: watching.window.findChild(AdaptDialog) is None)
