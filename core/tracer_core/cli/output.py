"""Results go to standard output; progress and remarks go to standard error."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich import progress
from rich.console import Console

from tracer_core.model.progress import OnProgress, Progress

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=1))


def remark(text: str) -> None:
    typer.echo(text, err=True)


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """Drawn only on a terminal."""
    console = Console(stderr=True)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("Starting", total=1)

        def show(now: Progress) -> None:
            bar.update(task, description=now.stage, completed=now.share or 0)

        yield show
