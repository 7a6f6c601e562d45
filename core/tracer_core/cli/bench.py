"""Commands that measure Tracer. Each imports its benchmark late, to keep `tracer` quick."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tracer_core.cli import bench_frame, bench_search
from tracer_core.cli.output import AsJson, print_json, progress_bar
from tracer_core.cli.search import parse_box

if TYPE_CHECKING:
    from tracer_core.bench.trials import Result, Scores

Town = Annotated[Path, typer.Argument(help="A generated town, with its truth.json.")]
Vehicles = Annotated[int, typer.Option(min=1, help="How many to draw at random.")]
Draw = Annotated[int, typer.Option(min=0, help="Of the draw.")]

app = typer.Typer()
app.command()(bench_frame.frame)
app.command()(bench_search.search)
app.command()(bench_search.paper)
app.command()(bench_search.pixels)


@app.command("all")
def overall(
    folder: Town,
    towns: Annotated[
        list[int] | None, typer.Option(min=1, max=400, help="A site's size.  [default: 2 and 84]")
    ] = None,
    video: Annotated[list[Path] | None, typer.Option(help="To seek in and to play.")] = None,
    queries: Annotated[int, typer.Option(min=1, help="More, each stopped early.")] = 10,
    seed: Draw = 0,
    as_json: AsJson = False,
) -> None:
    """Time every feature, through the commands and the window, on a small site and on a city."""
    from tracer_core.bench.overall.run import Request, overall_table, run_overall

    with progress_bar() as on_progress:
        request = Request(folder, towns or (2, 84), video or (), queries, seed)
        sites = run_overall(request, on_progress)
    if as_json:
        print_json([asdict(site) for site in sites])
    else:
        typer.echo(overall_table(sites))


@app.command()
def fork(
    folder: Annotated[Path, typer.Argument(help="Footage, tables, queries.csv and truth.json.")],
    as_json: AsJson = False,
) -> None:
    """Follow real vehicles from a gate to one of two cameras, or to neither."""
    from tracer_core.bench.fork import run_fork

    with progress_bar() as on_progress:
        scores = run_fork(folder, on_progress)
    _print_scores(scores, as_json)


@app.command()
def town(
    folder: Town,
    vehicles: Vehicles = 10,
    seed: Draw = 0,
    low_rate: Annotated[bool, typer.Option("--low-rate", help="Keep 2 frames a second.")] = False,
    as_json: AsJson = False,
) -> None:
    """Follow vehicles through a generated town, with no history."""
    from tracer_core.bench.town import run_town

    with progress_bar() as on_progress:
        scores = run_town(folder, vehicles, seed, on_progress, low_rate)
    _print_scores(scores, as_json)


@app.command()
def analyst(folder: Town, vehicles: Vehicles = 10, seed: Draw = 0, as_json: AsJson = False) -> None:
    """Review searches in a generated town, answering from its ground truth."""
    from tracer_core.bench.town import review_town

    with progress_bar() as on_progress:
        results = review_town(folder, vehicles, seed, on_progress)
    names = "sightings", "confirmed", "other_confirmed", "decisions"
    totals = {name: sum(getattr(result, name) for result in results) for name in names}
    if as_json:
        print_json(totals | {"results": [asdict(result) for result in results]})
    else:
        typer.echo(
            "{confirmed} of {sightings} sightings confirmed, and {other_confirmed} that were brief "
            "or hidden, in {decisions} decisions.".format(**totals)
        )


@app.command()
def two_views(
    video: Annotated[Path, typer.Argument(help="A road, from a fixed camera.")],
    first: Annotated[str, typer.Option(metavar="X1,Y1,X2,Y2", help="One view.")],
    second: Annotated[str, typer.Option(metavar="X1,Y1,X2,Y2", help="The other.")],
    backward: Annotated[
        bool, typer.Option("--backward", help="Start from the view each vehicle passes last.")
    ] = False,
    keep: Annotated[Path | None, typer.Option(help="A new folder for the site and case.")] = None,
    as_json: AsJson = False,
) -> None:
    """Cut a video into two cameras, and follow each vehicle from the one to the other."""
    from tracer_core.bench.two_views import run_two_views

    views = parse_box(first), parse_box(second)
    with progress_bar() as on_progress:
        scores = run_two_views(video, *views, backward, keep, on_progress)
    _print_scores(scores, as_json)


def _print_scores(scores: "Scores", as_json: bool) -> None:
    if as_json:
        print_json(asdict(scores))
        return
    typer.echo("\n".join(map(_result_line, scores.results)))
    for label, right, count in (
        ("Reappear, and were followed rightly", scores.reappear_right, scores.reappear),
        ("Do not reappear, and got no wrong hit", scores.vanish_right, scores.vanish),
        ("Sightings found", scores.sightings_found, scores.sightings),
        (
            "Hits that were right",
            scores.sightings_found,
            scores.sightings_found + scores.wrong_hits,
        ),
        ("Hops with the vehicle among the best three", scores.hops_offered, scores.hops),
    ):
        if count:
            typer.echo(f"{label}: {right} of {count} ({right / count:.0%})")
    typer.echo(f"Wrong hits: {scores.wrong_hits}")
    typer.echo(f"Mean per query: {scores.mean_frames:.0f} frames, {scores.mean_seconds:.1f} s")


def _result_line(result: "Result") -> str:
    last_hit = f"{result.seconds_to_last_hit:5.1f} s" if result.seconds_to_last_hit else "   none"
    return (
        f"{result.query:<12} {'right' if result.right else 'WRONG'}  "
        f"found {result.found} of {result.expected}, {result.wrong} wrong  "
        f"{result.frames:4} frames  last hit {last_hit}  {' > '.join(result.cameras)}"
    )
