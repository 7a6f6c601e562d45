"""Indexing footage, and listing and deleting its tracks."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tracer_core.cli.arguments import Cameras, End, SiteFolder, Start, scope_of
from tracer_core.cli.output import AsJson, print_json, progress_bar, remark
from tracer_core.model.detections import KINDS
from tracer_core.model.errors import TracerError
from tracer_core.model.times import format_time
from tracer_core.model.tracks import Track
from tracer_core.site.store import Site
from tracer_core.vision.worker import VisionWorker
from tracer_core.workflow.indexing_words import deleted_text, holdings_text

if TYPE_CHECKING:
    from tracer_core.bench.tracking import TrackingScore

app = typer.Typer()
benchmarks = typer.Typer()


@app.command()
def index(
    folder: SiteFolder,
    cameras: Cameras = None,
    start: Start = None,
    end: End = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Crawl on this Ray cluster.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find and track the vehicles in footage that is not indexed yet."""
    from tracer_core.vision.models import load_models
    from tracer_core.workflow.indexing import index_on_cluster, index_site

    site = Site.open(folder)
    scope = scope_of(site, cameras, start, end)
    with progress_bar() as on_progress:
        if ray is None:
            report = index_site(site, scope, load_models(on_progress), on_progress)
        else:
            report = index_on_cluster(site, scope, VisionWorker().identity, ray, on_progress)
    if report.problems and not report.holdings.indexed_s:
        raise TracerError(f"None of this footage could be read. {report.problems[0]}")
    for problem in report.problems:
        remark(f"Not indexed in full: {problem}")
    if as_json:
        added = {"added_s": report.added_s, "problems": report.problems}
        print_json(asdict(report.holdings) | added)
    else:
        typer.echo(holdings_text(report.holdings))


@app.command()
def tracks(
    folder: SiteFolder,
    cameras: Cameras = None,
    start: Start = None,
    end: End = None,
    as_json: AsJson = False,
) -> None:
    """List the indexed tracks, camera by camera and in time order."""
    from tracer_core.workflow.indexing import index_holdings, indexed_tracks

    site, models = Site.open(folder), VisionWorker().identity
    scope, zone = scope_of(site, cameras, start, end), site.map.timezone
    remark(holdings_text(index_holdings(site, models, scope)))
    found = indexed_tracks(site, models, scope)
    if not as_json:
        for track in found:
            typer.echo(_track_text(track, zone))
        return
    typer.echo("[", nl=False)  # a track at a time, since there may be millions
    for number, track in enumerate(found):
        typer.echo(f"{',' if number else ''}\n{json.dumps(_track_json(track, zone))}", nl=False)
    typer.echo("]")


@app.command()
def delete_index(
    folder: SiteFolder,
    cameras: Cameras = None,
    start: Start = None,
    end: End = None,
    plates: Annotated[bool, typer.Option("--plates", help="Only the plates.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="At all cameras and times.")] = False,
) -> None:
    """Delete indexed tracks, or only their plates, for good."""
    from tracer_core.workflow import indexing

    if everything == bool(cameras or start or end):
        raise TracerError("Say what to delete: --from, --to or --camera, or else --all.")
    site = Site.open(folder)
    deleted = indexing.delete_index(site, scope_of(site, cameras, start, end), plates)
    typer.echo(deleted_text(deleted, plates))


@benchmarks.command()
def tracking(
    folder: Annotated[Path, typer.Argument(help="MP4 clips, each with labels in a CSV file.")],
    as_json: AsJson = False,
) -> None:
    """Index labelled clips, and score the tracks."""
    from tracer_core.bench.tracking import TrackingScore, score_clips
    from tracer_core.vision.models import load_models

    with progress_bar() as on_progress:
        scores = score_clips(folder, load_models(on_progress), on_progress)
    scores["all"] = sum(scores.values(), TrackingScore(0, 0, 0, 0, 0, 0))
    if as_json:
        print_json({name: asdict(score) for name, score in scores.items()})
        return
    for name, score in scores.items():
        typer.echo(f"{name}: {_score_text(score)}")


@benchmarks.command("index")
def index_speed(
    video: Annotated[Path, typer.Argument(help="Any recording.")], as_json: AsJson = False
) -> None:
    """Time the indexing of one recording."""
    from tracer_core.bench.tracking import time_indexing
    from tracer_core.vision.models import load_models

    with progress_bar() as on_progress:
        speed = time_indexing(video, load_models(on_progress), on_progress)
    pace = speed.footage_s / speed.seconds
    if as_json:
        print_json(asdict(speed) | {"times_real_time": pace})
    else:
        typer.echo(
            f"{speed.footage_s:.0f} s of footage in {speed.seconds:.1f} s: {pace:.1f} times real "
            f"time. Tracks: {speed.tracks}. Plates read: {speed.plates_read}."
        )


def _track_text(track: Track, zone: str) -> str:
    plate = track.plate_text or ("plate unread" if track.plate else "")
    start = format_time(track.start_s, zone)
    return f"{track.camera}  {start}  {track.duration_s:6.1f} s  {KINDS[track.kind]}  {plate}"


def _track_json(track: Track, zone: str) -> dict[str, object]:
    sightings = map(track.sighting, range(len(track.points)))
    return {
        "id": track.id,
        "camera": track.camera,
        "kind": KINDS[track.kind],
        "plate": track.plate_text,
        "length": track.length,
        "duration": round(track.duration_s, 3),
        "points": [
            {"time": format_time(each.moment.time_s, zone), "box": each.box.corners}
            for each in sightings
        ],
    }


def _score_text(score: "TrackingScore") -> str:
    return (
        f"{score.found} of {score.vehicles} vehicles have a track ({score.found_share:.1%}), "
        f"{score.tracks_per_vehicle:.2f} tracks each; {score.mixed} of {score.matched} tracks mix "
        f"vehicles ({score.mixed_share:.1%}); {score.unmatched} more lie on no labelled vehicle"
    )
