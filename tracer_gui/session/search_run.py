"""Running one search at a time on a thread, and folding its events into the state."""

import time
from collections import deque
from collections.abc import Callable
from functools import partial

from tracer_core.model.control import SearchControl
from tracer_core.model.events import CandidateWeighed, Event, RoundDone, SearchStarted
from tracer_core.model.picture import Box
from tracer_core.model.progress import OnProgress
from tracer_core.model.recording import Moment
from tracer_core.workflow.investigation import Investigation
from tracer_gui.session.background import Background, OnError
from tracer_gui.session.frames import crop_image
from tracer_gui.session.readiness import Readiness
from tracer_gui.state.notifier import Notifier
from tracer_gui.state.searches import Phase, Searches

_RATE_ROUNDS = 12  # more gives a steadier frame rate that is slower to follow a change


class SearchRun:
    """A search that still waits for the models is not `under_way`, and another may replace it."""

    def __init__(
        self,
        investigation: Investigation,
        searches: Searches,
        readiness: Readiness,
        background: Background,
        on_error: OnError,
    ) -> None:
        self.happened: Notifier[Event] = Notifier()
        self._investigation = investigation
        self._searches = searches
        self._readiness = readiness
        self._background = background
        self._on_error = on_error
        self._control = SearchControl()
        self.under_way = False
        self._recent: deque[tuple[float, int]] = deque(maxlen=_RATE_ROUNDS)
        readiness.gave_up.listen(self._finish)

    @property
    def frames_per_s(self) -> float | None:
        if self._searches.phase is not Phase.RUNNING or len(self._recent) < 2:
            return None
        (first_s, first_frames), (last_s, last_frames) = self._recent[0], self._recent[-1]
        return (last_frames - first_frames) / max(last_s - first_s, 1e-3)

    def start(self, moment: Moment, choose_box: Callable[[], Box | None]) -> None:
        """`choose_box` runs on the search's thread, and with None there is no search."""
        self._control = SearchControl()
        self._recent.clear()
        self._searches.set_phase(Phase.STARTING)
        self._readiness.when_ready(partial(self._launch, moment, choose_box))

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

    def stop(self) -> None:
        self._control.stop()
        if not self.under_way:
            self._finish()
        elif self._searches.phase is not Phase.STARTING:
            self._searches.set_phase(Phase.STOPPING)

    def _launch(self, moment: Moment, choose_box: Callable[[], Box | None]) -> None:
        if self._searches.phase is not Phase.STARTING:
            return
        control = self._control

        def search(on_progress: OnProgress) -> None:
            if (box := choose_box()) is None:
                return
            control.raise_if_stopped()
            for event in self._investigation.follow(moment, box, control, on_progress=on_progress):
                if isinstance(event, SearchStarted):
                    crop_image(event.query.sighting.crop_jpeg)
                elif isinstance(event, CandidateWeighed):
                    crop_image(event.candidate.sighting.crop_jpeg)
                self._background.post(partial(self._apply, event))

        self.under_way = True
        self._background.run(
            search, lambda _: self._finish(), self._failed, on_cancelled=self._finish
        )

    def _apply(self, event: Event) -> None:
        if isinstance(event, RoundDone):
            self._recent.append((time.monotonic(), event.frames_examined))
        self._searches.apply(event)
        if isinstance(event, SearchStarted):
            self._searches.set_phase(Phase.RUNNING)
        self.happened.notify(event)

    def _failed(self, message: str) -> None:
        self._finish()
        self._on_error(message)

    def _finish(self) -> None:
        self.under_way = False
        self._searches.set_phase(Phase.IDLE)
