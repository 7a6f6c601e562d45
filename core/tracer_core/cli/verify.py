"""Checking that nothing has changed."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.arguments import CaseFile
from tracer_core.cli.output import AsJson, print_json, progress_bar
from tracer_core.model.verification import Result
from tracer_core.workflow.verify import verify_case

_EXIT_CODES = {Result.UNCHANGED: 0, Result.CHANGED: 1, Result.NOT_CHECKED: 3}

app = typer.Typer()


@app.command()
def verify(
    case: CaseFile,
    bundle: Annotated[Path | None, typer.Option(help="A bundle, or another export.")] = None,
    head: Annotated[str | None, typer.Option(metavar="HASH", help="From a report.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check a case's log, its sources and a bundle, and name what changed."""
    with progress_bar() as on_progress:
        found = verify_case(case, bundle, head, on_progress)
    if as_json:
        findings = list(map(asdict, found.worst_first))
        print_json({"result": found.result, "head": found.head, "findings": findings})
    else:
        for each in reversed(found.worst_first):  # so that the worst stays on screen
            typer.echo(f"{each.result.upper():<12}{each.subject}: {each.detail}")
        typer.echo(f"Head: {found.head}\n{found.summary}")
    raise typer.Exit(_EXIT_CODES[found.result])
