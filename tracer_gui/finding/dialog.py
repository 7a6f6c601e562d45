"""The window for finding a vehicle: the query at the left, and its results at the right."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from tracer_core.model.errors import TracerError
from tracer_core.model.finding import Answer
from tracer_core.model.tracks import Scope
from tracer_core.workflow import find_words
from tracer_gui.finding.form import FindForm
from tracer_gui.finding.grid import ResultGrid
from tracer_gui.finding.job import FindJob
from tracer_gui.finding.subject import Subject
from tracer_gui.look.parts import ProgressLine, button, command
from tracer_gui.look.plain_text import label
from tracer_gui.session.picking import ALREADY_SEARCHING, Marked
from tracer_gui.session.session import Session
from tracer_gui.state.views import View

_TITLE = "Find a vehicle"
_BEGIN = (
    "Give a picture of the vehicle, its plate or a part of it, or both, and press Find. "
    "Narrow the area and the times if you know them."
)
_BACK = "Ctrl+F goes back to the results."


class FindDialog(QDialog):
    """It is only ever hidden, so the results stay. A query goes on while one of them is viewed."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._is_due = False  # a query waits for its picture to be described
        self.subject, self.job = Subject(self, session), FindJob(self, session)
        self.form, self.grid = FindForm(session, self.subject), ResultGrid(session.words)
        self.setWindowTitle(_TITLE)
        self.setAcceptDrops(True)
        self.resize(1280, 690)
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 14, 14, 12)
        row.setSpacing(16)
        row.addWidget(self.form)
        row.addLayout(self._results_column(), 1)
        self.subject.changed.connect(self._find_if_due)
        self.job.answered.connect(lambda: self.grid.show_answer(self.job.answer, self.job.crops))
        self.job.changed.connect(self._refresh)
        self.grid.itemDoubleClicked.connect(self._view)
        for choice in (self.form.kind, self.form.colour):
            choice.activated.connect(self._filter)
        self.form.plate.setFocus()
        self._refresh()

    def present(self) -> None:
        """A first query starts from the vehicle that is marked in the video."""
        session, frame = self._session, self._session.feed.frame
        is_blank = not (self.job.answer or self.subject.example or self.subject.is_busy)
        if is_blank and frame and session.picking.marked_in(frame.moment):
            self.form.take_from_video()
        session.player.pause()
        self.open()

    def reject(self) -> None:
        self.job.stop()
        super().reject()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.job.progress:
            self.job.stop()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.grid.hasFocus():
            self._view()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()[:1]))

    def dropEvent(self, event: QDropEvent) -> None:
        self.subject.open_photo(Path(event.mimeData().urls()[0].toLocalFile()))

    def _results_column(self) -> QVBoxLayout:
        self.go, self.stop = QPushButton("&Find"), QPushButton("&Stop")
        self.go.setDefault(True)
        self.go.setMinimumWidth(96)
        self.stop.setAutoDefault(False)
        self.go.clicked.connect(self._find)
        self.stop.clicked.connect(self.job.stop)
        self.form.filters.addWidget(self.go)
        self.headline, self.searched = label(role="subtitle"), label(role="muted", wrap=True)
        self.problem, self.stage = label(role="problem", wrap=True), label(role="small")
        self.bar, self.running = ProgressLine(), QWidget()
        top, running, column = QHBoxLayout(), QHBoxLayout(self.running), QVBoxLayout()
        top.addWidget(self.headline, 1)
        top.addWidget(self.form.read_on)
        running.setContentsMargins(0, 0, 0, 0)
        running.addWidget(self.stage)
        running.addWidget(self.bar, 1)
        running.addWidget(self.stop)
        column.setSpacing(6)
        column.addLayout(self.form.filters)
        column.addSpacing(4)
        column.addLayout(top)
        for each in (self.searched, self.problem, self.running):
            column.addWidget(each)
        column.addWidget(self.grid, 1)
        column.addLayout(self._result_tools())
        return column

    def _result_tools(self) -> QHBoxLayout:
        self.caution, row = label(role="aside"), QHBoxLayout()
        self._tools = (
            command(self, "Show in video", "V", self._view, "play-box-outline"),
            command(self, "More like this", "L", self._find_alike, "image-search-outline"),
            command(self, "Follow this vehicle", "F", self._follow, "map-marker-path"),
        )
        row.addWidget(self.caution, 1)
        for tool in self._tools:
            row.addWidget(button(tool, f"{tool.text()} ({tool.shortcut().toString()})", "verdict"))
        return row

    def _find(self) -> None:
        self._is_due = self.subject.is_busy
        if self._is_due:
            return
        try:
            self.job.start(self.form.wanted())
        except TracerError as error:
            self.job.refuse(str(error))
        else:
            self.grid.setFocus()

    def _filter(self) -> None:
        if self.job.answer:
            self._find()

    def _find_if_due(self) -> None:
        if self._is_due and not self.subject.is_busy:
            self._is_due = False
            if self.subject.example:
                self._find()

    def _find_alike(self) -> None:
        if result := self.grid.selected:
            self.form.plate.clear()
            self.subject.take(result.sighting.moment, result.sighting.box)
            self._find()

    def _view(self) -> None:
        if result := self.grid.selected:
            moment, session = result.sighting.moment, self._session
            self.accept()
            session.views.show(View.VIDEO)
            session.picking.set_adding(False)
            session.player.hold_at(moment.camera, moment.time_s)
            session.picking.mark(Marked(moment, result.sighting.box, "Press Enter to follow"))
            session.tip.notify(_BACK)

    def _follow(self) -> None:
        if self._session.run.under_way:
            self.job.refuse(ALREADY_SEARCHING)
        elif result := self.grid.selected:
            self.job.stop()
            self._view()
            self._session.picking.follow_box(result.sighting.moment, result.sighting.box)

    def _refresh(self) -> None:
        answer, progress = self.job.answer, self.job.progress
        heading = find_words.headline(answer) if answer else "Searching…" if progress else _TITLE
        self.headline.setText(
            f"So far: {heading[0].lower()}{heading[1:]}" if answer and progress else heading
        )
        self.searched.setText(find_words.searched_text(answer) if answer else "")
        self.problem.setText(self.job.outcome)
        self.caution.setText(find_words.CAUTION if answer and answer.results else "")
        for each in (self.searched, self.problem):
            each.setVisible(bool(each.text()))
        self.running.setVisible(progress is not None)
        if progress:
            self.stage.setText(progress.stage)
            self.bar.show_progress(progress)
        self.grid.advice = "" if progress else _advice(answer) if answer else _BEGIN
        self.grid.viewport().update()
        for tool in self._tools:
            tool.setEnabled(bool(answer and answer.results))


def _advice(answer: Answer) -> str:
    wanted, searched = answer.wanted, answer.searched
    ways = (
        ("read the footage that is not indexed", not searched.is_complete),
        ("put ? in place of characters that may be wrong", wanted.pattern),
        ("add a picture, which also finds vehicles whose plate is unread", not wanted.example),
        ("drop the filters for type and colour", wanted.kind or wanted.colour),
        ("widen the area or the times", wanted.scope != Scope()),
    )
    tips = "".join(f"\n{way.capitalize()}." for way, applies in ways if applies)
    return f"No results. That does not mean that the vehicle was not there.\n{tips}"
