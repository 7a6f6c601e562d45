"""Building each site, putting it through the commands and the window, and tabling the figures."""

import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import msgspec

from tracer_core.bench.overall.city import SPARE_CAMERAS, City
from tracer_core.bench.overall.commands import Commands
from tracer_core.bench.overall.figures import Click, Figure, Script
from tracer_core.bench.overall.metering import run_module
from tracer_core.bench.search.markdown import table
from tracer_core.bench.town import town_trials
from tracer_core.footage.header import read_header
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.times import format_time
from tracer_core.simulate.truth import load_truth
from tracer_core.site.store import Site
from tracer_core.vision.choice import ModelChoice
from tracer_core.vision.worker import VisionWorker
from tracer_core.workflow.calibrate import site_calibration
from tracer_core.workflow.cases import new_case_on_site
from tracer_core.workflow.demo import import_town

NEW_CASE_CAMERAS = 120  # at most: reading a whole city is timed once, as a command
LEAST_ROUTE = 4  # later cameras that the first vehicle passes, where the town has such a vehicle


@dataclass(frozen=True)
class Request:
    """`sizes` are in towns. `queries` are made in the window, on top of the one that ends."""

    town: Path
    sizes: Sequence[int]
    videos: Sequence[Path]
    queries: int
    seed: int


@dataclass(frozen=True)
class SiteFigures:
    cameras: int
    recordings: int
    command_line: list[Figure]
    window: list[Figure]


def run_overall(request: Request, on_progress: OnProgress) -> list[SiteFigures]:
    if not (request.town / "history.csv").is_file():
        raise TracerError(
            f"{request.town} has no history.csv. Make it with: tracer simulate OUT --demo --video"
        )
    for video in request.videos:
        read_header(video)
    clicks = _clicks(request)
    with tempfile.TemporaryDirectory(prefix="tracer-bench-") as scratch:
        town = import_town(request.town, Path(scratch, "town"), on_progress)
        _calibrate(town, on_progress)
        return [
            _measure(request, City(town, size), clicks, Path(scratch, str(place)), on_progress)
            for place, size in enumerate(request.sizes)
        ]


def overall_table(sites: Sequence[SiteFigures]) -> str:
    rows: dict[tuple[str, str], list[str]] = {}
    for place, site in enumerate(sites):
        for way, figures in (("command", site.command_line), ("window", site.window)):
            for figure in figures:
                rows.setdefault((way, figure.feature), [""] * len(sites))[place] = _cell(figure)
    sizes = [f"{site.cameras:,} cameras, {site.recordings:,} recordings" for site in sites]
    return table(("through", "feature", *sizes), ([*name, *cells] for name, cells in rows.items()))


def _cell(figure: Figure) -> str:
    value = f"{figure.value:,.1f}" if figure.unit == "s" else f"{figure.value:,.0f}"
    memory = f", {figure.peak_mb:,.0f} MB" if figure.peak_mb else ""
    return f"{value} {figure.unit}{memory}"


def _clicks(request: Request) -> list[Click]:
    truth = load_truth(request.town / "truth.json")
    trials = town_trials(truth, len(truth.vehicles), request.seed)
    trials.sort(key=lambda trial: sum(each.expected for each in trial.passages) < LEAST_ROUTE)
    return [Click(each.query.camera, each.query.time_s, each.query.box) for each in trials]


def _calibrate(town: Site, on_progress: OnProgress) -> None:
    vision = VisionWorker(ModelChoice())
    try:
        vision.start(on_progress)
        site_calibration(town, vision, on_progress)
    finally:
        vision.close()


def _measure(
    request: Request, city: City, clicks: Sequence[Click], folder: Path, on_progress: OnProgress
) -> SiteFigures:
    def timed(figures: Iterator[Figure]) -> Iterator[Figure]:
        for figure in figures:
            on_progress(Progress(f"{city.towns} towns: timed '{figure.feature}'"))
            yield figure

    city.write(folder, on_progress)
    commands = Commands(folder, clicks[0])
    figures = list(timed(commands.importing()))
    # With the town's own calibration, a search examines the same frames on a site of any size.
    site, models = Site.open(commands.site), ModelChoice().identity
    calibration = city.town.calibration(models)
    assert calibration
    site.add_calibration(models, calibration[1])
    figures += timed(commands.following())
    spread = (city.click_in(n % city.towns, click) for n, click in enumerate(cycle(clicks)))
    window = _in_window(commands, tuple(islice(spread, 1 + request.queries)), request, city.town)
    figures += timed(commands.finding())
    figures += timed(commands.editing(request.town / "history.csv"))
    shutil.rmtree(folder)
    return SiteFigures(len(site.map.cameras), len(site.recordings), figures, window)


def _in_window(
    commands: Commands, clicks: tuple[Click, ...], request: Request, town: Site
) -> list[Figure]:
    largest = max(town.recordings, key=lambda recording: recording.width)
    start, folder, videos = format_time(clicks[0].time_s, "UTC"), commands.folder, {}
    for camera, video in zip(SPARE_CAMERAS, cycle(request.videos or [Path(largest.path)])):
        copy = folder / "videos" / f"{camera}{video.suffix}"
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(video, copy)
        commands.run("footage", "add", commands.site, copy, "--camera", camera, "--start", start)
        videos[camera] = video.name
    commands.run("footage", "hash", commands.site)
    case, script = folder / "window.tracer", folder / "script.json"
    new_case_on_site(case, commands.site)
    footage = tuple(map(str, sorted((folder / "footage").iterdir())[:NEW_CASE_CAMERAS]))
    script.write_bytes(msgspec.json.encode(Script(str(case), footage, clicks, videos)))
    run = run_module("tracer_gui.timing", [script, time.time()], folder / "home")
    return list(map(run.with_peak, msgspec.json.decode(run.output, type=list[Figure])))
