"""The hits in time order, and the runners-up of the selected one."""

from tracer_core.model.events import Candidate
from tracer_gui.look.parts import Panel, button, command
from tracer_gui.look.plain_text import ShortenedLabel
from tracer_gui.panels.cards import CardFace, CardRow
from tracer_gui.session.session import Session
from tracer_gui.state import wording
from tracer_gui.state.searches import Waypoint


class HitsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Hits")
        self._session = session
        self.row = CardRow(session.view)
        self.summary = ShortenedLabel(role="muted")
        self.header.addWidget(self.summary, 1)
        self._moves = (
            command(
                self, "Previous hit", "Up", lambda: session.view_next_waypoint(-1), "chevron-left"
            ),
            command(
                self, "Next hit", "Down", lambda: session.view_next_waypoint(1), "chevron-right"
            ),
        )
        for action in self._moves:
            self.header.addWidget(button(action))
        self.body.addWidget(self.row)
        session.searches.changed.listen(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        searches = self._session.searches
        selected, hits = searches.selected_waypoint, len(searches.waypoints[1:])
        faces = [self._face(waypoint) for waypoint in searches.waypoints]
        self.row.show_cards(faces, selected.sighting if selected else None, self._remark(hits))
        advice = f"{hits:,} proposed. Check each against the video before you rely on it."
        self.summary.setText(advice if hits else "")
        for action in self._moves:
            action.setEnabled(bool(faces))

    def _remark(self, hits: int) -> str:
        searches = self._session.searches
        if searches.shown is None:
            return "Click a vehicle in the video. Its sightings on other cameras will appear here."
        if searches.shown_is_live:
            return "Looking for the next sighting…"
        if hits:
            return ""
        return (
            "No hit was proposed. The vehicle may still be in the footage: "
            "try again from a frame that shows it more clearly."
        )

    def _face(self, waypoint: Waypoint) -> CardFace:
        words, moment, state = self._session.words, waypoint.moment, waypoint.state
        if waypoint.runners_up:
            state += f" · {wording.count(len(waypoint.runners_up), 'other')}"
        similarity = waypoint.similarity
        return CardFace(
            waypoint.sighting,
            waypoint.badge,
            words.camera(moment.camera),
            words.time(moment.time_s),
            state,
            "Chosen by you" if similarity is None else wording.similarity(similarity),
            "" if similarity is None else wording.SIMILARITY_MEANS,
        )


class RunnersUpPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Runners-up")
        self._session = session
        self.row = CardRow(session.view)
        self._closest = command(
            self,
            "Vehicles that fell short after the last hit",
            "E",
            session.view_closest,
            "ray-end",
        )
        self._next = command(
            self, "Next runner-up", "O", session.view_next_runner_up, "chevron-right"
        )
        self.header.addStretch()
        for action in (self._closest, self._next):
            self.header.addWidget(button(action))
        self.body.addWidget(self.row)
        session.searches.changed.listen(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        searches = self._session.searches
        waypoint, others = searches.selected_waypoint, searches.runners_up
        title, remark = "Runners-up", "Select a hit to see which other vehicles were considered."
        if waypoint and waypoint.number:
            title, remark = f"Runners-up for hit {waypoint.number}", "No other vehicle came close."
        elif others:
            title = "Closest after the last hit" if searches.waypoints[1:] else "Closest vehicles"
        self.title.setText(title)
        faces = [self._face(candidate) for candidate in others]
        self.row.show_cards(faces, searches.selected, "" if others else remark)
        self._next.setEnabled(bool(others))
        self._closest.setEnabled(bool(searches.closest))

    def _face(self, candidate: Candidate) -> CardFace:
        words, moment = self._session.words, candidate.sighting.moment
        return CardFace(
            candidate.sighting,
            "",
            words.camera(moment.camera),
            words.time(moment.time_s),
            "Not proposed",
            wording.similarity(candidate.similarity),
            wording.SIMILARITY_MEANS,
        )
