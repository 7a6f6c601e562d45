"""Finding a vehicle from a photo or a plate."""

import math
from collections import deque
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.arguments import Cameras, End, SiteFolder, Start, scope_of
from tracer_core.cli.find_answers import print_answer
from tracer_core.cli.output import AsJson, print_json, progress_bar, remark
from tracer_core.cli.search import parse_box
from tracer_core.footage.photos import read_photo
from tracer_core.model.control import SearchControl
from tracer_core.model.detections import KINDS
from tracer_core.model.errors import TracerError
from tracer_core.model.finding import MOST_RESULTS, USUAL_RESULTS, Answer, Example, Wanted
from tracer_core.model.ground import Ground
from tracer_core.model.picture import Box
from tracer_core.model.plate_pattern import PlatePattern
from tracer_core.model.progress import OnProgress
from tracer_core.model.recording import Moment
from tracer_core.model.times import parse_time
from tracer_core.model.trajectory import Trajectory
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site
from tracer_core.vision.features import COLOUR_NAMES
from tracer_core.vision.worker import VisionWorker
from tracer_core.workflow import find_words
from tracer_core.workflow.batch import run_to_end
from tracer_core.workflow.cases import case_on
from tracer_core.workflow.details import hash_sources
from tracer_core.workflow.find import Finder
from tracer_core.workflow.find_examples import footage_example, open_photo, photo_example
from tracer_core.workflow.find_training import learned_text, train_ranking
from tracer_core.workflow.indexing import check_scope
from tracer_core.workflow.investigation import Investigation

app = typer.Typer()
benchmarks = typer.Typer()


@app.command()
def find(
    folder: SiteFolder,
    case: Annotated[Path, typer.Argument(help="The case file; made if it does not exist.")],
    image: Annotated[Path | None, typer.Option(help="A photo of the vehicle.")] = None,
    plate: Annotated[str | None, typer.Option(help="Whole, or with ? and *.")] = None,
    seen_at: Annotated[
        str | None, typer.Option(metavar="ID", help="Start from this camera's picture.")
    ] = None,
    time: Annotated[str | None, typer.Option(help="When it was seen there.")] = None,
    box: Annotated[
        str | None, typer.Option(metavar="X1,Y1,X2,Y2", help="The vehicle in the picture.")
    ] = None,
    cameras: Cameras = None,
    area: Annotated[
        str | None, typer.Option(metavar="LAT,LON,METRES", help="Only cameras in this circle.")
    ] = None,
    start: Start = None,
    end: End = None,
    kind: Annotated[str | None, typer.Option("--type", help=", ".join(KINDS))] = None,
    colour: Annotated[str | None, typer.Option(help=", ".join(COLOUR_NAMES))] = None,
    top: Annotated[int, typer.Option(min=1, max=MOST_RESULTS)] = USUAL_RESULTS,
    indexed_only: Annotated[
        bool, typer.Option("--indexed-only", help="Do not read footage that is not indexed.")
    ] = False,
    follow: Annotated[
        int | None, typer.Option(min=1, metavar="RANK", help="Then follow this result.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rank the vehicles in the footage against a picture, a plate, or both."""
    if not (image or seen_at or plate is not None):
        raise TracerError("Say what to find: --image, --plate or both, or --seen-at.")
    if (seen_at or time) and not (seen_at and time and box and not image):
        raise TracerError("Give --seen-at, --time and --box together, and without --image.")
    if box and not (image or seen_at):
        raise TracerError("--box needs a picture: give --image, or --seen-at and --time.")
    site, corners = Site.open(folder), parse_box(box) if box else None
    scope = scope_of(
        site, [*(cameras or ()), *(_in_circle(site, area) if area else ())], start, end
    )
    check_scope(site, scope)
    pattern = None if plate is None else PlatePattern(plate)
    filters = _one_of(kind, KINDS, "type"), _one_of(colour, COLOUR_NAMES, "colour")
    wanted = Wanted(None, pattern, scope, *filters, top, indexed_only)
    moment = _moment(site, seen_at, time) if seen_at and time else None
    if image:
        read_photo(image)  # a file that is no photo is refused before a case is made
    with case_on(site, case) as investigation:
        with progress_bar() as on_progress:
            wanted = replace(wanted, example=_example(investigation, image, moment, corners))
            answer, was_stopped = _answer(investigation, wanted, on_progress)
            rank = None if was_stopped else follow
            followed = _follow(investigation, answer, rank, on_progress) if rank else None
        print_answer(answer, site.map, followed, as_json)
        if was_stopped:
            raise typer.Exit(130)
        with progress_bar() as on_progress:
            hash_sources(investigation, on_progress)


@app.command("train-ranking")
def train(folder: SiteFolder) -> None:
    """Learn from the site's history how place and time should weigh in `tracer find`."""
    with progress_bar() as on_progress:
        learned = train_ranking(Site.open(folder), VisionWorker().identity, on_progress)
    typer.echo(learned_text(learned))


@benchmarks.command()
def retrieval(
    folder: Annotated[Path, typer.Argument(help="A generated town, or a copy of VeRi.")],
    site: Annotated[
        Path | None, typer.Option(help="A site made from that town, to use and keep its index.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score the ranking of tracks by appearance, plus plate, plus place and time."""
    from tracer_core.bench.retrieval_town import score_town
    from tracer_core.bench.retrieval_veri import is_veri, score_veri
    from tracer_core.vision.models import load_models

    if not (is_veri(folder) or (folder / "truth.json").is_file()):
        raise TracerError(
            f"{folder} holds neither a town's truth.json nor VeRi's image_query and image_test."
        )
    with progress_bar() as on_progress:
        models = load_models(on_progress)
        if is_veri(folder):
            report = score_veri(folder, models, on_progress)
        else:
            report = score_town(folder, site, models, on_progress)
    if as_json:
        print_json(asdict(report))
    else:
        typer.echo(report.text())


@benchmarks.command()
def million(
    tracks: Annotated[int, typer.Option(min=1000, max=5_000_000)] = 1_000_000,
    as_json: AsJson = False,
) -> None:
    """Time queries over many synthetic tracks, and compare them with an exact ranking."""
    from tracer_core.bench.million import time_queries

    with progress_bar() as on_progress:
        report = time_queries(tracks, on_progress)
    if as_json:
        print_json(asdict(report))
    else:
        typer.echo(report.text())


def _one_of(typed: str | None, choices: tuple[str, ...], noun: str) -> str | None:
    if typed is not None and typed.lower() not in choices:
        raise TracerError(f"There is no {noun} {typed!r}. Choose from {', '.join(choices)}.")
    return typed and typed.lower()


def _in_circle(site: Site, area: str) -> list[str]:
    try:
        latitude, longitude, radius_m = map(float, area.split(","))
    except ValueError:
        raise TracerError(f"The area {area!r} is not LATITUDE,LONGITUDE,METRES.") from None
    ground = Ground.around(site.map.cameras)
    centre, positions = (
        ground.metres([(latitude, longitude)])[0],
        ground.positions(site.map.cameras),
    )
    if not (inside := [id_ for id_, at in positions.items() if math.dist(at, centre) <= radius_m]):
        raise TracerError(f"No camera with a position lies in the area {area}. Widen it.")
    return inside


def _moment(site: Site, camera: str, time: str) -> Moment:
    with Playback(site) as playback:
        return playback.require(site.camera(camera).id, parse_time(time, site.map.timezone))


def _example(
    investigation: Investigation, image: Path | None, moment: Moment | None, box: Box | None
) -> Example | None:
    if moment and box:
        return footage_example(investigation, moment, box)
    if image is None:
        return None
    photo = open_photo(image, investigation.vision)
    if box is None and len(photo.vehicles) != 1:
        chosen = f"the largest, at {photo.largest.text}" if photo.vehicles else "all of it"
        remark(f"Vehicles in {image.name}: {len(photo.vehicles)}. Using {chosen}; --box chooses.")
    return photo_example(photo, box or photo.largest, investigation.vision)


def _answer(
    investigation: Investigation, wanted: Wanted, on_progress: OnProgress
) -> tuple[Answer, bool]:
    """And whether Ctrl+C cut it short."""
    newest: deque[Answer] = deque(maxlen=1)

    def hear(answer: Answer) -> None:
        if not (newest or answer.searched.is_complete or wanted.indexed_only):
            remark("Reading the footage that is not indexed. Ctrl+C stops, and answers so far.")
        newest.append(answer)

    try:
        return Finder(investigation).find(wanted, hear, on_progress), False
    except KeyboardInterrupt:
        if not newest:
            raise
        return newest[0], True


def _follow(
    investigation: Investigation, answer: Answer, rank: int, on_progress: OnProgress
) -> Trajectory:
    if rank > len(answer.results):
        raise TracerError(
            f"There is no result {rank} to follow: the query has {len(answer.results)}. "
            f"{find_words.searched_text(answer)}"
        )
    start = answer.results[rank - 1].sighting
    events = investigation.follow(start.moment, start.box, SearchControl(), on_progress)
    return run_to_end(events, on_progress)
