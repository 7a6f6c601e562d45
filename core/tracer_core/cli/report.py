"""Exporting a case."""

import typer

app = typer.Typer()
