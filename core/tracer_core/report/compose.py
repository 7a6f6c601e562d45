"""The report: its first page, and the order of all that follows."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count as counter

from tracer_core.model.clock import ClockMethod
from tracer_core.model.evidence import BASES
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.review import ReviewState
from tracer_core.model.route import Waypoint
from tracer_core.model.wording import count
from tracer_core.report.coverage_section import coverage_section, wanted_section
from tracer_core.report.direction import isolated
from tracer_core.report.document import (
    Block,
    Bullets,
    Contents,
    Document,
    Facts,
    Heading,
    Notice,
    Paragraph,
    Table,
    Tone,
)
from tracer_core.report.facts import CaseFacts, Vehicle
from tracer_core.report.method import limits_chapter, method_chapter, search_section, search_state
from tracer_core.report.provenance import NOT_STATED, log_chapter, lookups_chapter, sources_chapter
from tracer_core.report.route_map import map_with_key
from tracer_core.report.sightings import Sightings

TITLE = "Vehicle tracking report"
_COUNTED = {
    "Confirmed": ReviewState.CONFIRMED,
    "Not reviewed": ReviewState.PROPOSED,
    "Unsure": ReviewState.UNSURE,
    "Rejected": ReviewState.REJECTED,
}


def compose(facts: CaseFacts, on_progress: OnProgress, is_preview: bool = False) -> Document:
    done, cards = counter(), len(facts.sightings)

    def on_card() -> None:
        on_progress(Progress("Setting out the sightings", next(done) / cards))

    blocks = [*_first_page(facts)]
    for vehicle in facts.vehicles:
        blocks += _vehicle_chapter(facts, vehicle, on_card)
    blocks += [*lookups_chapter(facts), *limits_chapter(), *method_chapter(facts)]
    blocks += [*sources_chapter(facts), *log_chapter(facts)]
    number = facts.details.number
    case = f"Case {isolated(number)}" if number else facts.file_name
    marks = ["PREVIEW"] * is_preview + ["UNMASKED PICTURES"] * facts.masking.unaltered
    header = filter(None, [*marks, TITLE, case, isolated(facts.details.organisation)])
    return Document(TITLE, case, " · ".join(header), f"Log head {facts.log_head}", tuple(blocks))


def _first_page(facts: CaseFacts) -> Iterator[Block]:
    details = facts.details
    given = {
        "Case number": details.number,
        "Organisation": details.organisation,
        "Analyst": details.analyst,
        "Requested by": details.requester,
        "Purpose": details.purpose,
        "Authority": details.authority,
    }
    rows = [(name, value or NOT_STATED) for name, value in given.items()]
    made = f"{facts.words.instant(facts.when_s)}, under the account {isolated(facts.who)}"
    yield Facts((*rows, ("Cameras", f"{len(facts.map.cameras):,}"), ("Made", made)))
    yield Heading("Summary", 1)
    yield from _summary(facts)
    yield from map(Notice, _cautions(facts))
    yield _masking(facts)
    yield Contents()


def _summary(facts: CaseFacts) -> Iterator[Block]:
    if not facts.vehicles:
        yield Paragraph("No vehicle has been followed in this case.")
        return
    yield Bullets(tuple(_finding(facts, each) for each in facts.vehicles))
    rows = tuple(
        (
            each.trajectory.name,
            *(str(len(each.in_state(state))) for state in _COUNTED.values()),
            search_state(each.trajectory),
        )
        for each in facts.vehicles
    )
    yield Table(("Vehicle", *_COUNTED, "Search"), (46, 19, 22, 15, 17, 55), rows)
    if facts.left_out:
        yield Paragraph(
            f"This report leaves out {count(facts.left_out, 'other vehicle')} of the case."
        )


def _finding(facts: CaseFacts, vehicle: Vehicle) -> str:
    """It rests on what the analyst stands by, and on nothing that was only proposed."""

    def seen(waypoint: Waypoint) -> str:
        moment = waypoint.moment
        return f"at {facts.words.place(moment.camera)} on {facts.words.instant(moment.time_s)}"

    name, established = isolated(vehicle.trajectory.name), vehicle.established
    if len(established) == 1:
        return f"{name} was marked {seen(established[0])}. No other sighting is confirmed."
    reviews = (each.hit.review for each in established if each.hit and each.hit.review)
    bases = Counter(BASES[each.basis] for each in reviews if each.basis)
    grounds = "; ".join(f"{number} on {basis}" for basis, number in bases.items())
    return (
        f"{name}: the analyst confirmed {count(len(established) - 1, 'sighting')} ({grounds}). "
        f"Counting the starting point, the earliest is {seen(established[0])}, and the latest "
        f"{seen(established[-1])}."
    )


def _cautions(facts: CaseFacts) -> Iterator[str]:
    if not facts.is_logged:
        yield "The case file was read-only, so its log has no entry for this report."
    if facts.unconfirmed:
        yield (
            f"Not confirmed: {count(facts.unconfirmed, 'hit')}. What the program proposed and the "
            "analyst has not confirmed is marked, is set out apart, and is no finding."
        )
    if flagged := sum(
        bool(each.concerns_at(w)) for each in facts.vehicles for w in each.established
    ):
        yield f"Confirmed, but with a concern noted beside it: {count(flagged, 'sighting')}."
    cameras = {waypoint.moment.camera for _, waypoint in facts.sightings}
    if unchecked := sum(facts.clocks[id_].method is ClockMethod.UNCHECKED for id_ in cameras):
        yield (
            f"Clocks not checked: {unchecked} of {count(len(cameras), 'camera')} with a sighting. "
            "Times there are the recorder’s own, and may be wrong."
        )
    if estimated := sum(facts.clocks[id_].method is ClockMethod.FROM_HITS for id_ in cameras):
        yield (
            f"Clocks estimated from confirmed hits: {estimated} of {count(len(cameras), 'camera')} "
            "with a sighting. Times there were set to fit a route. That they fit, and that no "
            "speed is impossible, is no evidence for any sighting."
        )


def _masking(facts: CaseFacts) -> Notice:
    if facts.masking.unaltered:
        return Notice(
            "The analyst chose not to mask the pictures, and the case’s log records that. "
            "They may show people and vehicles that have nothing to do with the case."
        )
    text = (
        "To protect bystanders, everything outside the followed vehicle’s box is blurred beyond "
        "recovery, and so are rejected vehicles and runners-up. What is inside the box is shown."
    )
    if areas := [
        f"{facts.words.place(area.camera)}, from pixel {area.box.x1:.0f}, {area.box.y1:.0f} "
        f"to {area.box.x2:.0f}, {area.box.y2:.0f}"
        for area in facts.masking.unmasked
    ]:
        text += f" As a logged choice, the analyst also unmasked: {'; '.join(areas)}."
    return Notice(text, Tone.PLAIN)


def _vehicle_chapter(
    facts: CaseFacts, vehicle: Vehicle, on_card: Callable[[], None]
) -> Iterator[Block]:
    trajectory, sightings = vehicle.trajectory, Sightings(facts, vehicle, on_card)
    title, name = f"Vehicle {trajectory.query.id}", trajectory.name
    yield Heading(title if name == title else f"{title}: {isolated(name)}", 1, new_page=True)
    if vehicle.stale:
        yield Notice(f"This search is out of date. {vehicle.stale}")
    yield map_with_key(facts, vehicle)
    cameras = dict.fromkeys(each.moment.camera for each in vehicle.route)
    if unplaced := [facts.words.place(id_) for id_ in cameras if id_ in facts.layout.unplaced]:
        yield Paragraph(
            f"With no known position, and so only arranged on the map: {'; '.join(unplaced)}.", True
        )
    yield sightings.route()
    if notes := [sightings.note(each) for each in trajectory.notes if each.candidate is None]:
        yield from (Heading("The analyst’s notes"), Bullets(tuple(notes)))
    yield from sightings.established()
    yield from sightings.unconfirmed()
    yield from sightings.rejected()
    yield from sightings.runners_up()
    yield from coverage_section(facts, vehicle)
    yield from wanted_section(facts, vehicle)
    yield from search_section(facts, vehicle)
