"""The screen of an open case: which panel goes where."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QStackedWidget, QVBoxLayout, QWidget

from tracer_gui.look.remembered import remember_pane_count, remember_sizes
from tracer_gui.panels.camera_map import MapPanel
from tracer_gui.panels.hits import HitsPanel, RunnersUpPanel
from tracer_gui.panels.rounds import RoundsPanel
from tracer_gui.panels.search_panel import SearchPanel
from tracer_gui.panels.timeline import TimelinePanel
from tracer_gui.panels.toolbar import Toolbar
from tracer_gui.review.clip import ClipPanel
from tracer_gui.review.evidence import EvidencePanel
from tracer_gui.review.panel import ComparePanel
from tracer_gui.session.session import Session
from tracer_gui.state.views import View
from tracer_gui.video.panel import VideoPanel

_GAP_PX = 6


def _split(name: str, direction: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Each part comes with its share of the room, which it keeps as the window is resized."""
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=_GAP_PX)
    for part, _ in parts:
        splitter.addWidget(part)
    splitter.setSizes([share * 100 for _, share in parts])
    remember_sizes(splitter, name)
    return splitter


def _stack(*pages: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack


class CaseScreen(QWidget):
    def __init__(self, session: Session, case_commands: list[QAction], keys: QAction) -> None:
        super().__init__()
        self.session = session
        remember_pane_count(self, session.player)
        self.toolbar = Toolbar(session, case_commands, keys)
        self.map = MapPanel(session)
        self.video = VideoPanel(session)
        self.search = SearchPanel(session)
        self.timeline = TimelinePanel(session)
        self.hits = HitsPanel(session, self.toolbar.routes.learn)
        self.runners_up = RunnersUpPanel(session, self.hits.commands.choose)
        self.rounds = RoundsPanel(session)
        self.compare = ComparePanel(session, self.hits.commands, self.video.picture_controls)
        self.clip = ClipPanel(session, self.video.transport.clip_controls)
        self.evidence = EvidencePanel(session)

        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        self._pictures = _stack(self.video, self.rounds)
        views = _split("map", across, (self.map, 39), (self._pictures, 61))
        left = _split("timeline", down, (views, 69), (self.timeline, 31))
        aside = _split("clip", down, (self.clip, 40), (self.evidence, 60))
        self._review = _split("compare", across, (self.compare, 74), (aside, 26))
        self._pages = _stack(_split("search", across, (left, 79), (self.search, 21)), self._review)
        column = QVBoxLayout(self)
        column.setContentsMargins(_GAP_PX, 4, _GAP_PX, _GAP_PX)
        column.setSpacing(_GAP_PX)
        column.addWidget(self.toolbar)
        column.addWidget(self._pages, 1)
        column.addWidget(_split("hits", across, (self.hits, 79), (self.runners_up, 21)))

        # Keys work while a widget that holds them is on screen.
        self._review.addActions([*self.video.pans, *self.video.transport.actions()])
        self._review.addActions([*self.search.actions(), *self.search.status.actions()])
        self.video.addActions(self.rounds.moves)
        session.views.changed.listen(self._show_view)

    def _show_view(self) -> None:
        view = self.session.views.current
        self._pages.setCurrentIndex(int(view is View.REVIEW))
        self._pictures.setCurrentIndex(int(view is View.ROUNDS))
        stages = {View.REVIEW: self.compare.stage, View.ROUNDS: self.rounds.frames}
        self.video.notice.move_over(stages.get(view, self.video.stage))
        (self.rounds.slider if view is View.ROUNDS else self).setFocus()
