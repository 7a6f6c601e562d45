"""From a scenario to a folder of footage, site files and ground truth."""

import shutil
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.simulate.maps import filmed_map
from tracer_core.simulate.site_files import write_map
from tracer_core.simulate.town import Scenario, Town, simulate_town
from tracer_core.simulate.traffic import FRAMES_PER_S
from tracer_core.simulate.truth import TrueVehicle, TrueVisit, Truth, save_truth
from tracer_core.simulate.viewpoints import Viewpoint
from tracer_core.simulate.workers import Workers, report_steps

_UNFINISHED = ".unfinished"
_MOST_WORKERS = 12


def generate_town(
    scenario: Scenario,
    out: Path,
    on_progress: OnProgress = ignore_progress,
    cameras: Collection[str] | None = None,
) -> None:
    """Film all cameras, or those named.

    Files reach `out` only when all are complete, and cameras.csv last, so where that file is,
    the whole town is.
    """
    staging = out / _UNFINISHED
    try:
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(parents=True)
        _generate(scenario, staging, on_progress, cameras)
        files = [path for path in staging.rglob("*") if path.is_file()]
        for path in sorted(files, key=lambda path: path.name == "cameras.csv"):
            target = out / path.relative_to(staging)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)
    except OSError as error:
        raise TracerError(
            f"Cannot write the town to {out} ({error.strerror}). "
            "Choose a folder that you can write to, on a disk with free space."
        ) from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _generate(
    scenario: Scenario, out: Path, on_progress: OnProgress, cameras: Collection[str] | None
) -> None:
    with Workers(len(cameras) if cameras else _MOST_WORKERS) as workers:
        (town,) = workers.run(
            [partial(_simulate, scenario)],
            lambda _: on_progress(Progress("Simulating traffic", 0.0)),
        )
        viewpoints = [view for view in town.viewpoints if cameras is None or view.camera in cameras]
        frames = len(viewpoints) * scenario.length_s * FRAMES_PER_S
        seen = workers.run(
            [partial(_film, town, viewpoint, out / "footage") for viewpoint in viewpoints],
            lambda done: on_progress(Progress("Filming the town", done / frames)),
        )
    write_map(filmed_map(town.network, viewpoints), out)
    save_truth(_truth(town, seen), out / "truth.json")
    on_progress(Progress("Filming the town", 1.0))


def _simulate(scenario: Scenario) -> Town:
    return simulate_town(scenario, lambda _: report_steps(0))


def _film(town: Town, viewpoint: Viewpoint, footage: Path) -> dict[str, list[TrueVisit]]:
    # Imported here so that only the workers load OpenCV, which disturbs Qt's plug-in path.
    from tracer_core.simulate.filming import film_camera

    return film_camera(town, viewpoint, footage, report_steps)


def _truth(town: Town, seen: Sequence[Mapping[str, list[TrueVisit]]]) -> Truth:
    vehicles = []
    for vehicle in (drive.vehicle for drive in town.drives):
        visits = [visit for at_camera in seen for visit in at_camera.get(vehicle.id, ())]
        if visits:
            visits.sort(key=lambda visit: visit.enter_s)
            vehicles.append(
                TrueVehicle(vehicle.id, vehicle.body, vehicle.colour, tuple(visits), vehicle.plate)
            )
    scenario = town.scenario
    end_s = scenario.start_s + scenario.length_s
    return Truth(scenario.seed, scenario.start_s, end_s, tuple(vehicles))
