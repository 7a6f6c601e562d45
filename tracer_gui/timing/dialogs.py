"""The part of an analyst's job that is done in dialogs."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QWidget

from tracer_core.bench.overall.figures import Click, Figure, Script
from tracer_core.model.errors import TracerError
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Scope
from tracer_gui.case_screen import CaseScreen
from tracer_gui.exporting.dialog import ExportDialog
from tracer_gui.finding.dialog import FindDialog
from tracer_gui.importing.review import ReviewDialog
from tracer_gui.indexing.commands import IndexCommands
from tracer_gui.timing.watch import Watch, timed
from tracer_gui.window import MainWindow

_OPENED = {
    "the map editor": "Ctrl+M",
    "the clocks": "Ctrl+K",
    "the list of files": "Ctrl+Shift+T",
    "indexing": "Ctrl+Shift+I",
}
_INDEXED_S = 30
Kind = TypeVar("Kind", bound=QDialog)


def dialog_figures(screen: CaseScreen, script: Script) -> Iterator[Figure]:
    for name, key in _OPENED.items():
        dialog, watch = _open(screen, key, QDialog)
        yield watch.in_ms(f"Open {name}")
        timed(dialog.reject)
    yield from _export(screen, Path(script.case).with_suffix(".pdf"))
    yield _index(screen, script.clicks[0])
    yield from _find(screen, script.clicks[0])


def new_case_figure(window: MainWindow, script: Script) -> Figure:
    """It leaves the open case."""
    window.new_case.begin(map(Path, script.footage))
    form = window.new_case.form
    assert form
    form.save_as.edit.setText(str(Path(script.case).with_stem("new")))
    watch = timed(
        form.create_button.click, lambda: _shown(window, ReviewDialog) or form.problem.text()
    )
    if not _shown(window, ReviewDialog):
        raise TracerError(form.problem.text())
    return watch.in_s("New case, to checking the footage")


def _export(screen: CaseScreen, out: Path) -> Iterator[Figure]:
    dialog, watch = _open(screen, "Ctrl+E", ExportDialog)
    yield watch.until(lambda: dialog.preview.page_count).in_s("Preview the report")
    dialog.form.save_as.edit.setText(str(out))
    yield timed(dialog.export_button.click, lambda: not dialog.is_busy).in_s("PDF report")
    if not out.is_file():
        raise TracerError(dialog.message.text())
    timed(dialog.reject)


def _index(screen: CaseScreen, click: Click) -> Figure:
    [job] = (each.job for each in screen.findChildren(IndexCommands))
    scope = Scope((click.camera,), Span(click.time_s, click.time_s + _INDEXED_S))
    watch = timed(lambda: job.start(scope), lambda: job.progress is None)
    if job.has_failed:
        raise TracerError(job.outcome)
    return watch.in_s(f"Index {_INDEXED_S} s of one camera")


def _find(screen: CaseScreen, click: Click) -> Iterator[Figure]:
    dialog, watch = _open(screen, "Ctrl+F", FindDialog)
    yield watch.in_ms("Open finding")
    with screen.session.investigation.playback() as playback:
        dialog.subject.take(playback.require(click.camera, click.time_s), click.box)
    dialog.form.read_on.setChecked(False)
    job = dialog.job
    watch = timed(dialog.go.click, lambda: job.outcome or (job.answer and not job.progress))
    if job.outcome:
        raise TracerError(job.outcome)
    yield watch.in_ms("Find by a crop")
    timed(dialog.reject)


def _open(screen: CaseScreen, key: str, kind: type[Kind]) -> tuple[Kind, Watch]:
    action = next(a for a in screen.findChildren(QAction) if QKeySequence(key) in a.shortcuts())
    watch = timed(action.trigger, lambda: _shown(screen, kind))
    return _shown(screen, kind)[0], watch


def _shown(parent: QWidget, kind: type[Kind]) -> list[Kind]:
    return [dialog for dialog in parent.findChildren(kind) if dialog.isVisible()]
