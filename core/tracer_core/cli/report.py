"""Exporting a case."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.arguments import CaseFile, trajectory_named
from tracer_core.cli.output import AsJson, print_json, progress_bar, remark
from tracer_core.cli.search import parse_box
from tracer_core.model.errors import TracerError
from tracer_core.report.choices import Area, Choices, Kind, Masking
from tracer_core.workflow import export_originals
from tracer_core.workflow.export import export
from tracer_core.workflow.investigation import Investigation

Detail = Annotated[str | None, typer.Option(metavar="TEXT", help="Kept in the case.")]

app = typer.Typer()
benchmarks = typer.Typer()


@app.command()
def report(
    case: CaseFile,
    out: Annotated[Path, typer.Argument(help="Ends in .pdf .html .csv .geojson .kml .mp4 .zip")],
    stills: Annotated[bool, typer.Option("--stills", help="OUT is a folder of stills.")] = False,
    clips: Annotated[bool, typer.Option("--clips", help="OUT is a folder of clips.")] = False,
    vehicle: Annotated[
        list[str] | None, typer.Option(metavar="QUERY", help="Only this one. May be repeated.")
    ] = None,
    unmask: Annotated[
        list[str] | None, typer.Option(metavar="CAMERA:X1,Y1,X2,Y2", help="Also show this area.")
    ] = None,
    unaltered: Annotated[bool, typer.Option("--unaltered", help="Blur nothing.")] = False,
    case_number: Detail = None,
    organisation: Detail = None,
    analyst: Detail = None,
    requester: Detail = None,
    purpose: Detail = None,
    authority: Detail = None,
    as_json: AsJson = False,
) -> None:
    """Export a report, the route, pictures or video. All but the vehicle is blurred."""
    if stills and clips:
        raise TracerError("Give --stills or --clips. A bundle, OUT.zip, holds both.")
    if unaltered and unmask:
        raise TracerError("Give --unmask or --unaltered: with --unaltered nothing is masked.")
    kind = Kind.STILLS if stills else Kind.CLIPS if clips else Kind.of(out)
    masking = Masking(tuple(map(_area, unmask or ())), unaltered)
    typed = {
        "number": case_number,
        "organisation": organisation,
        "analyst": analyst,
        "requester": requester,
        "purpose": purpose,
        "authority": authority,
    }
    with Investigation.open(case) as investigation, progress_bar() as on_progress:
        given = {name: text for name, text in typed.items() if text is not None}
        details = replace(investigation.case.details(), **given)
        queries = tuple(trajectory_named(investigation, each).query.id for each in vehicle or ())
        done = export(investigation, out, kind, Choices(details, masking, queries), on_progress)
    for text in done.remarks:
        remark(text)
    if as_json:
        print_json({"path": str(done.path), "files": {f.name: f.sha256 for f in done.files}})
    else:
        typer.echo(f"Wrote {done.path}.")


@app.command()
def copy_originals(case: CaseFile) -> None:
    """Copy the recordings that hits come from into a folder beside the case, and check them."""
    with Investigation.open(case) as investigation, progress_bar() as on_progress:
        originals = export_originals.copy_originals(investigation, on_progress)
    if originals.problems:
        raise TracerError(" ".join([*originals.problems, originals.summary]))
    typer.echo(originals.summary)


@benchmarks.command("report")
def time_report(
    hits: Annotated[int, typer.Option(min=1, max=500, help="On the made-up route.")] = 50,
) -> None:
    """Time `tracer report` on a long route whose sources are already hashed."""
    from tracer_core.bench.report import report_cost

    cost = report_cost(hits)
    typer.echo(
        f"A PDF of {cost.hits} hits took {cost.seconds:.2f} s, and has {cost.megabytes:.1f} MB."
    )


def _area(text: str) -> Area:
    camera, colon, box = text.rpartition(":")
    if not colon:
        raise TracerError(f"The area {text!r} names no camera. Write CAMERA:X1,Y1,X2,Y2.")
    return Area(camera, parse_box(box))
