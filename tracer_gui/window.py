"""The main window: it moves between the start screen, waiting, and an open case."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow, QStackedWidget, QWidget

from tracer_core.model.progress import OnProgress
from tracer_core.workflow.cases import CASE_SUFFIX
from tracer_core.workflow.recent import recent_cases
from tracer_gui.case_screen import CaseScreen
from tracer_gui.garbage import SparedFromCollection
from tracer_gui.importing.adding import AddFootageDialog
from tracer_gui.importing.finishing import finish_in_background
from tracer_gui.importing.new_case_flow import NewCaseFlow
from tracer_gui.keys_dialog import KeysDialog
from tracer_gui.look.dropping import accept_copy, dropped_paths
from tracer_gui.look.parts import command
from tracer_gui.look.path_field import CASE_FILES, documents_folder
from tracer_gui.look.plain_text import show_message
from tracer_gui.look.remembered import restore_place, save_place
from tracer_gui.session import opening
from tracer_gui.session.background import Background, OnError, Task
from tracer_gui.session.opening import OpenCase
from tracer_gui.session.session import Session
from tracer_gui.start.screen import StartScreen
from tracer_gui.start.waiting import WaitingScreen

_PREFERRED_SIZE = (1600, 940)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.case: CaseScreen | None = None
        self._background = Background()
        self._task: Task | None = None
        self._opened: list[OpenCase] = []  # read by a thread, and not yet on screen
        self._closing = Background()
        self._tip_on_opening = ""
        self.new_case = NewCaseFlow(self, self._background, self._wait)
        self.setAcceptDrops(True)

        new = command(self, "New case…", "Ctrl+N", self.new_case.begin)
        open_ = command(self, "Open a case…", "Ctrl+O", self.ask_for_case)
        demo = command(self, "Try the demo", "Ctrl+D", self.open_demo)
        self._close_case = command(self, "Close the case", "Ctrl+W", self.show_start)
        self._openers = [new, open_, demo]
        self._quit = command(self, "Quit", "Ctrl+Q", self.close)
        self._keys = command(self, "List the keys", "F1", self._list_keys, "keyboard-outline")

        self.start = StartScreen(demo, new, open_, self.open_case)
        self.waiting = WaitingScreen(self._cancel)
        self._screens = QStackedWidget()
        self._screens.addWidget(self.start)
        self._screens.addWidget(self.waiting)
        self.setCentralWidget(self._screens)
        self.show_start()

    def show_fitted(self) -> None:
        """As it was last closed, or else as large as suits the screen."""
        if restore_place(self):
            self.show()
            return
        room, (width, height) = self.screen().availableSize(), _PREFERRED_SIZE
        self.resize(min(width, room.width()), min(height, room.height() - 40))
        if room.width() <= width or room.height() <= height:
            self.showMaximized()
        else:
            self.show()

    def show_start(self) -> None:
        self._leave_case()
        self._switch_to(self.start)
        self.start.choices[0].setFocus()
        # The list is only a convenience, and not worth a message if it cannot be read.
        self._background.run(lambda _: recent_cases(), self.start.show_recent, lambda _: None)

    def open_demo(self) -> None:
        note = "The first time, Tracer builds the town, which takes a minute or two."
        failed = partial(self._failed, "The demo could not start")
        self._wait("Preparing the demo", opening.open_demo, failed, note=note)

    def open_case(self, path: Path) -> None:
        failed = partial(self._failed, "The case could not be opened")
        self._wait(f"Opening {path.name}", partial(opening.open_case, path), failed)

    def ask_for_case(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Open a case", documents_folder(), CASE_FILES)
        if path:
            self.open_case(Path(path))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        is_waiting = self._screens.currentWidget() is self.waiting
        accept_copy(event, bool(dropped_paths(event.mimeData())) and not is_waiting)

    def dropEvent(self, event: QDropEvent) -> None:
        """A case opens. Footage joins the open case, or starts a new one."""
        paths = dropped_paths(event.mimeData())
        accept_copy(event, True)
        if len(paths) == 1 and paths[0].suffix == CASE_SUFFIX:
            self.open_case(paths[0])
        elif self.case and not self.case.session.investigation.site_problem:
            dialog = AddFootageDialog(self.case, self.case.session)
            dialog.sources.add(paths)
            dialog.open()
        else:
            self.new_case.begin(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        save_place(self)
        self._background.cancel()
        self._leave_case()
        self._closing.join()
        self._background.join()
        self.new_case.discard()
        while self._opened:
            self._opened.pop().investigation.close()
        event.accept()

    def _wait(
        self,
        headline: str,
        work: Callable[[OnProgress], OpenCase | None],
        stopped: OnError,
        done: Callable[[], object] = lambda: None,
        note: str = "",
    ) -> None:
        """Shows the case that `work` gives, or else the start. A cancel is an empty problem."""

        def read(on_progress: OnProgress) -> None:
            self._closing.join()  # the case that was just left may be this very one
            if opened := work(on_progress):
                self._opened.append(opened)

        def ended(then: Callable[[], object]) -> None:
            if self._opened:
                self._show_case()
            else:
                self.show_start()
            then()

        self._leave_case()
        self.waiting.begin(headline, note)
        self._switch_to(self.waiting)
        self._task = self._background.run(
            read,
            lambda _: ended(done),
            lambda problem: ended(partial(stopped, problem)),
            self.waiting.show_progress,
            lambda: ended(partial(stopped, "")),
        )

    def _cancel(self) -> None:
        if self._task:
            self._task.cancel()

    def _failed(self, headline: str, problem: str) -> None:
        if problem:
            show_message(self, headline, problem)

    def _show_case(self) -> None:
        opened = self._opened.pop()
        session = Session(opened)
        session.site_changed.listen(self._reopen)
        menu = [*self._openers, self._close_case, self._quit]
        self.case = CaseScreen(session, menu, self._keys)
        SparedFromCollection(self.case, session)
        self._screens.addWidget(self.case)
        self._switch_to(self.case)
        self.case.setFocus()
        # Qt reads "[*]" in a title as a placeholder, unless it is doubled.
        name = opened.investigation.path.stem.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name} – Tracer")
        session.begin(opened.first_frame, opened.first_box)
        tip, self._tip_on_opening = self._tip_on_opening or opened.tip, ""
        if tip:
            session.tip.notify(tip)
        finish_in_background(session)

    def _reopen(self, tip: str) -> None:
        if self.case:
            self._tip_on_opening = tip
            QTimer.singleShot(
                0, self, partial(self.open_case, self.case.session.investigation.path)
            )

    def _leave_case(self) -> None:
        case, self.case = self.case, None
        self.setWindowTitle("Tracer")
        if case:
            case.session.stop()
            self._closing.start_thread(case.session.close)
            self._screens.removeWidget(case)
            case.deleteLater()

    def _switch_to(self, screen: QWidget) -> None:
        self._screens.setCurrentWidget(screen)
        self._close_case.setEnabled(screen is self.case)
        for action in self._openers:
            action.setEnabled(screen is not self.waiting)

    def _list_keys(self) -> None:
        KeysDialog(self).open()
