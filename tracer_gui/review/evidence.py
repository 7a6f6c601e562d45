"""The evidence on the selected vehicle in plain words, and what the analyst has decided on it."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QScrollArea, QVBoxLayout, QWidget

from tracer_core.model.events import Candidate
from tracer_core.model.evidence import SIMILARITY_MEANS, Weight, evidence_for
from tracer_core.model.route import Waypoint
from tracer_core.model.trajectory import Hit, Trajectory
from tracer_gui.look.parts import Panel, button
from tracer_gui.look.plain_text import label
from tracer_gui.look.theme import colours, icon, set_icon
from tracer_gui.session.session import Session
from tracer_gui.state import decisions, wording

_WEIGHTS = {
    Weight.FOR: (" · supports it", "plus-circle-outline", "confirmed"),
    Weight.NEUTRAL: ("", "circle-medium", "muted"),
    Weight.AGAINST: (" · speaks against it", "minus-circle", "danger"),
}
_SELECT_A_HIT = "Select a hit (Down) to see what speaks for and against it."


@dataclass(frozen=True)
class Line:
    """`colour` names one of the theme's. `place` is that of a decision in the log."""

    heading: str
    text: str
    icon: str
    colour: str = "muted"
    place: int | None = None


def lines_for(session: Session, trajectory: Trajectory) -> list[Line]:
    """Warnings first, then the evidence, then the decisions with the latest on top."""
    searches, case = session.searches, session.investigation.case
    waypoint, hit = searches.selected_waypoint, session.reviewing.hit
    if (candidate := searches.selected_candidate) is None:
        return _decisions(session, trajectory, None)
    lines = []
    if waypoint and hit:
        concerns = session.checks.concerns(waypoint)
        lines += [Line(each.kind, each.text, "alert", "danger") for each in concerns]
        if waypoint.is_close_call:
            lines.append(Line("Close call", wording.close_call(waypoint), "alert", "danger"))
    judged = hit or _in_place_of(waypoint, candidate)
    for each in evidence_for(trajectory, judged, case.map, case.clocks):
        verdict, sign, colour = _WEIGHTS[each.weight]
        lines.append(Line(each.topic + verdict, each.text, sign, colour))
    return lines + _decisions(session, trajectory, candidate.id)


def _in_place_of(waypoint: Waypoint | None, candidate: Candidate) -> Hit:
    """A runner-up would replace its hit, so its travel time must not be counted from that hit."""
    if waypoint and waypoint.hit:
        candidate = replace(candidate, id=waypoint.hit.candidate.id)
    return Hit(candidate, 0, (), b"")


def _decisions(session: Session, trajectory: Trajectory, about: int | None) -> list[Line]:
    words = session.words
    return [
        Line(
            f"{each.who} · {words.full_time(each.when_s)}",
            decisions.describe(each, about),
            "account-outline",
            place=place,
        )
        for place, each in reversed(trajectory.standing.items())
        if about in decisions.candidates_of(each)
    ]


class EvidencePanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Evidence")
        self.lines: list[Line] = []
        self._session = session
        self._scrolling = QScrollArea(widgetResizable=True)
        self._scrolling.setAccessibleName("Evidence and decisions")
        self._scrolling.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scrolling.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.title.setToolTip(SIMILARITY_MEANS)
        self.header.addStretch()
        self.body.addWidget(self._scrolling, 1)
        self._rebuild()
        for source in (session.searches, session.views):
            source.changed.listen(self._refresh)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.lines:
            self._rebuild()
        super().changeEvent(event)

    def _refresh(self) -> None:
        shown = self._session.searches.shown
        if shown and self._session.comparing.is_open:
            lines = lines_for(self._session, shown)
            if lines != self.lines:
                self.lines = lines
                self._rebuild()

    def _rebuild(self) -> None:
        content = QWidget()
        column = QVBoxLayout(content)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(6)
        for line in self.lines:
            column.addLayout(self._row(line, content))
        if not self.lines:
            column.addWidget(label(_SELECT_A_HIT, "muted", wrap=True))
        column.addStretch()
        if old := self._scrolling.takeWidget():
            old.deleteLater()
        self._scrolling.setWidget(content)

    def _row(self, line: Line, owner: QWidget) -> QGridLayout:
        sign, row = label(), QGridLayout()
        sign.setPixmap(icon(line.icon, getattr(colours(), line.colour)).pixmap(16, 16))
        role = "warning" if line.colour == "danger" else "strong" if line.place is None else "aside"
        row.setHorizontalSpacing(6)
        row.setVerticalSpacing(0)
        row.setColumnStretch(1, 1)
        row.addWidget(sign, 0, 0)
        row.addWidget(label(line.heading, role, wrap=True), 0, 1)
        text = label(line.text, "small", wrap=True)
        text.setMinimumWidth(1)  # one long word must not push the undo button out of sight
        row.addWidget(text, 1, 1)
        if line.place is not None:
            undo = QAction("Undo this", owner)
            set_icon(undo, "undo")
            undo.triggered.connect(partial(self._undo, line.place))
            row.addWidget(button(undo), 0, 2, 2, 1, Qt.AlignmentFlag.AlignTop)
        return row

    def _undo(self, place: int, *_: object) -> None:
        self._session.reviewing.undo(place)
