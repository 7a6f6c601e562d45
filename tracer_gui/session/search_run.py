"""Running one search at a time on a thread, and folding its events into the state."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

from tracer_core.model.control import SearchControl
from tracer_core.model.events import (
    CandidateWeighed,
    Event,
    RoundDone,
    SearchContinued,
    SearchStarted,
)
from tracer_core.model.picture import Box
from tracer_core.model.progress import OnProgress
from tracer_core.model.recording import Moment
from tracer_core.model.trajectory import Trajectory
from tracer_core.search.policy import DEFAULT_POLICY
from tracer_core.workflow.investigation import Investigation
from tracer_gui.session.background import Background, OnError
from tracer_gui.session.frames import crop_image
from tracer_gui.session.readiness import Readiness
from tracer_gui.state.choices import SearchChoices
from tracer_gui.state.notifier import Notifier
from tracer_gui.state.searches import Phase, Searches

_RATE_ROUNDS = 12  # more gives a steadier frame rate that is slower to follow a change

_Stream = Callable[[SearchControl, OnProgress], Iterable[Event]]


class SearchRun:
    """A search that still waits for the models is not `under_way`, and another may replace it.

    `is_replanning` says that the live search goes on by itself, and not at the analyst's word.
    """

    def __init__(
        self,
        investigation: Investigation,
        searches: Searches,
        readiness: Readiness,
        background: Background,
        on_error: OnError,
    ) -> None:
        self.happened: Notifier[Event] = Notifier()
        self.choices = SearchChoices()
        self._investigation = investigation
        self._searches = searches
        self._readiness = readiness
        self._background = background
        self._on_error = on_error
        self._control = SearchControl()
        self.under_way = False
        self.is_replanning = False
        self._to_replan: dict[Trajectory, None] = {}
        self._recent: deque[tuple[float, int]] = deque(maxlen=_RATE_ROUNDS)
        readiness.gave_up.listen(self._give_up)

    @property
    def frames_per_s(self) -> float | None:
        if self._searches.phase is not Phase.RUNNING or len(self._recent) < 2:
            return None
        (first_s, first_frames), (last_s, last_frames) = self._recent[0], self._recent[-1]
        return (last_frames - first_frames) / max(last_s - first_s, 1e-3)

    def start(self, moment: Moment, choose_box: Callable[[], Box | None]) -> None:
        """`choose_box` runs on the search's thread, and with None there is no search."""
        policy, scope = self.choices.policy, self.choices.scope

        def stream(control: SearchControl, on_progress: OnProgress) -> Iterable[Event]:
            if (box := choose_box()) is None:
                return ()
            control.raise_if_stopped()
            return self._investigation.follow(
                moment, box, control, on_progress, policy=policy, scope=scope
            )

        self._begin(stream, None)

    @property
    def can_go_on(self) -> bool:
        """Whether the search on show can be taken further now."""
        shown = self._searches.shown
        possible = not (self._searches.busy or self._investigation.site_problem)
        return possible and shown is not None and shown.query.policy == DEFAULT_POLICY

    @property
    def replan_is_due(self) -> bool:
        """As after a rejection made at the command line, or with the footage away."""
        hits = (each.hit for each in self._searches.waypoints if each.hit)
        return any(hit.is_outdated and hit.review is None for hit in hits)

    def go_on(self) -> None:
        if self.replan_is_due and self.can_go_on and self._searches.shown:
            self.replan(self._searches.shown)
        else:
            self.keep_looking()

    def keep_looking(self, sweep: bool = False, doubt_clocks: bool = False) -> None:
        if self.can_go_on and (shown := self._searches.shown):
            go_on = self._investigation.keep_looking
            self._begin(
                partial(go_on, shown.query.id, sweep=sweep, doubt_clocks=doubt_clocks), shown
            )

    def rerun(self) -> None:
        if (shown := self._searches.shown) and not self._searches.busy:
            self._begin(partial(self._investigation.rerun, shown.query.id), None)

    def replan(self, trajectory: Trajectory) -> None:
        """If that search is running, it stops first. If another is, this waits its turn."""
        self._to_replan[trajectory] = None
        if not self._searches.busy:
            self._replan_next()
        elif self._searches.live is trajectory:
            self._halt()

    def toggle_pause(self) -> None:
        self._recent.clear()
        if self._searches.phase is Phase.RUNNING:
            self._control.pause()
            self._searches.set_phase(Phase.PAUSED)
        elif self._searches.phase is Phase.PAUSED:
            self._control.resume()
            self._searches.set_phase(Phase.RUNNING)

    def step(self) -> None:
        if self._searches.phase in (Phase.RUNNING, Phase.PAUSED):
            self._control.step()
            self._searches.set_phase(Phase.PAUSED)

    def step_hop(self) -> None:
        if self._searches.phase in (Phase.RUNNING, Phase.PAUSED):
            self._recent.clear()
            self._control.finish_hop()
            self._searches.set_phase(Phase.RUNNING)

    def stop(self) -> None:
        self._to_replan.clear()
        self._halt()

    def _halt(self) -> None:
        self._control.stop()
        if not self.under_way:
            self._finish()
        elif self._searches.phase is not Phase.STARTING:
            self._searches.set_phase(Phase.STOPPING)

    def _begin(self, stream: _Stream, earlier: Trajectory | None, replans: bool = False) -> None:
        self._control, self.is_replanning = SearchControl(), replans
        self._recent.clear()
        self._searches.begin(earlier)
        self._readiness.when_ready(partial(self._launch, stream))

    def _launch(self, stream: _Stream) -> None:
        if self._searches.phase is not Phase.STARTING:
            return
        control = self._control

        def search(on_progress: OnProgress) -> None:
            for event in stream(control, on_progress):
                if isinstance(event, SearchStarted):
                    crop_image(event.query.sighting.crop_jpeg)
                elif isinstance(event, CandidateWeighed):
                    crop_image(event.candidate.sighting.crop_jpeg)
                self._background.post(partial(self._apply, event))
                if isinstance(event, RoundDone) and control.note_round(event.hop):
                    self._background.post(self._paused_after_hop)

        self.under_way = True
        self._background.run(
            search, lambda _: self._finish(), self._failed, on_cancelled=self._finish
        )

    def _apply(self, event: Event) -> None:
        if isinstance(event, RoundDone):
            self._recent.append((time.monotonic(), event.frames_examined))
        self._searches.apply_live(event)
        if isinstance(event, SearchStarted | SearchContinued):
            self._searches.set_phase(Phase.RUNNING)
        self.happened.notify(event)

    def _paused_after_hop(self) -> None:
        if self._searches.phase is Phase.RUNNING:
            self._searches.set_phase(Phase.PAUSED)

    def _give_up(self) -> None:
        self._to_replan.clear()
        self._finish()

    def _failed(self, message: str) -> None:
        self._finish()
        self._on_error(message)

    def _finish(self) -> None:
        self.under_way = False
        self._searches.set_phase(Phase.IDLE)
        self._replan_next()

    def _replan_next(self) -> None:
        if trajectory := next(iter(self._to_replan), None):
            del self._to_replan[trajectory]
            stream = partial(self._investigation.replan, trajectory.query.id)
            self._begin(stream, trajectory, replans=True)
