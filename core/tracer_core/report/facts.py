"""All that an export is made from, read from the case once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PureWindowsPath

from tracer_core.model.audit import CaseDetails, HashedFile, LookedFor
from tracer_core.model.clock import Clock
from tracer_core.model.concerns import Concern
from tracer_core.model.map_layout import MapLayout, lay_out
from tracer_core.model.network import SiteMap
from tracer_core.model.plates import Plate
from tracer_core.model.recording import Moment, Recording, Span
from tracer_core.model.review import Note, ReviewState
from tracer_core.model.route import Leg, Waypoint, legs_of, waypoints_of
from tracer_core.model.trajectory import Trajectory
from tracer_core.report.choices import Masking
from tracer_core.report.fonts import Fonts
from tracer_core.report.words import ReportWords


@dataclass(frozen=True)
class Vehicle:
    """`route` leaves out the `rejected`. `stale` says why its search should be run again."""

    trajectory: Trajectory
    route: tuple[Waypoint, ...]
    rejected: tuple[Waypoint, ...]
    legs: tuple[Leg, ...]
    concerns: Mapping[int, Sequence[Concern]]
    stale: str

    @classmethod
    def of(
        cls,
        trajectory: Trajectory,
        site: SiteMap,
        concerns: Mapping[int, Sequence[Concern]],
        stale: str,
    ) -> "Vehicle":
        waypoints = waypoints_of(trajectory)
        route = tuple(each for each in waypoints if each.state is not ReviewState.REJECTED)
        rejected = tuple(each for each in waypoints if each.state is ReviewState.REJECTED)
        legs = tuple(legs_of(route, set(site.links)))
        return cls(trajectory, route, rejected, legs, concerns, stale)

    @property
    def established(self) -> list[Waypoint]:
        """The sighting that the analyst started from, and those confirmed since."""
        return [each for each in self.route if each.is_established]

    def in_state(self, state: ReviewState) -> list[Waypoint]:
        return [each for each in (*self.route, *self.rejected) if each.state is state]

    def plate_at(self, waypoint: Waypoint) -> Plate | None:
        return waypoint.hit.candidate.plate if waypoint.hit else self.trajectory.target_plate

    def concerns_at(self, waypoint: Waypoint) -> Sequence[Concern]:
        return self.concerns.get(waypoint.hit.candidate.id, ()) if waypoint.hit else ()

    def notes_on(self, waypoint: Waypoint) -> list[Note]:
        hit = waypoint.hit
        return [
            note for note in self.trajectory.notes if hit and note.candidate == hit.candidate.id
        ]


@dataclass(frozen=True)
class CaseFacts:
    """`vehicles` are those exported, and `left_out` counts the case's others.

    `sources` are the recordings that the searches cite. `hashes` go by recording, and lack those
    that were gone before they could be hashed. `footage` is when each camera has any. `paths` are
    those of the case and its footage. `versions` of Tracer go by query. `is_logged` is False for
    the report of a read-only case.
    """

    file_name: str
    details: CaseDetails
    map: SiteMap
    vehicles: tuple[Vehicle, ...]
    left_out: int
    looked_for: tuple[LookedFor, ...]
    sources: Mapping[int, Recording]
    hashes: Mapping[int, HashedFile]
    clocks: Mapping[str, Clock]
    footage: Mapping[str, Sequence[Span]]
    versions: Mapping[int, Sequence[str]]
    log_head: str
    masking: Masking
    who: str
    when_s: float
    paths: frozenset[str]
    is_logged: bool

    @property
    def sightings(self) -> list[tuple[Vehicle, Waypoint]]:
        """Each vehicle's route in turn."""
        return [(vehicle, each) for vehicle in self.vehicles for each in vehicle.route]

    @property
    def unconfirmed(self) -> int:
        return sum(len(each.route) - len(each.established) for each in self.vehicles)

    @property
    def unhashed(self) -> int:
        return len(self.sources.keys() - self.hashes.keys())

    @cached_property
    def words(self) -> ReportWords:
        return ReportWords(self.map)

    @cached_property
    def layout(self) -> MapLayout:
        return lay_out(self.map)

    @cached_property
    def fonts(self) -> Fonts:
        return Fonts(self.map.timezone)

    def without_folders(self, message: str) -> str:
        """A stored message names files by their paths, which are no business of the reader's."""
        for path in self.paths:
            if path in message:
                message = message.replace(path, PureWindowsPath(path).name)
        return message

    def sha256_of(self, recording: int) -> str:
        return self.hashes[recording].sha256 if recording in self.hashes else ""

    def seconds_into_file(self, moment: Moment) -> float:
        recorder_s = self.clocks[moment.camera].recorder_s(moment.time_s)
        return max(recorder_s - self.sources[moment.recording].recorder_start_s, 0.0)
