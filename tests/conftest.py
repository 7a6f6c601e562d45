"""Fixtures that several layers' tests share."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from tracer_core.model.picture import Box
from tracer_core.simulate.demo import demo_scenario
from tracer_core.simulate.generate import generate_town
from tracer_core.simulate.showing import clearest, is_plain
from tracer_core.simulate.truth import Truth, load_truth
from tracer_core.vision.worker import VisionWorker
from tracer_core.workflow.calibrate import site_calibration
from tracer_core.workflow.demo import import_town

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_runtest_setup(item):
    if item.get_closest_marker("shared_data") and not SHARED_DATA.is_dir():
        pytest.skip("../shared/data is absent")


@pytest.fixture(scope="session")
def shared_data():
    return SHARED_DATA


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TRACER_HOME", str(tmp_path_factory.mktemp("home")))


@dataclass(frozen=True)
class SmallTown:
    """`folder` holds the files a user would bring; `site` is their import, calibrated."""

    folder: Path
    site: Path
    truth: Truth
    camera: str
    time_s: float
    box: Box
    later_cameras: tuple[str, ...]


@pytest.fixture(scope="session")
def small_town(tmp_path_factory):
    """A minute of the demo town, at the three cameras that one plainly coloured vehicle passes."""
    folder = tmp_path_factory.mktemp("town")
    scenario = replace(demo_scenario(), length_s=60, recording_s=30)
    generate_town(scenario, folder, cameras=("cam06", "cam07", "cam08", "cam11"))
    truth = load_truth(folder / "truth.json")
    colours = [vehicle.colour for vehicle in truth.vehicles]
    vehicle = min(
        (v for v in truth.vehicles if len(v.visits) >= 3 and all(map(is_plain, v.visits))),
        key=lambda vehicle: colours.count(vehicle.colour),
    )
    vision = VisionWorker()
    try:
        site_calibration(import_town(folder, folder / "site"), vision, lambda _: None)
    finally:
        vision.close()
    first, *later = vehicle.visits
    frame = clearest(first)
    cameras = tuple(visit.camera for visit in later)
    return SmallTown(
        folder, folder / "site", truth, first.camera, frame.time_s, Box(*frame.box), cameras
    )
