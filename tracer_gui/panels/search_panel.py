"""The search panel: the vehicle followed, the bars, and what the search is doing."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from tracer_core.model.trajectory import VEHICLE_COLOURS, Trajectory
from tracer_gui.look.drawing import SMOOTH, draw_crop, draw_plate
from tracer_gui.look.parts import Panel, button, command, drop_down
from tracer_gui.look.plain_text import ShortenedLabel, label
from tracer_gui.look.theme import icon, vehicle_ink
from tracer_gui.panels.belief_bars import BeliefBars
from tracer_gui.panels.search_status import SearchStatus
from tracer_gui.review.dialogs import VehicleDialog
from tracer_gui.session.frames import crop_image
from tracer_gui.session.picking import NO_VIDEO
from tracer_gui.session.session import Session
from tracer_gui.state.choices import describe
from tracer_gui.state.searches import Phase

_HOW_TO_START = (
    "Click a vehicle in the video, or drag a box around it.\n\n"
    "Tracer then looks for it on the other cameras, before and after that moment. "
    "This panel shows where it expects the vehicle."
)


class _Crop(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.colour = VEHICLE_COLOURS[0]
        self.setFixedSize(108, 72)
        self.setAccessibleName("The vehicle being followed")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            draw_plate(painter, QRectF(0, 0, 4, self.height()), vehicle_ink(self.colour), 2)
            draw_crop(painter, QRectF(self.rect()).adjusted(7, 0, 0, 0), self.image)


class SearchPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Search")
        self._session = session
        self.chooser = drop_down(
            "This case’s searches", "T", lambda row: session.show_search(session.searches.all[row])
        )
        command(self, "Another search of this case", "T", session.show_next_search)
        self.header.addWidget(self.chooser, 1)
        self._rename = command(
            self, "Name and colour of the vehicle", "F2", self._label, "pencil-outline"
        )
        self._listed: list[tuple[str, str]] = []
        self.header.addStretch()
        self.header.addWidget(button(self._rename))

        self._pages = QStackedWidget()
        self._pages.addWidget(self._advice_page())
        self._pages.addWidget(self._search_page())
        self.body.addWidget(self._pages, 1)
        self.setMinimumWidth(250)
        session.searches.changed.listen(self._refresh)
        session.checks.changed.listen(self._refresh)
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
        self._time, self._how = ShortenedLabel(role="muted"), ShortenedLabel(role="muted")
        self.bars = BeliefBars(self._session.words.camera, self._session.player.go_to)
        self.status = SearchStatus(self._session)

        about = QVBoxLayout()
        about.setContentsMargins(6, 0, 0, 0)
        about.setSpacing(0)
        for line in (self._name, self._camera, self._time, self._how):
            about.addWidget(line)
        target = QHBoxLayout()
        target.addWidget(self.crop)
        target.addLayout(about, 1)
        page = QWidget()
        column = self._column = QVBoxLayout(page)
        column.setContentsMargins(0, 4, 0, 0)
        column.setSpacing(3)
        column.addLayout(target)
        column.addLayout(self._end_choice())
        column.addWidget(self.bars, 1)
        column.addWidget(self.status)
        return page

    def _end_choice(self) -> QHBoxLayout:
        """The bars' title. Once a search has ended, it also switches between the trail's ends."""
        searches, row = self._session.searches, QHBoxLayout()
        row.setSpacing(0)
        row.setContentsMargins(0, 0, 0, 4)
        self.ends: dict[bool, QToolButton] = {}
        for backward, text in ((True, "Where from?"), (False, "Where next?")):
            action = QAction(text, self, checkable=True)
            action.setToolTip(f"{text} (W)")
            action.triggered.connect(lambda _=False, end=backward: searches.show_end(end))
            self.ends[backward] = button(action, text, "tab")
            self.ends[backward].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.ends[backward].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            row.addWidget(self.ends[backward], 1)
        command(
            self,
            "Where from, or where next",
            "W",
            lambda: searches.show_end(not searches.looks_backward),
        )
        return row

    def _label(self) -> None:
        if shown := self._session.searches.shown:
            VehicleDialog(self, shown, partial(self._session.reviewing.label, shown)).open()

    def _list_searches(self) -> None:
        time, every = self._session.words.time, self._session.searches.all
        listed = [(f"{t.name} · {time(t.query.sighting.moment.time_s)}", t.colour) for t in every]
        if listed != self._listed:
            self._listed = listed
            self.chooser.clear()
            for text, colour in listed:
                self.chooser.addItem(icon("square-rounded", colour), text)
        self.chooser.setVisible(len(every) > 1)
        self._rename.setEnabled(bool(every))

    def _refresh(self) -> None:
        searches = self._session.searches
        self._list_searches()
        if searches.phase is Phase.STARTING and searches.live is None:
            self._advise("Starting the search", "Tracer is taking a close look at the vehicle.")
        elif searches.shown:
            self.chooser.setCurrentIndex(searches.all.index(searches.shown))
            self._show_target(searches.shown)
            self._show_belief()
            self.status.show_search(searches.shown)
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
        self.crop.colour = trajectory.colour
        self.crop.update()
        self._name.setText(trajectory.name)
        self._camera.setText(words.camera(sighting.moment.camera))
        how = describe(trajectory.query.policy, trajectory.scope)
        self._time.setText(words.time(sighting.moment.time_s))
        self._how.setText(how)

    def _show_belief(self) -> None:
        searches = self._session.searches
        before, stepping = None, searches.stepping
        if stepping and searches.rounds and searches.place >= 0:
            before = searches.rounds.belief_before(searches.place)
        self.bars.show_round(searches.round, before, searches.round_is_past)
        # An ending comes before the bars, which are then of a past round.
        place = 1 if searches.round_is_past else self._column.count() - 1
        if self._column.indexOf(self.status) != place:
            self._column.removeWidget(self.status)
            self._column.insertWidget(place, self.status)
        for backward, tab in self.ends.items():
            shown = backward == searches.looks_backward
            can_switch = not (
                searches.shown_is_live or stepping or not searches.last_round(backward)
            )
            tab.defaultAction().setChecked(shown)
            tab.defaultAction().setEnabled(shown or can_switch)
