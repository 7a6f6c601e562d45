"""The steps of a new case: the form, reading the footage, checking it, and creating the case."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QWidget

from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, ignore_progress
from tracer_core.model.wording import count
from tracer_core.site.camera_lists.columns import Chosen, UnclearColumns
from tracer_core.site.camera_lists.reading import CameraList, read_camera_table
from tracer_core.site.camera_lists.table import CameraTable
from tracer_core.site.create import SiteSources
from tracer_core.site.importing.draft import Draft
from tracer_core.workflow.cases import draft_case, new_case_on_site, save_case
from tracer_gui.importing.adding import left_out_tip
from tracer_gui.importing.review import ReviewDialog
from tracer_gui.map_editor.column_picker import ColumnPicker
from tracer_gui.map_editor.loading import run_then
from tracer_gui.session.background import Background, OnError
from tracer_gui.session.opening import OpenCase, open_case
from tracer_gui.start.new_case import NewCase, NewCaseDialog


class Wait(Protocol):
    def __call__(
        self,
        headline: str,
        work: Callable[[OnProgress], OpenCase | None],
        stopped: OnError,
        done: Callable[[], object],
    ) -> None:
        """Show progress, and then the case that `work` gives, if any, before calling `done`.

        `stopped` gets the problem, or nothing if the analyst cancelled.
        """


class NewCaseFlow:
    """Going back, or a failure, loses nothing that was typed or corrected."""

    def __init__(self, window: QWidget, background: Background, wait: Wait) -> None:
        self.form: NewCaseDialog | None = None
        self._window, self._background, self._wait = window, background, wait
        self._drafted: tuple[NewCase, Draft] | None = None
        self._is_unclear = False

    def begin(self, footage: Iterable[Path] = ()) -> None:
        if self.form is None:
            self.form = NewCaseDialog(self._window, self._submitted)
            self.form.rejected.connect(lambda: self._background.start_thread(self.discard))
            self.form.pick_columns.clicked.connect(self._pick_columns)
        self.form.footage.add(footage)
        self.form.open_with("")

    def discard(self) -> None:
        """This blocks."""
        drafted, self._drafted = self._drafted, None
        if drafted:
            drafted[1].discard()

    def _submitted(self, request: NewCase) -> None:
        assert self.form is not None
        if isinstance(request.source, Path):
            work = partial(self._create_on_site, request.path, request.source)
            self._wait(f"Creating {request.path.name}", work, self.form.open_with, self._created)
        else:
            read = partial(self._read, request.path, request.source)
            review = partial(self._review, request.path, request.source)
            self._wait("Reading the footage", read, self._not_read, review)

    def _not_read(self, problem: str) -> None:
        assert self.form is not None
        is_unclear, self._is_unclear = self._is_unclear, False
        self.form.open_with("Pick the columns of the camera list." if is_unclear else problem)
        if is_unclear:
            self._pick_columns()

    def _pick_columns(self) -> None:
        form = self.form
        assert form is not None and form.cameras.path is not None

        def keep(chosen: Chosen, _: CameraList) -> None:
            form.columns = chosen
            form.problem.clear()

        def ask(table: CameraTable) -> None:
            ColumnPicker(form, table, form.columns, keep).open()

        read = partial(read_camera_table, form.cameras.path)
        run_then(form, self._background, "Camera list", read, ask)

    def _create_on_site(self, path: Path, site: Path, _: OnProgress) -> OpenCase:
        self.discard()
        new_case_on_site(path, site)
        return open_case(path, ignore_progress)

    def _read(self, path: Path, sources: SiteSources, on_progress: OnProgress) -> None:
        what_is_read = NewCase(path, replace(sources, links=None, history=None, roads=None))
        if self._drafted and self._drafted[0] == what_is_read:
            return
        self.discard()
        try:
            draft = draft_case(path, sources, on_progress)
        except UnclearColumns:
            self._is_unclear = True
            raise
        if not draft.entries and not draft.unreadable:
            draft.discard()
            raise TracerError("There is no video there. Add the folder that holds the footage.")
        self._drafted = what_is_read, draft

    def _review(self, path: Path, sources: SiteSources, problem: str = "") -> None:
        assert self._drafted is not None
        _, draft = self._drafted

        def create(on_progress: OnProgress) -> OpenCase:
            """Once the case exists it is opened, even if the analyst cancels at that moment."""
            report = save_case(path, sources, draft, on_progress)
            self._drafted = None
            tip = f"{left_out_tip(report)} {_list_tip(report.remarks)}".strip()
            return replace(open_case(path, ignore_progress), tip=tip)

        def stopped(problem: str) -> None:
            if self._drafted:
                self._review(path, sources, problem)
            elif self.form:
                self.form.open_with(problem)

        dialog = ReviewDialog(self._window, draft, self._background, "Create the case", problem)
        dialog.dismiss.setText("&Back")
        dialog.rejected.connect(self.begin)
        dialog.accepted.connect(
            lambda: self._wait(f"Creating {path.name}", create, stopped, self._created)
        )
        dialog.open()

    def _created(self) -> None:
        if self.form:
            self.form.deleteLater()
            self.form = None


def _list_tip(remarks: Sequence[str]) -> str:
    more = f" And {count(len(remarks) - 1, 'more remark')}." if len(remarks) > 1 else ""
    return f"Camera list: {remarks[0]}{more} Ctrl+M shows the cameras." if remarks else ""
