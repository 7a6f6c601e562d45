"""A query's answer as JSON or as text."""

from dataclasses import asdict

import typer

from tracer_core.cli.output import print_json, remark
from tracer_core.cli.trajectories import print_trajectories
from tracer_core.model.finding import Answer, Result, Wanted
from tracer_core.model.network import SiteMap
from tracer_core.model.times import format_time
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.wording import SiteWords
from tracer_core.workflow import find_words


def print_answer(
    answer: Answer, site_map: SiteMap, followed: Trajectory | None, as_json: bool
) -> None:
    """JSON is one value: the trajectory, as `tracer search` prints it, if there is one."""
    for problem in answer.problems:
        remark(f"Not searched in full: {problem}")
    if not as_json:
        typer.echo("\n".join(_lines(answer, site_map)))
    elif followed:
        remark(find_words.searched_text(answer))
    else:
        print_json(_as_json(answer, site_map.timezone))
    if followed:
        print_trajectories([followed], site_map, as_json)


def _as_json(answer: Answer, zone: str) -> dict[str, object]:
    example, searched = answer.wanted.example, answer.searched
    return {
        "results": [
            {"rank": rank} | _result_json(result, answer.wanted, zone)
            for rank, result in enumerate(answer.results, 1)
        ],
        "picture_plate": example.plate.text if example and example.plate else None,
        "searched": asdict(searched) | {"share": round(searched.share, 4)},
        "summary": find_words.searched_text(answer),
        "problems": answer.problems,
    }


def _result_json(result: Result, wanted: Wanted, zone: str) -> dict[str, object]:
    candidate, box = result.candidate, result.sighting.box
    camera, time = result.sighting.moment.camera, format_time(result.sighting.moment.time_s, zone)
    return {
        "camera": camera,
        "time": time,
        "box": box.corners,
        "track": candidate.id,
        "type": result.kind,
        "colour": result.colour,
        "plate": result.plate_text,
        "plate_fit": result.plate_fit,
        "similarity": round(candidate.similarity, 3) if wanted.example else None,
        "likelihood_ratio": float(f"{candidate.likelihood_ratio:.3g}") if wanted.example else None,
        "search": ["--camera", camera, "--time", time, "--box", box.text],
    }


def _lines(answer: Answer, site_map: SiteMap) -> list[str]:
    words, example = SiteWords(site_map), answer.wanted.example
    lines = [f"{find_words.headline(answer)}."]
    for rank, result in enumerate(answer.results, 1):
        moment = result.sighting.moment
        parts = (
            format_time(moment.time_s, site_map.timezone),
            words.camera(moment.camera),
            find_words.vehicle_text(result),
            *([find_words.looks_text(result)] if example else []),
            find_words.plate_text(result, answer.wanted),
        )
        lines.append(f"{rank:3}. {'  '.join(parts)}")
    lines.append(find_words.searched_text(answer))
    if example:
        lines.append(f"{find_words.example_plate_text(example)} {find_words.CAUTION}")
    return lines
