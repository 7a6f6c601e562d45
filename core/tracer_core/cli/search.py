"""The command that follows vehicles."""

from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.output import AsJson, print_json, progress_bar
from tracer_core.cli.site import SiteFolder
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Candidate, Outcome
from tracer_core.model.picture import Box
from tracer_core.model.times import format_time, parse_time
from tracer_core.model.trajectory import Trajectory
from tracer_core.search.policy import DEFAULT_POLICY
from tracer_core.site.queries import QueryRow, read_queries
from tracer_core.site.store import Site
from tracer_core.workflow.batch import follow_all


def search(
    folder: SiteFolder,
    case: Annotated[Path, typer.Argument(help="The case file; made if it does not exist.")],
    camera: Annotated[str | None, typer.Option(metavar="ID")] = None,
    time: Annotated[str | None, typer.Option(help="ISO 8601, with an offset.")] = None,
    box: Annotated[str | None, typer.Option(metavar="X1,Y1,X2,Y2")] = None,
    queries: Annotated[Path | None, typer.Option(help="CSV: query, camera, time, x1, ...")] = None,
    policy: str = DEFAULT_POLICY,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    as_json: AsJson = False,
) -> None:
    """Follow one vehicle, or each in a table, and store the searches in a case."""
    site = Site.open(folder)
    zone = site.map.timezone
    if queries and not (camera or time or box):
        rows = read_queries(queries, site.map)
    elif camera and time and box and not queries:
        rows = [QueryRow("", camera, parse_time(time, zone), parse_box(box))]
    else:
        raise TracerError("Give either --queries, or all of --camera, --time and --box.")
    with progress_bar() as on_progress:
        trajectories = list(follow_all(site, case, rows, on_progress, policy, seed))
    if as_json:
        print_json([_as_json(trajectory, zone) for trajectory in trajectories])
    else:
        typer.echo("\n".join(_as_text(trajectory, site) for trajectory in trajectories))
    for trajectory in trajectories:
        if trajectory.ended and trajectory.ended.outcome is Outcome.FAILED:
            raise TracerError(f"{trajectory.query.name}: {trajectory.ended.reason}")


def parse_box(text: str) -> Box:
    try:
        x1, y1, x2, y2 = map(float, text.split(","))
    except ValueError:
        raise TracerError(f"The box {text!r} is not four numbers. Write X1,Y1,X2,Y2.") from None
    return Box(x1, y1, x2, y2)


def _as_json(trajectory: Trajectory, zone: str) -> dict[str, object]:
    assert trajectory.ended
    hits = [
        _candidate_json(hit.candidate, zone)
        | {
            "state": "proposed",
            "runners_up": [
                _candidate_json(trajectory.candidates[option.candidate], zone)
                for option in hit.runners_up
            ],
        }
        for hit in trajectory.hits
    ]
    return {
        "query": trajectory.query.name,
        "frames_examined": trajectory.frames_examined,
        "seconds": round(trajectory.ended.seconds, 3),
        "outcome": trajectory.ended.outcome,
        "reason": trajectory.ended.reason,
        "hits": hits,
    }


def _candidate_json(candidate: Candidate, zone: str) -> dict[str, object]:
    sighting = candidate.sighting
    return {
        "camera": sighting.moment.camera,
        "time": format_time(sighting.moment.time_s, zone),
        "box": sighting.box.corners,
        "similarity": round(candidate.similarity, 3),
        "likelihood_ratio": float(f"{candidate.likelihood_ratio:.3g}"),
    }


def _as_text(trajectory: Trajectory, site: Site) -> str:
    assert trajectory.ended
    lines = [
        f"{trajectory.query.name}: {trajectory.frames_examined} frames examined "
        f"in {trajectory.ended.seconds:.1f} s"
    ]
    for number, hit in enumerate(trajectory.hits, 1):
        moment = hit.candidate.sighting.moment
        lines.append(
            f"  {number}. {format_time(moment.time_s, site.map.timezone)}  "
            f"{site.camera(moment.camera).name}  proposed, similarity {hit.candidate.similarity:.2f}"
        )
    return "\n".join([*lines, f"  {trajectory.ended.reason}"])
