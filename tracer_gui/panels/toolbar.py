"""The bar across the top of a case: the search's commands, and how the machine is doing."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QWidget

from tracer_gui.look import theme
from tracer_gui.look.parts import ProgressLine, button, command
from tracer_gui.look.plain_text import ShortenedLabel, tooltip
from tracer_gui.panels.choices_menu import ChoicesMenu
from tracer_gui.panels.menus import case_menu, export_menu, find_menu, site_menu
from tracer_gui.panels.routes_menu import RoutesMenu
from tracer_gui.panels.view_tabs import ViewTabs
from tracer_gui.session.session import Session
from tracer_gui.state.searches import Phase


class Toolbar(QWidget):
    def __init__(self, session: Session, case_commands: list[QAction], keys: QAction) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Search")
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(2)
        self._add_menus(case_commands)
        self.views = ViewTabs(session.views)
        self._row.addSpacing(10)
        self._row.addWidget(self.views)
        self._row.addSpacing(10)
        self._add_search_commands()
        self.choices = ChoicesMenu(session)
        self._row.addSpacing(6)
        self._row.addWidget(self.choices)
        self._add_status()
        self._row.addWidget(button(keys))
        for source in (session.searches, session.readiness, session.picking):
            source.changed.listen(self._refresh)
        self._refresh()

    def _add_menus(self, case_commands: list[QAction]) -> None:
        self.routes = RoutesMenu(self._session)
        self._row.addWidget(case_menu(self._session, case_commands))
        self._row.addWidget(site_menu(self._session))
        self._row.addWidget(self.routes)
        self._row.addWidget(find_menu(self._session))
        self._row.addWidget(export_menu(self._session))

    def _add_search_commands(self) -> None:
        session, run = self._session, self._session.run
        command(self, "Mark the next vehicle in the frame", "V", session.mark_next_vehicle)
        self.track = command(
            self, "Follow the marked vehicle", "Return Enter", session.follow_marked, "target"
        )
        self.pause = command(self, "Pause or resume the search", "P", run.toggle_pause, "pause")
        step = session.step_search
        self.step = command(
            self, "One round of the search", "S", partial(step, False), "step-forward"
        )
        self.hop = command(self, "One hop of the search", "H", partial(step, True), "skip-next")
        self.stop = command(self, "Stop the search", "Esc", run.stop, "stop")
        self._row.addWidget(button(self.track, "Track"))
        self._steering = [button(self.pause), button(self.step, "Round"), button(self.hop, "Hop")]
        for each in (*self._steering, button(self.stop)):
            self._row.addWidget(each)

    def _add_status(self) -> None:
        self.status = ShortenedLabel(role="muted")
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._progress = ProgressLine()
        self._progress.setFixedWidth(70)
        self.retry = command(self, "Cancel or retry getting ready", "Ctrl+R", self._retry, "close")
        self._retry_button = button(self.retry, "Cancel")
        self._row.addWidget(self.status, 1)
        self._row.addSpacing(6)
        self._row.addWidget(self._progress)
        self._row.addWidget(self._retry_button)

    def _retry(self) -> None:
        readiness = self._session.readiness
        if readiness.progress:
            readiness.cancel()
        else:
            self._session.notice.notify("")
            readiness.start()

    def _refresh(self) -> None:
        phase, readiness = self._session.searches.phase, self._session.readiness
        has_site = not self._session.investigation.site_problem
        steerable = phase in (Phase.RUNNING, Phase.PAUSED)
        self.track.setEnabled(has_site and (phase is Phase.IDLE or self._session.picking.adding))
        self.pause.setEnabled(steerable)
        theme.set_icon(self.pause, "play" if phase is Phase.PAUSED else "pause")
        self.step.setEnabled(steerable)
        self.hop.setEnabled(steerable)
        self.stop.setEnabled(steerable or phase is Phase.STARTING)

        self.status.setText(self._status() if has_site else "Footage not available")
        for each in self._steering:  # a small screen has room for these or for the progress
            each.setVisible(steerable or readiness.progress is None)
        self.status.setToolTip(tooltip(self.status.text()))
        self._progress.setVisible(readiness.progress is not None)
        if readiness.progress:
            self._progress.show_progress(readiness.progress)
        self.retry.setEnabled(has_site and not readiness.device)
        self.retry.setIconText("Cancel" if readiness.progress else "Try again")
        theme.set_icon(self.retry, "close" if readiness.progress else "refresh")
        self._retry_button.setVisible(self.retry.isEnabled())

    def _status(self) -> str:
        readiness, rate = self._session.readiness, self._session.run.frames_per_s
        if readiness.progress:
            return readiness.progress.stage
        if not readiness.device:
            return "Not ready to search"
        if rate is not None:
            return f"{readiness.device} · {rate:.0f} frames/s"
        return readiness.device if self._session.searches.busy else f"{readiness.device} · ready"
