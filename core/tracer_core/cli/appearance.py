"""Ranking stills by appearance, and adapting it to a site."""

from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.arguments import SiteFolder
from tracer_core.cli.output import AsJson, print_json, progress_bar

app = typer.Typer()
benchmarks = typer.Typer()

SHOWN = 5


@app.command()
def match(
    query_folder: Annotated[Path, typer.Argument(help="Pictures, each of one vehicle to find.")],
    gallery_folder: Annotated[Path, typer.Argument(help="Pictures of vehicles to look among.")],
    as_json: AsJson = False,
) -> None:
    """Rank a folder's pictures of vehicles by their likeness to each picture in another."""
    from tracer_core.vision.models import load_models
    from tracer_core.workflow.match import match_pictures, pictures_to_match

    queries, gallery = pictures_to_match(query_folder, gallery_folder)
    with progress_bar() as on_progress:
        ranked = match_pictures(queries, gallery, load_models(on_progress), on_progress)
    names = {query.name: [path.name for path in order] for query, order in ranked.items()}
    if as_json:
        print_json(names)
        return
    typer.echo("Most alike first. The vehicle itself may be none of them.")
    for query, order in names.items():
        typer.echo(f"{query}: {', '.join(order[:SHOWN])}")


@app.command()
def adapt(
    folder: SiteFolder,
    cases: Annotated[
        list[Path] | None,
        typer.Option("--case", help="Also learn from this case's confirmed hits. May be repeated."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Learn how a site's vehicles look from its own tracks. Kept only if it tests better."""
    from tracer_core.index.worker import CrawlWorker
    from tracer_core.site.store import Site
    from tracer_core.workflow.adapt import adapt_site, adaptation_text, measured_rows

    site = Site.open(folder)
    with progress_bar() as on_progress, closing(CrawlWorker()) as worker:
        adaptation = adapt_site(site, cases or [], worker, on_progress)
    if as_json:
        print_json(asdict(adaptation) | {"kept": adaptation.is_kept})
        return
    typer.echo(adaptation_text(adaptation))
    for name, before, after in measured_rows(adaptation.verdict) if adaptation.verdict else []:
        typer.echo(f"  {name}: {before} before, {after} with what was learned")


@benchmarks.command()
def pairs(
    folder: Annotated[Path, typer.Argument(help="Two pictures of each vehicle: NAME_CAMERA.jpg.")],
    as_json: AsJson = False,
) -> None:
    """Match vehicles across two cameras: clean, colour against grey, in glare and blurred."""
    from tracer_core.bench.pairs import read_pairs, run_pairs
    from tracer_core.vision.models import load_models

    groups = read_pairs(folder)
    with progress_bar() as on_progress:
        scores = list(run_pairs(groups, load_models(on_progress), on_progress))
    if as_json:
        print_json([asdict(each) for each in scores])
        return
    typer.echo(f"{'':42}vehicles  rank 1  rank 5     mAP  accepted at 1% false")
    for row in scores:
        shares = row.rank_1, row.rank_5, row.mean_precision, row.accepted
        figures = "".join(f"{share:8.3f}" for share in shares)
        typer.echo(f"{row.group:21}{row.condition:21}{row.vehicles:8}{figures}")


@benchmarks.command()
def heads(out: Annotated[Path, typer.Argument(help="The safetensors file to write.")]) -> None:
    """Learn the default embedder's heads again, from rendered vehicles."""
    from tracer_core.bench.heads import write_heads
    from tracer_core.vision.models import load_models

    with progress_bar() as on_progress:
        write_heads(out, load_models(on_progress), on_progress)
