"""Checking that nothing has changed."""

import typer

from tracer_core.cli import cases

app = typer.Typer()
app.add_typer(cases.app)
