"""Choosing cameras and times, while seeing what the index holds of them."""

import math
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QWidget,
)

from tracer_core.model.errors import TracerError
from tracer_core.model.times import local_time
from tracer_core.model.tracks import Holdings, Scope
from tracer_core.workflow.indexing import index_holdings
from tracer_core.workflow.indexing_words import holdings_text
from tracer_gui.look.plain_text import label
from tracer_gui.session.background import NewestOnly
from tracer_gui.session.session import Session
from tracer_gui.state.typed_span import typed_span

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
# Qt's own cannot be seen in the dark theme.
_EMPTY_BOX = """QListView::indicator:unchecked {
    width: 11px; height: 11px; border: 1px solid palette(placeholder-text); border-radius: 3px;
}"""


class ScopeForm(QWidget):
    """`scope` and `holdings` are None while what is entered is wrong, or is being counted."""

    changed = Signal()

    def __init__(self, session: Session, counter: NewestOnly) -> None:
        super().__init__()
        self._investigation, self._counter = session.investigation, counter
        self._zone = session.investigation.map.timezone
        self._ids = [camera.id for camera in session.investigation.site.map.cameras]
        self.scope: Scope | None = None
        self.holdings: Holdings | None = None
        self.cameras = QListWidget()
        self.cameras.setSpacing(2)
        self.cameras.setStyleSheet(_EMPTY_BOX)
        for camera in self._ids:
            QListWidgetItem(session.words.camera(camera), self.cameras).setCheckState(_TICKED)
        self.cameras.itemChanged.connect(self._count)
        extent = session.player.extent
        self.start = self._time_field("the first footage", extent.start_s)
        self.end = self._time_field("the last footage", math.ceil(extent.end_s))
        self.summary = label(role="strong", wrap=True)
        self.summary.setMinimumHeight(2 * self.summary.fontMetrics().lineSpacing() + 4)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("&Cameras", self.cameras)
        form.addRow("", self._camera_tools())
        form.addRow("&From", self.start)
        form.addRow("&To", self.end)
        form.addRow("", label(f"Times are in {self._zone}.", "aside"))
        form.addRow(self.summary)
        self._count()

    def _time_field(self, default: str, time_s: float) -> QLineEdit:
        field = QLineEdit()
        field.setPlaceholderText(f"{local_time(time_s, self._zone):%Y-%m-%d %H:%M:%S}, {default}")
        field.textChanged.connect(self._count)
        return field

    def _camera_tools(self) -> QHBoxLayout:
        self.filter = QLineEdit(placeholderText="Find a camera", clearButtonEnabled=True)
        self.filter.setAccessibleName("Find a camera")
        self.filter.textChanged.connect(self._show_matching)
        self.tick_all, self.tick_none = QPushButton("&All"), QPushButton("&None")
        row = QHBoxLayout()
        row.addWidget(self.filter, 1)
        for button, state in ((self.tick_all, _TICKED), (self.tick_none, _UNTICKED)):
            button.setAutoDefault(False)
            button.clicked.connect(partial(self._tick_shown, state))
            row.addWidget(button)
        return row

    def _items(self) -> list[QListWidgetItem]:
        return [self.cameras.item(row) for row in range(self.cameras.count())]

    def _show_matching(self, text: str) -> None:
        for camera, item in zip(self._ids, self._items(), strict=True):
            item.setHidden(text.casefold() not in f"{item.text()} {camera}".casefold())

    def _tick_shown(self, state: Qt.CheckState) -> None:
        with QSignalBlocker(self.cameras):
            for item in self._items():
                if not item.isHidden():
                    item.setCheckState(state)
        self._count()

    def _entered(self) -> Scope:
        items = zip(self._ids, self._items(), strict=True)
        cameras = tuple(camera for camera, item in items if item.checkState() == _TICKED)
        if not cameras:
            raise TracerError("Tick at least one camera.")
        span = typed_span(self.start.text(), self.end.text(), self._zone)
        return Scope(cameras, span)

    def _count(self) -> None:
        self._counter.drop_answers()
        try:
            scope = self._entered()
        except TracerError as error:
            self._show(str(error))
            return
        self._show("Counting…")
        site, vision = self._investigation.site, self._investigation.vision
        self._counter.request(
            lambda: index_holdings(site, vision.identity, scope),
            lambda held: self._show(holdings_text(held), scope, held),
            self._show,
        )

    def _show(self, text: str, scope: Scope | None = None, held: Holdings | None = None) -> None:
        self.scope, self.holdings = scope, held
        self.summary.setText(text)
        self.changed.emit()
