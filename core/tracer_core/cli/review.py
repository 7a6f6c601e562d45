"""The commands that record an analyst's decisions."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

import typer

from tracer_core.cli.arguments import CaseFile, QueryName, trajectory_named
from tracer_core.cli.output import progress_bar, remark
from tracer_core.cli.search import parse_box
from tracer_core.cli.trajectories import print_trajectories
from tracer_core.model.audit_words import words_for
from tracer_core.model.clock_words import duration
from tracer_core.model.control import SearchControl
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Sighting
from tracer_core.model.recording import Span
from tracer_core.model.review import Basis, Note, Review, ReviewState
from tracer_core.model.route import Premises, closest_of
from tracer_core.model.times import format_time, parse_time
from tracer_core.model.trajectory import Hit, Trajectory
from tracer_core.search.policy import DEFAULT_POLICY
from tracer_core.workflow import review as decide
from tracer_core.workflow.batch import run_to_end
from tracer_core.workflow.details import hash_sources
from tracer_core.workflow.investigation import Investigation

HitNumber = Annotated[int, typer.Argument(help="In time order, from 1.")]
Replan = Annotated[bool, typer.Option(help="Search on from the hits that stand.")]
Text = str | None
Listed = TypeVar("Listed")

app = typer.Typer()


@app.command()
def review(
    case: CaseFile,
    query: QueryName,
    hit_number: HitNumber,
    confirm: Annotated[bool, typer.Option("--confirm", help="It is the vehicle.")] = False,
    reject: Annotated[bool, typer.Option("--reject", help="It is another vehicle.")] = False,
    unsure: Annotated[bool, typer.Option("--unsure", help="It may be either.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Make it proposed again.")] = False,
    runner_up: Annotated[int | None, typer.Option(metavar="N", help="Take that instead.")] = None,
    basis: Annotated[Basis | None, typer.Option(help="What a confirmation rests on.")] = None,
    replan: Replan = True,
) -> None:
    """Confirm or reject a hit, mark it unsure, clear its review, or choose a runner-up."""
    asked = {
        ReviewState.CONFIRMED: confirm,
        ReviewState.REJECTED: reject or runner_up is not None,
        ReviewState.UNSURE: unsure,
        ReviewState.PROPOSED: undo,
    }
    if sum([confirm, reject, unsure, undo, runner_up is not None]) != 1:
        raise TracerError("Give one of --confirm, --reject, --unsure, --undo and --runner-up.")
    if confirm != (basis is not None):
        raise TracerError(f"--confirm and --basis go together. The bases: {', '.join(Basis)}.")
    state = max(asked, key=asked.__getitem__)
    with Investigation.open(case) as investigation:
        trajectory = trajectory_named(investigation, query)
        hit, id_ = _hit(trajectory, hit_number), trajectory.query.id
        if runner_up is None:
            decide.review_hit(investigation, id_, hit.candidate.id, state, basis)
        else:
            option = _option(hit.runners_up, runner_up, f"Hit {hit_number}", "runner-up")
            decide.choose_runner_up(investigation, id_, option.candidate, hit.candidate.id)
        where = _where(investigation, hit.candidate.sighting)
        typer.echo(f"Hit {hit_number} of {trajectory.name}, at {where}, is now {state}.")
        if replan:
            _replan(investigation, trajectory)


@app.command()
def add_hit(
    case: CaseFile,
    query: QueryName,
    closest: Annotated[int | None, typer.Option(metavar="N", help="One that fell short.")] = None,
    camera: Annotated[Text, typer.Option(metavar="ID")] = None,
    time: Annotated[Text, typer.Option(help="ISO 8601, with an offset.")] = None,
    box: Annotated[Text, typer.Option(metavar="X1,Y1,X2,Y2")] = None,
    replan: Replan = True,
) -> None:
    """Put a sighting on a route: one found by hand, or a candidate that fell short."""

    with Investigation.open(case) as investigation:
        trajectory = trajectory_named(investigation, query)
        id_ = trajectory.query.id
        if camera and time and box and closest is None:
            with investigation.playback() as playback:
                moment = playback.require(camera, parse_time(time, investigation.map.timezone))
            added = decide.add_sighting(investigation, id_, moment, parse_box(box))
        elif closest is not None and not (camera or time or box):
            chosen = _option(closest_of(trajectory), closest, trajectory.name, "closest candidate")
            added = decide.choose_runner_up(investigation, id_, chosen.id)
        else:
            raise TracerError("Give either --closest, or all of --camera, --time and --box.")
        where = _where(investigation, added.candidate.sighting)
        typer.echo(f"{trajectory.name} has a new proposed hit at {where}.")
        if replan:
            _replan(investigation, trajectory)


@app.command()
def note(
    case: CaseFile,
    query: QueryName,
    text: str,
    hit: Annotated[int | None, typer.Option(metavar="N", help="Else on the search.")] = None,
) -> None:
    """Add a note to a search or to one of its hits."""
    with Investigation.open(case) as investigation:
        trajectory = trajectory_named(investigation, query)
        candidate = None if hit is None else _hit(trajectory, hit).candidate.id
        decide.add_note(investigation, trajectory.query.id, candidate, text)
    typer.echo(f"Added the note to {trajectory.name}.")


@app.command()
def label(
    case: CaseFile,
    query: QueryName,
    name: Text = None,
    colour: Annotated[Text, typer.Option(metavar="#RRGGBB")] = None,
) -> None:
    """Name a vehicle, or choose the colour of its route."""
    if name is None and colour is None:
        raise TracerError("Give --name, --colour or both.")
    with Investigation.open(case) as investigation:
        id_ = trajectory_named(investigation, query).query.id
        labelled = decide.label_vehicle(investigation, id_, name, colour)
    typer.echo(f"Search {id_} is now {labelled.name}, in {labelled.colour}.")


@app.command()
def watched(case: CaseFile, query: QueryName, camera: str, start: str, end: str) -> None:
    """Record that you watched a camera's footage for a vehicle."""
    with Investigation.open(case) as investigation:
        span = Span(*(parse_time(each, investigation.map.timezone) for each in (start, end)))
        id_ = trajectory_named(investigation, query).query.id
        logged = decide.note_watched(investigation, id_, camera, span)
    length = duration(sum(each.span.end_s - each.span.start_s for each in logged))
    typer.echo(f"Recorded that {length} of footage from camera {camera} was watched.")


@app.command("undo")
def undo_latest(case: CaseFile, query: QueryName, replan: Replan = True) -> None:
    """Take back the latest review, added hit, note or label of a search."""
    with Investigation.open(case) as investigation:
        trajectory = trajectory_named(investigation, query)
        undone = trajectory.decisions[decide.undo(investigation, trajectory.query.id).decision]
        typer.echo(f"Undone: {words_for(undone)}.")
        for number, hit in enumerate(trajectory.hits, start=1):
            if isinstance(undone, Review | Note) and undone.candidate == hit.candidate.id:
                where = _where(investigation, hit.candidate.sighting)
                typer.echo(f"That is hit {number}, at {where}.")
        if replan:
            _replan(investigation, trajectory)


def _hit(trajectory: Trajectory, number: int) -> Hit:
    return _option(trajectory.hits, number, trajectory.name, "hit")


def _option(options: Sequence[Listed], number: int, owner: str, noun: str) -> Listed:
    if not 1 <= number <= len(options):
        numbers = f"They are numbered 1 to {len(options)}." if options else "It has none."
        raise TracerError(f"{owner} has no {noun} number {number}. {numbers}")
    return options[number - 1]


def _where(investigation: Investigation, sighting: Sighting) -> str:
    moment = sighting.moment
    return f"camera {moment.camera} at {format_time(moment.time_s, investigation.map.timezone)}"


def _replan(investigation: Investigation, trajectory: Trajectory) -> None:
    """If the decision just made calls for it. `trajectory` is from before that decision."""
    id_ = trajectory.query.id
    if Premises.of(investigation.case.trajectory(id_, rounds=False)) == Premises.of(trajectory):
        return
    if investigation.site_problem or trajectory.query.policy != DEFAULT_POLICY:
        reason = investigation.site_problem or f"It used the policy '{trajectory.query.policy}'."
        remark(f"The search was not planned again. {reason}")
        return
    try:
        with progress_bar() as on_progress:
            events = investigation.replan(id_, SearchControl(), on_progress)
            replanned = run_to_end(events, on_progress, investigation.case.trajectory(id_))
            hash_sources(investigation, on_progress)
    except TracerError as error:
        raise TracerError(f"The decision is saved, but planning again failed. {error}") from error
    print_trajectories([replanned], investigation.map, as_json=False)
