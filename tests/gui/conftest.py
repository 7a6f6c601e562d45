"""A window to work in, and the check that no test leaves a thread, process or widget behind."""

import gc
import multiprocessing
import threading
from functools import partialmethod

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tests.gui import staged
from tests.gui.analyst import Analyst
from tests.new_cases import new_case
from tracer_core.site.create import SiteSources
from tracer_core.workflow.investigation import Investigation
from tracer_gui.application import forget_opencv_qt_paths
from tracer_gui.look import theme
from tracer_gui.video import notice
from tracer_gui.window import MainWindow


@pytest.fixture(scope="session")
def qapp_args():
    forget_opencv_qt_paths()
    return ["tracer-gui"]


@pytest.fixture(scope="session")
def themed_app(qapp):
    theme.follow_system(qapp)
    return qapp


@pytest.fixture(scope="module")
def collected_on_this_thread():
    """As in the application: no Qt object is left for another thread to collect."""
    gc.disable()
    yield
    gc.collect()
    gc.enable()


@pytest.fixture
def no_leaks(themed_app, collected_on_this_thread):
    threads, processes = set(threading.enumerate()), set(multiprocessing.active_children())
    yield
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    QApplication.processEvents()
    gc.collect(1)
    assert set(threading.enumerate()) <= threads
    assert set(multiprocessing.active_children()) <= processes
    assert QApplication.topLevelWidgets() == []


@pytest.fixture
def analyst(no_leaks, qtbot, monkeypatch):
    monkeypatch.setattr(notice, "_BRIEFLY_MS", 3_600_000)  # no tip goes before a test has read it
    other_threads = set(threading.enumerate())
    window = MainWindow()
    window.resize(1366, 700)
    window.show()
    yield Analyst(qtbot, window, other_threads)
    window.close()
    window.deleteLater()


@pytest.fixture(scope="session")
def staged_sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("staged")
    staged.write_sources(folder)
    return SiteSources(folder / "cameras.csv", footage=folder / "footage")


@pytest.fixture
def no_models(monkeypatch):
    monkeypatch.setattr(Investigation, "warm_up", lambda *_: "CPU")
    monkeypatch.setattr(Investigation, "vehicles_in", staged.vehicles_in)
    monkeypatch.setattr(Investigation, "follow", staged.follow)
    monkeypatch.setattr(Investigation, "keep_looking", staged.keep_looking)
    monkeypatch.setattr(Investigation, "replan", staged.replan)


@pytest.fixture
def staged_case(staged_sources, no_models, tmp_path):
    path = tmp_path / "staged.tracer"
    new_case(path, staged_sources)
    return path


@pytest.fixture
def watching(analyst, staged_case):
    """An analyst with the staged case open, at the first frame of its first camera."""
    return analyst.open(staged_case)


@pytest.fixture
def searching(watching):
    """An analyst in the middle of the staged search."""
    watching.click_picture(*staged.VEHICLE.centre)
    watching.wait(lambda: watching.session.searches.round)
    return watching


@pytest.fixture
def finished(watching, monkeypatch):
    """An analyst whose search has ended, with a hit on either side of the clicked sighting."""
    follow = partialmethod(staged.follow, script=staged.both_ways)
    monkeypatch.setattr(Investigation, "follow", follow)
    watching.go_to("north", staged.START_S + 6)
    watching.click_picture(*staged.VEHICLE.centre)
    watching.wait_for_end()
    return watching
