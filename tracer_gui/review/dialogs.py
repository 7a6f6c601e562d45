"""Writing a note, and giving a vehicle its name and colour."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QButtonGroup,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QWidget,
)

from tracer_core.model.trajectory import VEHICLE_COLOURS, Trajectory
from tracer_core.workflow.review import LONGEST_NAME, LONGEST_NOTE
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.plain_text import label
from tracer_gui.look.theme import icon

_COLOUR_NAMES = ("Blue", "Orange", "Green", "Pink", "Gold", "Sky")
_NOTE_ADVICE = "It is logged with your name and the time. Ctrl+Enter saves it."


class _SaveDialog(Dialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title)
        self.dismiss.setText("Cancel")
        self.save = self.buttons.addButton("Save", QDialogButtonBox.ButtonRole.AcceptRole)
        self.save.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.setMinimumWidth(460)


class NoteDialog(_SaveDialog):
    def __init__(self, parent: QWidget, subject: str, save: Callable[[str], object]) -> None:
        super().__init__(parent, f"Note on {subject}")
        self.headline.setWordWrap(True)
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName("Note")
        self._advice = label(role="muted", wrap=True)
        self.body.addWidget(self.text)
        self.body.addWidget(self._advice)
        self.text.textChanged.connect(self._check)
        self.accepted.connect(lambda: save(self.text.toPlainText()))
        keys = QShortcut(self)
        keys.setKeys([QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")])
        keys.activated.connect(self.save.click)
        self.text.setFocus()
        self._check()

    def _check(self) -> None:
        """Here, since a note that the case refused would be lost with the dialog."""
        length = len(self.text.toPlainText().strip())
        too_long = f"A note holds at most {LONGEST_NOTE:,} characters, and this has {length:,}."
        self._advice.setText(too_long if length > LONGEST_NOTE else _NOTE_ADVICE)
        self.save.setEnabled(0 < length <= LONGEST_NOTE)


class VehicleDialog(_SaveDialog):
    def __init__(
        self, parent: QWidget, trajectory: Trajectory, save: Callable[[str, str], object]
    ) -> None:
        super().__init__(parent, "Name and colour")
        self.name = QLineEdit(trajectory.name, maxLength=LONGEST_NAME)
        self.name.setAccessibleName("Name")
        self.colours, row = QButtonGroup(self), QHBoxLayout()
        names = dict(zip(VEHICLE_COLOURS, _COLOUR_NAMES, strict=True))
        names.setdefault(trajectory.colour, "As it is")
        for number, (colour, name) in enumerate(names.items()):
            choice = QRadioButton(name)
            choice.setIcon(icon("square-rounded", colour))
            choice.setChecked(colour == trajectory.colour)
            self.colours.addButton(choice, number)
            row.addWidget(choice)
        self.body.addWidget(self.name)
        self.body.addWidget(label("Its route is drawn in", "muted"))
        self.body.addLayout(row)
        self.name.textChanged.connect(lambda text: self.save.setEnabled(bool(text.strip())))
        self.accepted.connect(lambda: save(self.name.text(), list(names)[self.colours.checkedId()]))
        self.name.setFocus()
        self.name.selectAll()
