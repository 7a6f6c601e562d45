"""What was and was not looked at, camera by camera."""

from collections.abc import Iterator

from tracer_core.model.clock_words import duration
from tracer_core.model.coverage import (
    SAMPLED_GAP_S,
    SHORTEST_SWEEP_S,
    CameraCoverage,
    Covered,
    coverage_of,
    unreadable_in,
)
from tracer_core.model.recording import Span
from tracer_core.model.wording import count, percent
from tracer_core.report.document import (
    TEXT_WIDTH_MM,
    Block,
    Cell,
    Heading,
    Notice,
    Paragraph,
    Table,
)
from tracer_core.report.facts import CaseFacts, Vehicle
from tracer_core.report.shapes import (
    ACCENT,
    FAINT,
    MUTED,
    PAPER,
    Drawing,
    Outline,
    Shape,
    moved,
    rectangle,
    rule,
)
from tracer_core.report.typesetting import Style, Typesetter

_TITLES = (
    "Camera",
    "Across the period",
    "Sampled",
    "Swept",
    "Watched by the analyst",
    "Not examined",
    "No footage",
)
_WIDTHS_MM = (32, 33, 35, 17, 19, 19, 19)
_STRIP_MM = (30.0, 3.8)
_TICK_MM, _TICK_COLOUR = 0.15, "#3f6fc4"
_FILLS = {
    Covered.SAMPLED: "#d6e2f5",
    Covered.SWEPT: ACCENT,
    Covered.WATCHED: "#4fb286",
    Covered.NOT_EXAMINED: PAPER,
}
_LOOKED_AT = (Covered.SAMPLED, Covered.SWEPT, Covered.WATCHED)
_MEANINGS = (
    "Sampled: the program examined single frames, drawn as ticks, and nothing between them. "
    "The longest gap is the longest time in which the camera’s footage went unseen. "
    f"Swept: it examined at least a frame a second for {SHORTEST_SWEEP_S:.0f} s or more. "
    "Watched by the analyst: the footage was played on screen. "
    f"Not examined: there is footage, outside any run of frames up to {SAMPLED_GAP_S:.0f} s apart. "
    "No footage: none was supplied, or it could not be read."
)


def coverage_section(facts: CaseFacts, vehicle: Vehicle) -> Iterator[Block]:
    coverage = coverage_of(vehicle.trajectory, facts.footage)
    yield Heading("What was examined")
    yield Notice(
        "Sampled footage has not been viewed in full. Where a camera is sampled, not examined or "
        "without footage, this report does not show that the vehicle was absent."
    )
    yield Paragraph(
        f"The period is {facts.words.span(coverage.period)}. "
        "No footage before or after it was examined for this vehicle."
    )
    looked_at = [each for each in coverage.cameras if any(map(each.seconds, _LOOKED_AT))]
    rows = tuple(_row(facts, each, coverage.period) for each in looked_at)
    yield Table(_TITLES, _WIDTHS_MM, rows)
    yield _key(Typesetter(facts.fonts))
    yield Paragraph(_MEANINGS, small=True)
    others = [each for each in coverage.cameras if not any(map(each.seconds, _LOOKED_AT))]
    for title, has_footage in (("Not examined at all", True), ("No footage in the period", False)):
        cameras = [c.camera for c in others if bool(c.seconds(Covered.NOT_EXAMINED)) == has_footage]
        if cameras:
            yield Paragraph(f"{title}: {'; '.join(map(facts.words.place, cameras))}.")
    for each in unreadable_in(vehicle.trajectory):
        where = f"{facts.words.place(each.camera)}, {facts.words.span(each.span)}"
        yield Paragraph(f"Could not be read: {where}. {facts.without_folders(each.reason)}")


def wanted_section(facts: CaseFacts, vehicle: Vehicle) -> Iterator[Block]:
    ended = vehicle.trajectory.ended
    yield Heading("Footage still to ask for")
    if not ended or not ended.wanted:
        yield Paragraph("The search named none.")
        return
    yield Paragraph(
        "These cameras have no footage in the case for times when the vehicle may have passed. "
        "Recorders overwrite themselves, so ask soon."
    )
    rows = tuple(
        (facts.words.camera(each.camera), facts.words.span(each.span), percent(each.probability))
        for each in ended.wanted
    )
    yield Table(
        ("Camera", "Time to ask for", "Estimated chance that it passed"), (58, 66, 50), rows
    )


def _row(facts: CaseFacts, camera: CameraCoverage, period: Span) -> tuple[Cell, ...]:
    sampled = (
        f"{count(camera.sampled_frames, 'frame')}\nlongest gap {duration(camera.longest_gap_s)}"
        if camera.sampled_frames
        else "–"
    )
    seconds = [camera.seconds(state) for state in Covered if state is not Covered.SAMPLED]
    others = (duration(each) if each >= 0.05 else "–" for each in seconds)
    return facts.words.camera(camera.camera), _strip(camera, period), sampled, *others


def _strip(camera: CameraCoverage, period: Span) -> Drawing:
    def x(time_s: float) -> float:
        return (time_s - period.start_s) / (period.end_s - period.start_s) * _STRIP_MM[0]

    shapes: list[Shape] = []
    for each in camera.stretches:
        ticks = {round(x(time_s) / _TICK_MM) * _TICK_MM for time_s in each.frames_s}
        shapes += _swatch(each.state, x(each.span.start_s), x(each.span.end_s), sorted(ticks))
    return Drawing(*_STRIP_MM, tuple(shapes), "What was examined across the period")


def _swatch(state: Covered, left: float, right: float, ticks: list[float]) -> Iterator[Shape]:
    top, height = 0.4, _STRIP_MM[1] - 0.8
    if state is Covered.NO_FOOTAGE:
        yield Outline(left, top + height / 2, ((0, 0), (right - left, 0)), MUTED, dash=(0.3, 0.5))
        return
    yield rectangle(left, top, right - left, height, _FILLS[state])
    yield from (rule(left, y, right - left, FAINT, 0.15) for y in (top, top + height))
    if state is Covered.SAMPLED:
        tick = (0, height / 2), (0, height)  # short, so that many never look like a sweep
        yield from (Outline(x, top, tick, _TICK_COLOUR, width=_TICK_MM) for x in ticks)


def _key(setter: Typesetter) -> Drawing:
    shapes: list[Shape] = []
    x, style = 1.5, Style(7, MUTED)
    for state in Covered:
        name = setter.line(9.5, _STRIP_MM[1] / 2, state.capitalize(), style)
        shapes += moved([*_swatch(state, 0, 8, [1, 3, 6.5]), name], x, 0)
        x += setter.width(name.text, style) + 16
    return Drawing(TEXT_WIDTH_MM, _STRIP_MM[1], tuple(shapes), "Key to the strips")
