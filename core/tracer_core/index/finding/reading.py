"""The order in which a query reads footage that is not indexed: nearest first."""

from tracer_core.index.finding.spacetime import Spacing
from tracer_core.index.sections import Section, Timetable
from tracer_core.model.finding import Answer
from tracer_core.model.recording import Moment

LINK_S = 60.0  # a camera one link further counts as footage this much earlier or later
LEAD_RATIO = 15.0  # a result that looks less alike is no better a start than any other place


def nearest_first(
    pieces: list[Section], timetable: Timetable, answer: Answer, spacing: Spacing
) -> list[Section]:
    """Outward from where the vehicle was seen, or from the best lead, or from the first footage."""
    if not pieces:
        return []
    if start := _start(answer):
        camera, time_s = start.camera, start.time_s
    else:
        first = min(pieces, key=lambda piece: timetable.span(piece).start_s)
        camera, time_s = timetable.camera(first.recording), timetable.span(first).start_s
    hops = spacing.hops_from(camera)

    def distance_s(piece: Section) -> float:
        span = timetable.span(piece)
        away_s = max(span.start_s - time_s, time_s - span.end_s, 0.0)
        return away_s + LINK_S * hops[timetable.camera(piece.recording)]

    return sorted(pieces, key=distance_s)


def has_lead(answer: Answer) -> bool:
    return _start(answer) is not None


def _start(answer: Answer) -> Moment | None:
    if (example := answer.wanted.example) and example.origin:
        return example.origin.sighting.moment
    leads = (r for r in answer.results if r.plate_fit or r.candidate.likelihood_ratio >= LEAD_RATIO)
    return next((lead.sighting.moment for lead in leads), None)
