"""The editor's list of cameras."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from tracer_core.site.camera_ids import id_key
from tracer_gui.look.parts import Panel, command
from tracer_gui.look.plain_text import label, tooltip
from tracer_gui.map_editor.state import Editor

ID = Qt.ItemDataRole.UserRole


def plain_list(name: str, columns: int) -> QTreeWidget:
    """The first column takes the room, and the others what they need."""
    made = QTreeWidget(columnCount=columns)
    made.setRootIsDecorated(False)
    made.setUniformRowHeights(True)
    made.setAccessibleName(name)
    made.setHeaderHidden(True)
    made.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    made.setStyleSheet("QTreeView::item { padding: 3px 2px; }")
    made.header().setStretchLastSection(False)
    made.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    made.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return made


def camera_item(camera: str, *texts: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem(list(texts))
    item.setData(0, ID, camera)
    item.setToolTip(0, tooltip(texts[0] if texts[0] == camera else f"{texts[0]} ({camera})"))
    return item


class CameraPanel(Panel):
    def __init__(self, editor: Editor) -> None:
        super().__init__("Cameras")
        self._editor = editor
        self._rows: list[tuple[str, str]] = []
        self.search = QLineEdit(placeholderText="Find a camera", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a camera")
        self.list, self._tally = plain_list("Cameras", 1), label(role="aside")
        self.header.addStretch()
        self.body.setSpacing(6)
        for widget in (self.search, self.list, self._tally):
            self.body.addWidget(widget)
        command(self, "Find a camera", "Ctrl+F", self.search.setFocus)
        self.search.textChanged.connect(self._show)
        self.search.returnPressed.connect(self._pick_first)
        self.list.currentItemChanged.connect(self._pick)
        editor.changed.listen(self._show)

    def _pick(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self._editor.select(item.data(0, ID))

    def _pick_first(self) -> None:
        if self._rows:
            self._editor.select(self._rows[0][0])
            self.list.setFocus()

    def _show(self) -> None:
        editor, wanted = self._editor, id_key(self.search.text())
        rows = [
            (id_, camera.name if id_ in editor.points else f"{camera.name} (not placed)")
            for id_, camera in editor.cameras.items()
            if not wanted or wanted in id_key(f"{camera.name} {id_}")
        ]
        with QSignalBlocker(self.list):
            if rows != self._rows:
                self._rows = rows
                self.list.clear()
                self.list.addTopLevelItems([camera_item(*row) for row in rows])
            number = next((at for at, row in enumerate(rows) if row[0] == editor.selected), -1)
            self.list.setCurrentIndex(self.list.model().index(number, 0))
        self._tally.setText(f"{len(editor.points):,} of {len(editor.cameras):,} on the map")
