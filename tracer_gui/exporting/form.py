"""The export dialog's form: the case's details, what to export, and what to blur."""

from dataclasses import asdict
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QRadioButton,
    QWidget,
)

from tracer_core.model.audit import CaseDetails
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.wording import count
from tracer_core.report.choices import Area, Choices, Kind, Masking
from tracer_gui.exporting.areas import AreasDialog
from tracer_gui.look.path_field import PathField
from tracer_gui.look.plain_text import label
from tracer_gui.look.shortened_combo import ShortenedCombo
from tracer_gui.session.session import Session
from tracer_gui.state.notifier import Notifier

_DETAILS = {
    "number": ("Case &number", ""),
    "organisation": ("&Organisation", ""),
    "analyst": ("&Analyst", "Your name and rank"),
    "requester": ("&Requested by", ""),
    "purpose": ("&Purpose", "Why the vehicle was followed"),
    "authority": ("Au&thority", "The warrant, order or law"),
}
# What each is called in the list, and in the name that is offered for it.
_KINDS = {
    Kind.PDF: ("Report, as a PDF", "report"),
    Kind.HTML: ("Report, as a web page", "report"),
    Kind.BUNDLE: ("Everything, in a ZIP with a list of hashes", "bundle"),
    Kind.VIDEO: ("Video of the whole route", "route"),
    Kind.CLIPS: ("A clip of each sighting, in a folder", "clips"),
    Kind.STILLS: ("A still of each sighting, in a folder", "stills"),
    Kind.CSV: ("Route, for a spreadsheet (CSV)", "route"),
    Kind.KML: ("Route, for Google Earth (KML)", "route"),
    Kind.GEOJSON: ("Route, for mapping programs (GeoJSON)", "route"),
}


class ExportForm(QWidget):
    """`changed` tells of anything that alters the report."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._areas = session, tuple[Area, ...]()
        self.changed: Notifier[()] = Notifier()
        self.fields = {
            name: QLineEdit(placeholderText=hint) for name, (_, hint) in _DETAILS.items()
        }
        self.kinds, self.vehicles = QComboBox(), ShortenedCombo()
        self.kinds.addItems([text for text, _ in _KINDS.values()])
        self.vehicles.addItem("All vehicles", None)
        for trajectory in session.searches.all:
            self.vehicles.addItem(trajectory.name, trajectory.query.id)
        self.blur = QRadioButton("&Blur all but the followed vehicle")
        self.blur.setChecked(True)
        self.unaltered = QRadioButton("B&lur nothing: bystanders will show")
        self.unmask = QPushButton("&Unmask an area…", autoDefault=False)
        self._unmasked = label(role="aside")
        self.save_as = PathField("Save as", "", self._browse)
        self.originals = QCheckBox("Also &copy the cited originals beside the case")
        self.originals.setEnabled(not session.investigation.site_problem)
        self._offered = ""
        self._lay_out()
        for field in self.fields.values():
            field.textEdited.connect(lambda: self.changed.notify())
        self.kinds.currentIndexChanged.connect(self._kind_chosen)
        self.vehicles.currentIndexChanged.connect(self._refresh)
        self.blur.toggled.connect(self._refresh)
        self.unmask.clicked.connect(self._choose_areas)
        self._kind_chosen()

    @property
    def kind(self) -> Kind:
        return list(_KINDS)[self.kinds.currentIndex()]

    @property
    def choices(self) -> Choices:
        details = CaseDetails(**{name: field.text() for name, field in self.fields.items()})
        masking = Masking(self._areas) if self.blur.isChecked() else Masking(unaltered=True)
        query = self.vehicles.currentData()
        return Choices(details, masking, (query,) if query else ())

    @property
    def out(self) -> Path:
        path, suffix = self.save_as.required("where to save the export"), self.kind.suffix
        return path if path.name.lower().endswith(suffix) else Path(f"{path}{suffix}")

    def show_details(self, details: CaseDetails) -> None:
        for name, text in asdict(details).items():
            self.fields[name].setText(text)
            self.fields[name].setCursorPosition(0)

    def _lay_out(self) -> None:
        areas = QHBoxLayout()
        areas.setSpacing(10)
        areas.addSpacing(22)
        areas.addWidget(self.unmask)
        areas.addWidget(self._unmasked, 1)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(5)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name, (caption, _) in _DETAILS.items():
            form.addRow(caption, self.fields[name])
        form.addRow(label("What to export", "heading"))
        form.addRow("&Format", self.kinds)
        form.addRow("&Vehicles", self.vehicles)
        form.addRow("&Save as", self.save_as)
        form.addRow(label("Pictures and video (your choice is logged)", "heading"))
        form.addRow(self.blur)
        form.addRow(areas)
        form.addRow(self.unaltered)
        form.addRow(label("Recorders overwrite their footage", "heading"))
        form.addRow(self.originals)
        for row in range(form.rowCount()):
            item = form.itemAt(row, QFormLayout.ItemRole.SpanningRole)
            if item and (widget := item.widget()) and widget.property("role") == "heading":
                widget.setContentsMargins(0, 8, 0, 0)

    def _kind_chosen(self) -> None:
        """A name that the analyst chose keeps all but its suffix."""
        case, chosen = self._session.investigation.path, self.save_as.path
        if chosen is None or self.save_as.edit.text() == self._offered:
            name = f"{case.stem} {_KINDS[self.kind][1]}{self.kind.suffix}"
            self._offered = str(case.with_name(name))
            self.save_as.edit.setText(self._offered)
        elif chosen.suffix and chosen.suffix.lower() in {kind.suffix for kind in Kind}:
            self.save_as.edit.setText(str(chosen.with_suffix(self.kind.suffix)))
        self._enable()

    def _refresh(self) -> None:
        self._enable()
        self.changed.notify()

    def _enable(self) -> None:
        has_pictures, blurs = self.kind.has_pictures, self.blur.isChecked()
        self.blur.setEnabled(has_pictures)
        self.unaltered.setEnabled(has_pictures)
        self.unmask.setEnabled(has_pictures and blurs and bool(self._trajectories()))
        shown = f"{count(len(self._areas), 'area')} unmasked"
        self._unmasked.setText(shown if self._areas and blurs else "")

    def _trajectories(self) -> list[Trajectory]:
        query = self.vehicles.currentData()
        return [each for each in self._session.searches.all if query in (None, each.query.id)]

    def _choose_areas(self) -> None:
        def keep(areas: tuple[Area, ...]) -> None:
            self._areas = areas
            self._refresh()

        AreasDialog(self, self._session, self._trajectories(), self._areas, keep).open()

    def _browse(self, parent: QWidget, title: str) -> str:
        # The export itself asks before it replaces a file, and refuses to replace evidence.
        ask_later = QFileDialog.Option.DontConfirmOverwrite
        kinds = f"{_KINDS[self.kind][0]} (*{self.kind.suffix})"
        start = self.save_as.edit.text()
        return QFileDialog.getSaveFileName(parent, title, start, kinds, options=ask_later)[0]
