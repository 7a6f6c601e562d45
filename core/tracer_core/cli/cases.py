"""The commands that show what a case holds, and set its details."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

import typer

from tracer_core.cli.arguments import CaseFile, QueryName, trajectory_named
from tracer_core.cli.output import AsJson, print_json
from tracer_core.cli.trajectories import candidate_json, hits_and_rejected
from tracer_core.model.audit_words import summary
from tracer_core.model.concerns import concerns_about
from tracer_core.model.evidence import evidence_for
from tracer_core.model.route import candidates_of, closest_of
from tracer_core.model.times import format_time
from tracer_core.model.trajectory import Trajectory
from tracer_core.workflow.details import set_details
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.stale import stale_searches

app = typer.Typer()


@app.command()
def hits(case: CaseFile, query: QueryName, as_json: AsJson = False) -> None:
    """List a search's hits with their evidence, concerns, notes and runners-up."""
    with Investigation.open(case) as investigation:
        shown = _described(investigation, trajectory_named(investigation, query))
    if as_json:
        print_json(shown)
    else:
        typer.echo("\n".join(_lines(shown)))


@app.command()
def details(
    case: CaseFile,
    number: str | None = None,
    organisation: str | None = None,
    analyst: str | None = None,
    requester: str | None = None,
    purpose: str | None = None,
    authority: str | None = None,
    as_json: AsJson = False,
) -> None:
    """Show the details that head a case's report, and change those given."""
    texts = number, organisation, analyst, requester, purpose, authority
    with Investigation.open(case) as investigation:
        old = investigation.case.details()
        given = {k: text for k, text in zip(asdict(old), texts, strict=True) if text is not None}
        shown = asdict(set_details(investigation, replace(old, **given)))
    if as_json:
        print_json(shown)
    else:
        typer.echo("\n".join(f"{name.capitalize()}: {text}" for name, text in shown.items()))


@app.command()
def log(case: CaseFile, as_json: AsJson = False) -> None:
    """List who did what in a case and when, and the head of its log."""
    with Investigation.open(case) as investigation:
        entries = [
            {
                "number": entry.number,
                "time": format_time(entry.when_s, investigation.map.timezone),
                "who": entry.who,
                "what": summary(entry),
            }
            for entry in investigation.case.log_entries()
        ]
        head = investigation.case.log_head()
    if as_json:
        print_json({"entries": entries, "head": head})
    else:
        lines = ("{number:>6}  {time}  {who}  {what}".format(**entry) for entry in entries)
        typer.echo("\n".join([*lines, f"Head: {head}"]))


def _described(investigation: Investigation, trajectory: Trajectory) -> dict[str, Any]:
    site_map, clocks = investigation.map, investigation.case.clocks
    every = investigation.case.trajectories(rounds=False)
    concerns = concerns_about(trajectory, every, site_map, clocks)
    place = partial(candidate_json, zone=site_map.timezone)

    def notes(candidate: int | None) -> list[str]:
        return [note.text for note in trajectory.notes if note.candidate == candidate]

    return {
        "query": trajectory.name,
        "stale": stale_searches(investigation).get(trajectory.query.id),
        "notes": notes(None),
        **hits_and_rejected(
            place(hit.candidate)
            | {
                "state": hit.state,
                "basis": hit.review.basis if hit.review else None,
                "evidence": list(map(asdict, evidence_for(trajectory, hit, site_map, clocks))),
                "concerns": list(map(asdict, concerns.get(hit.candidate.id, ()))),
                "notes": notes(hit.candidate.id),
                "runners_up": list(map(place, candidates_of(trajectory, hit.runners_up))),
            }
            for hit in trajectory.hits
        ),
        "closest": list(map(place, closest_of(trajectory))),
    }


def _lines(shown: dict[str, Any]) -> list[str]:
    def listed(noun: str, places: list[dict[str, Any]]) -> list[str]:
        return [
            f"{noun} {number}: camera {at['camera']} at {at['time']}, similarity {at['similarity']}"
            for number, at in enumerate(places, start=1)
        ]

    lines = [shown["query"], *(f"Note: {text}" for text in shown["notes"])]
    lines += [f"Out of date: {shown['stale']}"] if shown["stale"] else []
    for hit in sorted(shown["hits"] + shown["rejected"], key=lambda hit: hit["number"]):
        basis = f" ({hit['basis']})" if hit["basis"] else ""
        lines.append(
            f"Hit {hit['number']}: camera {hit['camera']} at {hit['time']}, {hit['state']}{basis}"
        )
        lines += [f"  {each['topic']}: {each['text']}" for each in hit["evidence"]]
        lines += [f"  ! {each['kind']}: {each['text']}" for each in hit["concerns"]]
        lines += [f"  Note: {text}" for text in hit["notes"]]
        lines += listed("  Runner-up", hit["runners_up"])
    return lines + listed("Closest candidate", shown["closest"])
