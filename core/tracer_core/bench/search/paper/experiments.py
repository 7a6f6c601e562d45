"""The paper's experiments: what each needs run, and its table and picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tracer_core.bench.search.arena import NO_HISTORY, ORACLE, STRIDED
from tracer_core.bench.search.markdown import (
    SCORE_HEADER,
    estimate,
    pixel_tables,
    score_cells,
    table,
)
from tracer_core.bench.search.paper.lab import COMPARED, Job, Results, Survey
from tracer_core.bench.search.paper.library import CITY, NETWORKS, PORTO, TOWN05, Network
from tracer_core.bench.search.paper.plots import Panel, plot_bars, plot_lines
from tracer_core.bench.search.pixels import JOBS, PixelReport
from tracer_core.bench.search.scene import Conditions
from tracer_core.bench.search.scores import Estimate
from tracer_core.routes.selection import PredictorKind

END_TO_END = ("belief", NO_HISTORY, "tracer", STRIDED, "spatula", "graph", ORACLE)
AT_EACH_SKEW = ("belief", "naive", "tracer", "pp", "spatula", "graph", ORACLE)
SKEWED = tuple(replace(TOWN05, skew=skew) for skew in (0.0, 0.6, TOWN05.skew, 2.0))
OCCUPIED = Conditions(others_per_frame=0.9)  # the paper's Town05; `pp` needs traffic to screen
SIZES = {
    whole: (replace(whole, kept=50), replace(whole, kept=100), whole) for whole in (PORTO, CITY)
}
PREDICTOR_NAMES = {
    PredictorKind.PUBLISHED_FREQUENCY: "local frequency",
    PredictorKind.NGRAM: "n-gram",
    PredictorKind.LSTM: "LSTM",
}


@dataclass(frozen=True)
class Experiment:
    """`report` draws the picture into the file, and returns the tables."""

    name: str
    title: str
    report: Callable[[Results, Path], str]
    jobs: tuple[Job, ...] = ()
    surveyed: tuple[Network, ...] = ()


def _frames(results: Results, job: Job, giving_up: bool = False) -> Estimate:
    score = results.done[job].score
    if giving_up:
        return Estimate(score.frames_total, score.frames_total_interval)
    return Estimate(score.frames_to_last_sighting, score.frames_to_last_sighting_interval)


def _frame_panels(
    results: Results, places: Sequence[str], jobs: dict[str, list[Job]], across: str = ""
) -> list[Panel]:
    return [
        Panel(
            title,
            places,
            {name: [_frames(results, job, giving_up) for job in jobs[name]] for name in jobs},
            across,
            is_log=True,
        )
        for title, giving_up in (("Frames to the last sighting", False), ("With giving up", True))
    ]


def _end_to_end(results: Results, picture: Path) -> str:
    jobs = {name: [Job(network, name) for network in NETWORKS] for name in END_TO_END}
    plot_bars(picture, _frame_panels(results, [network.name for network in NETWORKS], jobs))
    rows = [
        [network.name, f"`{name}`", *score_cells(results.done[Job(network, name)].score)]
        for network in NETWORKS
        for name in END_TO_END
    ]
    gains = [
        [f"`tracer` against `{name}`"]
        + [estimate(results.times_fewer(Job(n, "tracer"), Job(n, name)), ".1f") for n in NETWORKS]
        for name in ("spatula", "graph")
    ]
    names = [network.name for network in NETWORKS]
    return "\n\n".join(
        [
            _networks(results),
            table(("network", "policy", *SCORE_HEADER), rows),
            table(("times fewer frames to the last sighting", *names), gains),
        ]
    )


def _networks(results: Results) -> str:
    header = "network, cameras, links each, training trips, cameras a trip, in view, horizon"
    rows = []
    for network in NETWORKS:
        survey, tuned = results.surveys[network], results.done[Job(network, STRIDED)].settings
        assert tuned
        rows.append(
            [
                network.name,
                str(survey.cameras),
                f"{survey.mean_degree:.1f}",
                f"{survey.training_trips:,}",
                f"{survey.mean_trip_cameras:.1f}",
                f"{survey.mean_dwell_s:.1f} s",
                f"{survey.horizon_s:.0f} s",
                f"{tuned.alpha:g}, {tuned.start_quantile:g}, {tuned.stride}",
            ]
        )
    return table([*header.split(", "), "tuned alpha, start quantile, stride"], rows)


def _skew(results: Results, picture: Path) -> str:
    jobs = {name: [Job(network, name, OCCUPIED) for network in SKEWED] for name in AT_EACH_SKEW}
    skews = [f"{network.skew:g}" for network in SKEWED]
    plot_lines(picture, _frame_panels(results, skews, jobs, "Zipf skew of Town05's trips"))
    rows = [
        [f"`{name}`", str(results.done[row[0]].score.queries)]
        + [estimate(_frames(results, job), ",.0f") for job in row]
        for name, row in jobs.items()
    ]
    return table(("frames to the last sighting", "queries", *(f"skew {s}" for s in skews)), rows)


def _accuracies(surveys: Sequence[Survey]) -> dict[str, list[Estimate]]:
    return {"random": [survey.random_accuracy for survey in surveys]} | {
        name: [survey.accuracy[kind] for survey in surveys]
        for kind, name in PREDICTOR_NAMES.items()
    }


def _panel_table(panel: Panel, form: str) -> str:
    rows = ([name, *(estimate(each, form) for each in row)] for name, row in panel.series.items())
    return table((panel.title, *panel.places), rows)


def _predictors(results: Results, picture: Path) -> str:
    names = [network.name for network in NETWORKS]
    right = Panel("First guess right", names, _accuracies([results.surveys[n] for n in NETWORKS]))
    gains = {"random": [Estimate(1.0, (1.0, 1.0))] * len(NETWORKS)} | {
        name: [
            results.times_fewer(Job(n, "tracer", predictor=kind), Job(n, "graph")) for n in NETWORKS
        ]
        for kind, name in PREDICTOR_NAMES.items()
    }
    fewer = Panel("Times fewer frames than graph", names, gains)
    plot_bars(picture, [right, fewer])
    return f"{_panel_table(right, '.2f')}\n\n{_panel_table(fewer, '.1f')}"


def _size(results: Results, picture: Path) -> str:
    panels = []
    for whole, networks in SIZES.items():
        surveys = [results.surveys[network] for network in networks]
        sizes = [f"{survey.cameras} cameras" for survey in surveys]
        panels.append(Panel(f"{whole.name}: first guess right", sizes, _accuracies(surveys)))
    plot_lines(picture, panels)
    return "\n\n".join(_panel_table(panel, ".2f") for panel in panels)


def report_costs(report: PixelReport, picture: Path) -> str:
    panels = [
        Panel(
            f"{name}: seconds a query",
            JOBS,
            {"seconds": [Estimate(s, (s, s)) for s in vars(each.costs).values()]},
        )
        for name, each in report.policies.items()
    ]
    plot_bars(picture, panels)
    return pixel_tables(report)


EXPERIMENTS = (
    Experiment(
        "end-to-end",
        "End to end",
        _end_to_end,
        tuple(Job(network, name) for network in NETWORKS for name in END_TO_END),
    ),
    Experiment(
        "skew",
        "Skew",
        _skew,
        tuple(Job(network, name, OCCUPIED) for network in SKEWED for name in AT_EACH_SKEW),
    ),
    Experiment(
        "predictors",
        "Predictors",
        _predictors,
        (
            *(Job(network, "graph") for network in NETWORKS),
            *(Job(network, "tracer", predictor=kind) for network in NETWORKS for kind in COMPARED),
        ),
    ),
    Experiment("size", "Network size", _size, surveyed=sum(SIZES.values(), ())),
)
