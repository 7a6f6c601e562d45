"""Checking and correcting cameras and start times before they are imported."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialogButtonBox, QHBoxLayout, QWidget

from tracer_core.site.importing.draft import Draft
from tracer_gui.importing.clock_dialog import ClockDialog
from tracer_gui.importing.editor import Editor
from tracer_gui.importing.file_table import FileTable
from tracer_gui.importing.shelves import ShelfList, shelves_of
from tracer_gui.importing.thumbnails import Thumbnails
from tracer_gui.importing.words import summary_of
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.parts import Panel
from tracer_gui.look.plain_text import ShortenedLabel, label
from tracer_gui.session.background import Background

_SIZE = (1330, 690)
_SMALL_PX, _LARGE_PX = 160, 640


class ReviewDialog(Dialog):
    """It changes only the draft. Being accepted means that the draft is to be imported."""

    def __init__(
        self, parent: QWidget, draft: Draft, background: Background, verb: str, problem: str = ""
    ) -> None:
        super().__init__(parent, "Check the cameras and start times")
        self.draft, self._background, self._is_refreshing = draft, background, False
        self._thumbnails = Thumbnails(background, _SMALL_PX), Thumbnails(background, _LARGE_PX)
        self.cameras = ShelfList(self._thumbnails[0])
        self.files = FileTable(draft, self._thumbnails[0])
        self.editor = Editor(draft, self._thumbnails[1])
        self.summary, self.problem = ShortenedLabel(role="muted"), label(problem, "problem", True)
        self.problem.setVisible(bool(problem))
        self.dismiss.setText("Cancel")
        self.confirm = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.ActionRole)
        self.confirm.setDefault(True)
        self.confirm.setShortcut("Ctrl+Return")
        self.confirm.setToolTip(f"{verb} (Ctrl+Return)")
        self.confirm.clicked.connect(self._confirm)
        self._lay_out()
        self.cameras.selectionModel().currentChanged.connect(self._show_shelf)
        self.files.selectionModel().selectionChanged.connect(self._show_selection)
        self.editor.read_clock.clicked.connect(self._read_clocks)
        self.editor.changed.listen(self._refresh)
        self._refresh()
        self.files.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field applies that field, and Esc would throw away every correction."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self.editor.entries = []  # or losing the focus would apply a half-typed field
        for thumbnails in self._thumbnails:
            thumbnails.stop()
        super().done(result)

    def _confirm(self) -> None:
        if self.editor.commit():
            self.accept()

    def _lay_out(self) -> None:
        row = QHBoxLayout()
        for title, part, width in (
            ("Cameras", self.cameras, 310),
            ("Files", self.files, 0),
            ("Selected", self.editor, 310),
        ):
            panel = Panel(title)
            panel.body.addWidget(part, 1)
            panel.body.setContentsMargins(10, 3, 10, 10)
            if width:
                panel.setFixedWidth(width)
            row.addWidget(panel)
        last_line = QHBoxLayout()
        last_line.addWidget(self.summary, 1)
        last_line.addWidget(self.buttons)
        self.body.addLayout(row, 1)
        self.body.addWidget(self.problem)
        self.body.addLayout(last_line)
        room = self.screen().availableSize()
        self.resize(min(_SIZE[0], room.width() - 20), min(_SIZE[1], room.height() - 40))

    def _refresh(self) -> None:
        """The selection stays in view, unless it has left a list of files that need attention."""
        was, selected = self.cameras.current, self.editor.entries
        self.summary.setText(summary_of(self.draft))
        shelves = shelves_of(self.draft)
        bars = self.cameras.verticalScrollBar(), self.files.verticalScrollBar()
        scrolled = [bar.value() for bar in bars]
        self._is_refreshing = True
        self.cameras.show_shelves(shelves)
        if shelves:
            camera = selected[0].camera if selected else None
            same = [s for s in shelves if was and not was.camera and s.icon == was.icon]
            own = [s for s in shelves if s.camera == camera]
            shelf = [*same, *own, *shelves][0]
            self.cameras.choose(shelf)
            self.files.show_files(shelf.files)
            self.files.select(set(selected).intersection(shelf.files) or shelf.files[:1])
            if was and was.title == shelf.title:
                for bar, value in zip(bars, scrolled, strict=True):
                    bar.setValue(value)
        self._is_refreshing = False
        self._show_selection()

    def _show_shelf(self) -> None:
        """All of a camera's files are selected, so that a correction is for the whole camera."""
        if not self._is_refreshing and (shelf := self.cameras.current):
            self.files.show_files(shelf.files)
            self.files.select(shelf.files if shelf.camera else shelf.files[:1])

    def _show_selection(self) -> None:
        if not self._is_refreshing:
            self.editor.show_files(self.files.selected)

    def _read_clocks(self) -> None:
        dialog = ClockDialog(self, self.draft, self.editor.entries, self._background)
        dialog.finished.connect(self._refresh)
        dialog.open()
