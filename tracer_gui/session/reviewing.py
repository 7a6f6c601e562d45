"""The analyst's decisions about the search on show. Each shows once the case holds it."""

from collections.abc import Callable
from functools import partial

from tracer_core.model.events import Candidate, Sighting
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_core.model.review import Basis, Decision, HitAdded, Review, ReviewState, Undo
from tracer_core.model.route import Waypoint
from tracer_core.model.trajectory import Hit, Trajectory
from tracer_core.workflow import review
from tracer_core.workflow.investigation import Investigation
from tracer_gui.session.clerk import Clerk
from tracer_gui.session.replanning import Replanning
from tracer_gui.state import decisions
from tracer_gui.state.notifier import Notifier
from tracer_gui.state.views import View, Views

_ALL_REVIEWED = "No other hit is waiting for a verdict."


def _toggled(
    investigation: Investigation, query: int, id_: int, state: ReviewState, basis: Basis | None
) -> Review:
    """Asks the case how the hit stands, since keys can come faster than a network drive writes."""
    hits = investigation.case.trajectory(query, rounds=False).hits
    last = next((hit.review for hit in hits if hit.candidate.id == id_), None)
    if last and (last.state, last.basis) == (state, basis):
        state, basis = ReviewState.PROPOSED, None
    return review.review_hit(investigation, query, id_, state, basis)


class Reviewing:
    def __init__(
        self, clerk: Clerk, replanning: Replanning, views: Views, view: Callable[[Sighting], None]
    ) -> None:
        self.changed: Notifier[()] = Notifier()
        self._clerk, self._searches = clerk, clerk.searches
        self._replanning, self._views, self._view = replanning, views, view
        self._unsaved: list[int | None] = []  # the candidate that each decision is about

    @property
    def hit(self) -> Hit | None:
        """None while a runner-up is on screen, or the verdict would be on another vehicle."""
        waypoint, searches = self._searches.selected_waypoint, self._searches
        if searches.replayed is None and waypoint and waypoint.sighting == searches.selected:
            return waypoint.hit
        return None

    @property
    def runner_up(self) -> Candidate | None:
        is_other = self.hit is None and self._searches.replayed is None
        return self._searches.selected_candidate if is_other else None

    @property
    def can_undo(self) -> bool:
        shown = self._searches.shown
        return shown is not None and bool(self._unsaved or shown.standing)

    @property
    def next_unreviewed(self) -> Waypoint | None:
        """After the selected hit, going round to the start."""
        waypoints, selected = self._searches.waypoints, self._searches.selected_waypoint
        place = waypoints.index(selected) + 1 if selected else 0
        return next(
            (
                each
                for each in waypoints[place:] + waypoints[:place]
                if each.hit
                and each.state is ReviewState.PROPOSED
                and each.hit.candidate.id not in self._unsaved
            ),
            None,
        )

    def view_next_unreviewed(self) -> None:
        if waypoint := self.next_unreviewed:
            self._view(waypoint.sighting)
        else:
            self._clerk.advise(_ALL_REVIEWED)

    def toggle(self, state: ReviewState, basis: Basis | None = None) -> None:
        """The same verdict a second time makes the hit proposed again.

        The Review view then moves on, except from a rejection, whose runners-up are at hand.
        """
        if (hit := self.hit) is None:
            return
        self._decide(_toggled, hit.candidate.id, state, basis, about=hit.candidate.id)
        moves_on = hit.state is ReviewState.PROPOSED and state is not ReviewState.REJECTED
        onward = self.next_unreviewed if moves_on and self._views.current is View.REVIEW else None
        self._view(onward.sighting if onward else hit.candidate.sighting)

    def choose_runner_up(self) -> None:
        if candidate := self.runner_up:
            waypoint = self._searches.selected_waypoint
            replaces = waypoint.hit.candidate.id if waypoint and waypoint.hit else None
            self._decide(review.choose_runner_up, candidate.id, replaces)

    def add_sighting(self, moment: Moment, box: Box) -> None:
        self._decide(review.add_sighting, moment, box)

    def undo(self, place: int | None = None) -> None:
        """The decision at that place in the log, or else the latest."""
        self._decide(review.undo, place)

    def add_note(self, trajectory: Trajectory, candidate: int | None, text: str) -> None:
        self._decide(review.add_note, candidate, text, trajectory=trajectory)

    def label(self, trajectory: Trajectory, name: str, colour: str) -> None:
        self._decide(review.label_vehicle, name, colour, trajectory=trajectory)

    def _decide(
        self,
        decide: Callable[..., Decision],
        *arguments: object,
        about: int | None = None,
        trajectory: Trajectory | None = None,
    ) -> None:
        if (subject := trajectory or self._searches.shown) is None:
            return

        def saved(decision: Decision) -> None:
            self._unsaved.remove(about)
            self._show_outcome(subject, decision)
            self._replanning.after_decision(subject)
            self.changed.notify()

        def failed(message: str) -> None:
            self._unsaved.remove(about)
            self.changed.notify()
            self._clerk.on_error(f"That was not saved. {message}")

        self._unsaved.append(about)
        self._replanning.before_decision(subject)
        work = partial(decide, self._clerk.investigation, subject.query.id, *arguments)
        self._clerk.log(subject, work, saved, failed)
        self.changed.notify()

    def _show_outcome(self, trajectory: Trajectory, decision: Decision) -> None:
        concerned: set[int | None] = set()
        if isinstance(decision, HitAdded):
            concerned = {decision.candidate.id}
        elif isinstance(decision, Undo):
            undone = trajectory.decisions[decision.decision]
            concerned = decisions.candidates_of(undone)
            self._clerk.advise(f"Undone: {decisions.describe(undone, None)}")
        if trajectory is self._searches.shown and not self._unsaved:
            for each in self._searches.waypoints:
                if each.hit and each.hit.candidate.id in concerned:
                    self._view(each.sighting)
