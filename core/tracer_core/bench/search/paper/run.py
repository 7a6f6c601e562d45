"""Running the chosen experiments, and writing their figures, tables and pictures to a folder."""

import textwrap
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import msgspec

from tracer_core.bench.search.paper import targets
from tracer_core.bench.search.paper.experiments import EXPERIMENTS, report_costs
from tracer_core.bench.search.paper.findings import FINDINGS
from tracer_core.bench.search.paper.lab import Results, run_lab
from tracer_core.bench.search.paper.library import CITY, Library
from tracer_core.bench.search.pixels import PixelReport, run_pixels
from tracer_core.bench.search.planning import measure_planning
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.site.links import link_graph

COSTS, TARGETS = "costs", "targets"
NAMES = (*(experiment.name for experiment in EXPERIMENTS), COSTS, TARGETS)
PIXEL_SHARE = 0.05  # of the queries: `tracer` takes minutes for each
PLANNING_SHARE = 0.2
NO_TOWN = "Not run: it needs a filmed town, given with --town."


@dataclass(frozen=True)
class Request:
    """`town` is a filmed one, for the experiment on pixels."""

    out: Path
    data: Path
    names: Sequence[str]
    queries: int
    seed: int
    town: Path | None = None


def run_paper(request: Request, on_progress: OnProgress) -> str:
    """Returns the tables as Markdown, which are also in results.md."""
    for name in request.names:
        if name not in NAMES:
            raise TracerError(f"There is no experiment {name!r}. Choose from: {', '.join(NAMES)}.")
    try:
        for folder in ("cache", "figures"):
            (request.out / folder).mkdir(parents=True, exist_ok=True)
        return _run(request, on_progress)
    except OSError as error:
        raise TracerError(
            f"Cannot write the results to {request.out} ({error.strerror}). Choose another folder."
        ) from error


def _run(request: Request, on_progress: OnProgress) -> str:
    """Whatever is timed runs on its own, before or after the work that takes every core."""
    out, seed = request.out, request.seed
    library = Library(request.data, out / "cache", seed)
    chosen = [experiment for experiment in EXPERIMENTS if experiment.name in request.names]
    jobs = [job for experiment in chosen for job in experiment.jobs]
    jobs += targets.JOBS if TARGETS in request.names else ()
    surveyed = [network for experiment in chosen for network in experiment.surveyed]
    for network in (*surveyed, *(job.network for job in jobs)):
        library.require(network)
    pixels = None
    if request.town and {COSTS, TARGETS} & set(request.names):
        pixels = run_pixels(request.town, _share(request, PIXEL_SHARE), seed, on_progress)
    results = run_lab(library, surveyed, jobs, request.queries, on_progress)
    figures = {"seed": seed, "pixels": pixels} | _figures(results)
    sections = {
        each.title: _section(out, each.name, partial(each.report, results)) for each in chosen
    }
    if COSTS in request.names:
        costs = _section(out, COSTS, partial(report_costs, pixels)) if pixels else NO_TOWN
        sections["Cost breakdown"] = costs
    if TARGETS in request.names:
        sections["Targets"], found = _targets(request, library, results, pixels, on_progress)
        figures["targets"] = [asdict(target) | {"is_met": target.is_met} for target in found]
    text = "\n\n".join(f"## {title}\n\n{tables}" for title, tables in sections.items())
    (out / "results.json").write_bytes(msgspec.json.format(msgspec.json.encode(figures), indent=1))
    (out / "results.md").write_text(f"{text}\n", "utf-8")
    return text


def _targets(
    request: Request,
    library: Library,
    results: Results,
    pixels: PixelReport | None,
    on_progress: OnProgress,
) -> tuple[str, list[targets.Target]]:
    on_progress(Progress("Timing the planning of rounds"))
    planning = measure_planning(_share(request, PLANNING_SHARE), request.seed)
    timed = list(targets.machine_targets(planning, _training_s(library, on_progress), pixels))
    counted = targets.network_targets(results)
    return targets.target_tables(results, counted, timed), counted + timed


def _training_s(library: Library, on_progress: OnProgress) -> float:
    """On the city's trips, repeated. Repeats put off early stopping, so this errs long."""
    from tracer_core.routes.lstm_training import train_lstm  # keeps torch out of the workers

    dataset = library.dataset(CITY, on_progress)
    trips = list(islice(cycle(dataset.training), targets.TRAINING_TRIPS))
    started_s = time.perf_counter()
    train_lstm(link_graph(dataset.map), trips, library.seed, on_progress)
    return time.perf_counter() - started_s


def _figures(results: Results) -> dict[str, object]:
    return {
        "networks": [{"network": n, "survey": each} for n, each in results.surveys.items()],
        "runs": [
            {"job": job, "settings": done.settings, "score": done.score}
            for job, done in results.done.items()
        ],
    }


def _share(request: Request, share: float) -> int:
    return max(round(request.queries * share), 1)


def _section(out: Path, name: str, report: Callable[[Path], str]) -> str:
    picture = f"figures/paper_{name.replace('-', '_')}.png"
    finding = textwrap.fill(f"In the paper, {FINDINGS[name]}", 100)
    return f"{finding}\n\n![{name}]({picture})\n\n{report(out / picture)}"
