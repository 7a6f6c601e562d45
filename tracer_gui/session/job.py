"""Work in the background whose progress and outcome several widgets show."""

from PySide6.QtCore import QObject, Signal

from tracer_core.model.progress import Progress
from tracer_gui.session.background import Task


class Job(QObject):
    """`progress` is None unless it runs. `outcome` is of the last run."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task: Task | None = None
        self.progress: Progress | None = None
        self.outcome = ""

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def _advanced(self, progress: Progress) -> None:
        if progress != self.progress:
            self.progress = progress
            self.changed.emit()

    def _ended(self, outcome: str) -> None:
        self._task, self.progress, self.outcome = None, None, outcome
        self.changed.emit()
