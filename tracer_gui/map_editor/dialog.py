"""The map editor's window."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from tracer_core.site.editing import placing
from tracer_gui.look.parts import Panel, button, command, menu_button
from tracer_gui.look.plain_text import ShortenedLabel, label
from tracer_gui.map_editor.camera_panel import CameraPanel
from tracer_gui.map_editor.canvas import EditorCanvas
from tracer_gui.map_editor.inspector import Inspector
from tracer_gui.map_editor.loading import Loading
from tracer_gui.map_editor.questions import Question, ask_delete, ask_length, ask_name
from tracer_gui.map_editor.state import Editor, Tool
from tracer_gui.session.session import Session

_HOW = {
    Tool.SELECT: "Drag a camera to move it, and its handle to aim it. Double-click to add one.",
    Tool.TWO_WAY: "Drag from one camera to another. Click a link and press Delete to remove it.",
    Tool.ONE_WAY: "Drag from one camera to the next, the way that the traffic goes.",
    Tool.SCALE: "Drag along something whose length you know, such as the picture’s own scale bar.",
    Tool.PICTURE: "Drag the picture until it lies under the cameras. Set its scale first.",
}


class MapEditor(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Cameras and map")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._is_saving = session, False
        editor = self.editor = Editor(session.investigation.site, session.player.camera)
        self._loading = Loading(self, editor, session.background)
        self.cameras = CameraPanel(editor)
        self.canvas = EditorCanvas(editor, partial(ask_name, self, editor), self._measured)
        self.inspector = Inspector(editor, session.background)
        self.hint, self.status = ShortenedLabel(role="muted"), label(wrap=True)
        self.problem = label(role="problem", wrap=True)
        self._tools = {tool: self._tool(tool, number) for number, tool in enumerate(Tool, 1)}
        self._undo = command(self, "Undo", "Ctrl+Z", editor.undo, "undo")
        self._redo = command(self, "Redo", "Ctrl+Y Ctrl+Shift+Z", editor.redo, "redo")
        self.save_button = QPushButton("Save", autoDefault=False)
        self.save_button.setToolTip("Save (Ctrl+S)")
        self.save_button.clicked.connect(self.save)
        command(self, "Save", "Ctrl+S", self.save)
        self._lay_out()
        self.resize(
            max(parent.window().width() - 60, 1100), max(parent.window().height() - 40, 600)
        )
        editor.changed.listen(self._show)
        editor.changed.notify()
        self.canvas.setFocus()

    def save(self) -> None:
        self.editor.problem = ""
        self.canvas.setFocus()  # which commits a field that is being typed in, or refuses it
        if self._is_saving or self.editor.problem:
            return
        if not self.editor.edit.is_changed:
            self.accept()
        elif self._session.searches.busy:
            self.editor.refuse("A search is running. Save once it has ended.")
        else:
            self._set_saving(True)
            self._session.background.run(
                lambda _: self.editor.edit.save(), self._saved, self._failed
            )

    def reject(self) -> None:
        if self._is_saving:
            return
        if self.editor.edit.is_changed:
            text = "Nothing that you did here has been saved."
            Question(self, "Discard your changes?", text, "&Discard", partial(self.done, 0))
        else:
            super().reject()

    def _saved(self, _: None) -> None:
        self.accept()
        self._session.site_changed.notify("The cameras and map are saved.")

    def _failed(self, problem: str) -> None:
        self._set_saving(False)
        self.editor.refuse(problem)

    def _set_saving(self, is_saving: bool) -> None:
        self._is_saving = is_saving
        self.setEnabled(not is_saving)
        self.status.setText("Saving…")

    def _measured(self, length: float) -> None:
        self.editor.use(Tool.SELECT)
        ask_length(self, self.editor, length)

    def _tool(self, tool: Tool, number: int) -> QAction:
        caption, icon = tool.value
        action = command(self, caption, f"Ctrl+{number}", partial(self.editor.use, tool), icon)
        action.setCheckable(True)
        return action

    def _lay_out(self) -> None:
        add = command(self, "Add a camera", "Ctrl+N", partial(ask_name, self, self.editor), "plus")
        self.cameras.header.addWidget(button(add, "Add…"))
        ask = partial(ask_delete, self, self.editor)
        delete = command(self, "Delete the camera", "Ctrl+D", ask, "trash-can-outline")
        self.cameras.header.addWidget(button(delete))
        self.cameras.setFixedWidth(250)
        self.inspector.setFixedWidth(300)
        middle = Panel("Map")
        middle.header.addWidget(self.hint, 1)
        middle.add_zoom_buttons("map", "Ctrl+", self.canvas.zoom_by)
        middle.body.addWidget(self.canvas, 1)
        middle.body.setContentsMargins(10, 3, 10, 10)
        panels, bottom = QHBoxLayout(), QHBoxLayout()
        for panel in (self.cameras, middle, self.inspector):
            panels.addWidget(panel, int(panel is middle))
        cancel = QPushButton("Cancel", autoDefault=False)
        cancel.clicked.connect(self.reject)
        for widget in (self.status, self.problem, cancel, self.save_button):
            bottom.addWidget(widget, int(widget in (self.status, self.problem)))
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 8, 12, 10)
        column.addLayout(self._toolbar())
        column.addLayout(panels, 1)
        column.addLayout(bottom)

    def _toolbar(self) -> QHBoxLayout:
        loading, row = self._loading, QHBoxLayout()
        row.setSpacing(4)
        load = command(
            self, "Load a camera list", "Ctrl+O", loading.camera_list, "table-arrow-left"
        )
        propose = command(self, "Propose links", "Ctrl+P", loading.propose_links, "vector-polyline")
        for widget in (
            button(load, "Camera list…"),
            self._background(),
            button(propose, "Propose links"),
        ):
            row.addWidget(widget)
        row.addStretch()
        for tool, action in self._tools.items():
            row.addWidget(button(action, tool.value[0]))
        row.addStretch()
        row.addWidget(button(self._undo, "Undo"))
        row.addWidget(button(self._redo, "Redo"))
        return row

    def _background(self) -> QWidget:
        made = menu_button(self, "Background", "Ctrl+B", "layers-outline", "Background")
        menu, do = made.menu(), self.editor.do
        menu.addAction("&Roads from an OpenStreetMap extract…", self._loading.roads)
        menu.addAction("Your own &picture, such as a floor plan…", self._loading.picture)
        menu.addSeparator()
        self._no_roads = menu.addAction(
            "Remove the r&oads",
            lambda: do("Removed the roads.", lambda s: placing.set_roads(s, ())),
        )
        self._no_picture = menu.addAction(
            "Remove the p&icture",
            lambda: do("Removed the picture.", lambda site: placing.set_picture(site, None)),
        )
        return made

    def _show(self) -> None:
        editor = self.editor
        for tool, action in self._tools.items():
            action.setChecked(tool is editor.tool)
            action.setEnabled(editor.offers(tool))
        self._undo.setEnabled(bool(editor.edit.to_undo))
        self._redo.setEnabled(bool(editor.edit.to_redo))
        self._no_roads.setEnabled(bool(editor.map.roads))
        self._no_picture.setEnabled(editor.picture is not None)
        self.hint.setText(_hint(editor))
        self.status.setText(editor.message or "Nothing is written until you save.")
        self.status.setVisible(not editor.problem)
        self.problem.setText(editor.problem)
        self.problem.setVisible(bool(editor.problem))


def _hint(editor: Editor) -> str:
    if editor.link:
        return "Press Delete to remove the link between {} and {}.".format(
            *map(editor.name, editor.link)
        )
    if editor.tool is not Tool.SELECT:
        return _HOW[editor.tool]
    if editor.selected not in editor.points:
        return f"Click where {editor.camera.name} stands."
    cameras = len(editor.cameras)
    if cameras > 4 and len(editor.links) == cameras * (cameras - 1):
        return "Every camera is linked to every other. Propose links, now that they have places."
    return _HOW[Tool.SELECT]
