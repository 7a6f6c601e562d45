"""Checking that nothing has changed."""

import typer

app = typer.Typer()
