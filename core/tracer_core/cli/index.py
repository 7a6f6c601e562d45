"""Indexing footage, and listing its tracks."""

import typer

app = typer.Typer()
benchmarks = typer.Typer()
