"""Running blocking work on threads, and handing its answers to the GUI thread."""

import queue
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal, Slot

from tracer_core.model.errors import Cancelled
from tracer_core.model.log_file import explain
from tracer_core.model.progress import OnProgress, Progress, ignore_progress

Answer = TypeVar("Answer")
OnError = Callable[[str], object]


def _nothing(*_: object) -> None:
    """Stand in where nobody needs to know."""


class _Courier(QObject):
    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance())
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @Slot(object)
    def _deliver(self, call: Callable[[], object]) -> None:
        call()


@cache
def _courier() -> _Courier:
    """One for the application's life, so that a late thread never posts to a deleted object."""
    return _Courier()


class Task:
    """A handle on running work. The work learns of `cancel` at its next progress report."""

    def __init__(self) -> None:
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True


class Background:
    """A group of threads that end together. After `cancel`, none of them is heard from."""

    def __init__(self) -> None:
        self._courier = _courier()
        self._threads: list[threading.Thread] = []
        self._on_cancel: list[Callable[[], None]] = []
        self._cancelled = False

    def run(
        self,
        work: Callable[[OnProgress], Answer],
        on_done: Callable[[Answer], object],
        on_error: OnError,
        on_progress: OnProgress = ignore_progress,
        on_cancelled: Callable[[], object] = _nothing,
    ) -> Task:
        """Work that gets to its end counts as done, even if `cancel` came just too late."""
        task = Task()

        def report(progress: Progress) -> None:
            if task.cancelled or self._cancelled:
                raise Cancelled
            self.post(partial(on_progress, progress))

        def body() -> None:
            try:
                self.post(partial(on_done, work(report)))
            except Cancelled:
                self.post(on_cancelled)
            except Exception as error:
                self.post_error(on_error, error)

        self.start_thread(body)
        return task

    def start_thread(
        self, body: Callable[[], None], wake: Callable[[], None] | None = None
    ) -> None:
        """`wake` is called on `cancel`, for a thread that would otherwise wait for ever."""
        thread = threading.Thread(target=body, name="tracer-gui")
        thread.start()
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        if wake:
            self._on_cancel.append(wake)

    def post(self, call: Callable[[], object]) -> None:
        """Have the GUI thread make a call. Any thread may ask."""
        self._courier.posted.emit(lambda: self._cancelled or call())

    def post_error(self, on_error: OnError, error: Exception) -> None:
        if not self._cancelled:  # closing a case under its threads makes them fail, harmlessly
            self.post(partial(on_error, explain(error)))

    def cancel(self) -> None:
        self._cancelled = True
        for wake in self._on_cancel:
            wake()

    def join(self) -> None:
        for thread in self._threads:
            thread.join()


class InOrder:
    """One thread that does every request in turn, even those still waiting when the case closes."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue()
        background.start_thread(self._serve, wake=partial(self._jobs.put, None))

    def request(
        self, work: Callable[[], Answer], on_done: Callable[[Answer], object], on_error: OnError
    ) -> None:
        def job() -> None:
            try:
                self._background.post(partial(on_done, work()))
            except Exception as error:
                self._background.post_error(on_error, error)

        self._jobs.put(job)

    def _serve(self) -> None:
        while job := self._jobs.get():
            job()


class NewestOnly:
    """One thread that works only on the newest request, and skips those it never got to."""

    def __init__(self, background: Background, on_exit: Callable[[], None] = _nothing) -> None:
        self._background = background
        self._on_exit = on_exit
        self._changed = threading.Condition()
        self._waiting: Callable[[], None] | None = None
        self._ended = False
        self._newest_id = 0
        self._stale_id = 0
        background.start_thread(self._serve, wake=self._end)

    def request(
        self, work: Callable[[], Answer], on_done: Callable[[Answer], object], on_error: OnError
    ) -> None:
        """An earlier request that is under way still answers, so playing never starves."""
        self._newest_id += 1
        id_ = self._newest_id

        def job() -> None:
            try:
                answer = work()
            except Exception as error:
                self._background.post_error(
                    lambda message: id_ > self._stale_id and on_error(message), error
                )
            else:
                self._background.post(lambda: id_ > self._stale_id and on_done(answer))

        with self._changed:
            self._waiting = job
            self._changed.notify()

    def drop_answers(self) -> None:
        """Nothing requested so far will be answered."""
        self._stale_id = self._newest_id
        with self._changed:
            self._waiting = None

    def _end(self) -> None:
        with self._changed:
            self._ended = True
            self._changed.notify()

    def _serve(self) -> None:
        while job := self._next_job():
            job()
        self._on_exit()

    def _next_job(self) -> Callable[[], None] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._ended or self._waiting)
            job, self._waiting = self._waiting, None
            return None if self._ended else job
