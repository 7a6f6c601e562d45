"""A search's result as JSON or as text."""

from collections.abc import Iterable, Sequence
from typing import Any

import typer

from tracer_core.cli.output import print_json
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Candidate, Outcome
from tracer_core.model.network import SiteMap
from tracer_core.model.review import ReviewState
from tracer_core.model.route import candidates_of, closest_of
from tracer_core.model.times import format_time
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.wording import percent


def print_trajectories(
    trajectories: Sequence[Trajectory], site_map: SiteMap, as_json: bool
) -> None:
    """Print them all, then raise for the first that failed."""
    if as_json:
        print_json([_as_json(trajectory, site_map.timezone) for trajectory in trajectories])
    else:
        typer.echo("\n".join(_as_text(trajectory, site_map) for trajectory in trajectories))
    for trajectory in trajectories:
        if trajectory.ended and trajectory.ended.outcome is Outcome.FAILED:
            raise TracerError(f"{trajectory.query.name}: {trajectory.ended.reason}")


def candidate_json(candidate: Candidate, zone: str) -> dict[str, Any]:
    moment = candidate.sighting.moment
    return {
        "camera": moment.camera,
        "time": format_time(moment.time_s, zone),
        "box": candidate.sighting.box.corners,
        "similarity": None if candidate.is_by_hand else round(candidate.similarity, 3),
    }


def hits_and_rejected(hits: Iterable[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    """Apart, so that a program that reads `hits` as the route never meets a rejected one."""
    numbered = [{"number": number} | hit for number, hit in enumerate(hits, start=1)]
    return {
        "hits": [hit for hit in numbered if hit["state"] is not ReviewState.REJECTED],
        "rejected": [hit for hit in numbered if hit["state"] is ReviewState.REJECTED],
    }


def _as_json(trajectory: Trajectory, zone: str) -> dict[str, object]:
    def described(candidate: Candidate) -> dict[str, object]:
        ratio = None if candidate.is_by_hand else float(f"{candidate.likelihood_ratio:.3g}")
        return candidate_json(candidate, zone) | {"likelihood_ratio": ratio}

    ended = trajectory.ended
    assert ended
    return {
        "query": trajectory.query.name,
        "frames_examined": trajectory.frames_examined,
        "seconds": round(ended.seconds, 3),
        **hits_and_rejected(
            described(hit.candidate)
            | {
                "state": hit.state,
                "runners_up": list(map(described, candidates_of(trajectory, hit.runners_up))),
            }
            for hit in trajectory.hits
        ),
        "outcome": ended.outcome,
        "reason": ended.reason,
        "unexamined": ended.unexamined,
        "closest": list(map(described, closest_of(trajectory))),
        "footage_wanted": [
            {
                "camera": wanted.camera,
                "start": format_time(wanted.span.start_s, zone),
                "end": format_time(wanted.span.end_s, zone),
                "probability": round(wanted.probability, 3),
            }
            for wanted in ended.wanted
        ],
    }


def _as_text(trajectory: Trajectory, site_map: SiteMap) -> str:
    names, zone = {camera.id: camera.name for camera in site_map.cameras}, site_map.timezone
    ended = trajectory.ended
    assert ended
    frames = trajectory.frames_examined
    lines = [f"{trajectory.query.name}: {frames} frames examined in {ended.seconds:.1f} s"]
    for number, hit in enumerate(trajectory.hits, 1):
        moment = hit.candidate.sighting.moment
        similarity = f"similarity {hit.candidate.similarity:.2f}"
        score = "added by hand" if hit.candidate.is_by_hand else similarity
        lines.append(
            f"  {number}. {format_time(moment.time_s, zone)}  {names[moment.camera]}  "
            f"{hit.state}, {score}"
        )
    lines.append(f"  {ended.reason}")
    if ended.unexamined is not None:
        lines.append(f"  Belief left in the footage at hand: {percent(ended.unexamined)}.")
    lines += (f"  Could not be read: {each.reason}" for each in ended.unreadable)
    lines += (
        f"  Ask for: {names[wanted.camera]}, {format_time(wanted.span.start_s, zone)} to "
        f"{format_time(wanted.span.end_s, zone)} ({percent(wanted.probability)})"
        for wanted in ended.wanted
    )
    return "\n".join(lines)
