"""The commands that follow vehicles."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.arguments import CaseFile, QueryName, SiteFolder, trajectory_named
from tracer_core.cli.output import AsJson, progress_bar
from tracer_core.cli.trajectories import print_trajectories
from tracer_core.model.control import SearchControl
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Scope
from tracer_core.model.picture import Box
from tracer_core.model.times import parse_time
from tracer_core.search.policy import DEFAULT_POLICY
from tracer_core.site.queries import QueryRow, read_queries
from tracer_core.site.store import Site
from tracer_core.workflow.batch import follow_all, run_to_end
from tracer_core.workflow.details import hash_sources
from tracer_core.workflow.investigation import Investigation


class Direction(StrEnum):
    BOTH = "both"
    FORWARD = "forward"
    BACKWARD = "backward"


def search(
    folder: SiteFolder,
    case: Annotated[Path, typer.Argument(help="The case file; made if it does not exist.")],
    camera: Annotated[str | None, typer.Option(metavar="ID")] = None,
    time: Annotated[str | None, typer.Option(help="ISO 8601, with an offset.")] = None,
    box: Annotated[str | None, typer.Option(metavar="X1,Y1,X2,Y2")] = None,
    queries: Annotated[Path | None, typer.Option(help="CSV: query, camera, time, x1, ...")] = None,
    direction: Direction = Direction.BOTH,
    policy: str = DEFAULT_POLICY,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    as_json: AsJson = False,
) -> None:
    """Follow one vehicle, or each in a table, and store the searches in a case."""
    site = Site.open(folder)
    if queries and not (camera or time or box):
        rows = read_queries(queries, site.map)
    elif camera and time and box and not queries:
        rows = [QueryRow("", camera, parse_time(time, site.map.timezone), parse_box(box))]
    else:
        raise TracerError("Give either --queries, or all of --camera, --time and --box.")
    if direction is Direction.BACKWARD and policy != DEFAULT_POLICY:
        raise TracerError(f"Only the policy '{DEFAULT_POLICY}' can search backward.")
    scope = Scope(direction is not Direction.BACKWARD, direction is not Direction.FORWARD)
    with progress_bar() as on_progress:
        trajectories = list(follow_all(site, case, rows, on_progress, policy, seed, scope))
    print_trajectories(trajectories, site.map, as_json)


def keep_looking(
    case: CaseFile,
    query: QueryName,
    sweep: Annotated[bool, typer.Option("--sweep", help="Examine all that is left.")] = False,
    doubt_clocks: Annotated[
        bool, typer.Option("--doubt-clocks", help="Look where an unchecked clock may put it.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Go on with a stored search: from where it was stopped, or further past its ends."""
    with Investigation.open(case) as investigation, progress_bar() as on_progress:
        trajectory = trajectory_named(investigation, query)
        events = investigation.keep_looking(
            trajectory.query.id, SearchControl(), on_progress, sweep, doubt_clocks
        )
        trajectory = run_to_end(events, on_progress, trajectory)
        hash_sources(investigation, on_progress)
    print_trajectories([trajectory], investigation.map, as_json)


def rerun(case: CaseFile, query: QueryName, as_json: AsJson = False) -> None:
    """Search again from a stored search's click, after a clock or the footage has changed."""
    with Investigation.open(case) as investigation, progress_bar() as on_progress:
        id_ = trajectory_named(investigation, query).query.id
        trajectory = run_to_end(investigation.rerun(id_, SearchControl(), on_progress), on_progress)
        hash_sources(investigation, on_progress)
    print_trajectories([trajectory], investigation.map, as_json)


def parse_box(text: str) -> Box:
    try:
        x1, y1, x2, y2 = map(float, text.split(","))
    except ValueError:
        raise TracerError(f"The box {text!r} is not four numbers. Write X1,Y1,X2,Y2.") from None
    return Box(x1, y1, x2, y2)
