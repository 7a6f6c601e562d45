"""What should make the analyst look again: doubtful hits, stale searches and unchecked clocks."""

from functools import partial

from tracer_core.model.concerns import Concern, concerns_about
from tracer_core.model.events import Event, SearchEnded
from tracer_core.model.route import Waypoint
from tracer_core.model.trajectory import Trajectory
from tracer_core.workflow.details import hash_sources
from tracer_core.workflow.stale import stale_searches
from tracer_gui.session.background import Background
from tracer_gui.session.clerk import Clerk
from tracer_gui.session.search_run import SearchRun
from tracer_gui.state import wording
from tracer_gui.state.notifier import Notifier


class Checks:
    """All of the search on show. When any search ends, the files that it cites are hashed."""

    def __init__(self, clerk: Clerk, run: SearchRun, background: Background) -> None:
        self.changed: Notifier[()] = Notifier()
        self._clerk, self._searches, self._background = clerk, clerk.searches, background
        self._stale: dict[int, str] = {}
        self._unchecked: dict[tuple[Trajectory, int], tuple[str, ...]] = {}
        self._concerns: tuple[object, dict[int, list[Concern]]] = None, {}
        clerk.writer.request(
            partial(stale_searches, clerk.investigation), self._found_stale, clerk.on_error
        )
        run.happened.listen(self._on_event)
        self._searches.changed.listen(self._look_up_clocks)
        self._look_up_clocks()

    @property
    def stale_reason(self) -> str:
        shown = self._searches.shown
        return self._stale.get(shown.query.id, "") if shown else ""

    @property
    def unchecked_clocks(self) -> tuple[str, ...]:
        """At the ends of a trail that ran out, unless the search has allowed for them already."""
        shown = self._searches.shown
        if shown is None or shown.scope.doubt_clocks:
            return ()
        return self._unchecked.get((shown, len(shown.events)), ())

    def concerns(self, waypoint: Waypoint) -> list[Concern]:
        shown, every = self._searches.shown, self._searches.all
        if shown is None or waypoint.hit is None:
            return []
        state = shown, [(len(t.events) - len(t.rounds), len(t.decisions)) for t in every]
        if state != self._concerns[0]:
            case = self._clerk.investigation.case
            self._concerns = state, concerns_about(shown, every, case.map, case.clocks)
        return self._concerns[1].get(waypoint.hit.candidate.id, [])

    def _found_stale(self, reasons: dict[int, str]) -> None:
        self._stale = reasons
        self.changed.notify()

    def _look_up_clocks(self) -> None:
        shown, clerk = self._searches.shown, self._clerk
        if shown is None or not wording.ran_to_its_end(shown):
            return
        if (key := (shown, len(shown.events))) not in self._unchecked:
            self._unchecked[key] = ()
            work = partial(clerk.investigation.unchecked_clocks, shown.query.id)
            clerk.writer.request(work, partial(self._found_clocks, key), clerk.on_error)

    def _found_clocks(self, key: tuple[Trajectory, int], cameras: tuple[str, ...]) -> None:
        self._unchecked[key] = cameras
        self.changed.notify()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, SearchEnded):
            work = partial(hash_sources, self._clerk.investigation)
            self._background.run(work, lambda _: None, self._clerk.on_error)
