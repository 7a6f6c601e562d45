"""Commands that make a site and read it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.arguments import SiteFolder
from tracer_core.cli.output import AsJson, print_json, progress_bar, remark
from tracer_core.model.errors import TracerError
from tracer_core.model.times import format_time, parse_time
from tracer_core.site.camera_lists.headings import Field
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.importing.entry import Skipped
from tracer_core.site.store import Site
from tracer_core.workflow.stills import save_frame

app = typer.Typer()

TimesTable = Annotated[
    Path | None, typer.Option(help="Table: file, start; optional camera, exhibit, supplier.")
]
ColumnOptions = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=HEADING", help=f"The list's column for: {', '.join(Field)}."),
]


def chosen_columns(options: list[str] | None) -> dict[Field, str]:
    chosen = {}
    for option in options or ():
        field, equals, heading = option.partition("=")
        if not equals or field.lower() not in list(Field):
            raise TracerError(
                f"--column '{option}' is not FIELD=HEADING. The fields are: {', '.join(Field)}."
            )
        chosen[Field(field.lower())] = heading
    return chosen


def tell_skipped(skipped: Sequence[Skipped]) -> None:
    for each in skipped:
        remark(f"Skipped {each.path}: {each.reason}")
    if not all(each.settled for each in skipped):
        remark("The site lists these. 'tracer footage add' takes a file with --start or --camera.")


@app.command()
def create(
    folder: SiteFolder,
    cameras: Annotated[Path | None, typer.Option(help="CSV, Excel, JSON, GeoJSON or KML.")] = None,
    column: ColumnOptions = None,
    links: Annotated[Path | None, typer.Option(help="CSV: from, to.")] = None,
    footage: Annotated[
        list[Path] | None, typer.Option(help="A folder, video or ZIP export. Repeat for more.")
    ] = None,
    history: Annotated[
        Path | None, typer.Option(help="CSV: vehicle, camera, enter, leave.")
    ] = None,
    roads: Annotated[
        Path | None, typer.Option(help="OpenStreetMap XML or JSON, or GeoJSON.")
    ] = None,
    timezone: Annotated[str, typer.Option(help="Of the times in file names.")] = "UTC",
    times: TimesTable = None,
) -> None:
    """Create a site from a camera list and footage."""
    chosen = chosen_columns(column)
    sources = SiteSources(cameras, links, footage, history, roads, timezone, times, chosen)
    with progress_bar() as on_progress:
        report = create_site(folder, sources, on_progress)
    for each in report.remarks:
        remark(each)
    tell_skipped(report.skipped)
    typer.echo(f"Created {folder}. Cameras: {report.cameras}. Recordings: {report.recordings}.")


@app.command()
def show(folder: SiteFolder, as_json: AsJson = False) -> None:
    """List a site's cameras, recordings and links."""
    site = Site.open(folder)
    if as_json:
        cameras = [
            {
                "id": camera.id,
                "name": camera.name,
                "latitude": camera.latitude,
                "longitude": camera.longitude,
                "heading": camera.heading_deg,
                "recorder": camera.recorder,
                "recordings": _recordings(site, camera.id),
            }
            for camera in site.map.cameras
        ]
        links = [{"from": link.source, "to": link.target} for link in site.map.links]
        print_json({"timezone": site.map.timezone, "cameras": cameras, "links": links})
        return
    for camera in site.map.cameras:
        onward = ", ".join(link.target for link in site.map.links if link.source == camera.id)
        typer.echo(f"{camera.id} ({camera.name}), leading to: {onward or 'no camera'}")
        for recording in _recordings(site, camera.id):
            typer.echo("  {start} to {end}  {path}".format(**recording))


def frame(
    folder: SiteFolder,
    camera: str,
    time: Annotated[str, typer.Argument(help="ISO 8601, such as 2026-05-04T09:00:12+00:00.")],
    out: Annotated[Path, typer.Argument(metavar="OUT.png")],
) -> None:
    """Save the frame that is on screen at a time."""
    site = Site.open(folder)
    moment = save_frame(site, camera, parse_time(time, site.map.timezone), out)
    typer.echo(f"Saved the frame of {format_time(moment.time_s, site.map.timezone)} to {out}.")


def _recordings(site: Site, camera: str) -> list[dict[str, str]]:
    zone = site.map.timezone
    spans = ((r.path, r.span(site.clocks[camera])) for r in site.recordings_of(camera))
    return [
        {"path": path, "start": format_time(s.start_s, zone), "end": format_time(s.end_s, zone)}
        for path, s in spans
    ]
