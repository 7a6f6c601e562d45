"""Indexing in the background of an open case."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from tracer_core.model.progress import Progress
from tracer_core.model.tracks import Scope
from tracer_core.model.wording import count
from tracer_core.workflow.indexing import IndexReport, index_apart
from tracer_core.workflow.indexing_words import holdings_text
from tracer_gui.session.background import Task
from tracer_gui.session.session import Session

STOPPED = "Indexing stopped. What it had finished is kept: start it again to go on."


class IndexJob(QObject):
    """`progress` is None unless it runs. `outcome` and `problems` are of the last run."""

    changed = Signal()

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._task: Task | None = None
        self.progress: Progress | None = None
        self.outcome = ""
        self.problems: tuple[str, ...] = ()
        self.has_failed = False

    def start(self, scope: Scope) -> None:
        self.outcome, self.problems, self.has_failed = "", (), False
        case = self._session.investigation
        self._task = self._session.background.run(
            lambda on_progress: index_apart(case.site, scope, case.vision.choice, on_progress),
            self._finished,
            self._failed,
            self._advanced,
            partial(self._ended, STOPPED),
        )
        self._advanced(Progress("Starting"))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def dismiss_outcome(self) -> None:
        """The analyst has read it."""
        self.has_failed = False
        self.changed.emit()

    def _advanced(self, progress: Progress) -> None:
        if progress != self.progress:
            self.progress = progress
            self.changed.emit()

    def _finished(self, report: IndexReport) -> None:
        outcome, self.problems = holdings_text(report.holdings), report.problems
        if self.problems:
            outcome += f" {count(len(self.problems), 'recording')} could not be read in full."
        self.has_failed = bool(self.problems)
        self._ended(outcome)

    def _failed(self, problem: str) -> None:
        self.has_failed = True
        self._ended(problem)

    def _ended(self, outcome: str) -> None:
        self._task, self.progress, self.outcome = None, None, outcome
        self._session.tip.notify(outcome)
        self.changed.emit()
