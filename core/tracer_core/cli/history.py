"""Commands that add to a site's history, list it and take from it."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.arguments import CaseFile, QueryName, SiteFolder, trajectory_named
from tracer_core.cli.output import AsJson, print_json, progress_bar
from tracer_core.model.times import format_time, local_time
from tracer_core.site.history import Addition, Batch
from tracer_core.site.store import Site
from tracer_core.vision.worker import VisionWorker
from tracer_core.workflow.history import (
    add_history,
    forget_route,
    learn_route,
    list_history,
    remove_history,
)
from tracer_core.workflow.indexing_links import LINKED_KEY, link_index, linked_text
from tracer_core.workflow.investigation import Investigation

app = typer.Typer()


@app.command()
def add(
    folder: SiteFolder,
    table: Annotated[Path, typer.Argument(metavar="CSV", help="vehicle, camera, enter, leave.")],
) -> None:
    """Add a table of past visits as one batch."""
    site = Site.open(folder)
    with progress_bar() as on_progress:
        addition = add_history(site, table, on_progress)
    typer.echo(_addition_text(addition))


@app.command()
def link(folder: SiteFolder) -> None:
    """Link indexed tracks across cameras into journeys, in place of those linked before."""
    site = Site.open(folder)
    with progress_bar() as on_progress, closing(VisionWorker()) as vision:
        batch = link_index(site, vision, on_progress)
    typer.echo(linked_text(batch))


@app.command("list")
def list_(folder: SiteFolder, as_json: AsJson = False) -> None:
    """List the batches of a site's history."""
    site = Site.open(folder)
    batches, zone = list_history(site), site.map.timezone
    if as_json:
        print_json([_batch_json(batch, zone) for batch in batches])
        return
    lines = [f"{local_time(b.added_s, zone):%Y-%m-%d %H:%M}  {_batch_text(b)}" for b in batches]
    typer.echo("\n".join(lines) or "This site has no history. Add some with `tracer history add`.")


@app.command()
def remove(
    folder: SiteFolder, batch: Annotated[int, typer.Argument(help="Its number in the list.")]
) -> None:
    """Take a batch out of history, and with it an LSTM that was trained on it."""
    typer.echo(f"Removed {_batch_text(remove_history(Site.open(folder), batch))}.")


@app.command()
def learn(case: CaseFile, query: QueryName) -> None:
    """Add the confirmed part of a search's route to the history of its site."""
    with Investigation.open(case) as investigation:
        addition = learn_route(investigation, trajectory_named(investigation, query).query.id)
    typer.echo(_addition_text(addition))


@app.command()
def forget(case: CaseFile, query: QueryName) -> None:
    """Take a learned route out of history."""
    with Investigation.open(case) as investigation:
        found = trajectory_named(investigation, query).query
        was_learned = forget_route(investigation, found.id)
    typer.echo(
        f"The route of {found.name} {'is no longer' if was_learned else 'was not'} in history."
    )


def _addition_text(addition: Addition) -> str:
    opening = "Added" if addition.is_new else "Nothing was added: the site has these visits as"
    return f"{opening} {_batch_text(addition.batch)}."


def _batch_text(batch: Batch) -> str:
    return f"batch {batch.id}, {batch.source} (visits: {batch.visits:,})"


def _batch_json(batch: Batch, zone: str) -> dict[str, object]:
    return {
        "batch": batch.id,
        "source": batch.source,
        "added": format_time(batch.added_s, zone),
        "vehicles": batch.vehicles,
        "visits": batch.visits,
        "confirmed_route": batch.query not in (None, LINKED_KEY),
    }
