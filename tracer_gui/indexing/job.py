"""Indexing in the background of an open case."""

from functools import partial

from PySide6.QtCore import QObject

from tracer_core.model.progress import Progress
from tracer_core.model.tracks import Scope
from tracer_core.model.wording import count
from tracer_core.workflow.indexing import IndexReport, index_apart
from tracer_core.workflow.indexing_words import holdings_text
from tracer_gui.session.job import Job
from tracer_gui.session.session import Session

STOPPED = "Indexing stopped. What it had finished is kept: start it again to go on."


class IndexJob(Job):
    """`problems` and `has_failed` are of the last run."""

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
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

    def dismiss_outcome(self) -> None:
        """The analyst has read it."""
        self.has_failed = False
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
        super()._ended(outcome)
        self._session.tip.notify(outcome)
