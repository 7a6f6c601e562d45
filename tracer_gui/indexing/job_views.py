"""Showing how indexing stands: a button on the toolbar, and the dialog that it opens."""

from PySide6.QtWidgets import QDialogButtonBox, QPlainTextEdit, QWidget

from tracer_gui.indexing.job import IndexJob
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.parts import ProgressLine
from tracer_gui.look.plain_text import label


def caption(job: IndexJob) -> str:
    """For the toolbar. Empty when there is nothing to attend to."""
    if job.progress is None:
        return "Index incomplete" if job.has_failed else ""
    return f"Indexing {min(job.progress.share or 0, 0.99):.0%}"


class JobDialog(Dialog):
    """Closing it leaves the work running."""

    def __init__(self, parent: QWidget, job: IndexJob) -> None:
        super().__init__(parent, "Indexing footage")
        self._job = job
        self.setMinimumWidth(560)
        self.message = label(wrap=True)
        self._bar = ProgressLine()
        self._note = label("You can go on working. Closing the case stops it.", "muted")
        self.problems = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.problems.setAccessibleName("Recordings that could not be read")
        for widget in (self.message, self._bar, self._note, self.problems):
            self.body.addWidget(widget)
        self.stop = self.buttons.addButton("&Stop indexing", QDialogButtonBox.ButtonRole.ActionRole)
        self.stop.clicked.connect(job.stop)
        self.stop.setAutoDefault(False)
        self.dismiss.setDefault(True)
        job.changed.connect(self._refresh)
        self._refresh()

    def done(self, result: int) -> None:
        self._job.dismiss_outcome()
        super().done(result)

    def _refresh(self) -> None:
        progress = self._job.progress
        self.message.setText(progress.stage if progress else self._job.outcome)
        self.dismiss.setText("Go on working" if progress else "Close")
        for widget in (self._bar, self._note, self.stop):
            widget.setVisible(progress is not None)
        self.problems.setVisible(bool(self._job.problems))
        self.problems.setPlainText("\n\n".join(self._job.problems))
        if progress:
            self._bar.show_progress(progress)
