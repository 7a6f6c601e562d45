"""Editing cameras and links."""

import typer

app = typer.Typer()
benchmarks = typer.Typer()
