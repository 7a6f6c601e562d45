"""The models in their own process, so that neither their import nor a crash hits the caller."""

import multiprocessing
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from operator import attrgetter, methodcaller
from typing import Any

from tracer_core.model.detections import Detections
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.log_file import explain, start_log
from tracer_core.model.picture import Floats, Image
from tracer_core.model.plates import Plate, PlateView
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.vision import notices
from tracer_core.vision.choice import ModelChoice, remembered_choice

POLL_S = 0.1  # how soon a wait notices that it has been cancelled


class VisionWorker:
    """Implements `Vision` for any number of threads. The process starts again after a crash.

    It keeps to one choice of models for life: by default the one remembered when it is first used.
    """

    def __init__(self, choice: ModelChoice | None = None) -> None:
        self._choice = choice
        self._choosing = threading.Lock()
        self._turn = threading.Lock()
        self._life = threading.Lock()
        self._running: tuple[BaseProcess, Connection] | None = None
        self._closed = False

    def start(self, on_progress: OnProgress = ignore_progress) -> str:
        """Wait until the models are loaded. Returns "CPU" or "GPU"."""
        return str(self._ask(attrgetter("device"), on_progress))

    @property
    def choice(self) -> ModelChoice:
        with self._choosing:
            self._choice = self._choice or remembered_choice()
            return self._choice

    @property
    def identity(self) -> str:
        return self.choice.identity

    def detect(self, frames: Sequence[Image]) -> list[Detections]:
        found: list[Detections] = self._ask(methodcaller("detect", frames))
        return found

    def examine(self, frames: Sequence[Image]) -> list[Detections]:
        found: list[Detections] = self._ask(methodcaller("examine", frames))
        return found

    def describe(self, crops: Sequence[Image]) -> Floats:
        features: Floats = self._ask(methodcaller("describe", crops))
        return features

    def read_plates(self, views: Sequence[PlateView]) -> list[Plate | None]:
        plates: list[Plate | None] = self._ask(methodcaller("read_plates", views))
        return plates

    def read_text(self, picture: Image) -> list[str]:
        lines: list[str] = self._ask(methodcaller("read_text", picture))
        return lines

    def close(self) -> None:
        """Returns at once; a call that is waiting on another thread raises `Cancelled`."""
        with self._life:
            self._closed = True
            if self._running:
                self._running[0].kill()
        with self._turn:
            self._discard()

    def _ask(self, request: Callable[[Any], Any], on_progress: OnProgress = ignore_progress) -> Any:
        with self._turn:
            try:
                connection = self._connection()
                connection.send(request)
                answer = _answer(connection, on_progress)
            except (EOFError, OSError) as error:
                self._discard()
                if self._closed:
                    raise Cancelled from error
                raise TracerError(
                    "The models stopped unexpectedly, perhaps for lack of memory. Nothing in the "
                    "case is lost. Close other programs and try again."
                ) from error
            except BaseException:  # its answer would otherwise be taken for the next call's
                self._discard()
                raise
        if isinstance(answer, TracerError):
            raise answer
        return answer

    def _connection(self) -> Connection:
        choice = self.choice
        with self._life:
            if self._closed:
                raise Cancelled
            if self._running is None:
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs, choice), daemon=True)
                process.start()
                theirs.close()
                self._running = process, ours
            return self._running[1]

    def _discard(self) -> None:
        with self._life:
            if self._running:
                (process, connection), self._running = self._running, None
                process.kill()
                process.join()
                process.close()
                connection.close()


def _answer(connection: Connection, on_progress: OnProgress) -> Any:
    progress = Progress("Starting the models")
    while True:
        if connection.poll(POLL_S):
            message = connection.recv()
            if isinstance(message, notices.Notice):
                notices.tell(message)
            elif isinstance(message, Progress):
                progress = message
            else:
                return message
        on_progress(progress)


def _serve(connection: Connection, choice: ModelChoice) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to answer
    from tracer_core.vision.models import load_models

    start_log("the models")
    notices.listeners.append(connection.send)
    models = None
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            request = connection.recv()
            try:
                models = models or load_models(connection.send, choice)
                answer = request(models)
            except Exception as error:
                answer = TracerError(explain(error))
            connection.send(answer)
