"""Having a search go on by itself when a decision changes the ground under it."""

from tracer_core.model.events import Event, SearchEnded
from tracer_core.model.route import Premises
from tracer_core.model.trajectory import Trajectory
from tracer_core.search.policy import DEFAULT_POLICY
from tracer_gui.session.clerk import Clerk
from tracer_gui.session.search_run import SearchRun
from tracer_gui.state.decisions import awaited_hit

_NO_FOOTAGE = "Saved. Without the footage, the route cannot be searched again from there."
_OTHER_METHOD = "Saved. Only the standard method can search again from there."


class Replanning:
    def __init__(self, clerk: Clerk, run: SearchRun) -> None:
        self._clerk, self._run = clerk, run
        self._planned_on: dict[Trajectory, Premises] = {}
        self._answered: set[tuple[Trajectory, int]] = set()
        run.happened.listen(self._on_event)

    def before_decision(self, trajectory: Trajectory) -> None:
        self._planned_on.setdefault(trajectory, Premises.of(trajectory))

    def after_decision(self, trajectory: Trajectory) -> None:
        premises = Premises.of(trajectory)
        if self._is_newly_answered(trajectory) or premises != self._planned_on[trajectory]:
            self._planned_on[trajectory] = premises
            self._replan(trajectory)

    def _on_event(self, event: Event) -> None:
        """The analyst may have given the verdict before the search got to asking for it."""
        live = self._clerk.searches.live
        if isinstance(event, SearchEnded) and live and self._is_newly_answered(live):
            self._replan(live)

    def _is_newly_answered(self, trajectory: Trajectory) -> bool:
        hit = awaited_hit(trajectory)
        if hit is None or hit.review is None or (trajectory, hit.candidate.id) in self._answered:
            return False
        self._answered.add((trajectory, hit.candidate.id))
        return True

    def _replan(self, trajectory: Trajectory) -> None:
        if self._clerk.investigation.site_problem:
            self._clerk.advise(_NO_FOOTAGE)
        elif trajectory.query.policy != DEFAULT_POLICY:
            self._clerk.advise(_OTHER_METHOD)
        else:
            self._run.replan(trajectory)
