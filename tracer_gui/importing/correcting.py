"""Giving files that are already imported another camera, start, exhibit number or supplier."""

from pathlib import PurePath

from PySide6.QtWidgets import (
    QComboBox,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from tracer_core.model.recording import Recording
from tracer_core.model.times import local_time
from tracer_core.model.wording import count
from tracer_core.site.editing.recordings import recorder_zone
from tracer_core.workflow.details import LONGEST_DETAIL
from tracer_core.workflow.footage import correct_recordings, label_recordings
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.plain_text import label
from tracer_gui.look.shortened_combo import ShortenedCombo
from tracer_gui.map_editor.camera_panel import ID, plain_list
from tracer_gui.session.session import Session

_HOW = (
    "Select files, and give their camera or the start of the first. Hits in them move with them. "
    "If a recorder’s whole clock is off, correct that under Clocks instead. The exhibit number and "
    "supplier are printed in the report."
)
_LONGEST_LISTED = 24  # characters of a label, so that the file's name keeps its room


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_LISTED else f"{text[: _LONGEST_LISTED - 1]}…"


class _LabelField(QLineEdit):
    """Empty where the selected files differ, and then each keeps its own unless one is typed."""

    def __init__(self, name: str) -> None:
        super().__init__(maxLength=LONGEST_DETAIL)
        self.setAccessibleName(name)
        self._shown = ""

    @property
    def typed(self) -> str | None:
        return None if self.text() == self._shown else self.text()

    def show_values(self, values: set[str]) -> None:
        self.setText(next(iter(values)) if len(values) == 1 else "")
        self.setPlaceholderText("These files differ" if len(values) > 1 else "None")
        self._shown = self.text()


class CorrectFootageDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Correct or label files")
        self.setMinimumSize(920, 600)
        self._session, self._site = session, session.investigation.site
        self.shown, self.camera = self._cameras("Files of"), self._cameras("Belongs to")
        self.files = plain_list("Files", 5)
        self.files.setHeaderLabels(["File", "Start", "Taken from", "Exhibit", "Supplier"])
        self.files.setHeaderHidden(False)
        self.files.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.start = QLineEdit(placeholderText="2026-05-04 09:00:00")
        self.start.setAccessibleName("Start, on the recorder’s clock")
        self.exhibit, self.supplier = _LabelField("Exhibit number"), _LabelField("Supplier")
        self.problem = label(role="problem", wrap=True)
        self.dismiss.setText("Cancel")
        self.save = self.buttons.addButton("Save", QDialogButtonBox.ButtonRole.ActionRole)
        self.save.setDefault(True)
        self._lay_out()
        self.shown.setCurrentIndex(max(self.shown.findData(session.player.camera), 0))
        self.shown.currentIndexChanged.connect(self._show_files)
        self.files.itemSelectionChanged.connect(self._show_selected)
        self.save.clicked.connect(self._save)
        self._show_files()
        self.files.setFocus()

    def reject(self) -> None:
        if self.isEnabled():  # or else it is saving
            super().reject()

    def _cameras(self, name: str) -> QComboBox:
        choice = ShortenedCombo()
        choice.setMaxVisibleItems(18)
        choice.setMinimumContentsLength(30)
        choice.setAccessibleName(name)
        for each in self._site.map.cameras:
            choice.addItem(each.id if each.name == each.id else f"{each.name} ({each.id})", each.id)
        return choice

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.addRow(label(_HOW, "muted", wrap=True))
        form.addRow(self.shown.accessibleName(), self.shown)
        form.addRow(self.files)
        for field in (self.camera, self.start, self.exhibit, self.supplier):
            form.addRow(field.accessibleName(), field)
        self.body.addLayout(form, 1)
        self.body.addWidget(self.problem)

    def _show_files(self) -> None:
        self.files.clear()
        for each in self._site.recordings_of(self.shown.currentData()):
            texts = [PurePath(each.path).name, self._start(each), each.start_source]
            item = QTreeWidgetItem([*texts, *map(_shortened, (each.exhibit, each.supplier))])
            item.setData(0, ID, each.id)
            self.files.addTopLevelItem(item)
        self.files.setCurrentIndex(self.files.model().index(0, 0))
        self.camera.setCurrentIndex(self.shown.currentIndex())
        self._show_selected()

    def _selected(self) -> list[Recording]:
        chosen = (self._site.recording(item.data(0, ID)) for item in self.files.selectedItems())
        return sorted(chosen, key=lambda each: each.recorder_start_s)

    def _start(self, recording: Recording) -> str:
        zone = recorder_zone(self._site, recording.camera)
        return f"{local_time(recording.recorder_start_s, zone):%Y-%m-%d %H:%M:%S}"

    def _show_selected(self) -> None:
        selected = self._selected()
        self.start.setText(self._start(selected[0]) if selected else "")
        self.exhibit.show_values({each.exhibit for each in selected})
        self.supplier.show_values({each.supplier for each in selected})
        self.save.setEnabled(bool(selected))

    def _save(self) -> None:
        if self._session.searches.busy:
            self.problem.setText("A search is running. Stop it, or let it end, first.")
            return
        selected, text = self._selected(), self.start.text().strip()
        start = None if text == self._start(selected[0]) else text
        ids = [each.id for each in selected]
        site, camera = self._site, self.camera.currentData()
        labels = self.exhibit.typed, self.supplier.typed

        def work() -> list[tuple[str, int]]:
            """Only the correction can be refused, so it goes first."""
            done = [("Corrected", correct_recordings(site, ids, camera, start))]
            if labels != (None, None):
                done.append(("Labelled", label_recordings(site, ids, *labels)))
            return done

        self.setEnabled(False)
        self._session.background.run(lambda _: work(), self._saved, self._failed)

    def _saved(self, done: list[tuple[str, int]]) -> None:
        self.accept()
        if told := [f"{verb} {count(changed, 'recording')}." for verb, changed in done if changed]:
            self._session.site_changed.notify(" ".join(told))

    def _failed(self, problem: str) -> None:
        self.setEnabled(True)
        self.problem.setText(problem)
        self.start.setFocus()
