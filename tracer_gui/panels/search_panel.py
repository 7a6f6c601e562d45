"""The search panel: the vehicle followed, the bars, and what the search is doing."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from tracer_core.model.events import Outcome
from tracer_core.model.trajectory import Trajectory
from tracer_gui.look.drawing import SMOOTH, draw_crop
from tracer_gui.look.parts import Panel, command, drop_down
from tracer_gui.look.plain_text import ShortenedLabel, label
from tracer_gui.panels.belief_bars import BeliefBars
from tracer_gui.session.frames import crop_image
from tracer_gui.session.picking import NO_VIDEO
from tracer_gui.session.session import Session
from tracer_gui.state import wording
from tracer_gui.state.searches import Phase

_HOW_TO_START = (
    "Click a vehicle in the video, or drag a box around it.\n\n"
    "Tracer then looks for it on the other cameras. "
    "This panel shows where it expects the vehicle next."
)
_INTERRUPTED = "Tracer closed before this search ended. What it had found by then is kept."


class _Crop(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setFixedSize(108, 72)
        self.setAccessibleName("The vehicle being followed")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            draw_crop(painter, QRectF(self.rect()), self.image)


class SearchPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Search")
        self._session = session
        self.chooser = drop_down(
            "This case’s searches", "C", lambda row: session.show_search(session.searches.all[row])
        )
        command(self, "Next search of this case", "C", session.show_next_search)
        self.title.setMinimumHeight(28)
        self.header.addWidget(self.chooser, 1)

        self._pages = QStackedWidget()
        self._pages.addWidget(self._advice_page())
        self._pages.addWidget(self._search_page())
        self.body.addWidget(self._pages, 1)
        self.setMinimumWidth(250)
        session.searches.changed.listen(self._refresh)
        self._refresh()

    def _advice_page(self) -> QWidget:
        self.headline, self.advice = label(role="subtitle"), label(role="muted", wrap=True)
        page = QWidget()
        column = QVBoxLayout(page)
        column.addStretch(2)
        for each in (self.headline, self.advice):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(each)
        column.addStretch(3)
        return page

    def _search_page(self) -> QWidget:
        self.crop = _Crop()
        self._name, self._camera = ShortenedLabel(role="strong"), ShortenedLabel(role="muted")
        self._time = ShortenedLabel(role="muted")
        self._bars_title = label(role="heading")
        self.bars = BeliefBars(self._session.words.camera, self._session.player.go_to)
        self.state, self.effort = label(role="strong"), ShortenedLabel(role="muted")
        self.reason, self.caveat = label(wrap=True), label(wording.ONLY_A_SAMPLE, "muted", True)
        # Three lines' room, so that the bars hold still while reasons come and go.
        self.reason.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)

        about = QVBoxLayout()
        about.setContentsMargins(6, 4, 0, 4)
        for line in (self._name, self._camera, self._time):
            about.addWidget(line)
        target = QHBoxLayout()
        target.addWidget(self.crop)
        target.addLayout(about, 1)
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 4, 0, 0)
        column.setSpacing(3)
        column.addLayout(target)
        column.addSpacing(6)
        column.addWidget(self._bars_title)
        column.addWidget(self.bars, 1)
        for text in (self.state, self.effort, self.reason, self.caveat):
            column.addWidget(text)
        return page

    def _refresh(self) -> None:
        searches = self._session.searches
        for trajectory in searches.all[self.chooser.count() :]:
            query = trajectory.query
            self.chooser.addItem(
                f"{query.name} · {self._session.words.place(query.sighting.moment)}"
            )
        self.chooser.setVisible(len(searches.all) > 1)
        if searches.phase is Phase.STARTING:
            self._advise("Starting the search", "Tracer is taking a close look at the vehicle.")
        elif searches.shown:
            self.chooser.setCurrentIndex(searches.all.index(searches.shown))
            self._show_target(searches.shown)
            self._show_state(searches.shown)
            self._pages.setCurrentIndex(1)
        elif self._session.investigation.site_problem:
            self._advise("No searches in this case", NO_VIDEO)
        else:
            self._advise("Choose a vehicle", _HOW_TO_START)

    def _advise(self, headline: str, advice: str) -> None:
        self.headline.setText(headline)
        self.advice.setText(advice)
        self._pages.setCurrentIndex(0)

    def _show_target(self, trajectory: Trajectory) -> None:
        sighting, words = trajectory.query.sighting, self._session.words
        self.crop.image = crop_image(sighting.crop_jpeg)
        self.crop.update()
        self._name.setText(trajectory.query.name)
        self._camera.setText(words.camera(sighting.moment.camera))
        self._time.setText(words.time(sighting.moment.time_s))

    def _show_state(self, trajectory: Trajectory) -> None:
        searches, ended = self._session.searches, trajectory.ended
        live, round_ = searches.shown_is_live and not ended, searches.round
        self._bars_title.setText("Where it may be seen next" if live else "Where it may have gone")
        self.bars.show_belief(round_.belief if round_ else None)
        self.state.setText(wording.search_state(trajectory, searches.phase if live else None))
        self.effort.setText(wording.effort(trajectory))
        if live:
            self.reason.setText(round_.reason if round_ else "Choosing where to look first.")
        else:
            self.reason.setText(ended.reason if ended else _INTERRUPTED)
        # A search that ran to its end says this in its own reason.
        self.caveat.setVisible(not live and not (ended and ended.outcome is Outcome.DONE))
