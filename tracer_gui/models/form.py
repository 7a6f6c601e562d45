"""The fields of the Models dialog."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from tracer_core.vision.choice import Colours, ModelChoice
from tracer_core.vision.model_files import ModelFile
from tracer_core.vision.yolo_download import SUGGESTED
from tracer_core.workflow.models import ModelRequest, Published, parse_size
from tracer_core.workflow.models_words import DEVICES, SCALINGS, SENSITIVITIES
from tracer_gui.look.path_field import PathField, browse_for_file
from tracer_gui.look.plain_text import label

Value = TypeVar("Value")


class Source(StrEnum):
    BUILT_IN = "Built in"
    KEPT = "The one in use"
    FILE = "From a file…"
    DOWNLOAD = "Download one by name…"


class Pick(QComboBox, Generic[Value]):
    """One of a few values, each shown in words."""

    def __init__(self, words: Mapping[Value, str]) -> None:
        super().__init__()
        self._values = list(words)
        self.addItems(list(words.values()))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    @property
    def value(self) -> Value:
        return self._values[self.currentIndex()]

    def pick(self, value: Value) -> None:
        self.setCurrentIndex(self._values.index(value))


class ModelsForm(QWidget):
    """It starts at `choice`, and shows only the fields that apply."""

    def __init__(self, choice: ModelChoice) -> None:
        super().__init__()
        kept = self._kept = ModelRequest.to_keep(choice)
        self.sensitivity, self.device = Pick(SENSITIVITIES), Pick(DEVICES)
        self.plates = QCheckBox("&Read number plates")
        self.detector = _sources(choice.detector, Source.FILE, Source.DOWNLOAD)
        self.detector_file = _file_field("Detector’s file", "An Ultralytics .pt file", "*.pt")
        self.published = QComboBox(editable=True)
        self.published.addItems(SUGGESTED)
        self._download_note = label("Saving fetches it from github.com.", "aside")
        self.embedder = _sources(choice.embedder.file if choice.embedder else None, Source.FILE)
        self.embedder_file = _file_field(
            "Appearance model’s file", "ONNX, or a torchreid checkpoint", "*.onnx *.pt *.pth* *.tar"
        )
        self.architecture = QLineEdit(placeholderText="Recognised from the file")
        self.picture_size = QLineEdit(placeholderText="From the file, or else 256x256")
        self.colours = Pick({Colours.RGB: "Red, green, blue", Colours.BGR: "Blue, green, red"})
        self.scaling = Pick(SCALINGS)
        self._lay_out()
        self.show_request(kept)
        self.embedder.currentIndexChanged.connect(self._change_embedder)
        self.detector.currentIndexChanged.connect(self._show_fields)
        self.embedder_file.edit.textChanged.connect(self._show_fields)

    def show_request(self, request: ModelRequest) -> None:
        """One whose models are built in, or are those in use."""
        self.sensitivity.pick(request.sensitivity)
        self.plates.setChecked(request.read_plates)
        self.device.pick(request.device)
        self.detector.pick(Source.KEPT if request.detector else Source.BUILT_IN)
        self.embedder.pick(Source.KEPT if request.embedder else Source.BUILT_IN)
        self._show_embedder(request)

    def request(self) -> ModelRequest:
        size = self.picture_size.text().strip()
        architecture = self.architecture.text().strip() if self._is_torchreid() else ""
        return ModelRequest(
            self._detector(),
            self._embedder(),
            parse_size(size) if size else None,
            self.colours.value,
            self.scaling.value,
            architecture or None,
            self.sensitivity.value,
            self.plates.isChecked(),
            self.device.value,
        )

    def _detector(self) -> ModelFile | Path | Published | None:
        if self.detector.value is Source.FILE:
            return self.detector_file.required("the detector’s file")
        if self.detector.value is Source.DOWNLOAD:
            return Published(self.published.currentText())
        return self._kept.detector if self.detector.value is Source.KEPT else None

    def _embedder(self) -> ModelFile | Path | None:
        if self.embedder.value is Source.FILE:
            return self.embedder_file.required("the appearance model’s file")
        return self._kept.embedder if self.embedder.value is Source.KEPT else None

    def _is_torchreid(self) -> bool:
        files = {Source.FILE: self.embedder_file.path, Source.KEPT: self._kept.embedder}
        file = files.get(self.embedder.value)
        return file is not None and file.suffix.lower() != ".onnx"

    def _change_embedder(self) -> None:
        self._show_embedder(self._kept if self.embedder.value is Source.KEPT else ModelRequest())

    def _show_embedder(self, request: ModelRequest) -> None:
        self.architecture.setText(request.architecture or "")
        self.picture_size.setText("x".join(map(str, request.size or ())))
        self.colours.pick(request.colours)
        self.scaling.pick(request.scaling)
        self._show_fields()

    def _show_fields(self) -> None:
        detector, embedder = self.detector.value, self.embedder.value
        about_embedder = self.picture_size, self.colours, self.scaling
        shown: dict[QWidget, bool] = {
            self.detector_file: detector is Source.FILE,
            self.published: detector is Source.DOWNLOAD,
            self._download_note: detector is Source.DOWNLOAD,
            self.embedder_file: embedder is Source.FILE,
            self.architecture: self._is_torchreid(),
            **dict.fromkeys(about_embedder, embedder is not Source.BUILT_IN),
        }
        for field, is_shown in shown.items():
            self._rows.setRowVisible(field, is_shown)

    def _lay_out(self) -> None:
        rows = self._rows = QFormLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        rows.setHorizontalSpacing(16)
        rows.setVerticalSpacing(6)
        rows.addRow("&Vehicles to find", self.sensitivity)
        rows.addRow("Run &on", self.device)
        rows.addRow("", self.plates)
        rows.addRow(_heading("The model that finds vehicles"))
        rows.addRow("&Detector", self.detector)
        rows.addRow("File", self.detector_file)
        rows.addRow("Name", self.published)
        rows.addRow("", self._download_note)
        rows.addRow(_heading("The model that compares them"))
        rows.addRow("&Appearance model", self.embedder)
        rows.addRow("File", self.embedder_file)
        rows.addRow("Architecture", self.architecture)
        rows.addRow("Picture size", self.picture_size)
        rows.addRow("Colour order", self.colours)
        rows.addRow("Pixel values", self.scaling)


def _sources(kept: ModelFile | None, *others: Source) -> Pick[Source]:
    in_use = {Source.KEPT: f"{kept.name} (in use)"} if kept else {}
    words = {Source.BUILT_IN: str(Source.BUILT_IN), **in_use, **{it: str(it) for it in others}}
    made = Pick(words)
    made.pick(Source.KEPT if kept else Source.BUILT_IN)
    return made


def _file_field(name: str, hint: str, patterns: str) -> PathField:
    return PathField(name, hint, browse_for_file(f"Models ({patterns});;All files (*)"))


def _heading(text: str) -> QWidget:
    made = label(text, "heading")
    made.setContentsMargins(0, 8, 0, 0)
    return made
