"""The hits in time order with their review, and the runners-up of the selected one."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction

from tracer_core.model.events import Candidate
from tracer_core.model.review import ReviewState
from tracer_core.model.route import Waypoint
from tracer_gui.look.parts import Panel, button, command
from tracer_gui.look.plain_text import ShortenedLabel
from tracer_gui.panels.cards import CardFace, CardRow
from tracer_gui.session.session import Session
from tracer_gui.state import wording
from tracer_gui.state.wording import SiteWords

_CLOSE_CALL = "A close call: compare it with the runners-up (O)."
_LONE_CLOSE_CALL = "A close call: it may be another vehicle."


def _candidate_face(candidate: Candidate, words: SiteWords) -> CardFace:
    moment, likeness = candidate.sighting.moment, wording.likeness(candidate)
    return CardFace(
        candidate.sighting,
        None,
        words.camera(moment.camera),
        words.time(moment.time_s),
        wording.NOT_PROPOSED,
        likeness.capitalize(),
        wording.similarity(candidate),
        explanation=f"It looks {likeness}. {wording.SIMILARITY_MEANS}",
    )


def _waypoint_face(waypoint: Waypoint, words: SiteWords) -> CardFace:
    moment, state = waypoint.moment, wording.STATES[waypoint.state]
    if waypoint.hit is None:
        camera, time = words.camera(moment.camera), words.time(moment.time_s)
        return CardFace(waypoint.sighting, waypoint.badge, camera, time, state)
    face = _candidate_face(waypoint.hit.candidate, words)
    warning = "Close call" if waypoint.is_close_call else ""
    return replace(face, badge=waypoint.badge, state=state, warning=warning)


class HitsPanel(Panel):
    def __init__(self, session: Session, learn: QAction) -> None:
        super().__init__("Hits")
        self._session = session
        self.row = CardRow(session.view)
        self.summary = ShortenedLabel(role="muted")
        self.header.addWidget(self.summary, 1)
        self.learn = button(learn, "Learn from this route")
        self.header.addWidget(self.learn)
        self._add_review_commands()
        self._moves = [
            command(self, text, key, partial(session.view_next_waypoint, places), icon)
            for text, key, places, icon in (
                ("Previous hit", "Up", -1, "chevron-left"),
                ("Next hit", "Down", 1, "chevron-right"),
            )
        ]
        for action in self._moves:
            self.header.addWidget(button(action))
        self.body.addWidget(self.row)
        for source in (session.searches, session.reviewing, session.learning):
            source.changed.listen(self._refresh)
        session.player.changed.listen(lambda: self.summary.setText(self._summary()))
        self._refresh()

    def _add_review_commands(self) -> None:
        reviewing = self._session.reviewing
        self.verdicts = {}
        self.header.addSpacing(8)
        for state, verb, key, icon in (
            (ReviewState.CONFIRMED, "Confirm", "C", "check"),
            (ReviewState.REJECTED, "Reject", "R", "close"),
        ):
            action = command(self, f"{verb} the hit", key, partial(reviewing.toggle, state), icon)
            action.setCheckable(True)
            action.setAutoRepeat(False)
            self.verdicts[state] = button(action, verb, "offer")
            self.header.addWidget(self.verdicts[state])
            self.header.addSpacing(2)
        self._undo = command(self, "Undo the last review", "Ctrl+Z", reviewing.undo, "undo")
        self.header.addWidget(button(self._undo))
        self.header.addSpacing(8)

    def _refresh(self) -> None:
        session, searches = self._session, self._session.searches
        selected, hit = searches.selected_waypoint, session.reviewing.hit
        faces = [_waypoint_face(waypoint, session.words) for waypoint in searches.waypoints]
        self.row.show_cards(faces, selected.sighting if selected else None, self._remark())
        self.summary.setText(self._summary())
        for action in self._moves:
            action.setEnabled(bool(faces))
        for state, verdict in self.verdicts.items():
            verdict.defaultAction().setEnabled(hit is not None)
            verdict.defaultAction().setChecked(hit is not None and hit.state is state)
        self._undo.setEnabled(session.reviewing.can_undo)
        self.learn.setVisible(session.learning.is_learned or session.learning.can_learn)

    def _summary(self) -> str:
        searches = self._session.searches
        tally = ", ".join(
            f"{number:,} {wording.STATES[state].lower()}"
            for state in (ReviewState.CONFIRMED, ReviewState.PROPOSED, ReviewState.REJECTED)
            if (number := searches.count(state))
        )
        return f"{tally}. {self._advice()}".strip() if tally else ""

    def _advice(self) -> str:
        searches = self._session.searches
        selected = searches.selected_waypoint
        if searches.shown_is_live and self._session.player.follows_search:
            return self._looking()
        if selected and selected.hit and selected.state is ReviewState.PROPOSED:
            looks = f"Hit {selected.number} looks {wording.likeness(selected.hit.candidate)}."
            if not selected.is_close_call:
                return f"{looks} Check it against the video."
            return f"{looks} {_CLOSE_CALL if selected.runners_up else _LONE_CLOSE_CALL}"
        unreviewed = searches.count(ReviewState.PROPOSED)
        return "Select each proposed hit and check it against the video." if unreviewed else ""

    def _looking(self) -> str:
        which = "an earlier" if self._session.searches.looks_backward else "the next"
        return f"Looking for {which} sighting…"

    def _remark(self) -> str:
        searches = self._session.searches
        if searches.shown is None:
            return "Click a vehicle in the video. Its sightings on other cameras will appear here."
        if searches.waypoints[1:]:
            return ""
        if searches.shown_is_live:
            return self._looking()
        if not wording.ran_to_its_end(searches.shown):
            return "No hit so far: the search did not get to its end."
        return (
            "No hit was proposed. The vehicle may still be in the footage: "
            "try again from a frame that shows it more clearly."
        )


class RunnersUpPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Runners-up")
        self._session = session
        self.row = CardRow(session.view)
        self._next = command(
            self, "Next runner-up", "O", session.view_next_runner_up, "chevron-right"
        )
        self.header.addStretch()
        self.header.addWidget(button(self._next))
        self.body.addWidget(self.row)
        session.searches.changed.listen(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        searches = self._session.searches
        waypoint, others = searches.selected_waypoint, searches.runners_up
        title, remark = "Runners-up", "Select a hit to see which other vehicles were considered."
        if waypoint and waypoint.hit:
            title, remark = f"Runners-up for hit {waypoint.number}", "No other vehicle came close."
        elif others:
            title = "Vehicles that fell short"
        self.title.setText(f"{title} ({len(others)})" if others else title)
        faces = [_candidate_face(candidate, self._session.words) for candidate in others]
        self.row.show_cards(faces, searches.selected, "" if others else remark)
        self._next.setEnabled(bool(others))
