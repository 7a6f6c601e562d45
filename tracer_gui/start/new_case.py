"""The form for a new case."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QDateTime, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from tracer_core.model.errors import TracerError
from tracer_core.site.camera_lists.columns import Chosen
from tracer_core.site.create import SiteSources
from tracer_core.workflow.cases import CASE_SUFFIX
from tracer_gui.importing.sources import SourceList, zone_chooser
from tracer_gui.look.path_field import (
    CASE_FILES,
    TABLES,
    PathField,
    browse_for_file,
    documents_folder,
)
from tracer_gui.look.plain_text import label
from tracer_gui.map_editor.column_picker import CAMERA_LISTS
from tracer_gui.map_editor.loading import ROAD_FILES


@dataclass(frozen=True)
class NewCase:
    """`source` is what to import, or the folder of a site that exists."""

    path: Path
    source: SiteSources | Path


def _folder(parent: QWidget, title: str) -> str:
    return QFileDialog.getExistingDirectory(parent, title)


def _place_to_save(parent: QWidget, title: str) -> str:
    # A case is never replaced, so the dialog must not offer to.
    never_replace = QFileDialog.Option.DontConfirmOverwrite
    return QFileDialog.getSaveFileName(
        parent, title, documents_folder(), CASE_FILES, options=never_replace
    )[0]


class NewCaseDialog(QDialog):
    """It keeps what was typed, so that an import that fails can come back to it."""

    def __init__(self, parent: QWidget, on_create: Callable[[NewCase], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("New case")
        self.setMinimumWidth(740)
        self._on_create = on_create
        self.from_footage = QRadioButton("From video files")
        self.from_footage.setChecked(True)
        self.from_site = QRadioButton("On the cameras of an earlier case")
        self.footage = SourceList()
        self.cameras = PathField(
            "Camera list", "Names and positions", browse_for_file(CAMERA_LISTS)
        )
        self.columns: Chosen = {}
        self.pick_columns = self.cameras.add_button("&Columns…")
        self.pick_columns.setEnabled(False)
        self.cameras.edit.textChanged.connect(self._on_other_list)
        self.links = PathField("Links", "Which camera leads to which", browse_for_file(TABLES))
        self.history = PathField("Traffic history", "Past journeys", browse_for_file(TABLES))
        self.roads = PathField("Roads", "An OpenStreetMap extract", browse_for_file(ROAD_FILES))
        self.times = PathField(
            "Start times", "A table of files and starts", browse_for_file(TABLES)
        )
        self.site = PathField("Site folder", "It lies beside the earlier case", _folder)
        self.save_as = PathField("Save the case as", f"A new {CASE_SUFFIX} file", _place_to_save)
        name = QDateTime.currentDateTime().toString("'Case' yyyy-MM-dd HH.mm") + CASE_SUFFIX
        self.save_as.edit.setText(str(Path(documents_folder(), name)))
        self.timezone = zone_chooser("Cameras’ time zone")
        self._optional = label("If you have them", "heading")
        self._optional.setContentsMargins(0, 8, 0, 0)
        self._tables = self.cameras, self.times, self.links, self.history, self.roads
        self.problem = label(role="problem", wrap=True)
        self._lay_out()
        self.from_site.toggled.connect(self._show_fields)
        self._show_fields()
        self.footage.setFocus()

    def open_with(self, problem: str = "") -> None:
        self.problem.setText(problem)
        self.open()

    def _on_other_list(self) -> None:
        self.columns = {}
        self.pick_columns.setEnabled(self.cameras.path is not None)

    def _lay_out(self) -> None:
        kinds = QHBoxLayout()
        kinds.setSpacing(18)
        kinds.addWidget(self.from_footage)
        kinds.addWidget(self.from_site, 1)
        form = self._form = QFormLayout()
        form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        form.setHorizontalSpacing(16)
        form.setVerticalSpacing(6)
        for field in (self.site, self.save_as, *self._tables):
            form.addRow(field.name, field)
        form.insertRow(0, "Cameras’ time zone", self.timezone)
        form.insertRow(3, self._optional)
        buttons = QDialogButtonBox()
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.create_button = buttons.addButton("Next", QDialogButtonBox.ButtonRole.AcceptRole)
        self.create_button.setDefault(True)
        buttons.accepted.connect(self._submit)
        buttons.rejected.connect(self.reject)

        column = QVBoxLayout(self)
        column.setContentsMargins(22, 18, 22, 16)
        column.setSpacing(12)
        column.addWidget(label("New case", "subtitle"))
        column.addWidget(label("Your footage stays where it is and is never changed.", "muted"))
        column.addLayout(kinds)
        column.addWidget(self.footage, 100)
        column.addLayout(form)
        column.addWidget(self.problem)
        column.addStretch(1)
        column.addWidget(buttons)

    def _show_fields(self) -> None:
        on_site = self.from_site.isChecked()
        self.footage.setVisible(not on_site)
        self.create_button.setText("Create" if on_site else "Next")
        for field in (self.timezone, self._optional, *self._tables):
            self._form.setRowVisible(field, not on_site)
        self._form.setRowVisible(self.site, on_site)

    def _submit(self) -> None:
        try:
            source = self._source()
            path = self.save_as.required("where to save the case")
        except TracerError as error:
            self.problem.setText(str(error))
            return
        if path.suffix != CASE_SUFFIX:
            path = Path(f"{path}{CASE_SUFFIX}")
        self.accept()
        self._on_create(NewCase(path, source))

    def _source(self) -> SiteSources | Path:
        if self.from_site.isChecked():
            return self.site.required("the site’s folder")
        if not self.footage.paths:
            self.footage.setFocus()
            raise TracerError("Drop the footage above, or add a folder or files.")
        return SiteSources(
            cameras=self.cameras.path,
            links=self.links.path,
            footage=self.footage.paths,
            history=self.history.path,
            roads=self.roads.path,
            timezone=self.timezone.currentText().strip(),
            times=self.times.path,
            columns=self.columns,
        )
