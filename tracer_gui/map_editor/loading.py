"""The editor's slow work: reading a list, roads or a picture, and proposing links."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog, QWidget

from tracer_core.footage.photos import PHOTO_SUFFIXES
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Backdrop, Road, SiteMap
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.wording import count
from tracer_core.site.camera_lists.columns import Chosen
from tracer_core.site.camera_lists.reading import CameraList, read_camera_table
from tracer_core.site.camera_lists.table import CameraTable
from tracer_core.site.editing import placing
from tracer_core.site.roads import read_roads
from tracer_core.workflow.network import load_list, read_backdrop
from tracer_gui.look.map_background import backdrop_image
from tracer_gui.map_editor.column_picker import CAMERA_LISTS, ColumnPicker
from tracer_gui.map_editor.state import Editor, Tool
from tracer_gui.panels.work_dialog import WorkDialog
from tracer_gui.session.background import Answer, Background

ROAD_FILES = "Roads (*.osm *.xml *.json *.geojson);;All files (*)"
_PICTURES = f"Pictures ({' '.join(f'*{suffix}' for suffix in PHOTO_SUFFIXES)})"
_THEN_PROPOSE = "Propose links to make the links fit."


def run_then(
    owner: QWidget,
    background: Background,
    title: str,
    work: Callable[[], Answer],
    then: Callable[[Answer], object],
) -> None:
    """Behind a dialog that shows a failure, and otherwise closes by itself."""

    def unless_cancelled(on_progress: OnProgress) -> Answer:
        on_progress(Progress("This may take a moment"))
        answer = work()
        on_progress(Progress("Done"))
        return answer

    def present(dialog: WorkDialog, answer: Answer) -> None:
        dialog.say("")
        dialog.accept()
        then(answer)

    WorkDialog(owner, title).run(background, unless_cancelled, present)


class Loading:
    def __init__(self, owner: QWidget, editor: Editor, background: Background) -> None:
        self._owner, self._editor, self._background = owner, editor, background

    def camera_list(self) -> None:
        self._choose("Camera list", CAMERA_LISTS, read_camera_table, self._pick_columns)

    def roads(self) -> None:
        cameras = self._editor.map.cameras
        self._choose("Roads", ROAD_FILES, lambda path: read_roads(path, cameras), self._set_roads)

    def picture(self) -> None:
        def read(path: Path) -> Backdrop:
            backdrop = read_backdrop(path)
            backdrop_image(backdrop)
            return backdrop

        self._choose("Floor plan or map picture", _PICTURES, read, self._set_picture)

    def propose_links(self) -> None:
        def show(edited: SiteMap) -> None:
            source = "the roads" if edited.roads else "the cameras’ positions"
            words = f"Replaced the links with ones proposed from {source}."
            self._editor.do(words, lambda _: edited)

        propose = partial(self._editor.edit.with_proposed_links, keep_others=False)
        run_then(self._owner, self._background, "Proposing links", propose, show)

    def _choose(
        self,
        title: str,
        kinds: str,
        read: Callable[[Path], Answer],
        then: Callable[[Answer], object],
    ) -> None:
        if name := QFileDialog.getOpenFileName(self._owner, title, "", kinds)[0]:
            run_then(self._owner, self._background, title, lambda: read(Path(name)), then)

    def _pick_columns(self, table: CameraTable) -> None:
        def load(_: Chosen, listed: CameraList) -> None:
            try:
                edited, words = load_list(self._editor.map, listed, others.isChecked())
            except TracerError as error:
                self._editor.refuse(str(error))
                return
            self._editor.do(f"{words} {self._after(edited)}", lambda _: edited)
            self._editor.rearranged.notify()

        picker = ColumnPicker(self._owner, table, {}, load)
        others = QCheckBox("Also &add the list’s cameras that this site does not have")
        picker.body.addWidget(others)
        picker.open()

    def _set_roads(self, roads: tuple[Road, ...]) -> None:
        edited = placing.set_roads(self._editor.map, roads)
        self._editor.do(
            f"Loaded {count(len(roads), 'road')}. {self._after(edited)}", lambda _: edited
        )

    def _set_picture(self, picture: Backdrop) -> None:
        self._editor.do("Loaded the picture.", lambda site: placing.set_picture(site, picture))
        self._editor.use(Tool.SCALE)

    def _after(self, edited: SiteMap) -> str:
        is_replaced = self._editor.map.plan.spots and not edited.plan.spots
        return "Coordinates replace the layout by hand." if is_replaced else _THEN_PROPOSE
