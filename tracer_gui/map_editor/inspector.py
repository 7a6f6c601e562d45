"""The selected camera: its view, name, position, heading and links."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QLineEdit
from shiboken6 import isValid

from tracer_core.model.wording import count
from tracer_core.site.camera_lists.degrees import heading_in, position_in
from tracer_core.site.editing import cameras, placing
from tracer_gui.importing.picture import Picture
from tracer_gui.look.parts import Panel, button, command
from tracer_gui.look.plain_text import ShortenedLabel, label
from tracer_gui.map_editor.areas import AreasOfView, Masks, Panes, frame_image
from tracer_gui.map_editor.camera_panel import ID, camera_item, plain_list
from tracer_gui.map_editor.questions import ask_link, ask_merge
from tracer_gui.map_editor.state import Editor
from tracer_gui.session.background import Background

_WAYS = {(True, True): "both ways", (True, False): "one way, out", (False, True): "one way, in"}


class Inspector(Panel):
    def __init__(self, editor: Editor, background: Background) -> None:
        super().__init__("Selected camera")
        self._editor, self._background = editor, background
        self._pictured: object = None
        self._is_loading = False
        self.picture, self._facts = Picture(), ShortenedLabel(role="aside")
        self.picture.setFixedHeight(140)
        self.name = self._field("Name", "", self._rename)
        self.position = self._field("Position", "Latitude, longitude", self._place)
        self.heading = self._field("Looks towards", "135, or SE", self._aim)
        self.links = plain_list("Its links", 2)
        self._no_links = label("None yet. A search can hardly get here without one.", "aside", True)
        self._mask = command(
            self, "Mask part of its view", "Ctrl+I", lambda: self._draw(Masks), "eye-off-outline"
        )
        self._cut = command(
            self, "Cut a split screen", "Ctrl+T", lambda: self._draw(Panes), "view-grid-outline"
        )
        self._merge = command(
            self, "Merge it into another", "Ctrl+G", lambda: ask_merge(self, editor), "call-merge"
        )
        self._link = command(
            self, "Link it to another", "Ctrl+L", lambda: ask_link(self, editor), "plus"
        )
        self._unlink = command(self.links, "Remove the link", "Del", self._remove_link, "minus")
        self._unlink.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        command(
            self, "Rename", "F2", lambda: self.name.setFocus(Qt.FocusReason.ShortcutFocusReason)
        )
        self._lay_out()
        editor.changed.listen(self._show)

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.setVerticalSpacing(4)
        for field in (self.name, self.position, self.heading):
            form.addRow(field.accessibleName(), field)
        links, actions = QHBoxLayout(), QHBoxLayout()
        links.addWidget(label("Links", "heading"), 1)
        links.addWidget(button(self._link, "Add…"))
        links.addWidget(button(self._unlink, "Remove"))
        for action, caption in (
            (self._mask, "Mask…"),
            (self._cut, "Cut…"),
            (self._merge, "Merge…"),
        ):
            actions.addWidget(button(action, caption, "offer"))
        self.body.setSpacing(6)
        self.body.setContentsMargins(10, 3, 10, 10)
        self.body.addWidget(self.picture)
        self.body.addWidget(self._facts)
        self.body.addLayout(form)
        self.body.addLayout(actions)
        self.body.addLayout(links)
        self.body.addWidget(self._no_links)
        self.body.addWidget(self.links, 1)

    def _field(self, name: str, hint: str, commit: Callable[[str], None]) -> QLineEdit:
        def finish() -> None:
            if field.isModified():
                field.setModified(False)
                commit(field.text().strip())

        field = QLineEdit(placeholderText=hint)
        field.setAccessibleName(name)
        field.editingFinished.connect(finish)
        return field

    def _rename(self, name: str) -> None:
        camera = self._editor.camera
        words = f"Renamed {camera.name} to {name}."
        self._editor.do(words, lambda site: cameras.rename(site, camera.id, name))

    def _place(self, text: str) -> None:
        editor, position = self._editor, position_in(text, latitude_first=True)
        if not text:
            editor.take_off_map()
        elif position is None:
            editor.refuse(f"'{text}' is no position. Write it like 41.149, -8.611.")
        else:
            words = f"Placed {editor.camera.name}."
            editor.do(words, lambda site: placing.place(site, editor.selected, position))
            editor.rearranged.notify()

    def _aim(self, text: str) -> None:
        if text and heading_in(text) is None:
            self._editor.refuse(f"'{text}' is no heading. Write degrees from north, or like SE.")
        else:
            self._editor.aim(heading_in(text))

    def _remove_link(self) -> None:
        if self._editor.link:
            self._editor.part(*self._editor.link)
        elif item := self.links.currentItem():
            self._editor.part(self._editor.selected, item.data(0, ID))
        else:
            self._editor.refuse("First choose the link, in the list or on the map.")

    def _draw(self, kind: type[AreasOfView]) -> None:
        kind(self, self._editor, self._background).open()

    def _show(self) -> None:
        editor, camera = self._editor, self._editor.camera
        recordings = editor.edit.site.recordings_of(camera.id)
        facts = [count(len(recordings), "recording") if recordings else "No footage"]
        facts += [count(len(camera.masks), "mask")] if camera.masks else []
        self._facts.setText(" · ".join([*facts, f"id: {camera.id}"]))
        self.picture.setVisible(bool(recordings))
        self.name.setText(camera.name)
        self.name.setCursorPosition(0)
        self.position.setText("{:.6f}, {:.6f}".format(*camera.position) if camera.position else "")
        by_hand = camera.id in editor.map.plan.spots
        self.position.setPlaceholderText("Placed by hand" if by_hand else "Latitude, longitude")
        self.heading.setText("" if camera.heading_deg is None else f"{camera.heading_deg:g}°")
        for action in (self._mask, self._cut):
            action.setEnabled(bool(recordings))
        for action in (self._merge, self._link):
            action.setEnabled(len(editor.cameras) > 1)
        self._show_links()
        self._show_picture()

    def _show_links(self) -> None:
        editor, own = self._editor, self._editor.selected
        ways = {
            id_: ((own, id_) in editor.links, (id_, own) in editor.links) for id_ in editor.cameras
        }
        items = [
            camera_item(id_, editor.name(id_), _WAYS[way]) for id_, way in ways.items() if any(way)
        ]
        self.links.clear()
        self.links.addTopLevelItems(items)
        self._no_links.setVisible(not items)
        self._unlink.setEnabled(bool(items or editor.link))

    def _show_picture(self) -> None:
        """One frame is read at a time, however fast the selection moves."""
        site, camera = self._editor.edit.site, self._editor.selected
        wanted = site.recordings_of(camera)[:1]

        def show(image: QImage) -> None:
            self._is_loading = False
            if isValid(self):
                self.picture.show_image(image)
                self._show_picture()

        if wanted != self._pictured and not self._is_loading:
            self._pictured, self._is_loading = wanted, True
            self._background.run(
                lambda _: frame_image(site, camera, 0), show, lambda _: show(QImage())
            )
