"""The command that trains a site's next-camera predictor."""

from dataclasses import asdict
from typing import Annotated

import typer

from tracer_core.cli.arguments import SiteFolder
from tracer_core.cli.output import AsJson, print_json, progress_bar
from tracer_core.site.store import Site
from tracer_core.workflow.training import TrainingReport, train_site


def train(
    folder: SiteFolder,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    as_json: AsJson = False,
) -> None:
    """Learn from a site's history where vehicles go next, and keep the best predictor."""
    site = Site.open(folder)
    with progress_bar() as on_progress:
        report = train_site(site, on_progress, seed)
    if as_json:
        print_json(asdict(report) | {"chosen": report.chosen.kind})
    else:
        typer.echo(_as_text(report))


def _as_text(report: TrainingReport) -> str:
    lines = [f"Trips in history: {report.trips:,}."]
    if figures := [each for each in report.predictors if each.accuracy is not None]:
        lines.append(f"Next camera named right, on {report.held_out_trips:,} trips held out:")
        lines += [f"  {each.accuracy:6.1%}  {each.name}" for each in figures]
    else:
        lines.append("That is too little to compare predictors. Add more with `tracer history`.")
    return "\n".join([*lines, f"The site now uses: {report.chosen.name}."])
