"""Indexing from the window."""

import threading

import pytest

from tests.gui import staged
from tests.index.street import BlockVision
from tracer_core.model.progress import Progress
from tracer_core.workflow import indexing
from tracer_gui.indexing import job
from tracer_gui.indexing.commands import IndexCommands
from tracer_gui.indexing.dialogs import DeleteDialog, IndexDialog
from tracer_gui.indexing.job_views import JobDialog
from tracer_gui.panels.work_dialog import WorkDialog


@pytest.fixture
def may_go_on(watching, monkeypatch):
    """Indexing uses light models, and waits at a quarter until this is set."""
    event, vision = threading.Event(), BlockVision()
    vision.identity = watching.session.investigation.vision.identity

    def index_apart(site, scope, choice, on_progress):
        while not event.wait(0.01):
            on_progress(Progress("Waiting", 0.25))
        return indexing.index_site(site, scope, vision, on_progress)

    monkeypatch.setattr(job, "index_apart", index_apart)
    return event


def ask(analyst, keys, kind):
    analyst.press(keys)
    dialog = analyst.dialog(kind)
    analyst.wait(dialog.go.isEnabled)
    return dialog


def test_chosen_cameras_and_times_are_indexed_in_the_background_then_deleted(watching, may_go_on):
    dialog = ask(watching, "Ctrl+Shift+I", IndexDialog)
    assert dialog.form.summary.text() == "None of this 50 s of footage is indexed."
    assert staged.MARKUP in [item.text() for item in dialog.form._items()]
    watching.click(dialog.form.tick_none)
    assert not dialog.go.isEnabled()
    dialog.form.filter.setText("quay")
    watching.click(dialog.form.tick_all)
    dialog.form.start.setText("2026-03-02 08:00:06")
    watching.wait(dialog.go.isEnabled)
    watching.click(dialog.go)
    watching.click(watching.dialog(JobDialog).dismiss)

    commands = watching.window.findChild(IndexCommands)
    watching.wait(lambda: commands.indicator.text() == "Indexing 25%")
    watching.go_to("mill", staged.START_S + 3)
    may_go_on.set()
    watching.wait(lambda: commands.job.outcome, 120_000)
    assert commands.job.outcome.startswith("All of this 4 s of footage is indexed")
    assert not commands.indicator.isVisible()

    dialog = ask(watching, "Ctrl+Shift+Del", DeleteDialog)
    assert dialog.form.holdings.indexed_s == pytest.approx(4)
    watching.click(dialog.go)
    done = watching.dialog(WorkDialog)
    watching.wait(lambda: done.message.text().startswith("Deleted"))
    done.close()
    assert ask(watching, "Ctrl+Shift+I", IndexDialog).form.holdings.indexed_s == 0


def test_indexing_can_be_stopped(watching, may_go_on):
    watching.click(ask(watching, "Ctrl+Shift+I", IndexDialog).go)
    dialog = watching.dialog(JobDialog)
    watching.click(dialog.stop)
    watching.wait(lambda: dialog.message.text() == job.STOPPED)


def test_a_wrong_time_is_explained_and_nothing_can_start(watching):
    dialog = ask(watching, "Ctrl+Shift+I", IndexDialog)
    dialog.form.end.setText("noon")
    assert "'noon' is not a date" in dialog.form.summary.text()
    assert not dialog.go.isEnabled()


def test_learning_routes_with_no_index_says_to_index_first(watching):
    watching.press("Ctrl+Shift+J")
    dialog = watching.dialog(WorkDialog)
    watching.wait(lambda: "Index its footage first" in dialog.message.text())
