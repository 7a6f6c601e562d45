"""The screen of an open case: which panel goes where."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from tracer_gui.panels.camera_map import MapPanel
from tracer_gui.panels.hits import HitsPanel, RunnersUpPanel
from tracer_gui.panels.search_panel import SearchPanel
from tracer_gui.panels.timeline import TimelinePanel
from tracer_gui.panels.toolbar import Toolbar
from tracer_gui.session.session import Session
from tracer_gui.video.panel import VideoPanel

_GAP_PX = 6


def _split(direction: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Each part comes with its share of the room, which it keeps as the window is resized."""
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=_GAP_PX)
    for part, _ in parts:
        splitter.addWidget(part)
    splitter.setSizes([share * 100 for _, share in parts])
    return splitter


class CaseScreen(QWidget):
    def __init__(self, session: Session, case_commands: list[QAction], keys: QAction) -> None:
        super().__init__()
        self.session = session
        self.toolbar = Toolbar(session, case_commands, keys)
        self.map = MapPanel(session)
        self.video = VideoPanel(session)
        self.search = SearchPanel(session)
        self.timeline = TimelinePanel(session)
        self.hits = HitsPanel(session, self.toolbar.routes.learn)
        self.runners_up = RunnersUpPanel(session)

        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        views = _split(across, (self.map, 39), (self.video, 61))
        left = _split(down, (views, 69), (self.timeline, 31))
        column = QVBoxLayout(self)
        column.setContentsMargins(_GAP_PX, 4, _GAP_PX, _GAP_PX)
        column.setSpacing(_GAP_PX)
        column.addWidget(self.toolbar)
        column.addWidget(_split(across, (left, 79), (self.search, 21)), 1)
        column.addWidget(_split(across, (self.hits, 79), (self.runners_up, 21)))
