"""Saying what to find: a picture, a plate, an area, times and filters."""

import math
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from tracer_core.footage.photos import PHOTO_SUFFIXES
from tracer_core.model.detections import KINDS
from tracer_core.model.finding import Wanted
from tracer_core.model.plate_pattern import PlatePattern
from tracer_core.model.times import local_time
from tracer_core.model.tracks import Scope
from tracer_core.vision.features import COLOUR_NAMES
from tracer_core.workflow.find_words import example_plate_text
from tracer_gui.finding.area import AreaMap
from tracer_gui.finding.picture import PictureView
from tracer_gui.finding.subject import Subject
from tracer_gui.look.drawing import sized
from tracer_gui.look.parts import Panel, button, command
from tracer_gui.look.plain_text import label
from tracer_gui.session.session import Session
from tracer_gui.state.typed_span import typed_span

RESULTS = 48
NOTHING_MARKED = "Mark a vehicle in the video, or select a hit, and then take it from there."
_WIDTH_PX = 372


class FindForm(QWidget):
    """The column at the left. `filters` is a row for the dialog to place."""

    def __init__(self, session: Session, subject: Subject) -> None:
        super().__init__()
        self._session, self._subject = session, subject
        self._zone = session.investigation.map.timezone
        self.setFixedWidth(_WIDTH_PX)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(8)
        column.addWidget(self._picture_panel(), 5)
        column.addWidget(self._plate_panel())
        column.addWidget(self._area_panel(), 6)
        self.filters = self._filter_row()
        self.read_on = QCheckBox("Also read footage that is not &indexed")
        self.read_on.setChecked(True)
        subject.changed.connect(self._refresh)
        self.area.changed.connect(self._refresh)
        self._refresh()

    def wanted(self) -> Wanted:
        """Raises TracerError where something typed is wrong."""
        span = typed_span(self.start.text(), self.end.text(), self._zone)
        return Wanted(
            self._subject.example,
            PlatePattern(self.plate.text()) if self.plate.text().strip() else None,
            Scope(tuple(sorted(self.area.picked)) or None, span),
            self.kind.currentData(),
            self.colour.currentData(),
            RESULTS,
            not self.read_on.isChecked(),
        )

    def take_from_video(self) -> None:
        """The vehicle marked in the frame on show, or else the selected sighting."""
        session, frame = self._session, self._session.feed.frame
        marked = session.picking.marked_in(frame.moment) if frame else None
        if chosen := marked or session.searches.selected:
            self._subject.take(chosen.moment, chosen.box)
        else:
            self.note.setText(NOTHING_MARKED)

    def _picture_panel(self) -> Panel:
        panel, self.picture = Panel("Picture"), PictureView(self._subject)
        photo = command(self, "Open a photo", "Ctrl+O", self._ask_for_photo, "image-outline")
        video = command(self, "Take it from the video", "Ctrl+T", self.take_from_video, "crop")
        self._remove = command(self, "Remove the picture", "Ctrl+D", self._subject.clear, "close")
        panel.header.addStretch()
        for each in (button(photo, "Photo…"), button(video, "From video"), button(self._remove)):
            panel.header.addWidget(each)
        self.note = label(role="aside", wrap=True)
        panel.body.addWidget(self.picture, 1)
        panel.body.addWidget(self.note)
        return panel

    def _plate_panel(self) -> Panel:
        panel = Panel("Plate")
        self.plate = QLineEdit(placeholderText="Such as AB12 CDE, AB1?C* or *CDE")
        self.plate.setAccessibleName("Plate")
        self.plate.setClearButtonEnabled(True)
        self.plate.setFont(sized(self.font(), 15))
        panel.header.addStretch()
        panel.header.addWidget(label("? for one unknown character, * for many", "aside"))
        panel.body.addWidget(self.plate)
        panel.body.addSpacing(5)
        return panel

    def _area_panel(self) -> Panel:
        panel, self.area = Panel("Area"), AreaMap(self._session)
        self.area_note = label(role="aside")
        self._all = command(self, "Search all cameras", "Ctrl+L", lambda: self.area.pick(set()))
        panel.header.addStretch()
        panel.header.addWidget(button(self._all, "All cameras"))
        panel.add_zoom_buttons("map", "Alt+", self.area.zoom_by)
        panel.body.addWidget(self.area, 1)
        panel.body.addWidget(self.area_note)
        return panel

    def _filter_row(self) -> QHBoxLayout:
        extent, row = self._session.player.extent, QHBoxLayout()
        self.start, self.end = map(self._time_field, (extent.start_s, math.ceil(extent.end_s)))
        self.kind, self.colour = _choice("type", KINDS), _choice("colour", COLOUR_NAMES)
        self.kind.setToolTip("A van may count as a car or as a truck.")
        self.colour.setToolTip("Vehicles of doubtful colour, and those seen at night, are kept.")
        for text, field in (("F&rom", self.start), ("&to", self.end)):
            caption = label(text, "muted")
            caption.setBuddy(field)
            row.addWidget(caption)
            row.addWidget(field, 1)
        row.addWidget(self.kind)
        row.addWidget(self.colour)
        return row

    def _time_field(self, time_s: float) -> QLineEdit:
        field = QLineEdit(placeholderText=f"{local_time(time_s, self._zone):%Y-%m-%d %H:%M:%S}")
        field.setToolTip(f"Times are in {self._zone}. Left empty, there is no limit.")
        return field

    def _ask_for_photo(self) -> None:
        patterns = " ".join(f"*{s} *{s.upper()}" for s in sorted(PHOTO_SUFFIXES))
        path, _ = QFileDialog.getOpenFileName(self, "Open a photo", "", f"Photos ({patterns})")
        if path:
            self._subject.open_photo(Path(path))

    def _refresh(self) -> None:
        subject, picked, every = self._subject, self.area.picked, self._session.layout.cameras
        self.note.setText(subject.problem or _picture_note(subject))
        self._remove.setEnabled(subject.is_busy or not subject.image.isNull())
        self._all.setEnabled(bool(picked))
        how_many = f"{len(picked)} of {len(every)}" if picked else f"All {len(every)}"
        self.area_note.setText(f"{how_many} cameras. Drag over an area, or click cameras.")


def _choice(noun: str, names: tuple[str, ...]) -> QComboBox:
    made = QComboBox()
    made.setAccessibleName(noun.capitalize())
    made.addItem(f"Any {noun}")
    for name in names:
        made.addItem(name.capitalize(), name)
    return made


def _picture_note(subject: Subject) -> str:
    if subject.is_busy:
        return "Looking at the picture…"
    if not subject.example:
        return "A picture is optional if you have a plate."
    note = example_plate_text(subject.example)
    if subject.photo and len(subject.photo.vehicles) > 1:
        return f"{note} Click another vehicle to pick it."
    if subject.photo and not subject.photo.vehicles:
        return f"{note} No vehicle was recognised: drag a box around it."
    return note
