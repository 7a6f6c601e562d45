"""Commands that measure Tracer."""

import typer

app = typer.Typer()
