"""What the toolbar offers for indexing footage."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.tracks import Scope
from tracer_core.workflow.indexing import delete_index
from tracer_core.workflow.indexing_links import link_index, linked_text
from tracer_core.workflow.indexing_words import deleted_text
from tracer_gui.indexing.dialogs import DeleteDialog, IndexDialog
from tracer_gui.indexing.job import IndexJob
from tracer_gui.indexing.job_views import JobDialog, caption
from tracer_gui.look.parts import button, command
from tracer_gui.panels.work_dialog import WorkDialog
from tracer_gui.session.background import NewestOnly
from tracer_gui.session.session import Session

_LINK, _DELETE = "Learn routes from the index", "Delete from the index"


def indexing_commands(owner: QWidget, session: Session) -> list[QAction]:
    return IndexCommands(owner, session).actions


class IndexCommands(QObject):
    """Also puts a button beside the menu, for as long as indexing runs or wants attention."""

    def __init__(self, owner: QWidget, session: Session) -> None:
        super().__init__(owner)
        self._owner, self._session = owner, session
        self._counter = NewestOnly(session.background)
        self.job = IndexJob(self, session)
        self._index = command(owner, "Index footage…", "Ctrl+Shift+I", self._open, "database-plus")
        self._delete = command(
            owner, f"{_DELETE}…", "Ctrl+Shift+Del", self._ask_to_delete, "database-remove"
        )
        link = command(owner, _LINK, "Ctrl+Shift+J", self._link, "vector-polyline")
        self.actions = [self._index, link, self._delete]
        for action in self.actions:
            action.setEnabled(not session.investigation.site_problem)
        self.indicator = button(self._index, "Indexing")
        self.indicator.hide()
        if row := owner.layout():
            row.addWidget(self.indicator)
        self.job.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self._index.setIconText(caption(self.job))
        self.indicator.setVisible(bool(caption(self.job)))
        self._delete.setEnabled(self.job.progress is None)

    def _open(self) -> None:
        if caption(self.job):
            JobDialog(self._owner, self.job).open()
        else:
            IndexDialog(self._owner, self._session, self._counter, self._start).open()

    def _start(self, scope: Scope) -> None:
        self.job.start(scope)
        self._open()

    def _link(self) -> None:
        investigation = self._session.investigation

        def work(on_progress: OnProgress) -> str:
            investigation.warm_up(on_progress)
            batch = link_index(investigation.site, investigation.vision, on_progress)
            investigation.reload_routes()
            return linked_text(batch)

        WorkDialog(self._owner, _LINK).run(self._session.background, work, WorkDialog.say)

    def _ask_to_delete(self) -> None:
        DeleteDialog(self._owner, self._session, self._counter, self._erase).open()

    def _erase(self, scope: Scope, plates_only: bool) -> None:
        site = self._session.investigation.site

        def work(on_progress: OnProgress) -> str:
            on_progress(Progress("Deleting, and writing the index afresh"))
            return deleted_text(delete_index(site, scope, plates_only), plates_only)

        WorkDialog(self._owner, _DELETE).run(self._session.background, work, WorkDialog.say)
