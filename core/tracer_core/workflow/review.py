"""The analyst's decisions. Each function logs one, and returns it for `Trajectory.apply`.

A route that was learned into the site's history changes with them.
"""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import TypeVar

from tracer_core.case.analyst import analyst_name
from tracer_core.footage.stills import jpeg
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Candidate, Sighting
from tracer_core.model.network import Visit
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment, Span
from tracer_core.model.review import (
    Basis,
    Decision,
    HitAdded,
    Note,
    Review,
    ReviewState,
    Undo,
    VehicleLabelled,
    Watched,
)
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.wording import SiteWords
from tracer_core.workflow.details import checked_text
from tracer_core.workflow.history import (
    DECIDING,
    confirmed_visits,
    is_learned,
    update_learned_route,
)
from tracer_core.workflow.investigation import Investigation, box_in_frame

LONGEST_NAME, LONGEST_NOTE = 100, 10_000
Made = TypeVar("Made", bound=Decision)


def review_hit(
    investigation: Investigation,
    query_id: int,
    candidate_id: int,
    state: ReviewState,
    basis: Basis | None = None,
) -> Review:
    if (state is ReviewState.CONFIRMED) != (basis is not None):
        raise TracerError(
            f"A confirmation, and no other review, says what it rests on: {', '.join(Basis)}."
        )
    with _deciding(investigation, query_id) as trajectory:
        _require_hit(investigation, trajectory, candidate_id)
        review = Review(query_id, candidate_id, state, *_signed(), basis)
        return _log(investigation, trajectory, review)


def choose_runner_up(
    investigation: Investigation, query_id: int, candidate_id: int, replaces: int | None = None
) -> HitAdded:
    """Put any candidate that the search weighed on the route, rejecting the hit it `replaces`."""
    with _deciding(investigation, query_id) as trajectory:
        candidate = trajectory.candidates.get(candidate_id)
        if candidate is None:
            raise TracerError(f"The search for {trajectory.name} has no candidate {candidate_id}.")
        kept = (hit for hit in trajectory.hits if hit.state is not ReviewState.REJECTED)
        if candidate_id == replaces or candidate_id in (hit.candidate.id for hit in kept):
            raise TracerError(f"That vehicle is already on the route of {trajectory.name}.")
        if replaces is not None:
            _require_hit(investigation, trajectory, replaces)
        frame_jpeg = b""
        if not investigation.site_problem:
            with investigation.playback() as playback:
                frame_jpeg = jpeg(playback.read(candidate.sighting.moment))
        added = HitAdded(query_id, candidate, frame_jpeg, *_signed(), replaces)
        return _log(investigation, trajectory, added)


def add_sighting(investigation: Investigation, query_id: int, moment: Moment, box: Box) -> HitAdded:
    """A vehicle that the analyst found. It is compared with nothing, and starts as proposed."""
    box = box_in_frame(investigation.site, moment, box)
    with investigation.playback() as playback:
        frame = playback.read(moment)
    with _deciding(investigation, query_id) as trajectory:
        id_ = min([0, *trajectory.candidates]) - 1
        sighting = Sighting(moment, box, jpeg(box.crop(frame)))
        candidate = Candidate(id_, sighting, (Sighting(moment, box),), 0.0, 1.0)
        added = HitAdded(query_id, candidate, jpeg(frame), *_signed())
        return _log(investigation, trajectory, added, moment)


def add_note(
    investigation: Investigation, query_id: int, candidate_id: int | None, text: str
) -> Note:
    """On a hit, or with no candidate on the whole search."""
    if not (text := checked_text(text, "note", LONGEST_NOTE)):
        raise TracerError("The note is empty. Write something in it.")
    with _deciding(investigation, query_id) as trajectory:
        if candidate_id is not None:
            _require_hit(investigation, trajectory, candidate_id)
        return _log(investigation, trajectory, Note(query_id, candidate_id, text, *_signed()))


def label_vehicle(
    investigation: Investigation, query_id: int, name: str | None = None, colour: str | None = None
) -> VehicleLabelled:
    """What is left out stays as it is."""
    if name is not None:
        name = checked_text(" ".join(name.split()), "name", LONGEST_NAME)
        if not name:
            raise TracerError("The vehicle's name is empty. Give it one.")
    if colour is not None and not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
        raise TracerError(f"'{colour}' is not a colour. Write it like #0072b2.")
    with _deciding(investigation, query_id) as trajectory:
        name, colour = name or trajectory.name, (colour or trajectory.colour).lower()
        return _log(investigation, trajectory, VehicleLabelled(query_id, name, colour, *_signed()))


def footage_within(investigation: Investigation, camera: str, span: Span) -> list[Span]:
    return [
        Span(max(span.start_s, each.start_s), min(span.end_s, each.end_s))
        for each in investigation.spans[camera]
        if each.start_s < span.end_s and span.start_s < each.end_s
    ]


def note_watched(
    investigation: Investigation, query_id: int, camera: str, span: Span
) -> list[Watched]:
    """One for each stretch of footage in the span, so that none added later reads as watched."""
    if not span.start_s < span.end_s:
        raise TracerError("The footage watched has to end after it starts.")
    camera, words = investigation.site.camera(camera).id, SiteWords(investigation.map)
    if not (parts := footage_within(investigation, camera, span)):
        raise TracerError(
            f"Camera '{camera}' has no footage between those times ({words.span(span)}). Check "
            "them, and their time zone."
        )
    with _deciding(investigation, query_id) as trajectory:
        viewings = (Watched(query_id, camera, each, *_signed()) for each in parts)
        return [_log(investigation, trajectory, each) for each in viewings]


def undo(investigation: Investigation, query_id: int, place: int | None = None) -> Undo:
    """Take back a decision in `Trajectory.standing`: the latest, unless told which."""
    with _deciding(investigation, query_id) as trajectory:
        if not trajectory.standing:
            raise TracerError(f"{trajectory.name} has no decision left to undo.")
        place = max(trajectory.standing) if place is None else place
        if place not in trajectory.standing:
            raise TracerError(f"{trajectory.name} has no such decision, or it is undone already.")
        return _log(investigation, trajectory, Undo(query_id, place, *_signed()))


@contextmanager
def _deciding(investigation: Investigation, query_id: int) -> Iterator[Trajectory]:
    with DECIDING:
        yield investigation.case.trajectory(query_id, rounds=False)


def _signed() -> tuple[str, float]:
    return analyst_name(), time.time()


def _require_hit(investigation: Investigation, trajectory: Trajectory, candidate_id: int) -> None:
    if not trajectory.was_proposed(candidate_id):
        raise TracerError(
            f"Candidate {candidate_id} is not a hit of {trajectory.name} in {investigation.path}."
        )


def _log(
    investigation: Investigation, trajectory: Trajectory, decision: Made, *cited: Moment
) -> Made:
    """In such an order that a failure between case and site leaves no doubtful move in history."""
    before = confirmed_visits(trajectory)
    trajectory.apply(decision)
    after = confirmed_visits(trajectory)
    takes_away = not _moves(before) <= _moves(after)
    if takes_away:
        _require_site_if_learned(investigation, decision.query)
        update_learned_route(investigation, trajectory)
    sources = [investigation.site.source(moment.recording) for moment in cited]
    investigation.case.log(decision, sources)
    if after != before and not takes_away and not investigation.site_problem:
        update_learned_route(investigation, trajectory)
    return decision


def _moves(visits: list[Visit]) -> set[tuple[str, float, str, float]]:
    pairs = ((a, b) for a, b in pairwise(visits) if a.vehicle == b.vehicle)
    return {(a.camera, a.leave_s, b.camera, b.enter_s) for a, b in pairs}


def _require_site_if_learned(investigation: Investigation, query_id: int) -> None:
    if investigation.site_problem and is_learned(investigation, query_id):
        raise TracerError(
            "This hit is in the site's history, and has to be taken out of it as the review "
            f"changes. The case cannot reach the site. {investigation.site_problem}"
        )
