"""The demo: a generated town, imported and searched like anyone's footage."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import msgspec

from tracer_core.model.errors import TracerError
from tracer_core.model.folders import data_folder
from tracer_core.model.picture import Box
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.simulate.demo import DEMO_VERSION, generate_demo
from tracer_core.simulate.showing import most_inviting, suggested_visit
from tracer_core.simulate.truth import load_truth
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.store import Site
from tracer_core.vision.worker import VisionWorker
from tracer_core.workflow.calibrate import site_calibration
from tracer_core.workflow.cases import CASE_SUFFIX, new_case_on_site


@dataclass(frozen=True)
class FirstClick:
    camera: str
    time_s: float
    box: Box


@dataclass(frozen=True)
class DemoStart:
    """The demo's case, and a vehicle to suggest for the first click."""

    case_path: Path
    camera: str
    time_s: float
    box: Box | None


def prepare_demo(on_progress: OnProgress = ignore_progress) -> DemoStart:
    """Builds the town on first use. The case keeps the analyst's searches between starts."""
    folder = data_folder() / f"demo-{DEMO_VERSION}"
    town, case_path = folder / "town", folder / f"Demo town{CASE_SUFFIX}"
    built = town / "first click.json"  # written last
    try:
        if not built.exists():
            shutil.rmtree(town, ignore_errors=True)
            built.write_bytes(msgspec.json.encode(_build(town, on_progress)))
        click = msgspec.json.decode(built.read_bytes(), type=FirstClick)
    except (OSError, msgspec.DecodeError) as error:
        raise TracerError(
            f"The demo cannot be prepared in {folder}: {error}. Check that the disk has room, or "
            "delete that folder to start afresh."
        ) from error
    if not case_path.exists():
        new_case_on_site(case_path, town / "site")
    return DemoStart(case_path, click.camera, click.time_s, click.box)


def import_town(town: Path, site_folder: Path, on_progress: OnProgress = ignore_progress) -> Site:
    sources = SiteSources(
        town / "cameras.csv", town / "links.csv", town / "footage", roads=town / "roads.geojson"
    )
    create_site(site_folder, sources, on_progress, name="Demo town")
    return Site.open(site_folder)


def _build(town: Path, on_progress: OnProgress) -> FirstClick:
    vision = VisionWorker()
    try:
        vision.start(on_progress)  # first, since without the models the rest is of no use
        generate_demo(town, on_progress=on_progress)
        site_calibration(import_town(town, town / "site", on_progress), vision, on_progress)
    finally:
        vision.close()
    on_progress(Progress("Opening the demo"))
    visit = suggested_visit(load_truth(town / "truth.json"))
    frame = most_inviting(visit)
    return FirstClick(visit.camera, frame.time_s, Box(*frame.box))
