"""The command that checks this computer."""

from dataclasses import asdict

import typer

from tracer_core.cli.output import AsJson, print_json, progress_bar
from tracer_core.model.log_file import log_path, versions
from tracer_core.workflow.doctor import Health, check_computer


def doctor(as_json: AsJson = False) -> None:
    """Check the models, the GPU, Qt's libraries and the folders, and say what to do."""
    with progress_bar() as on_progress:
        checks = check_computer(on_progress)
    if as_json:
        found = list(map(asdict, checks))
        print_json({"versions": versions(), "log": str(log_path()), "checks": found})
    else:
        typer.echo(versions())
        for check in checks:
            typer.echo(f"{check.health.upper():<9}{check.subject}: {check.found}")
            if check.advice:
                typer.echo(f"{'':<9}{check.advice}")
        typer.echo(f"The log file is {log_path()}")
    raise typer.Exit(int(any(check.health is Health.PROBLEM for check in checks)))
