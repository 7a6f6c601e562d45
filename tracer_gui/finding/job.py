"""Running one query at a time in the background."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from tracer_core.model.finding import Answer, Wanted
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.workflow.find import Finder
from tracer_gui.session.frames import crop_image
from tracer_gui.session.job import Job
from tracer_gui.session.session import Session

STOPPED = "Stopped. The footage that was read stays in the index."


class FindJob(Job):
    """`crops` are the answer's, decoded and in its order."""

    answered = Signal()

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._background, self._finder = session.background, Finder(session.investigation)
        self.answer: Answer | None = None
        self.crops: list[QImage] = []

    def start(self, wanted: Wanted) -> None:
        """One that still runs is stopped, and no more is heard from it."""
        self.stop()

        def if_current(call: Callable[..., None], *values: object) -> None:
            if self._task is task:
                call(*values)

        def hear(answer: Answer) -> None:
            crops = [crop_image(each.sighting.crop_jpeg) for each in answer.results]
            self._background.post(partial(if_current, self._show, answer, crops))

        def work(on_progress: OnProgress) -> str:
            return " ".join(self._finder.find(wanted, hear, on_progress).problems[:1])

        ended, advanced = partial(if_current, self._ended), partial(if_current, self._advanced)
        task = self._task = self._background.run(
            work, ended, ended, advanced, partial(ended, STOPPED)
        )
        self.outcome, self.progress = "", Progress("Searching the index")
        self._show(None, [])

    def refuse(self, problem: str) -> None:
        self.outcome = problem
        self.changed.emit()

    def _show(self, answer: Answer | None, crops: list[QImage]) -> None:
        self.answer, self.crops = answer, crops
        self.answered.emit()
        self.changed.emit()
