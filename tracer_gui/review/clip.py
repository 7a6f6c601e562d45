"""The selected vehicle passing through its camera's view, over and over."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tracer_core.model.route import box_at
from tracer_gui.look.drawing import SMOOTH, rect_of
from tracer_gui.look.parts import Panel, button
from tracer_gui.look.plain_text import label
from tracer_gui.look.theme import DARK
from tracer_gui.session.session import Session
from tracer_gui.video import overlay


class _Picture(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setMinimumSize(160, 90)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, feed = QRectF(self.rect()), self._session.feed
        candidate = self._session.searches.selected_candidate
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.fillRect(area, QColor(overlay.BACKDROP))
            if (frame := feed.frame) is None:
                overlay.draw_problem(painter, area, feed.problem)
                return
            to_widget = overlay.fitting(frame.bounds, area)
            painter.drawImage(to_widget.mapRect(rect_of(frame.bounds)), frame.image)
            if candidate and (box := box_at(candidate.sighting, candidate.path, frame.moment)):
                overlay.draw_box(painter, to_widget.mapRect(rect_of(box)), DARK.route, 1.5)


class ClipPanel(Panel):
    def __init__(self, session: Session, controls: list[QAction]) -> None:
        super().__init__("Saved frame" if session.investigation.site_problem else "Clip")
        self._session = session
        self._picture, self._time = _Picture(session), label(role="muted")
        self.header.addWidget(self._time, 1)
        for action in controls:
            self.header.addWidget(button(action))
        self.body.addWidget(self._picture, 1)
        self.body.addSpacing(3)
        session.comparing.changed.listen(self._refresh)

    def _refresh(self) -> None:
        frame = self._session.feed.frame
        self._time.setText(self._session.words.time(frame.moment.time_s, True) if frame else "")
        self._picture.update()
