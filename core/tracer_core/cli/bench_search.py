"""Commands that compare search policies. Each imports its benchmark late."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.output import AsJson, print_json, progress_bar

DEFAULT_POLICIES = "belief,tracer,tracer-strided,spatula,graph,oracle"

Queries = Annotated[int, typer.Option(min=1, help="The most queries to run for each policy.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31, help="Of everything drawn at random.")]


def search(
    history: Annotated[Path, typer.Option(help="CSV: vehicle, camera, enter, leave.")],
    cameras: Annotated[Path | None, typer.Option(help="CSV, for the cameras' positions.")] = None,
    queries: Queries = 100,
    seed: Seed = 0,
    policies: Annotated[
        str, typer.Option(help="With commas between. Also: belief-no-history, pp, naive.")
    ] = DEFAULT_POLICIES,
    cameras_off: Annotated[float, typer.Option(min=0, max=1, help="Share with no footage.")] = 0,
    undetectable: Annotated[
        float, typer.Option(min=0, max=1, help="Share of visits that no frame shows.")
    ] = 0,
    misses_in_runs: Annotated[
        bool, typer.Option("--misses-in-runs", help="Miss a second or two at a time.")
    ] = False,
    others: Annotated[
        float, typer.Option(min=0, max=20, help="Other vehicles in view in a frame, on average.")
    ] = 0,
    erring_matcher: Annotated[
        bool, typer.Option("--erring-matcher", help="Find 90% at 1% false per other vehicle.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Train on part of a history, and follow the other trips with each policy, on ground truth."""
    from tracer_core.bench.search.arena import check_contenders, compare_policies
    from tracer_core.bench.search.dataset import read_dataset
    from tracer_core.bench.search.markdown import score_table
    from tracer_core.bench.search.scene import Conditions

    names = _listed(policies)
    check_contenders(names)
    conditions = Conditions(cameras_off, undetectable, misses_in_runs, others, erring_matcher)
    with progress_bar() as on_progress:
        dataset = read_dataset(history, cameras, seed)
        scores = compare_policies(dataset, names, conditions, queries, on_progress)
    if as_json:
        print_json({name: asdict(score) for name, score in scores.items()})
    else:
        typer.echo(score_table(scores))


def paper(
    out: Annotated[Path, typer.Argument(help="For results, pictures and cached networks.")],
    data: Annotated[Path, typer.Option(help="The folder that holds towns/ and porto/.")],
    only: Annotated[
        str | None,
        typer.Option(help="Any of: end-to-end,skew,predictors,size,costs,targets"),
    ] = None,
    queries: Queries = 100,
    seed: Seed = 0,
    town: Annotated[Path | None, typer.Option(help="A filmed town, for the costs.")] = None,
) -> None:
    """Repeat the TRACER paper's experiments, and print their tables as Markdown."""
    from tracer_core.bench.search.paper.run import NAMES, Request, run_paper

    request = Request(out, data, _listed(only) if only else NAMES, queries, seed, town)
    with progress_bar() as on_progress:
        tables = run_paper(request, on_progress)
    typer.echo(tables)


def pixels(
    town: Annotated[Path, typer.Argument(help="A filmed town, with history.csv and truth.json.")],
    queries: Queries = 5,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Time `belief` against `tracer` on video, with the same models."""
    from tracer_core.bench.search.markdown import pixel_tables
    from tracer_core.bench.search.pixels import run_pixels

    with progress_bar() as on_progress:
        report = run_pixels(town, queries, seed, on_progress)
    if as_json:
        print_json(asdict(report))
    else:
        typer.echo(pixel_tables(report))


def _listed(text: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in text.split(",")))
