"""The command that confirms or rejects a hit."""

from pathlib import Path
from typing import Annotated

import typer

from tracer_core.model.errors import TracerError
from tracer_core.model.review import ReviewState
from tracer_core.model.times import format_time
from tracer_core.model.trajectory import Trajectory
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import review_hit

CaseFile = Annotated[Path, typer.Argument(metavar="CASE", help="The case file.")]
QueryName = Annotated[str, typer.Argument(metavar="QUERY", help="A search's number or name.")]

app = typer.Typer()


@app.command()
def review(
    case: CaseFile,
    query: QueryName,
    hit_number: Annotated[int, typer.Argument(help="In time order, from 1.")],
    confirm: Annotated[bool, typer.Option("--confirm", help="It is the vehicle.")] = False,
    reject: Annotated[bool, typer.Option("--reject", help="It is another vehicle.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Make it proposed again.")] = False,
) -> None:
    """Confirm or reject a hit, or undo its review."""
    asked = {
        ReviewState.CONFIRMED: confirm,
        ReviewState.REJECTED: reject,
        ReviewState.PROPOSED: undo,
    }
    if sum(asked.values()) != 1:
        raise TracerError("Give one of --confirm, --reject and --undo.")
    state = max(asked, key=asked.__getitem__)
    with Investigation.open(case) as investigation:
        trajectory = trajectory_named(investigation, query)
        name, hits = trajectory.query.name, trajectory.hits
        if not 1 <= hit_number <= len(hits):
            numbers = f"Its hits are numbered 1 to {len(hits)}." if hits else "It has no hits."
            raise TracerError(f"{name} has no hit number {hit_number}. {numbers}")
        candidate = hits[hit_number - 1].candidate
        review_hit(investigation, trajectory.query.id, candidate.id, state)
    moment = candidate.sighting.moment
    time = format_time(moment.time_s, investigation.map.timezone)
    typer.echo(f"Hit {hit_number} of {name}, at camera {moment.camera} at {time}, is now {state}.")


def trajectory_named(investigation: Investigation, query: str) -> Trajectory:
    """By number first, since every search has one of its own and names may repeat."""
    trajectories = investigation.trajectories()
    found = [each for each in trajectories if str(each.query.id) == query]
    found = found or [each for each in trajectories if each.query.name == query]
    if len(found) == 1:
        return found[0]
    listed = ", ".join(f"{each.query.id} ({each.query.name})" for each in found or trajectories)
    if found:
        raise TracerError(f"Several searches are called '{query}'. Give a number: {listed}.")
    raise TracerError(f"{investigation.path} has no search '{query}'. It has: {listed or 'none'}.")
