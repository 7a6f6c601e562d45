"""Finding a vehicle from a photo or a plate."""

import typer

app = typer.Typer()
benchmarks = typer.Typer()
