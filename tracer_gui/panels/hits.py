"""The hits in time order with their review, and the runners-up of the selected one."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction

from tracer_core.model.concerns import Kind
from tracer_core.model.events import Candidate
from tracer_core.model.evidence import SIMILARITY_MEANS
from tracer_core.model.review import ReviewState
from tracer_core.model.route import Waypoint
from tracer_gui.look.parts import Panel, button, command
from tracer_gui.look.plain_text import ShortenedLabel
from tracer_gui.panels.cards import CardFace, CardRow
from tracer_gui.review.commands import ReviewCommands
from tracer_gui.session.session import Session
from tracer_gui.state import wording
from tracer_gui.state.decisions import awaited_hit, describe
from tracer_gui.state.views import View
from tracer_gui.state.wording import SiteWords

_VERBS = {
    ReviewState.CONFIRMED: "Confirm",
    ReviewState.UNSURE: "Unsure",
    ReviewState.REJECTED: "Reject",
}
_WARNINGS = {
    Kind.IMPOSSIBLE_SPEED: "Too fast",
    Kind.TWO_PLACES: "Two places",
    Kind.DIFFERENT_PLATES: "Other plate",
    Kind.CLAIMED_TWICE: "Two routes",
    Kind.RESTS_ON_REJECTED: "Via rejected",
    Kind.ESTIMATED_CLOCK: "Fitted clock",
}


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
        explanation=f"It looks {likeness}. {SIMILARITY_MEANS}",
    )


def _waypoint_face(waypoint: Waypoint, session: Session) -> CardFace:
    moment, state, words = waypoint.moment, wording.STATES[waypoint.state], session.words
    camera, time = words.camera(moment.camera), words.time(moment.time_s)
    if (hit := waypoint.hit) is None:
        return CardFace(waypoint.sighting, waypoint.badge, camera, time, state)
    face = _candidate_face(hit.candidate, words)
    if hit.candidate.id < 0:
        face = replace(face, likeness="Added by hand", detail="", explanation="")
    concerns = session.checks.concerns(waypoint)
    close_call = "Close call" if waypoint.is_close_call else ""
    explanations = [f"{each.kind}: {each.text}" for each in concerns]
    if review := hit.review:
        when = words.full_time(review.when_s)
        explanations.append(f"{describe(review, None)} ({review.who}, {when})")
    return replace(
        face,
        badge=waypoint.badge,
        state=state,
        warning=_WARNINGS[concerns[0].kind] if concerns else close_call,
        explanation="\n\n".join([*explanations, face.explanation]),
    )


class HitsPanel(Panel):
    def __init__(self, session: Session, learn: QAction) -> None:
        super().__init__("Hits")
        self._session = session
        self.row = CardRow(session.view)
        self.summary = ShortenedLabel(role="muted")
        self.commands = ReviewCommands(self, self.summary, session)
        self.header.addWidget(self.summary, 1)
        self._add_review_buttons(learn)
        self._play = command(self, "Play the confirmed route", "Q", self._play_route, "play-speed")
        self._play.setCheckable(True)
        self._moves = [
            command(self, text, key, partial(session.view_next_waypoint, places), icon)
            for text, key, places, icon in (
                ("Previous hit", "Up", -1, "chevron-left"),
                ("Next hit", "Down", 1, "chevron-right"),
            )
        ]
        for action in (self._play, *self._moves):
            self.header.addWidget(button(action))
        self.body.addWidget(self.row)
        for source in (session.searches, session.reviewing, session.learning, session.views):
            source.changed.listen(self._refresh)
        session.player.changed.listen(self._on_player)
        self._refresh()

    def _add_review_buttons(self, learn: QAction) -> None:
        commands = self.commands
        self.verdicts = {
            state: button(commands.verdicts[state], verb, "offer") for state, verb in _VERBS.items()
        }
        for verdict in self.verdicts.values():
            self.header.addWidget(verdict)
            self.header.addSpacing(2)
        self.learn = button(learn, "Learn from this route")
        self.header.insertWidget(self.header.indexOf(self.summary) + 1, self.learn)
        self.header.addSpacing(4)
        for action in (commands.note, commands.add, commands.undo):
            self.header.addWidget(button(action))
        self.header.addSpacing(8)

    def _play_route(self) -> None:
        self._session.route_play.toggle()
        self._on_player()

    def _on_player(self) -> None:
        self.summary.setText(self._summary())
        self._play.setChecked(self._session.route_play.playing)

    def _refresh(self) -> None:
        session, searches = self._session, self._session.searches
        selected = searches.selected_waypoint
        faces = [_waypoint_face(waypoint, session) for waypoint in searches.waypoints]
        self.row.show_cards(faces, selected.sighting if selected else None, self._remark())
        self.summary.setText(self._summary())
        for action in (self._play, *self._moves):
            action.setEnabled(bool(faces))
        for verdict in self.verdicts.values():
            verdict.setVisible(session.views.current is View.VIDEO)
        self.learn.setVisible(session.learning.is_learned or session.learning.can_learn)

    def _summary(self) -> str:
        searches = self._session.searches
        tally = ", ".join(
            f"{number:,} {wording.STATES[state].lower()}"
            for state in ReviewState
            if (number := searches.count(state))
        )
        return f"{tally}. {self._advice()}".strip() if tally else ""

    def _advice(self) -> str:
        session, searches = self._session, self._session.searches
        selected = searches.selected_waypoint
        if searches.replayed is not None:
            return "The route as it stood in this round."
        if searches.shown_is_live and session.run.is_replanning:
            return "Searching on from the hits that stand…"
        if searches.shown_is_live and session.player.follows_search:
            return self._looking()
        if searches.shown and awaited_hit(searches.shown):
            return "The search waits for your verdict."
        if selected and (concerns := session.checks.concerns(selected)):
            return f"{concerns[0].kind}: {concerns[0].text}"
        if selected and selected.is_close_call:
            return f"Hit {selected.number} is a close call. {wording.close_call(selected)}"
        if not searches.count(ReviewState.PROPOSED):
            return ""
        if session.comparing.is_open:
            return "J goes to the next hit without a verdict."
        return "Check them in Review (Ctrl+2)."

    def _looking(self) -> str:
        which = "an earlier" if self._session.searches.looks_backward else "the next"
        return f"Looking for {which} sighting…"

    def _remark(self) -> str:
        searches = self._session.searches
        if searches.shown is None:
            return "Click a vehicle in the video. Its sightings on other cameras will appear here."
        if searches.waypoints[1:]:
            return ""
        if searches.replayed is not None:
            return "No hit had been proposed by this round."
        if searches.shown_is_live:
            return self._looking()
        if not wording.ran_to_its_end(searches.shown):
            return "No hit so far: the search did not get to its end."
        return (
            "No hit was proposed. The vehicle may still be in the footage: "
            "try again from a frame that shows it more clearly."
        )


class RunnersUpPanel(Panel):
    def __init__(self, session: Session, choose: QAction) -> None:
        super().__init__("Runners-up")
        self._session = session
        self.row = CardRow(session.view)
        self._next = command(
            self, "Next runner-up", "O", session.view_next_runner_up, "chevron-right"
        )
        self.header.addStretch()
        self.header.addWidget(button(choose))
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
