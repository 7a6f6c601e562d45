"""Fixtures that several layers' tests share."""

import json
import os
import shutil
import subprocess
import sysconfig
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from tests.index.finding import streets
from tracer_core.model.picture import Box
from tracer_core.simulate.demo import demo_scenario
from tracer_core.simulate.generate import generate_town
from tracer_core.simulate.showing import clearest, is_plain
from tracer_core.simulate.truth import TrueVehicle, Truth, load_truth
from tracer_core.site.store import Site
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
    vehicle: TrueVehicle
    camera: str
    time_s: float
    box: Box
    later_cameras: tuple[str, ...]


@pytest.fixture(scope="session")
def small_town(tmp_path_factory):
    """A minute of four demo cameras, and a vehicle of a rare colour that passes three or more."""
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
        folder,
        folder / "site",
        truth,
        vehicle,
        first.camera,
        frame.time_s,
        Box(*frame.box),
        cameras,
    )


@pytest.fixture(scope="session")
def row_folder(tmp_path_factory):
    return streets.indexed_site(tmp_path_factory.mktemp("row")).folder


@pytest.fixture
def row_site(row_folder, tmp_path, monkeypatch):
    """Three cameras of which two are indexed. Cases on it get light models."""
    for worker in ("investigation.VisionWorker", "find.CrawlWorker"):
        monkeypatch.setattr(f"tracer_core.workflow.{worker}", lambda *_: streets.PaintVision())
    return Site.open(shutil.copytree(row_folder, tmp_path / "site"))


@pytest.fixture
def use_hub_at(tmp_path, monkeypatch):
    """Give the processes that a test starts no models, and a loopback port as their only hub."""

    def use(port):
        for name in list(os.environ):
            if name.startswith("HF_") or name.lower().endswith("_proxy") or name == "TRACER_MODELS":
                monkeypatch.delenv(name)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("TRACER_CACHE", str(tmp_path / "converted"))

    return use


class Program:
    """The installed `tracer` command, run as a user runs it."""

    def run(self, *arguments):
        program = shutil.which("tracer", path=sysconfig.get_path("scripts"))
        return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)

    def output(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments):
        return json.loads(self.output(*arguments, "--json"))

    def refusal(self, *arguments):
        """The message, checked to be one line and all that is printed."""
        done = self.run(*arguments)
        assert done.returncode != 0
        assert done.stdout == ""
        assert done.stderr.startswith("Error: ") and done.stderr.count("\n") == 1, done.stderr
        return done.stderr


@pytest.fixture(scope="session")
def tracer_program():
    return Program()
