"""The export dialog: a form beside a preview of the report, and the export's progress."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialogButtonBox, QHBoxLayout, QVBoxLayout, QWidget
from shiboken6 import isValid

from tracer_core.model.audit import CaseDetails
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.report.choices import Choices, Kind
from tracer_core.workflow.details import set_details
from tracer_core.workflow.export import export, preview
from tracer_core.workflow.export_originals import copy_originals
from tracer_core.workflow.export_place import checked_place
from tracer_core.workflow.investigation import Investigation
from tracer_gui.exporting.form import ExportForm
from tracer_gui.exporting.preview import Preview
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.parts import ProgressLine
from tracer_gui.look.plain_text import ShortenedLabel, label
from tracer_gui.session.background import Answer, Task
from tracer_gui.session.session import Session

_TYPING_PAUSE_MS = 700


class ExportDialog(Dialog):
    """It stays open after an export, so that the result is seen and another format can follow."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Export")
        self._session, self._investigation = session, session.investigation
        self._previewing: Task | None = None
        self._exporting: Task | None = None
        self._stored: CaseDetails | None = None
        self._to_replace: Path | None = None
        self.form = ExportForm(session)
        self.preview = Preview(session.background, self._while_open(self._preview_failed))
        self.message = label(wrap=True)
        self._caption, self._bar = ShortenedLabel(role="muted"), ProgressLine()
        self.export_button = self.buttons.addButton("Export", QDialogButtonBox.ButtonRole.ApplyRole)
        self.export_button.setDefault(True)
        self.export_button.clicked.connect(self._export)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._make_preview)
        self.form.changed.listen(self._pause.start)
        self.preview.verticalScrollBar().valueChanged.connect(self._show_page_number)
        self._lay_out()
        self._set_busy(True)
        # In turn with the writing, or this could come before what the last dialog kept.
        session.writer.request(
            self._investigation.case.details,
            self._while_open(self._begin),
            self._while_open(self._fail),
        )

    @property
    def is_busy(self) -> bool:
        return not self.form.isEnabled()

    def reject(self) -> None:
        if self._exporting:
            self._exporting.cancel()
            self._say("Cancelling")
            return
        self._stop_preview()
        details = self.form.choices.details
        if self._stored not in (None, details):  # what was typed is kept for next time
            keep = partial(set_details, self._investigation, details)
            self._session.writer.request(keep, lambda _: None, self._session.notice.notify)
        super().reject()

    def _lay_out(self) -> None:
        self.resize(1120, 670)
        self.form.setFixedWidth(440)
        left, right, row = QVBoxLayout(), QVBoxLayout(), QHBoxLayout()
        left.addWidget(self.form)
        left.addStretch()
        right.addWidget(self.preview, 1)
        for each in (self._caption, self.message, self._bar):
            right.addWidget(each)
        row.setSpacing(22)
        right.setSpacing(4)
        row.addLayout(left)
        row.addLayout(right, 1)
        self.body.addLayout(row, 1)
        self.message.hide()

    def _while_open(self, call: Callable[[Answer], object]) -> Callable[[Answer], None]:
        def guarded(answer: Answer) -> None:
            if isValid(self):
                call(answer)

        return guarded

    def _run(self, work: Callable[[OnProgress], Answer], then: Callable[[Answer], object]) -> Task:
        done, failed = self._while_open(then), self._while_open(self._fail)
        cancelled = partial(self._finish, "Cancelled.")
        return self._session.background.run(work, done, failed, self._show_progress, cancelled)

    def _begin(self, details: CaseDetails) -> None:
        self._stored = details
        self.form.show_details(details)
        self._set_busy(False)
        self.form.fields["number"].setFocus()
        self._make_preview()

    def _make_preview(self) -> None:
        def if_newest(call: Callable[[Answer], object]) -> Callable[[Answer], None]:
            return self._while_open(lambda answer: task.cancelled or call(answer))

        self._stop_preview()
        task = self._previewing = self._session.background.run(
            partial(_previewed, self._investigation, self.form.choices),
            if_newest(self._show_preview),
            if_newest(self._preview_failed),
            if_newest(lambda progress: self._caption.setText(f"{progress.stage}…")),
        )

    def _stop_preview(self) -> None:
        self._pause.stop()
        if self._previewing:
            self._previewing.cancel()

    def _show_preview(self, pdf_and_pages: tuple[bytes, int], problem: str = "") -> None:
        self.preview.show_pdf(*pdf_and_pages, problem)
        self._show_page_number()

    def _preview_failed(self, problem: str) -> None:
        """An export that is under way goes on."""
        self._show_preview((b"", 0), problem)

    def _show_page_number(self) -> None:
        page, pages = self.preview.page_in_view + 1, self.preview.page_count
        self._caption.setText(f"Preview of the report, page {page} of {pages}" if pages else "")

    def _export(self) -> None:
        try:
            out, form = self.form.out, self.form
        except TracerError as error:
            self._fail(str(error))
            return
        may_replace, self._to_replace = out == self._to_replace, None
        job = self._investigation, out, form.kind, form.choices, form.originals.isChecked()
        self._set_busy(True)
        self._say("Starting")
        self._exporting = self._run(partial(_exported, *job, may_replace), partial(self._done, out))

    def _done(self, out: Path, lines: list[str] | None) -> None:
        if lines is None:
            self._to_replace = out
            self._fail(f"{out.name} exists. Press Export again to replace it, or change the name.")
        else:
            self._finish("\n".join(lines))

    def _fail(self, problem: str) -> None:
        self._finish(problem, "problem")

    def _finish(self, text: str, role: str = "strong") -> None:
        self._exporting = None
        self._set_busy(False)
        self._say(text, role)

    def _show_progress(self, progress: Progress) -> None:
        if self._exporting and not self._exporting.cancelled:
            self._say(progress.stage)
            self._bar.show_progress(progress)

    def _say(self, text: str, role: str = "") -> None:
        self.message.setText(text)
        self.message.setProperty("role", role)
        self.message.style().polish(self.message)
        self.message.show()

    def _set_busy(self, busy: bool) -> None:
        self.form.setEnabled(not busy)
        self.export_button.setEnabled(not busy)
        self._bar.setVisible(busy)
        self._bar.show_progress(Progress(""))
        self.dismiss.setText("Cancel" if busy else "Close")
        if not busy:
            self.export_button.setFocus()


def _previewed(
    investigation: Investigation, choices: Choices, on_progress: OnProgress
) -> tuple[bytes, int]:
    from tracer_core.report.raster import page_count  # slow to load

    pdf = preview(investigation, choices, on_progress)
    return pdf, page_count(pdf)


def _exported(
    investigation: Investigation,
    out: Path,
    kind: Kind,
    choices: Choices,
    with_originals: bool,
    may_replace: bool,
    on_progress: OnProgress,
) -> list[str] | None:
    """What to tell the analyst, or None if a file is in the way and they have yet to be asked."""
    if os.path.isfile(checked_place(investigation, out, kind)) and not may_replace:  # noqa: PTH113
        return None
    lines = []
    if with_originals:  # first, so that cancelling either never leaves an export unannounced
        originals = copy_originals(investigation, on_progress)
        lines = [originals.summary, *originals.problems]
    done = export(investigation, out, kind, choices, on_progress)
    return [f"Saved {done.path}, and logged it in the case.", *done.remarks, *lines]
