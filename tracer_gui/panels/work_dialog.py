"""A dialog for long work in an open case: its progress, a way to cancel, and then its result."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

from PySide6.QtWidgets import QGridLayout, QWidget

from tracer_core.model.progress import OnProgress, Progress
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.drawing import RIGHT
from tracer_gui.look.parts import ProgressLine
from tracer_gui.look.plain_text import label
from tracer_gui.session.background import Answer, Background, Task


def figures_table(rows: Sequence[Sequence[str]], strong_row: int | None = None) -> QWidget:
    """The first row holds the headings, and the first column the names."""
    table = QWidget()
    grid = QGridLayout(table)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(16)
    grid.setColumnStretch(0, 1)
    for row, (name, *values) in enumerate(rows):
        role = "heading" if row == 0 else "strong" if row == strong_row else ""
        grid.addWidget(label(name, role), row, 0)
        for column, value in enumerate(values, start=1):
            grid.addWidget(label(value, role), row, column, RIGHT)
    return table


class WorkDialog(Dialog):
    """It stays open until the work has ended, so that no result goes unseen."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title)
        self.setMinimumWidth(540)
        self.message = label("Starting", wrap=True)
        self._bar = ProgressLine()
        self._task: Task | None = None
        self.body.setSpacing(14)
        self.body.addWidget(self.message)
        self.body.addWidget(self._bar)

    def run(
        self,
        background: Background,
        work: Callable[[OnProgress], Answer],
        present: Callable[[Self, Answer], None],
    ) -> None:
        """`present` must call `say`."""
        self.dismiss.setText("Cancel")
        self._bar.show_progress(Progress(""))
        done = partial(present, self)
        self._task = background.run(work, done, self.say, self._show_progress, self._cancelled)
        self.open()

    def say(self, result: str, table: QWidget | None = None) -> None:
        self._task = None
        self._bar.hide()
        self.message.setText(result)
        self.dismiss.setText("Close")
        if table:
            self.body.addWidget(table)
            table.show()  # now, or the height would leave it out
        self.body.invalidate()
        self._fit()

    def _fit(self) -> None:
        self.resize(self.width(), self.heightForWidth(self.width()))

    def reject(self) -> None:
        if self._task:
            self._task.cancel()
            self.message.setText("Cancelling")
        else:
            super().reject()

    def _show_progress(self, progress: Progress) -> None:
        if self._task and not self._task.cancelled:
            self.message.setText(progress.stage)
            self._bar.show_progress(progress)

    def _cancelled(self) -> None:
        self._task = None
        self.reject()
