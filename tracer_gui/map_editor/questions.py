"""The editor's short questions."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QDoubleSpinBox, QLineEdit, QWidget

from tracer_core.model.network import Point
from tracer_core.site.editing import cameras, placing
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.plain_text import label
from tracer_gui.map_editor.state import Editor


class Question(Dialog):
    """`on_yes` runs as it closes, and reads its `fields`."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        yes: str,
        on_yes: Callable[[], object],
        *fields: QWidget,
    ) -> None:
        super().__init__(parent, title)
        self.fields = fields
        self.setMinimumWidth(460)
        for widget in (label(text, "muted", wrap=True), *fields):
            self.body.addWidget(widget)
        self.dismiss.setText("Cancel")
        self.yes = self.buttons.addButton(yes, QDialogButtonBox.ButtonRole.AcceptRole)
        (self.yes if fields else self.dismiss).setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.accepted.connect(on_yes)
        self.open()
        (fields[0] if fields else self.dismiss).setFocus(Qt.FocusReason.TabFocusReason)


def ask_name(parent: QWidget, editor: Editor, point: Point | None = None) -> None:
    name = QLineEdit(placeholderText="Its name")
    name.setAccessibleName("Name")
    text = (
        "It has no footage yet. A search can still tell you when its footage is worth asking for."
    )
    Question(parent, "Add a camera", text, "Add", lambda: editor.add(name.text(), point), name)


def ask_link(parent: QWidget, editor: Editor) -> None:
    def link() -> None:
        ends = editor.selected, other.currentData()
        source, target = ends[::-1] if way.currentIndex() == 2 else ends
        editor.join(source, target, both_ways=way.currentIndex() == 0)

    other, way = _other_cameras(editor), QComboBox()
    way.setAccessibleName("Direction")
    way.addItems(["Both ways", "Only to that camera", "Only from that camera"])
    text = f"Which camera can a vehicle drive to from {editor.camera.name} without passing another?"
    Question(parent, "Add a link", text, "Link", link, other, way)


def ask_merge(parent: QWidget, editor: Editor) -> None:
    def merge() -> None:
        into = other.currentData()
        editor.do(
            f"Merged {camera.name} into {editor.name(into)}.",
            lambda site: cameras.merge(site, camera.id, into, editor.edit.filmed),
        )

    camera, other = editor.camera, _other_cameras(editor)
    text = (
        f"Which camera is {camera.name} really? That one keeps its name, and takes over the "
        "footage, history and links. No frame changes its time."
    )
    Question(parent, "Merge cameras", text, "Merge", merge, other)


def ask_delete(parent: QWidget, editor: Editor) -> None:
    text = (
        "Searches will no longer look at its footage, and its indexed tracks are deleted. The "
        "video files and the hits that cases have there stay."
    )
    Question(parent, f"Delete {editor.camera.name}?", text, "&Delete", editor.delete)


def ask_length(parent: QWidget, editor: Editor, length: float) -> None:
    """`length` is in the map's present units."""

    def rescale() -> None:
        editor.do("Set the scale.", lambda site: placing.rescale(site, metres.value() / length))

    metres = QDoubleSpinBox(suffix=" m", decimals=1, minimum=0.1, maximum=100_000, value=length)
    metres.setAccessibleName("Length in metres")
    metres.setMinimumHeight(28)
    Question(parent, "Set the scale", "How long is that in reality?", "Set", rescale, metres)


def _other_cameras(editor: Editor) -> QComboBox:
    """The nearest first."""
    here = editor.points.get(editor.selected)

    def distance(camera: str) -> float:
        there = editor.points.get(camera)
        return math.dist(here, there) if here and there else math.inf

    choice = QComboBox(maxVisibleItems=18, minimumContentsLength=30)
    choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    choice.setAccessibleName("The other camera")
    for camera in sorted(editor.cameras, key=distance):
        name = editor.name(camera)
        if camera != editor.selected:
            choice.addItem(name if name == camera else f"{name} ({camera})", camera)
    return choice
