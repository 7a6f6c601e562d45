"""Confirming and rejecting hits, and undoing that. A review shows once the case holds it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tracer_core.model.events import Candidate, Sighting
from tracer_core.model.review import Review, ReviewState
from tracer_core.model.trajectory import Hit, Trajectory
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import review_hit
from tracer_gui.session.background import InOrder, OnError
from tracer_gui.state.notifier import Notifier
from tracer_gui.state.searches import Searches


@dataclass(frozen=True, eq=False)
class _Change:
    trajectory: Trajectory
    candidate: Candidate
    before: ReviewState
    after: ReviewState


class Reviewing:
    def __init__(
        self,
        investigation: Investigation,
        searches: Searches,
        writer: InOrder,
        view: Callable[[Trajectory, Sighting], None],
        on_error: OnError,
    ) -> None:
        self.changed: Notifier[()] = Notifier()
        self._investigation = investigation
        self._searches = searches
        self._writer = writer
        self._view = view
        self._on_error = on_error
        self._made: list[_Change] = []
        self._unsaved: list[_Change] = []

    @property
    def hit(self) -> Hit | None:
        """None while a runner-up is on screen, or the verdict would be on another vehicle."""
        waypoint = self._searches.selected_waypoint
        return waypoint.hit if waypoint and waypoint.sighting == self._searches.selected else None

    @property
    def can_undo(self) -> bool:
        return bool(self._made)

    def toggle(self, state: ReviewState) -> None:
        """The same verdict a second time makes the hit proposed again."""
        trajectory, hit = self._searches.shown, self.hit
        if trajectory and hit:
            before = self._state_once_saved(trajectory, hit)
            after = ReviewState.PROPOSED if before is state else state
            self._made.append(_Change(trajectory, hit.candidate, before, after))
            self._save(self._made[-1])

    def undo(self) -> None:
        if self._made:
            last = self._made.pop()
            self._save(_Change(last.trajectory, last.candidate, last.after, last.before))

    def _state_once_saved(self, trajectory: Trajectory, hit: Hit) -> ReviewState:
        """Keys can come faster than a network drive writes."""
        for change in reversed(self._unsaved):
            if change.trajectory is trajectory and change.candidate.id == hit.candidate.id:
                return change.after
        return hit.state

    def _save(self, change: _Change) -> None:
        def saved(review: Review) -> None:
            self._unsaved.remove(change)
            self._searches.apply(change.trajectory, review)
            self.changed.notify()

        def failed(message: str) -> None:
            self._unsaved.remove(change)
            self._made = [each for each in self._made if each is not change]
            self.changed.notify()
            self._on_error(f"The review was not saved. {message}")

        self._unsaved.append(change)
        self._view(change.trajectory, change.candidate.sighting)
        query, candidate = change.trajectory.query.id, change.candidate.id
        work = partial(review_hit, self._investigation, query, candidate, change.after)
        self._writer.request(work, saved, failed)
