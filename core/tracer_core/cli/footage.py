"""Adding, checking and relinking footage."""

import typer

app = typer.Typer()
