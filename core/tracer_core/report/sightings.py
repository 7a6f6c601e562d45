"""A vehicle's sightings, and the other vehicles that were weighed against them."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from tracer_core.model.clock import is_timed_by_hits
from tracer_core.model.clock_words import duration, recorder_time
from tracer_core.model.events import Candidate
from tracer_core.model.evidence import BASES, evidence_for
from tracer_core.model.review import Note
from tracer_core.model.route import Leg, Waypoint, closest_of
from tracer_core.model.trajectory import Hit
from tracer_core.model.wording import count, likeness
from tracer_core.report.direction import isolated
from tracer_core.report.document import (
    Block,
    Card,
    Cell,
    Facts,
    Gallery,
    Heading,
    Notice,
    Paragraph,
    Picture,
    Table,
)
from tracer_core.report.facts import CaseFacts, Vehicle
from tracer_core.report.pictures import close_up, frame_picture
from tracer_core.report.words import TAGS, leg_name

Fact = tuple[str, str]
_RUNNERS_UP_SHOWN = 3  # for each hit; the rest are counted
_PICTURE_THREADS = 2
_ROUTE_TITLES = ("No.", "Corrected time", "Camera", "Since the one before", "Review")


class Sightings:
    """`on_card` is called for each sighting set out, which is where the time goes."""

    def __init__(self, facts: CaseFacts, vehicle: Vehicle, on_card: Callable[[], None]) -> None:
        self._facts, self._vehicle, self._on_card = facts, vehicle, on_card
        self._words, self._trajectory = facts.words, vehicle.trajectory
        self._first_close_up = close_up(vehicle.trajectory.query.sighting.crop_jpeg, "At the start")

    def route(self) -> Table:
        moves = ["–", *map(self._move, self._vehicle.legs)]
        rows: list[tuple[Cell, ...]] = [
            (each.badge.text, *self._when_and_where(each), move, TAGS[each.state])
            for each, move in zip(self._vehicle.route, moves, strict=True)
        ]
        return Table(_ROUTE_TITLES, (9, 56, 44, 37, 28), tuple(rows))

    def established(self) -> Iterator[Block]:
        yield Heading("The starting point and the confirmed sightings")
        yield from self._cards(self._vehicle.established)

    def unconfirmed(self) -> Iterator[Block]:
        if open_ones := [each for each in self._vehicle.route if not each.is_established]:
            yield Heading("Proposals that are not confirmed")
            yield Notice(
                "The analyst has not reviewed these, or is unsure of them. "
                "Any of them may show another vehicle."
            )
            yield from self._cards(open_ones)

    def rejected(self) -> Iterator[Block]:
        yield Heading("Rejected hits")
        if not self._vehicle.rejected:
            yield Paragraph("The analyst rejected none.")
            return
        yield Paragraph("The analyst found that these show other vehicles.")
        rows = tuple(
            (each.badge.text, *self._when_and_where(each), self._rejection(each))
            for each in self._vehicle.rejected
        )
        yield Table(("No.", "Corrected time", "Camera", "Review"), (9, 56, 39, 70), rows)
        rejected = self._vehicle.rejected
        yield self._gallery((f"Hit {w.number}", w.hit.candidate) for w in rejected if w.hit)

    def runners_up(self) -> Iterator[Block]:
        others, left_out = self._others()
        yield Heading("Runners-up")
        if not others:
            yield Paragraph("The search recorded no other vehicle as a close alternative.")
            return
        more = f" The case holds {count(left_out, 'less likely one')} too." if left_out else ""
        yield Paragraph(
            f"The search also weighed these vehicles, and left them off the route.{more}"
        )
        yield self._gallery(others)

    def note(self, note: Note) -> str:
        return f"“{isolated(note.text)}” ({self._words.signed(note.who, note.when_s)})"

    def _move(self, leg: Leg) -> str:
        source, target = leg.source.moment, leg.target.moment
        taken = duration(target.time_s - source.time_s)
        if is_timed_by_hits(source.camera, target.camera, self._facts.clocks):
            taken += " by an estimated clock"
        return f"{taken}, {leg_name(leg)} leg"

    def _when_and_where(self, waypoint: Waypoint) -> tuple[str, str]:
        moment = waypoint.moment
        return self._words.instant(moment.time_s), self._words.camera(moment.camera)

    def _cards(self, waypoints: Iterable[Waypoint]) -> list[Card]:
        with ThreadPoolExecutor(_PICTURE_THREADS) as pool:
            return list(pool.map(self._card, waypoints))

    def _card(self, waypoint: Waypoint) -> Card:
        self._on_card()
        moment, plate = waypoint.moment, self._vehicle.plate_at(waypoint)
        recording, colour = self._facts.sources[moment.recording], self._trajectory.colour
        close_ups = (
            close_up(waypoint.sighting.crop_jpeg, "The vehicle here"),
            close_up(plate.crop_jpeg, "Its plate") if plate else None,
            self._first_close_up if waypoint.hit else None,
        )
        return Card(
            self._words.title(waypoint),
            TAGS[waypoint.state],
            frame_picture(waypoint, recording, self._facts.masking, colour),
            tuple(filter(None, close_ups)),
            Facts((*self._provenance(waypoint), *self._judgement(waypoint))),
        )

    def _provenance(self, waypoint: Waypoint) -> Iterator[Fact]:
        facts, moment = self._facts, waypoint.moment
        clock, exhibit = facts.clocks[moment.camera], facts.sources[moment.recording].exhibit
        minutes, seconds = divmod(round(facts.seconds_into_file(moment), 3), 60)
        yield "Corrected time", self._words.instant(moment.time_s, tenths=True)
        yield "Recorder’s time", recorder_time(clock, moment.time_s, facts.map.timezone)
        yield "Camera ID", moment.camera
        file = isolated(facts.sources[moment.recording].file_name)
        yield "Source file", f"{file}, exhibit {isolated(exhibit)}" if exhibit else file
        place = f"{minutes:.0f}:{seconds:06.3f} into the file, timestamp {moment.pts}"
        number = "" if moment.frame is None else f"\nNumber {moment.frame}, counting from 0"
        yield "Frame", place + number

    def _judgement(self, waypoint: Waypoint) -> Iterator[Fact]:
        facts, hit, plate = self._facts, waypoint.hit, self._vehicle.plate_at(waypoint)
        if hit is None:
            yield "Review", "The analyst chose this vehicle as the one to follow."
            yield "Plate", f"Reads {plate.text}." if plate and plate.text else "Not read."
            return
        yield from self._review(hit)
        evidence = evidence_for(self._trajectory, hit, facts.map, facts.clocks)
        yield from ((each.topic, each.text) for each in evidence)
        yield from (("CONCERN", each.text) for each in self._vehicle.concerns_at(waypoint))
        yield from (("Note", self.note(each)) for each in self._vehicle.notes_on(waypoint))

    def _review(self, hit: Hit) -> Iterator[Fact]:
        if added := hit.added:
            how = "By hand" if hit.candidate.is_by_hand else "From the runners-up"
            yield "Added", f"{how}, by {self._words.signed(added.who, added.when_s)}"
        if (review := hit.review) is None:
            yield "Review", "Not reviewed by the analyst."
            return
        signed = self._words.signed(review.who, review.when_s)
        yield "Review", f"{review.state.capitalize()}: {signed}"
        if review.basis:
            yield "Basis", BASES[review.basis].capitalize()

    def _rejection(self, waypoint: Waypoint) -> str:
        assert waypoint.hit is not None
        source = [row for row in self._provenance(waypoint) if row[0] in ("Source file", "Frame")]
        lines = [text for _, text in (*self._review(waypoint.hit), *source)]
        return "\n".join([*lines, *map(self.note, self._vehicle.notes_on(waypoint))])

    def _others(self) -> tuple[list[tuple[str, Candidate]], int]:
        """Each with the part that it played, and how many more there are."""
        trajectory = self._trajectory
        waypoints = sorted((*self._vehicle.route, *self._vehicle.rejected), key=lambda w: w.number)
        withdrawn = [c for c in trajectory.candidates.values() if trajectory.was_proposed(c.id)]
        groups = [(f"Runner-up to hit {each.number}", each.runners_up) for each in waypoints]
        groups.append(("Fell short of a hit", closest_of(trajectory)))
        hits = {each.hit.candidate.id for each in waypoints if each.hit}
        shown = {c.id: ("Proposed, then withdrawn", c) for c in withdrawn if c.id not in hits}
        for part, candidates in groups:
            for each in [c for c in candidates if c.id not in hits][:_RUNNERS_UP_SHOWN]:
                shown.setdefault(each.id, (part, each))
        every = {each.id for _, candidates in groups for each in candidates}
        return list(shown.values()), len(every - hits - shown.keys())

    def _gallery(self, others: Iterable[tuple[str, Candidate]]) -> Gallery:
        return Gallery(tuple(self._bystander(part, candidate) for part, candidate in others))

    def _bystander(self, part: str, candidate: Candidate) -> Picture:
        """Another person's vehicle: its colour shows, and not its plate or who is in it."""
        moment, blur = candidate.sighting.moment, not self._facts.masking.unaltered
        lines = [part, self._words.camera(moment.camera), self._words.time(moment.time_s)]
        if not candidate.is_by_hand:
            lines[-1] += f", {likeness(candidate)}"
        caption = "\n".join(lines)
        return close_up(candidate.sighting.crop_jpeg, caption, blur) or Picture(b"", 4, caption)
