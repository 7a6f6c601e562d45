"""Correcting the selected files. A field takes effect as soon as it is left."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from tracer_core.model.errors import TracerError
from tracer_core.model.times import local_time
from tracer_core.model.wording import count
from tracer_core.site.importing.draft import Draft
from tracer_core.site.importing.entry import Entry, Skipped
from tracer_gui.importing.picture import Picture
from tracer_gui.importing.shelves import File
from tracer_gui.importing.sources import zone_chooser
from tracer_gui.importing.thumbnails import Thumbnails
from tracer_gui.importing.words import start_of
from tracer_gui.look.plain_text import ShortenedLabel, label
from tracer_gui.state.notifier import Notifier

_SEVERAL = "Several"
_MOVE_TOGETHER = "The start is the first file’s. The others move with it, or follow on."


@dataclass
class _Field:
    edit: QLineEdit
    hint: str
    value_of: Callable[[Entry], str]
    change: Callable[[Sequence[Entry], str], None]
    shown: str = ""


class Editor(QWidget):
    def __init__(self, draft: Draft, previews: Thumbnails) -> None:
        super().__init__()
        self.changed: Notifier[()] = Notifier()
        self.entries: list[Entry] = []
        self._draft, self._previews = draft, previews
        self._picture, self._title = Picture(), ShortenedLabel(role="strong")
        self._picture.setMinimumHeight(70)
        self._picture.setMaximumHeight(180)
        self.note, self.problem = label(role="small", wrap=True), label(role="problem", wrap=True)
        self.answers = [QPushButton(autoDefault=False) for _ in range(2)]
        self.read_clock = QPushButton("&Read the clock in the picture…", autoDefault=False)
        self.leave_out = QPushButton(autoDefault=False)
        self._fields: list[_Field] = []
        self._names: dict[str, str] = {}
        self._labels: list[str] = []
        self._form = QWidget()
        self._add_fields(QFormLayout(self._form))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(5)
        column.addWidget(self._picture, 100)
        for part in (self._title, self.note, *self.answers, self._form, self.problem):
            column.addWidget(part)
        column.addStretch(1)
        column.addWidget(self.read_clock)
        column.addWidget(self.leave_out)
        for place, answer in enumerate(self.answers):
            answer.clicked.connect(partial(self._answer, place))
        self.leave_out.clicked.connect(self._toggle_wanted)
        previews.arrived.listen(self._show_picture)

    def show_files(self, files: Sequence[File]) -> None:
        entries = self.entries = [file for file in files if isinstance(file, Entry)]
        self._title.setText(files[0].path.name if len(files) == 1 else count(len(files), "file"))
        self.note.setText(self._note_on(files))
        self.note.setVisible(bool(self.note.text()))
        self.problem.hide()
        for part in (self._picture, self._form, self.read_clock, self.leave_out):
            part.setVisible(bool(entries))
        self._show_picture()
        self._show_answers()
        if entries:
            self._show_fields()
            self.leave_out.setText("Do not &leave out" if entries[0].left_out else "&Leave out")

    def commit(self) -> bool:
        """Apply what is typed, and say whether all of it could be."""
        typed = [(f, f.edit.text()) for f in self._fields if f.edit.text() != f.shown]
        if not typed or not self.entries:
            return True
        try:
            for field, text in typed:
                field.change(self.entries, text)
                field.shown = text
        except TracerError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return False
        self.changed.notify()
        return True

    def _add_fields(self, form: QFormLayout) -> None:
        form.setContentsMargins(0, 2, 0, 0)
        form.setVerticalSpacing(4)
        self._cameras = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self._cameras.setCompleter(None)  # type: ignore[arg-type]  # a new name may begin an old
        draft, add = self._draft, partial(self._add_field, form)
        self.camera = add("&Camera", self._cameras, "", self._camera_name, draft.set_camera)
        example = "Like 2026-05-04 09:01:23"
        self.start = add("&Start", QLineEdit(), example, partial(start_of, draft), draft.set_start)
        zones = zone_chooser("Time zone")
        self.zone = add("Time &zone", zones, "", lambda e: draft.zone_of(e.camera), draft.set_zone)
        self.recorder = add(
            "Rec&order",
            QLineEdit(),
            "Cameras on one share a clock",
            lambda entry: draft.cameras[entry.camera].recorder,
            draft.set_recorder,
        )
        self.exhibit = add(
            "&Exhibit", QLineEdit(), "Its number", lambda e: e.exhibit, draft.set_exhibit
        )
        self.supplier = add(
            "S&upplier", QLineEdit(), "Who handed it over", lambda e: e.supplier, draft.set_supplier
        )

    def _add_field(
        self,
        form: QFormLayout,
        name: str,
        widget: QLineEdit | QComboBox,
        hint: str,
        value_of: Callable[[Entry], str],
        change: Callable[[Sequence[Entry], str], None],
    ) -> QLineEdit:
        if isinstance(widget, QComboBox):
            widget.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            widget.activated.connect(lambda: self.commit())
        edit = widget.lineEdit() if isinstance(widget, QComboBox) else widget
        assert edit is not None
        edit.editingFinished.connect(self.commit)
        form.addRow(name, widget)
        self._fields.append(_Field(edit, hint, value_of, change))
        return edit

    def _camera_name(self, entry: Entry) -> str:
        return self._names[entry.camera]

    def _show_fields(self) -> None:
        self._names = self._draft.unique_names()
        names = sorted(self._names.values(), key=str.casefold)
        if names != list(map(self._cameras.itemText, range(self._cameras.count()))):
            self._cameras.clear()
            self._cameras.addItems(names)
        for field in self._fields:
            entries = self.entries[:1] if field.edit is self.start else self.entries
            first = field.value_of(entries[0])
            differ = any(field.value_of(entry) != first for entry in entries)
            field.shown = "" if differ else first
            field.edit.setText(field.shown)
            field.edit.setCursorPosition(0)
            field.edit.setPlaceholderText(_SEVERAL if differ else field.hint)

    def _note_on(self, files: Sequence[File]) -> str:
        if not files:
            return "Select files to correct their camera or start."
        if isinstance(files[0], Skipped):
            return f"{files[0].reason}\n\n{files[0].path}"
        asked = next((each for each in self.entries if each.choices), self.entries[0])
        return asked.left_out or asked.question or (_MOVE_TOGETHER if len(files) > 1 else "")

    def _show_picture(self) -> None:
        self._picture.show_image(
            self._previews.of(self.entries[0].path) if self.entries else QImage()
        )

    def _show_answers(self) -> None:
        asked = next((entry for entry in self.entries if entry.choices), None)
        if asked:
            orders = {choice.written.order for choice in asked.choices}
            by_label = {c.written.order if len(orders) > 1 else c.label: c for c in asked.choices}
            self._labels = list(by_label)
            for place, (text, choice) in enumerate(by_label.items()):
                at = local_time(choice.start_s, self._draft.zone_of(asked.camera))
                meaning = f"{at.day} {at:%B %Y}" if len(orders) > 1 else f"{at:%H:%M %Z}"
                self.answers[place].setText(f"&{place + 1}  {text.capitalize()}: {meaning}")
        for answer in self.answers:
            answer.setVisible(asked is not None)

    def _answer(self, place: int, _checked: bool = False) -> None:
        self._draft.answer(self.entries, self._labels[place])
        self.changed.notify()

    def _toggle_wanted(self) -> None:
        self._draft.set_wanted(self.entries, bool(self.entries[0].left_out))
        self.changed.notify()
