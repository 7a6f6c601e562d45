"""The searches of a case, the one on show, and the sighting selected in it."""

from collections.abc import Iterable
from enum import Enum, auto

from tracer_core.model.events import (
    CameraBelief,
    Candidate,
    Event,
    FootageWanted,
    RoundDone,
    SearchEnded,
    SearchStarted,
    Sighting,
)
from tracer_core.model.network import Link
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_core.model.review import Decision, ReviewState
from tracer_core.model.route import Leg, Waypoint, candidates_of, legs_of, waypoints_of
from tracer_core.model.trajectory import VEHICLE_COLOURS, Trajectory
from tracer_gui.state.notifier import Notifier
from tracer_gui.state.rounds import Rounds

_LATELY_ROUNDS = 30


class Phase(Enum):
    IDLE = auto()
    STARTING = auto()
    RUNNING = auto()
    PAUSED = auto()
    STOPPING = auto()


class Searches:
    """At most one search is `live`, and `phase` is its phase.

    While a new search is starting, it has no trajectory yet and `live` is None. While
    `stepping`, the round on show is the one `replayed`, or else the latest. While a round is
    replayed, `waypoints` are the route as it stood then.
    """

    def __init__(self, stored: Iterable[Trajectory], links: Iterable[Link] = ()) -> None:
        self.changed: Notifier[()] = Notifier()
        self.all = list(stored)
        self._links = frozenset(links)
        self.phase = Phase.IDLE
        self.live: Trajectory | None = None
        self.shown: Trajectory | None = None
        self.waypoints: list[Waypoint] = []
        self.selected: Sighting | None = None
        self.closest_selected = False
        self.stepping = False
        self.replayed: int | None = None
        self._backward = False
        self._rounds: dict[Trajectory, Rounds] = {}
        self._routes: dict[Trajectory, list[Leg]] = {}
        if self.all:
            self.show(self.all[-1])

    @property
    def busy(self) -> bool:
        return self.phase is not Phase.IDLE

    @property
    def shown_is_live(self) -> bool:
        return self.live is not None and self.shown is self.live

    @property
    def round(self) -> RoundDone | None:
        """The round whose belief the bars draw."""
        if self.shown is None or not self.shown.rounds:
            return None
        if self.stepping:
            return self.shown.rounds[self.place]
        chosen = None if self.shown_is_live else self.last_round(self._backward)
        return chosen or self.shown.rounds[-1]

    @property
    def round_is_past(self) -> bool:
        """The ending is on show. The last round may have followed a lead that came to nothing."""
        return self.replayed is None and not self.shown_is_live

    @property
    def expected(self) -> tuple[CameraBelief, ...]:
        """What the map and timeline draw. They have no room to say that a round is past."""
        return () if self.round_is_past or self.round is None else self.round.belief.cameras

    @property
    def rounds(self) -> Rounds | None:
        return self._rounds[self.shown] if self.shown else None

    @property
    def place(self) -> int:
        """Of the round that is replayed, or else of the last. -1 where there is none."""
        last = len(self.shown.rounds) - 1 if self.shown else -1
        return last if self.replayed is None else self.replayed

    def last_round(self, backward: bool) -> RoundDone | None:
        rounds = self.shown.rounds if self.shown else []
        return next((each for each in reversed(rounds) if each.backward == backward), None)

    @property
    def looks_backward(self) -> bool:
        if round_ := self.round:
            return round_.backward
        return self.shown is not None and not self.shown.scope.forward

    def weighed_in(self, moment: Moment) -> tuple[Box, ...]:
        """The vehicles that the live search has lately compared in a frame."""
        rounds = self.live.rounds[-_LATELY_ROUNDS:] if self.live and self.shown_is_live else []
        probes = (probe for each in rounds for probe in each.probes if probe.moment == moment)
        return next((probe.boxes for probe in probes), ())

    @property
    def far_end(self) -> Waypoint:
        """The latest sighting of the search on show, or the earliest if it only looked back."""
        return self.waypoints[-1 if self.shown and self.shown.scope.forward else 0]

    @property
    def legs(self) -> list[Leg]:
        return legs_of(self.waypoints, self._links)

    @property
    def colour(self) -> str:
        return self.shown.colour if self.shown else VEHICLE_COLOURS[0]

    def other_routes(self) -> list[tuple[Trajectory, list[Leg]]]:
        """The map asks each time it paints, so each route is kept until its search changes."""
        others = [each for each in self.all if each is not self.shown]
        for each in others:
            if each not in self._routes:
                self._routes[each] = legs_of(waypoints_of(each), self._links)
        return [(each, self._routes[each]) for each in others]

    def count(self, state: ReviewState) -> int:
        return sum(waypoint.state is state for waypoint in self.waypoints)

    @property
    def closest(self) -> tuple[Candidate, ...]:
        """The vehicles that fell short where the trail ended."""
        if self.shown and self.ended:
            return candidates_of(self.shown, self.ended.closest)
        return ()

    @property
    def ended(self) -> SearchEnded | None:
        return self.shown.ended if self.shown and self.replayed is None else None

    @property
    def wanted(self) -> tuple[FootageWanted, ...]:
        return self.ended.wanted if self.ended else ()

    @property
    def selected_waypoint(self) -> Waypoint | None:
        """The waypoint that is selected, or else the one whose runner-up is."""
        if self.closest_selected:
            return None
        own = [each for each in self.waypoints if each.sighting == self.selected]
        rivalled = [
            each
            for each in self.waypoints
            if any(other.sighting == self.selected for other in each.runners_up)
        ]
        return next(iter(own + rivalled), None)

    @property
    def selected_candidate(self) -> Candidate | None:
        """The hit or the runner-up that is selected. None for the clicked sighting."""
        waypoint = self.selected_waypoint
        own = [waypoint.hit.candidate] if waypoint and waypoint.hit else []
        return next((c for c in (*own, *self.runners_up) if c.sighting == self.selected), None)

    @property
    def runners_up(self) -> tuple[Candidate, ...]:
        waypoint = self.selected_waypoint
        return waypoint.runners_up if waypoint and waypoint.hit else self.closest

    def show(self, trajectory: Trajectory) -> None:
        if trajectory not in self._rounds:
            self._rounds[trajectory] = Rounds(trajectory)
        self.shown, self._backward, self.replayed = trajectory, False, None
        self._trace_route()
        self.select(self.far_end.sighting)

    def set_stepping(self, stepping: bool) -> None:
        self.stepping, self.replayed = stepping, None
        self._trace_route()
        self.changed.notify()

    def replay(self, place: int | None) -> None:
        """Selects the end that the round looked on from. None is the search as it stands."""
        if place != self.replayed:
            self.replayed = place
            self._trace_route()
            self.select(self.waypoints[0 if self.looks_backward else -1].sighting)

    def show_end(self, backward: bool) -> None:
        """Which end of a finished search's trail the belief is drawn for."""
        self._backward = backward
        self.changed.notify()

    def select(self, sighting: Sighting) -> None:
        self.selected, self.closest_selected = sighting, self._is_closest(sighting)
        self.changed.notify()

    def begin(self, earlier: Trajectory | None) -> None:
        """A new search is starting, or an earlier one is about to go on."""
        self.live = earlier
        self.set_phase(Phase.STARTING)

    def set_phase(self, phase: Phase) -> None:
        self.phase = phase
        if phase is Phase.IDLE:
            self.live = None
        self.changed.notify()

    def apply_live(self, event: Event) -> None:
        if isinstance(event, SearchStarted):
            self.live = Trajectory(event)
            self.all.append(self.live)
            self.show(self.live)
        elif self.live:
            self.apply(self.live, event)

    def apply(self, trajectory: Trajectory, event: Event | Decision) -> None:
        chosen = self.selected_candidate
        trajectory.apply(event)
        self._routes.pop(trajectory, None)
        if trajectory is self.shown:
            if chosen:  # a closer look may have given it a clearer frame
                self.selected = trajectory.candidates[chosen.id].sighting
            self._trace_route()
        self.changed.notify()

    def _trace_route(self) -> None:
        if self.shown and self.rounds:
            self.rounds.catch_up()
            hits = None if self.replayed is None else self.rounds.hits_at(self.replayed)
            self.waypoints = waypoints_of(self.shown, hits)
            self.closest_selected = self._is_closest(self.selected)

    def _is_closest(self, sighting: Sighting | None) -> bool:
        on_route = any(each.sighting == sighting for each in self.waypoints)
        return not on_route and any(each.sighting == sighting for each in self.closest)
