"""Giving files that are already imported another camera or start."""

from functools import partial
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
from tracer_core.workflow.footage import correct_recordings
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.plain_text import label
from tracer_gui.map_editor.camera_panel import ID, plain_list
from tracer_gui.session.session import Session

_HOW = (
    "Select files, and give their camera or the start of the first. Hits in them move with them. "
    "If a recorder’s whole clock is off, correct that under Clocks instead."
)


class CorrectFootageDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Correct a file’s camera or start")
        self.setMinimumSize(820, 540)
        self._session, self._site = session, session.investigation.site
        self.shown, self.camera = self._cameras("Files of"), self._cameras("Belongs to")
        self.files = plain_list("Files", 3)
        self.files.setHeaderLabels(["File", "Start", "Taken from"])
        self.files.setHeaderHidden(False)
        self.files.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.start = QLineEdit(placeholderText="2026-05-04 09:00:00")
        self.start.setAccessibleName("Start, on the recorder’s clock")
        self.problem = label(role="problem", wrap=True)
        self.dismiss.setText("Cancel")
        self.save = self.buttons.addButton("Save", QDialogButtonBox.ButtonRole.ActionRole)
        self.save.setDefault(True)
        self._lay_out()
        self.shown.setCurrentIndex(max(self.shown.findData(session.player.camera), 0))
        self.shown.currentIndexChanged.connect(self._show_files)
        self.files.itemSelectionChanged.connect(self._show_start)
        self.save.clicked.connect(self._save)
        self._show_files()
        self.files.setFocus()

    def reject(self) -> None:
        if self.isEnabled():  # or else it is saving
            super().reject()

    def _cameras(self, name: str) -> QComboBox:
        choice = QComboBox(maxVisibleItems=18, minimumContentsLength=30)
        choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choice.setAccessibleName(name)
        for each in self._site.map.cameras:
            choice.addItem(each.id if each.name == each.id else f"{each.name} ({each.id})", each.id)
        return choice

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.addRow(label(_HOW, "muted", wrap=True))
        form.addRow(self.shown.accessibleName(), self.shown)
        form.addRow(self.files)
        for field in (self.camera, self.start):
            form.addRow(field.accessibleName(), field)
        self.body.addLayout(form, 1)
        self.body.addWidget(self.problem)

    def _show_files(self) -> None:
        self.files.clear()
        for each in self._site.recordings_of(self.shown.currentData()):
            item = QTreeWidgetItem([PurePath(each.path).name, self._start(each), each.start_source])
            item.setData(0, ID, each.id)
            self.files.addTopLevelItem(item)
        self.files.setCurrentIndex(self.files.model().index(0, 0))
        self.camera.setCurrentIndex(self.shown.currentIndex())
        self._show_start()

    def _selected(self) -> list[Recording]:
        chosen = (self._site.recording(item.data(0, ID)) for item in self.files.selectedItems())
        return sorted(chosen, key=lambda each: each.recorder_start_s)

    def _start(self, recording: Recording) -> str:
        zone = recorder_zone(self._site, recording.camera)
        return f"{local_time(recording.recorder_start_s, zone):%Y-%m-%d %H:%M:%S}"

    def _show_start(self) -> None:
        selected = self._selected()
        self.start.setText(self._start(selected[0]) if selected else "")
        self.save.setEnabled(bool(selected))

    def _save(self) -> None:
        if self._session.searches.busy:
            self.problem.setText("A search is running. Stop it, or let it end, first.")
            return
        selected, text = self._selected(), self.start.text().strip()
        start = None if text == self._start(selected[0]) else text
        ids = [each.id for each in selected]
        work = partial(correct_recordings, self._site, ids, self.camera.currentData(), start)
        self.setEnabled(False)
        self._session.background.run(lambda _: work(), self._saved, self._failed)

    def _saved(self, changed: int) -> None:
        self.accept()
        if changed:
            self._session.site_changed.notify(f"Corrected {count(changed, 'recording')}.")

    def _failed(self, problem: str) -> None:
        self.setEnabled(True)
        self.problem.setText(problem)
        self.start.setFocus()
