"""Reading the clock in each file's first frame, for the analyst to confirm by eye."""

import threading
from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from tracer_core.footage.written_times import WrittenTime
from tracer_core.model.progress import Progress
from tracer_core.site.importing.draft import Draft
from tracer_core.site.importing.entry import Entry
from tracer_core.vision.worker import VisionWorker
from tracer_core.workflow.footage import first_picture, read_burnt_in_clock
from tracer_gui.importing.picture import Picture
from tracer_gui.importing.thumbnails import qt_image
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.parts import ProgressLine
from tracer_gui.look.plain_text import ShortenedLabel, label
from tracer_gui.session.background import Background


class ClockDialog(Dialog):
    def __init__(
        self, parent: QWidget, draft: Draft, entries: Sequence[Entry], background: Background
    ) -> None:
        super().__init__(parent, "The clock in the picture")
        self._draft, self._entries, self._place = draft, entries, -1
        self._readings: tuple[WrittenTime, ...] = ()
        self._vision, self._background, self._closed = (
            VisionWorker(),
            Background(),
            threading.Event(),
        )
        background.start_thread(self._clear_up, wake=self._stop)
        self._name, self._picture = ShortenedLabel(role="muted"), Picture()
        self._bar, self.message = ProgressLine(), label(wrap=True)
        self._bar.show_progress(Progress(""))
        self.body.addWidget(self._name)
        self.body.addWidget(self._picture, 1)
        self.body.addWidget(self._bar)
        self.body.addWidget(self.message)
        role = QDialogButtonBox.ButtonRole.ActionRole
        self.uses = [self.buttons.addButton("", role) for _ in range(2)]
        for place, use in enumerate(self.uses):
            use.clicked.connect(partial(self._use, place))
        self._skip = self.buttons.addButton("&Skip this file", role)
        self._skip.clicked.connect(self._next)
        self._skip.setVisible(len(entries) > 1)
        for each in (*self.uses, self._skip, self.dismiss):
            each.setAutoDefault(False)
        self.resize(940, 660)
        self._next()

    def done(self, result: int) -> None:
        self._stop()
        super().done(result)

    def _stop(self) -> None:
        self._background.cancel()
        self._closed.set()

    def _clear_up(self) -> None:
        self._closed.wait()
        self._vision.close()
        self._background.join()

    def _next(self) -> None:
        self._place += 1
        if self._place == len(self._entries):
            self.accept()
            return
        path = self._entries[self._place].path
        self._name.setText(f"{self._place + 1} of {len(self._entries):,}: {path.name}")
        self._picture.show_image(QImage())
        self._show((), "Reading the clock. The first takes longer, while the models start.", True)

        def read(_: object) -> tuple[WrittenTime, ...]:
            picture = first_picture(path)
            self._background.post(partial(self._picture.show_image, qt_image(picture)))
            return read_burnt_in_clock(picture, self._vision)

        self._background.run(read, self._offer, partial(self._show, ()))

    def _offer(self, readings: tuple[WrittenTime, ...]) -> None:
        none = "Tracer finds no date and time here. If you can read one, type it as the start."
        check = "Tracer can misread a digit. Check the time against the picture before you use it."
        self._show(readings, check if readings else none)

    def _show(self, readings: tuple[WrittenTime, ...], message: str, busy: bool = False) -> None:
        self._readings = readings
        self.message.setText(message)
        self._bar.setVisible(busy)
        self._skip.setEnabled(not busy)
        for place, use in enumerate(self.uses):
            use.setVisible(place < len(readings))
        for place, written in enumerate(readings):
            self.uses[place].setText(
                f"&{place + 1}  Use {written.at.day} {written.at:%B %Y, %H:%M:%S}"
            )
        self.uses[0].setDefault(len(readings) == 1)  # Enter never picks between two dates
        if len(readings) == 1:
            self.uses[0].setFocus()

    def _use(self, place: int, _checked: bool = False) -> None:
        self._draft.confirm_clock(self._entries[self._place], self._readings[place])
        self._next()
