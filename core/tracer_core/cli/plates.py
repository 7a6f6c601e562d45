"""Reading number plates."""

from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from tracer_core.cli.output import AsJson, print_json, progress_bar
from tracer_core.model.plates import Plate

app = typer.Typer()
benchmarks = typer.Typer()


@app.command()
def plate(
    images: Annotated[list[Path], typer.Argument(help="Each a picture of one vehicle.")],
    as_json: AsJson = False,
) -> None:
    """Read the number plate in each picture."""
    from tracer_core.vision.choice import remembered_choice
    from tracer_core.vision.models import load_models
    from tracer_core.workflow.plates import read_photo_plates, require_distinct_names

    require_distinct_names(images)
    remembered_choice().require_plates()
    with progress_bar() as on_progress:
        read = read_photo_plates(images, load_models(on_progress), on_progress)
    by_name = {image.name: each for image, each in zip(images, read, strict=True)}
    if as_json:
        print_json({name: each.text if each else None for name, each in by_name.items()})
        return
    for name, each in by_name.items():
        typer.echo(f"{name}: {_in_words(each)}")


@benchmarks.command()
def plates(
    folder: Annotated[Path, typer.Argument(help="Photos, each with a label in a .txt file.")],
    as_json: AsJson = False,
) -> None:
    """Read labelled plates, each within its vehicle's box."""
    from tracer_core.bench.plates import read_labels, run_plates, scores_by_part
    from tracer_core.vision.choice import remembered_choice
    from tracer_core.vision.models import load_models

    remembered_choice().require_plates()
    labels = read_labels(folder)
    with progress_bar() as on_progress:
        readings = run_plates(labels, load_models(on_progress), on_progress)
    parts = scores_by_part(readings)
    if as_json:
        scores = {name: asdict(each) for name, each in parts.items()}
        print_json({"scores": scores, "readings": [asdict(each) for each in readings]})
        return
    for miss in (reading for reading in readings if not reading.exact):
        typer.echo(f"{miss.photo}: {miss.text or 'unread'}, labelled {miss.truth}")
    for name, part in parts.items():
        typer.echo(
            f"{name}: of {part.photos}, {part.exact} exact, {part.wrong} wrong, {part.unread} "
            f"unread; {part.strictly_exact} exact with O/0 and I/1 told apart"
        )
    typer.echo(f"Median time to read: {1000 * median(each.seconds for each in readings):.0f} ms")


def _in_words(plate: Plate | None) -> str:
    if plate is None:
        return "no plate found"
    return plate.text or "unread"
