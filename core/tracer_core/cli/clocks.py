"""Checking and correcting recorders' clocks."""

import typer

app = typer.Typer()
