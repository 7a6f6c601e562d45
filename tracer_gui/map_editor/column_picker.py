"""Picking which column of a camera list holds what, with the result in view."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import (
    QComboBox,
    QDialogButtonBox,
    QGridLayout,
    QPlainTextEdit,
    QTreeWidgetItem,
    QWidget,
)

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera
from tracer_core.model.wording import count
from tracer_core.site.camera_lists.columns import Chosen, UnclearColumns, likely_columns
from tracer_core.site.camera_lists.headings import Field
from tracer_core.site.camera_lists.reading import CameraList, cameras_in
from tracer_core.site.camera_lists.table import CameraTable
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.plain_text import label
from tracer_gui.map_editor.camera_panel import plain_list

CAMERA_LISTS = "Camera lists (*.csv *.tsv *.txt *.xlsx *.json *.geojson *.kml *.kmz);;All files (*)"
_PLACES = {
    Field.ID: ("Id", 0, 0),
    Field.NAME: ("Name", 1, 0),
    Field.HEADING: ("Looks towards", 2, 0),
    Field.LATITUDE: ("Latitude", 0, 2),
    Field.LONGITUDE: ("Longitude", 1, 2),
    Field.LAT_LON: ("Or both, latitude first", 2, 2),
    Field.LON_LAT: ("Or both, longitude first", 3, 2),
}
_WAYS_TO_A_POSITION = ({Field.LATITUDE, Field.LONGITUDE}, {Field.LAT_LON}, {Field.LON_LAT})
_MOST_PREVIEWED = 200


class ColumnPicker(Dialog):
    def __init__(
        self,
        parent: QWidget,
        table: CameraTable,
        chosen: Chosen,
        on_picked: Callable[[Chosen, CameraList], object],
    ) -> None:
        super().__init__(parent, f"Columns of {table.path.name[:60]}")
        self._table, self._listed = table, CameraList(())
        self.choices = {field: self._choice(field) for field in _PLACES}
        for field, at in likely_columns(table, chosen).items():
            self.choices[field].setCurrentIndex(at + 1)
        self.preview, self.summary = plain_list("Cameras", 4), label(role="strong", wrap=True)
        self.preview.setHeaderHidden(False)
        self.preview.setHeaderLabels(["Name", "Id", "Position", "Looks towards"])
        self.remarks = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.remarks.setAccessibleName("Remarks")
        self.remarks.setFixedHeight(70)
        self._lay_out()
        self.dismiss.setText("Cancel")
        self.use = self.buttons.addButton("Use these", QDialogButtonBox.ButtonRole.AcceptRole)
        self.use.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.accepted.connect(lambda: on_picked(self.chosen, self._listed))
        self.resize(860, 620)
        self._show()

    @property
    def chosen(self) -> Chosen:
        numbers = {field: choice.currentIndex() for field, choice in self.choices.items()}
        return {field: f"#{number}" if number else "" for field, number in numbers.items()}

    def _choice(self, field: Field) -> QComboBox:
        choice = QComboBox(minimumContentsLength=18)
        choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choice.setAccessibleName(_PLACES[field][0])
        choice.addItem("None")
        for at, heading in enumerate(self._table.headings):
            example = next(filter(None, (each.cells[at] for each in self._table.entries)), "empty")
            choice.addItem(f"{heading[:40]}:  {example[:24]}")
        choice.activated.connect(partial(self._picked, field))
        return choice

    def _lay_out(self) -> None:
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        for field, (caption, row, column) in _PLACES.items():
            grid.addWidget(label(caption), row, column)
            grid.addWidget(self.choices[field], row, column + 1)
            grid.setColumnStretch(column + 1, 1)
        self.body.addLayout(grid)
        self.body.addWidget(self.summary)
        self.body.addWidget(self.preview, 1)
        self.body.addWidget(self.remarks)

    def _picked(self, field: Field, number: int) -> None:
        """A position comes one way only."""
        if number and any(field in way for way in _WAYS_TO_A_POSITION):
            for other in set().union(*(way for way in _WAYS_TO_A_POSITION if field not in way)):
                self.choices[other].setCurrentIndex(0)
        self._show()

    def _show(self) -> None:
        try:
            self._listed = cameras_in(self._table, self.chosen)
            placed = sum(bool(camera.position) for camera in self._listed.cameras)
            summary = f"{count(len(self._listed.cameras), 'camera')}, {placed:,} with a position"
        except UnclearColumns:
            self._listed = CameraList(())
            summary = "Choose the columns that tell the cameras apart, and where they are."
        except TracerError as error:
            self._listed, summary = CameraList(()), str(error)
        self.summary.setText(summary)
        self.preview.clear()
        self.preview.addTopLevelItems(list(map(_item, self._listed.cameras[:_MOST_PREVIEWED])))
        self.remarks.setPlainText("\n".join(self._listed.remarks))
        self.remarks.setVisible(bool(self._listed.remarks))
        self.use.setEnabled(bool(self._listed.cameras))


def _item(camera: Camera) -> QTreeWidgetItem:
    position = "{:.5f}, {:.5f}".format(*camera.position) if camera.position else "none"
    heading = "" if camera.heading_deg is None else f"{camera.heading_deg:g}°"
    return QTreeWidgetItem([camera.name, f"{camera.id[:30]}  ", f"{position}  ", heading])
