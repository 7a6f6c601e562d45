"""Ranking stills by appearance, and adapting it to a site."""

import typer

app = typer.Typer()
benchmarks = typer.Typer()
