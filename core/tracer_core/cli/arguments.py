"""Arguments that many commands take, and what they name."""

import math
from pathlib import Path
from typing import Annotated

import typer

from tracer_core.model.errors import TracerError
from tracer_core.model.recording import Span
from tracer_core.model.times import parse_time
from tracer_core.model.tracks import Scope
from tracer_core.model.trajectory import Trajectory
from tracer_core.site.store import Site
from tracer_core.workflow.investigation import Investigation

SiteFolder = Annotated[Path, typer.Argument(metavar="SITE", help="The site's folder.")]
CaseFile = Annotated[Path, typer.Argument(metavar="CASE", help="The case file.")]
QueryName = Annotated[str, typer.Argument(metavar="QUERY", help="A search's number or name.")]
Cameras = Annotated[
    list[str] | None, typer.Option("--camera", help="Only this camera. Repeat for more.")
]
Start = Annotated[str | None, typer.Option("--from", help="Only from this time on.")]
End = Annotated[str | None, typer.Option("--to", help="Only up to this time.")]


def trajectory_named(investigation: Investigation, query: str) -> Trajectory:
    """By number first, since every search has one of its own and names may repeat."""
    trajectories = investigation.trajectories()
    found = [each for each in trajectories if str(each.query.id) == query]
    found = found or [each for each in trajectories if each.name == query]
    if len(found) == 1:
        return found[0]
    listed = ", ".join(f"{each.query.id} ({each.name})" for each in found or trajectories)
    if found:
        raise TracerError(f"Several searches are called '{query}'. Give a number: {listed}.")
    raise TracerError(f"{investigation.path} has no search '{query}'. It has: {listed or 'none'}.")


def scope_of(site: Site, cameras: list[str] | None, start: str | None, end: str | None) -> Scope:
    zone = site.map.timezone
    span = Span(
        -math.inf if start is None else parse_time(start, zone),
        math.inf if end is None else parse_time(end, zone),
    )
    return Scope(tuple(site.camera(each).id for each in cameras) if cameras else None, span)
