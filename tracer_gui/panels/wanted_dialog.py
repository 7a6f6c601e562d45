"""The footage that the case lacks and that may show the vehicle, ready to paste into a request."""

from collections.abc import Sequence

from PySide6.QtWidgets import QApplication, QDialogButtonBox, QTreeWidget, QTreeWidgetItem, QWidget

from tracer_core.model.events import FootageWanted
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.plain_text import label
from tracer_gui.state import wording
from tracer_gui.state.wording import SiteWords

_EXPLANATION = (
    "The vehicle may have passed these cameras at times for which this case has no footage. "
    "The most probable comes first. Recorders overwrite themselves, so ask soon."
)


class WantedDialog(Dialog):
    def __init__(self, parent: QWidget, wanted: Sequence[FootageWanted], words: SiteWords) -> None:
        super().__init__(parent, "Footage to ask for")
        self._request = words.footage_request(wanted)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.table.setHeaderLabels(["Camera", "Time", "Chance"])
        for each in wanted:
            cells = (
                words.camera(each.camera),
                words.span(each.span),
                wording.percent(each.probability),
            )
            self.table.addTopLevelItem(QTreeWidgetItem(cells))
        for column in range(2):
            self.table.resizeColumnToContents(column)
        self.body.addWidget(label(_EXPLANATION, "muted", wrap=True))
        self.body.addWidget(self.table, 1)
        self.copy = self.buttons.addButton("Copy as text", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy.setDefault(True)
        self.copy.setFocus()
        self.copy.clicked.connect(self._copy)
        self.resize(620, 340)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._request)
        self.copy.setText("Copied")
