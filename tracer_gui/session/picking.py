"""Choosing the vehicle to follow: by a click, a drawn box or the keyboard."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tracer_core.model.detections import Detections
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_gui.session.background import Background, NewestOnly
from tracer_gui.session.clerk import Clerk
from tracer_gui.session.readiness import Readiness
from tracer_gui.session.search_run import SearchRun
from tracer_gui.state.notifier import Notifier

NOTHING_THERE = "No vehicle was recognised there. Drag a box around it to pick it anyway."
NOTHING_IN_FRAME = "No vehicle was recognised in this frame. Drag a box around one to follow it."
NO_VIDEO = "The footage is not available, so no search can start."
_HOW_TO_ADD = "Click the vehicle, or drag a box, to add it to the route. Press I to cancel."
NOT_READY = "Tracer cannot recognise vehicles yet. Drag a box around it."
ALREADY_SEARCHING = "A search is under way. Stop it (Esc) before you follow another vehicle."


@dataclass(frozen=True)
class Marked:
    """A vehicle pointed out, and not yet followed."""

    moment: Moment
    box: Box
    caption: str


class Picking:
    """While `adding`, the vehicle picked is `added` to the route on show, and not followed."""

    def __init__(
        self, clerk: Clerk, readiness: Readiness, run: SearchRun, background: Background
    ) -> None:
        self.changed: Notifier[()] = Notifier()
        self.added: Notifier[Moment, Box] = Notifier()
        self.adding = False
        self.marked: Marked | None = None
        self._investigation, self._searches = clerk.investigation, clerk.searches
        self._advise, self._on_error = clerk.advise, clerk.on_error
        self._readiness = readiness
        self._run = run
        self._background = background
        self._worker = NewestOnly(background)
        self._asked: Moment | None = None
        self._found: tuple[Moment, Detections] | None = None

    @property
    def purpose(self) -> str:
        return "add it to the route" if self.adding else "follow"

    def set_adding(self, adding: bool) -> None:
        if adding != self.adding:
            self.adding = adding
            self._on_error(_HOW_TO_ADD if adding else "")  # it has to stay on screen
            self.mark(None)

    def vehicles_in(self, moment: Moment) -> Detections | None:
        """What is known already. `look_at` finds out."""
        return self._found[1] if self._found and self._found[0] == moment else None

    def look_at(self, moment: Moment) -> None:
        if self._readiness.device and not self._searches.busy and moment != self._asked:
            self._detect(moment, self.changed.notify)

    def mark(self, marked: Marked | None) -> None:
        self.marked = marked
        self.changed.notify()

    def marked_in(self, moment: Moment) -> Marked | None:
        return self.marked if self.marked and self.marked.moment == moment else None

    def mark_next(self, moment: Moment) -> None:
        """Point out the frame's vehicles one after another, from left to right."""
        if self.adding:
            self._detect_now(moment, partial(self._mark_next_found, moment))
        elif self._may_start():
            self._run.stop()  # a choice that waits for the models gives way to this one
            self._readiness.when_ready(
                partial(self._detect, moment, partial(self._mark_next_found, moment))
            )

    def follow_at(self, moment: Moment, x: float, y: float) -> None:
        known, marked = self.vehicles_in(moment), self.marked_in(moment)

        def choose_box() -> Box | None:
            vehicles = self._investigation.vehicles_in(moment) if known is None else known
            if box := vehicles.box_at(x, y):
                return box
            if marked and marked.box.contains(x, y):
                return marked.box
            self._background.post(partial(self._advise, NOTHING_THERE))
            return None

        if self.adding:
            self._detect_now(moment, partial(self._add_at, moment, x, y))
        elif self._may_start():
            self._run.start(moment, choose_box)

    def follow_box(self, moment: Moment, box: Box) -> None:
        if self.adding:
            self.set_adding(False)
            self.added.notify(moment, box)
        elif self._may_start():
            self._run.start(moment, lambda: box)

    def _add_at(self, moment: Moment, x: float, y: float) -> None:
        vehicles = self.vehicles_in(moment)
        if not (box := vehicles.box_at(x, y) if vehicles else None):
            self._advise(NOTHING_THERE)
        elif self.adding:
            self.follow_box(moment, box)

    def _detect_now(self, moment: Moment, then: Callable[[], None]) -> None:
        if self._readiness.device:
            self._detect(moment, then)
        else:
            self._advise(NOT_READY)

    def _may_start(self) -> bool:
        if self._investigation.site_problem:
            self._advise(NO_VIDEO)
        elif self._run.under_way:
            self._advise(ALREADY_SEARCHING)
        else:
            return True
        return False

    def _detect(self, moment: Moment, then: Callable[[], None]) -> None:
        def found(vehicles: Detections) -> None:
            self._found = (moment, vehicles)
            then()

        self._asked = moment
        if (known := self.vehicles_in(moment)) is not None:
            self._worker.drop_answers()
            found(known)
        else:
            work = partial(self._investigation.vehicles_in, moment)
            self._worker.request(work, found, self._on_error)

    def _mark_next_found(self, moment: Moment) -> None:
        vehicles = self.vehicles_in(moment)
        if not vehicles:
            self._advise(NOTHING_IN_FRAME)
            return
        boxes = sorted(vehicles.every_box(), key=lambda box: box.centre)
        last = self.marked_in(moment)
        place = boxes.index(last.box) + 1 if last and last.box in boxes else 0
        box = boxes[place % len(boxes)]
        self.mark(Marked(moment, box, f"Press Enter to {self.purpose}"))
