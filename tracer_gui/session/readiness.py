"""Getting the models ready in the background, and holding back work that needs them."""

from collections.abc import Callable

from tracer_core.model.progress import Progress
from tracer_core.workflow.investigation import Investigation
from tracer_gui.session.background import Background, OnError, Task
from tracer_gui.state.notifier import Notifier


class Readiness:
    """`device` is set once ready, and `progress` while getting there. With neither, it gave up."""

    def __init__(
        self, investigation: Investigation, background: Background, on_error: OnError
    ) -> None:
        self.changed: Notifier[()] = Notifier()
        self.gave_up: Notifier[()] = Notifier()
        self.device: str | None = None
        self.progress: Progress | None = None
        self._investigation = investigation
        self._background = background
        self._on_error = on_error
        self._task: Task | None = None
        self._waiting: Callable[[], None] | None = None

    def start(self) -> None:
        if self.device or self.progress:
            return
        self._report(Progress("Getting ready to search"))
        self._task = self._background.run(
            self._investigation.warm_up, self._ready, self._failed, self._report, self._give_up
        )

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()

    def when_ready(self, call: Callable[[], None]) -> None:
        """Only the newest waiting call is made. If an earlier try gave up, this tries again."""
        if self.device:
            call()
        else:
            self._waiting = call
            self.start()

    def _report(self, progress: Progress | None) -> None:
        self.progress = progress
        self.changed.notify()

    def _ready(self, device: str) -> None:
        self.device = device
        self._report(None)
        waiting, self._waiting = self._waiting, None
        if waiting:
            waiting()

    def _failed(self, message: str) -> None:
        self._give_up()
        self._on_error(message)

    def _give_up(self) -> None:
        self._waiting = None
        self._report(None)
        self.gave_up.notify()
