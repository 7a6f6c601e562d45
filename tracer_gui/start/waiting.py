"""The screen that shows while a case is made or opened."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from tracer_core.model.progress import Progress
from tracer_gui.look.parts import ProgressLine, centred
from tracer_gui.look.plain_text import ShortenedLabel, label


class WaitingScreen(QWidget):
    def __init__(self, on_cancel: Callable[[], None]) -> None:
        super().__init__()
        self._on_cancel = on_cancel
        self.headline, self.stage = ShortenedLabel(role="subtitle"), ShortenedLabel()
        self._note = label(role="muted", wrap=True)
        self._bar = ProgressLine()
        self.cancel = QPushButton("Cancel")
        self.cancel.setShortcut("Esc")
        self.cancel.clicked.connect(self._cancel)
        column = centred(self, 520)
        column.setSpacing(10)
        for part in (self.headline, self._note, self._bar, self.stage):
            column.addWidget(part)
        column.addWidget(self.cancel, 0, Qt.AlignmentFlag.AlignRight)

    def begin(self, headline: str, note: str = "") -> None:
        self.headline.setText(headline)
        self._note.setText(note)
        self._note.setVisible(bool(note))
        self.cancel.setEnabled(True)
        self.show_progress(Progress(""))

    def show_progress(self, progress: Progress) -> None:
        if self.cancel.isEnabled():
            self.stage.setText(progress.stage)
            self._bar.show_progress(progress)

    def _cancel(self) -> None:
        self.show_progress(Progress("Cancelling"))
        self.cancel.setEnabled(False)
        self._on_cancel()
