"""The searches of a case, the one on show, and the sighting selected in it."""

from collections.abc import Iterable
from enum import Enum, auto

from tracer_core.model.events import (
    Candidate,
    Event,
    FootageWanted,
    RoundDone,
    SearchStarted,
    Sighting,
)
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_core.model.review import Review, ReviewState
from tracer_core.model.route import Waypoint, candidates_of, waypoints_of
from tracer_core.model.trajectory import Trajectory
from tracer_gui.state.notifier import Notifier

_LATELY_ROUNDS = 30


class Phase(Enum):
    IDLE = auto()
    STARTING = auto()
    RUNNING = auto()
    PAUSED = auto()
    STOPPING = auto()


class Searches:
    """At most one search is `live`, and `phase` is its phase.

    While a new search is starting, it has no trajectory yet and `live` is None.
    """

    def __init__(self, stored: Iterable[Trajectory]) -> None:
        self.changed: Notifier[()] = Notifier()
        self.all = list(stored)
        self.phase = Phase.IDLE
        self.live: Trajectory | None = None
        self.shown: Trajectory | None = None
        self.waypoints: list[Waypoint] = []
        self.selected: Sighting | None = None
        self.closest_selected = False
        self._backward = False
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
        """The round whose belief the bars, map and timeline draw."""
        if self.shown is None or not self.shown.rounds:
            return None
        chosen = None if self.shown_is_live else self.last_round(self._backward)
        return chosen or self.shown.rounds[-1]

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

    def count(self, state: ReviewState) -> int:
        return sum(waypoint.state is state for waypoint in self.waypoints)

    @property
    def closest(self) -> tuple[Candidate, ...]:
        """The vehicles that fell short where the trail ended."""
        if self.shown and self.shown.ended:
            return candidates_of(self.shown, self.shown.ended.closest)
        return ()

    @property
    def wanted(self) -> tuple[FootageWanted, ...]:
        return self.shown.ended.wanted if self.shown and self.shown.ended else ()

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
    def runners_up(self) -> tuple[Candidate, ...]:
        waypoint = self.selected_waypoint
        return waypoint.runners_up if waypoint and waypoint.hit else self.closest

    def show(self, trajectory: Trajectory) -> None:
        self.shown, self._backward = trajectory, False
        self.waypoints = waypoints_of(trajectory)
        self.select(self.far_end.sighting)

    def show_end(self, backward: bool) -> None:
        """Which end of a finished search's trail the belief is drawn for."""
        self._backward = backward
        self.changed.notify()

    def select(self, sighting: Sighting) -> None:
        self.selected = sighting
        self.closest_selected = any(each.sighting == sighting for each in self.closest) and all(
            each.sighting != sighting for each in self.waypoints
        )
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

    def apply(self, trajectory: Trajectory, event: Event | Review) -> None:
        trajectory.apply(event)
        if trajectory is self.shown:
            self.waypoints = waypoints_of(trajectory)
            self.closest_selected &= bool(self.closest)
            self.changed.notify()
