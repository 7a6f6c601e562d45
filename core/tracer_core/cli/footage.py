"""Adding, correcting, checking and relinking footage."""

from contextlib import closing
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.arguments import SiteFolder
from tracer_core.cli.output import AsJson, print_json, progress_bar, remark
from tracer_core.cli.site import TimesTable, tell_skipped
from tracer_core.footage.written_times import DAY_FIRST, MONTH_FIRST, YEAR_FIRST
from tracer_core.model.errors import TracerError
from tracer_core.model.times import format_time
from tracer_core.model.wording import count
from tracer_core.site.hashes import stored_hashes
from tracer_core.site.importing.ledger import left_out
from tracer_core.site.importing.starts import NAMED_ZONE, OWN_ZONE
from tracer_core.site.store import Site
from tracer_core.vision.worker import VisionWorker
from tracer_core.workflow import footage
from tracer_core.workflow.footage import Corrections

app = typer.Typer()
benchmarks = typer.Typer()
_commands = typer.Typer()
app.add_typer(
    _commands, name="footage", help="Add, correct or relink footage.", no_args_is_help=True
)


class DateOrder(StrEnum):
    DAY = "day-first"
    MONTH = "month-first"
    YEAR = "year-first"


class NamedZone(StrEnum):
    USE = "use"
    IGNORE = "ignore"


_Recordings = Annotated[
    list[int], typer.Argument(metavar="RECORDING...", help="As 'footage list' numbers them.")
]
_Exhibit = Annotated[str | None, typer.Option(help="Their exhibit number.")]
_Supplier = Annotated[str | None, typer.Option(help="Who handed them over.")]
_ANSWERS = {
    DateOrder.DAY: DAY_FIRST,
    DateOrder.MONTH: MONTH_FIRST,
    DateOrder.YEAR: YEAR_FIRST,
    NamedZone.USE: NAMED_ZONE,
    NamedZone.IGNORE: OWN_ZONE,
    None: None,
}


@_commands.command()
def add(
    folder: SiteFolder,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Folders, videos or ZIP exports. With none, look where the rest was."),
    ] = None,
    camera: Annotated[str | None, typer.Option(help="Their camera, old or new.")] = None,
    start: Annotated[str | None, typer.Option(help="When the first of them starts.")] = None,
    timezone: Annotated[str | None, typer.Option(help="That their recorder was set to.")] = None,
    dates: Annotated[DateOrder | None, typer.Option(help="For dates like 04_05_2026.")] = None,
    named_zone: Annotated[
        NamedZone | None, typer.Option(help="For a zone in a name that is in doubt.")
    ] = None,
    times: TimesTable = None,
    exhibit: _Exhibit = None,
    supplier: _Supplier = None,
    recorder: Annotated[str | None, typer.Option(help="Cameras on one share a clock.")] = None,
) -> None:
    """Import the videos that the site does not have yet."""
    corrections = Corrections(
        camera, start, timezone, _ANSWERS[dates], exhibit, supplier, recorder, _ANSWERS[named_zone]
    )
    with progress_bar() as on_progress:
        report = footage.add_footage(
            Site.open(folder), paths or [], times, corrections, on_progress
        )
    tell_skipped(report.skipped)
    typer.echo(
        f"Added {count(report.recordings, 'recording')} and {count(report.cameras, 'camera')}."
    )
    if not report.recordings and paths and not all(each.settled for each in report.skipped):
        raise typer.Exit(1)


@_commands.command("list")
def list_(folder: SiteFolder, as_json: AsJson = False) -> None:
    """List the recordings, where their starts came from, and the files left out."""
    site = Site.open(folder)
    hashes = stored_hashes(site)
    recordings = [
        {
            "id": each.id,
            "camera": each.camera,
            "path": each.path,
            "start": format_time(each.span(site.clocks[each.camera]).start_s, site.map.timezone),
            "start_source": each.start_source,
            "exhibit": each.exhibit,
            "supplier": each.supplier,
            "sha256": hashes[each.path].sha256 if each.path in hashes else None,
        }
        for each in site.recordings
    ]
    skipped = [{"path": str(each.path), "reason": each.reason} for each in left_out(site)]
    if as_json:
        print_json({"recordings": recordings, "left_out": skipped})
        return
    for recording in recordings:
        typer.echo("{id}  {camera}  {start} ({start_source})  {path}".format(**recording))
    for file in skipped:
        typer.echo("Left out {path}: {reason}".format(**file))


@_commands.command()
def correct(
    folder: SiteFolder,
    ids: _Recordings,
    camera: Annotated[str | None, typer.Option(help="The id of their camera.")] = None,
    start: Annotated[str | None, typer.Option(help="When the first of them starts.")] = None,
) -> None:
    """Give imported recordings another camera or start."""
    changed = footage.correct_recordings(Site.open(folder), ids, camera, start)
    typer.echo(f"Corrected {count(changed, 'recording')}.")


@_commands.command()
def label(
    folder: SiteFolder, ids: _Recordings, exhibit: _Exhibit = None, supplier: _Supplier = None
) -> None:
    """Give imported recordings an exhibit number or supplier, for the report."""
    changed = footage.label_recordings(Site.open(folder), ids, exhibit, supplier)
    typer.echo(f"Labelled {count(changed, 'recording')}.")


@_commands.command("hash")
def hash_(folder: SiteFolder) -> None:
    """Store the SHA-256 of each file that has none yet. Stopping loses nothing."""
    site = Site.open(folder)
    with progress_bar() as on_progress:
        problems = footage.finish_footage(site, on_progress)
    for problem in problems:
        remark(problem)
    typer.echo(f"Files with a SHA-256: {len(stored_hashes(site))}. Without: {len(problems)}.")
    if problems:
        raise typer.Exit(1)


@_commands.command()
def relink(
    folder: SiteFolder,
    new_place: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the footage is now.")],
) -> None:
    """Find footage that has moved, and check that it is the same."""
    with progress_bar() as on_progress:
        result = footage.relink(Site.open(folder), new_place, on_progress)
    for each in result.missing:
        remark(f"Still missing {each.path}: {each.reason}")
    typer.echo(result.summary)
    if result.missing:
        raise typer.Exit(1)


@_commands.command()
def clock(video: Path) -> None:
    """Read the clock that is burnt into a video's first frame. Nothing is changed."""
    picture = footage.first_picture(video)
    with closing(VisionWorker()) as vision:
        readings = footage.read_burnt_in_clock(picture, vision)
    if not readings:
        raise TracerError(f"No date and time can be read in the first frame of {video}.")
    typer.echo(" or ".join(str(written.at) for written in readings))
    remark("Check that against the picture, then pass it to 'tracer footage add' as --start.")


@benchmarks.command("import")
def import_(
    recordings: Annotated[int, typer.Option(min=1, max=100_000, help="To import.")] = 10_000,
    as_json: AsJson = False,
) -> None:
    """Time an import and a rescan, and opening a site ten times as large."""
    from tracer_core.bench.importing import time_import

    with progress_bar() as on_progress:
        times = time_import(recordings, on_progress)
    if as_json:
        print_json(asdict(times))
        return
    typer.echo(
        f"{times.imported:,} recordings: import {times.import_s:.1f} s, rescan "
        f"{times.rescan_s:.1f} s.\n{times.opened:,} recordings: the site opens in "
        f"{times.open_site_s:.2f} s, and a case on it in {times.open_case_s:.2f} s."
    )
