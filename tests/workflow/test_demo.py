"""Preparing the demo, with the small town in place of the full one, which takes long to film."""

import shutil

import pytest

from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.folders import data_folder
from tracer_core.workflow import demo
from tracer_core.workflow.investigation import Investigation


class IdleVision:
    def start(self, on_progress):
        return "CPU"

    def close(self):
        pass


@pytest.fixture
def filmings(small_town, monkeypatch):
    filmed = []

    def film(out, on_progress):
        filmed.append(out)
        shutil.copytree(small_town.folder, out, ignore=shutil.ignore_patterns("site"))

    monkeypatch.setattr(demo, "generate_demo", film)
    monkeypatch.setattr(demo, "VisionWorker", IdleVision)
    monkeypatch.setattr(demo, "site_calibration", lambda *_: None)
    return filmed


def test_the_demo_opens_with_no_history_and_suggests_a_true_vehicle(filmings, small_town):
    start = demo.prepare_demo()
    with Investigation.open(start.case_path) as investigation:
        assert not list(investigation.site.history())
        assert investigation.map.roads
    true_boxes = [
        frame.box
        for vehicle in small_town.truth.vehicles
        for visit in vehicle.visits
        for frame in visit.frames
        if (visit.camera, frame.time_s) == (start.camera, start.time_s)
    ]
    assert start.box.corners in true_boxes


def test_a_later_start_builds_nothing_and_keeps_the_case(filmings):
    first = demo.prepare_demo()
    made_ns = first.case_path.stat().st_mtime_ns
    assert demo.prepare_demo() == first
    assert first.case_path.stat().st_mtime_ns == made_ns
    assert len(filmings) == 1


def test_a_cancelled_first_start_is_made_good_by_the_next(filmings):
    def cancel_once_filmed(_):
        if filmings:
            raise Cancelled

    with pytest.raises(Cancelled):
        demo.prepare_demo(cancel_once_filmed)
    with Investigation.open(demo.prepare_demo().case_path) as investigation:
        assert investigation.site_problem is None


def test_a_damaged_demo_says_which_folder_to_delete(filmings):
    demo.prepare_demo()
    [marker] = data_folder().rglob("first click.json")
    marker.write_text("{")
    with pytest.raises(TracerError, match="delete that folder"):
        demo.prepare_demo()
