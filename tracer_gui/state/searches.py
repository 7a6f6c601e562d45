"""The searches of a case, the one on show, and the sighting selected in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from tracer_core.model.events import Candidate, Event, Option, RoundDone, SearchStarted, Sighting
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_core.model.trajectory import Trajectory
from tracer_gui.state.notifier import Notifier

_LATELY_ROUNDS = 30


class Phase(Enum):
    IDLE = auto()
    STARTING = auto()
    RUNNING = auto()
    PAUSED = auto()
    STOPPING = auto()


@dataclass(frozen=True)
class Waypoint:
    """A place on the trajectory. Number 0 is the query's own sighting, and the rest are hits."""

    number: int
    sighting: Sighting
    frame_jpeg: bytes
    similarity: float | None = None
    runners_up: tuple[Candidate, ...] = ()

    @property
    def moment(self) -> Moment:
        return self.sighting.moment

    @property
    def badge(self) -> str:
        return str(self.number) if self.number else "★"

    @property
    def state(self) -> str:
        return "Proposed" if self.number else "Start"


def waypoints_of(trajectory: Trajectory) -> list[Waypoint]:
    waypoints = [Waypoint(0, trajectory.query.sighting, trajectory.frame_jpeg)]
    for number, hit in enumerate(trajectory.hits, start=1):
        found, others = hit.candidate, _candidates(trajectory, hit.runners_up)
        waypoints.append(Waypoint(number, found.sighting, hit.frame_jpeg, found.similarity, others))
    return waypoints


def _candidates(trajectory: Trajectory, options: Iterable[Option]) -> tuple[Candidate, ...]:
    return tuple(trajectory.candidates[option.candidate] for option in options)


class Searches:
    """Only the newest search can be live, and `phase` is its phase."""

    def __init__(self, stored: Iterable[Trajectory]) -> None:
        self.changed: Notifier[()] = Notifier()
        self.all = list(stored)
        self.phase = Phase.IDLE
        self.shown: Trajectory | None = None
        self.waypoints: list[Waypoint] = []
        self.selected: Sighting | None = None
        self.closest_selected = False
        if self.all:
            self.show(self.all[-1])

    @property
    def busy(self) -> bool:
        return self.phase is not Phase.IDLE

    @property
    def shown_is_live(self) -> bool:
        under_way = self.phase not in (Phase.IDLE, Phase.STARTING)
        return under_way and bool(self.all) and self.shown is self.all[-1]

    @property
    def round(self) -> RoundDone | None:
        """The round whose belief the bars, map and timeline draw."""
        return self.shown.rounds[-1] if self.shown and self.shown.rounds else None

    def weighed_in(self, moment: Moment) -> tuple[Box, ...]:
        """The vehicles that the live search has lately compared in a frame."""
        rounds = self.all[-1].rounds[-_LATELY_ROUNDS:] if self.shown_is_live else []
        probes = (probe for each in rounds for probe in each.probes if probe.moment == moment)
        return next((probe.boxes for probe in probes), ())

    @property
    def closest(self) -> tuple[Candidate, ...]:
        """The vehicles that fell short where the trail ended."""
        if self.shown and self.shown.ended:
            return _candidates(self.shown, self.shown.ended.closest)
        return ()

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
        return waypoint.runners_up if waypoint and self.waypoints[1:] else self.closest

    def show(self, trajectory: Trajectory) -> None:
        self.shown = trajectory
        self.waypoints = waypoints_of(trajectory)
        self.select(self.waypoints[-1].sighting)

    def select(self, sighting: Sighting) -> None:
        self.selected = sighting
        self.closest_selected = any(each.sighting == sighting for each in self.closest) and all(
            each.sighting != sighting for each in self.waypoints
        )
        self.changed.notify()

    def set_phase(self, phase: Phase) -> None:
        self.phase = phase
        self.changed.notify()

    def apply(self, event: Event) -> None:
        """Fold in an event of the live search."""
        if isinstance(event, SearchStarted):
            self.all.append(Trajectory(event))
            self.show(self.all[-1])
            return
        live = self.all[-1]
        live.apply(event)
        if live is self.shown:
            self.waypoints = waypoints_of(live)
            self.changed.notify()
