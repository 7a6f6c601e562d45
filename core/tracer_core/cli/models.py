"""The command that gathers the models for a computer with no network."""

from pathlib import Path

import typer

from tracer_core.cli.output import progress_bar
from tracer_core.vision.weights import copy_weights

app = typer.Typer()


@app.command()
def copy(folder: Path) -> None:
    """Put the models in a folder that TRACER_MODELS can name, downloading them if need be."""
    with progress_bar() as on_progress:
        copy_weights(folder, on_progress)
    typer.echo(f"The models are in {folder}. Set TRACER_MODELS to that folder to use them.")
