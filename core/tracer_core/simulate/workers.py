"""Spawned processes that report their progress, and stop when their caller does."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from multiprocessing.sharedctypes import Synchronized
from multiprocessing.synchronize import Event
from typing import Self, TypeVar

from tracer_core.model.errors import Cancelled, TracerError

Result = TypeVar("Result")
_POLL_S = 0.1


@dataclass(frozen=True)
class _Shared:
    stop: Event
    steps: "Synchronized[int]"


_shared: _Shared | None = None  # set in worker processes only


class Workers:
    """Leaving the `with` block stops every job and waits for the processes to end."""

    def __init__(self, most_jobs: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._shared = _Shared(context.Event(), context.Value("q", 0))
        count = max(1, min(most_jobs, _usable_cores()))
        self._pool = ProcessPoolExecutor(count, context, _start_worker, (self._shared,))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._shared.stop.set()
        self._pool.shutdown(cancel_futures=True)

    def run(
        self, jobs: Sequence[Callable[[], Result]], on_steps: Callable[[int], None]
    ) -> list[Result]:
        """The jobs' results, in order. `on_steps` hears how many steps all jobs have reported."""
        try:
            futures = [self._pool.submit(job) for job in jobs]
            pending = set(futures)
            while pending:
                on_steps(self._shared.steps.value)
                done, pending = wait(pending, _POLL_S, FIRST_EXCEPTION)
                for future in done:
                    future.result()
        except BrokenProcessPool as error:
            raise TracerError(
                "A process that Tracer started for this work ended unexpectedly. "
                "Close other programs to free memory, and try again."
            ) from error
        return [future.result() for future in futures]


def report_steps(count: int) -> None:
    """For a job to call often: raises `Cancelled` once its result is no longer wanted."""
    if _shared is None:
        return
    if _shared.stop.is_set():
        raise Cancelled
    with _shared.steps.get_lock():
        _shared.steps.value += count


def _start_worker(shared: _Shared) -> None:
    global _shared
    _shared = shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the caller, which stops the jobs
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 61)  # the most that a pool may have on Windows
