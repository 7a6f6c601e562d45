"""Commands that show and choose the models, and gather them for a computer with no network."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from tracer_core.cli.output import AsJson, print_json, progress_bar, remark
from tracer_core.model.errors import TracerError
from tracer_core.vision.choice import (
    Colours,
    Device,
    ModelChoice,
    Scaling,
    Sensitivity,
    remembered_choice,
)
from tracer_core.vision.weights import copy_weights
from tracer_core.workflow.models import (
    ModelRequest,
    Published,
    choose_models,
    parse_size,
    reset_models,
)
from tracer_core.workflow.models_words import CHANGE_MEANS, describe_choice

BUILT_IN = "built-in"

app = typer.Typer()


def _option(metavar: str, help_: str) -> Any:
    return typer.Option(metavar=metavar, help=help_)


@app.command()
def show(as_json: AsJson = False) -> None:
    """Say which models and matching options are in use."""
    _print(remembered_choice(), as_json)


@app.command("set")
def set_(
    detector: Annotated[str | None, _option("FILE", f"An Ultralytics file, or {BUILT_IN}.")] = None,
    download: Annotated[str | None, _option("NAME", "Fetch a detector, such as yolo11n.")] = None,
    embedder: Annotated[str | None, _option("FILE", f"ONNX, torchreid, or {BUILT_IN}.")] = None,
    architecture: Annotated[str | None, _option("NAME", "Of a torchreid checkpoint.")] = None,
    size: Annotated[str | None, _option("WxH", "Of the embedder's pictures.")] = None,
    colours: Annotated[Colours | None, typer.Option(help="The embedder's order.")] = None,
    scaling: Annotated[Scaling | None, typer.Option(help="The embedder's pixel values.")] = None,
    sensitivity: Annotated[Sensitivity | None, typer.Option(help="High finds faint ones.")] = None,
    plates: Annotated[bool | None, typer.Option(help="Whether to read number plates.")] = None,
    device: Annotated[Device | None, typer.Option(help="Where the models run.")] = None,
    as_json: AsJson = False,
) -> None:
    """Try other models or matching options, and keep them if they run. The rest stays as it is."""
    before = remembered_choice()
    request = _with_detector(ModelRequest.to_keep(before), detector, download)
    if embedder is not None:  # the last one's settings say nothing about this one
        request = replace(request, embedder=_file(embedder), size=None, architecture=None)
        request = replace(request, colours=Colours.RGB, scaling=Scaling.IMAGENET)
    if request.embedder is None and any([architecture, size, colours, scaling]):
        raise TracerError(
            "--architecture, --size, --colours and --scaling describe an embedder of your own. "
            "Name its file with --embedder."
        )
    request = replace(
        request,
        architecture=architecture or request.architecture,
        size=parse_size(size) if size else request.size,
        colours=colours or request.colours,
        scaling=scaling or request.scaling,
        sensitivity=sensitivity or request.sensitivity,
        read_plates=request.read_plates if plates is None else plates,
        device=device or request.device,
    )
    with progress_bar() as on_progress:
        choice = choose_models(request, on_progress)
    _print(choice, as_json)
    if choice.identity != before.identity:
        remark(CHANGE_MEANS)


@app.command()
def reset() -> None:
    """Go back to the models and options that Tracer comes with."""
    _print(reset_models(), as_json=False)


@app.command()
def copy(folder: Path) -> None:
    """Put the models in a folder that TRACER_MODELS can name, downloading them if need be."""
    with progress_bar() as on_progress:
        copy_weights(folder, on_progress)
    typer.echo(f"The models are in {folder}. Set TRACER_MODELS to that folder to use them.")


def _with_detector(request: ModelRequest, file: str | None, name: str | None) -> ModelRequest:
    if file is not None and name is not None:
        raise TracerError("Give either --detector or --download, not both.")
    if name is not None:
        return replace(request, detector=Published(name))
    return request if file is None else replace(request, detector=_file(file))


def _file(text: str) -> Path | None:
    return None if text == BUILT_IN else Path(text)


def _print(choice: ModelChoice, as_json: bool) -> None:
    if as_json:
        print_json({**asdict(choice), "identity": choice.identity})
    else:
        typer.echo("\n".join(f"{name}: {value}" for name, value in describe_choice(choice)))
