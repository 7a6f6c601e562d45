"""How the window words numbers, times and the state of a search."""

from tracer_core.model.events import Outcome
from tracer_core.model.network import SiteMap
from tracer_core.model.recording import Moment
from tracer_core.model.times import clock_time, local_time
from tracer_core.model.trajectory import Trajectory
from tracer_gui.state.searches import Phase

NOT_SEEN_AGAIN = "Not seen again"
ONLY_A_SAMPLE = "Only some frames were examined, so the vehicle may still appear in the footage."
SIMILARITY_MEANS = (
    "Similarity says how alike two pictures look: about 0 for unrelated vehicles, 1 for the very "
    "same picture. "
    "It is not the chance that this is the same vehicle."
)

_PHASES = {Phase.RUNNING: "Searching", Phase.PAUSED: "Paused", Phase.STOPPING: "Stopping"}
_OUTCOMES = {
    Outcome.DONE: "Search ended",
    Outcome.CANCELLED: "Search stopped",
    Outcome.FAILED: "Search failed",
}


class SiteWords:
    """Camera names and local times of one site."""

    def __init__(self, site: SiteMap) -> None:
        self._timezone = site.timezone
        self._names = {camera.id: camera.name or camera.id for camera in site.cameras}

    def camera(self, camera: str) -> str:
        return self._names.get(camera, camera)

    def time(self, time_s: float, tenths: bool = False) -> str:
        return clock_time(time_s, self._timezone, tenths=tenths)

    def date(self, time_s: float) -> str:
        local = local_time(time_s, self._timezone)
        return f"{local.day} {local:%b %Y}"

    def full_time(self, time_s: float) -> str:
        zone = local_time(time_s, self._timezone).tzname()
        return f"{self.date(time_s)}  {self.time(time_s, tenths=True)} {zone}"

    def utc_offset_s(self, time_s: float) -> float:
        offset = local_time(time_s, self._timezone).utcoffset()
        return offset.total_seconds() if offset else 0.0

    def place(self, moment: Moment) -> str:
        return f"{self.camera(moment.camera)}, {self.time(moment.time_s)}"


def percent(probability: float) -> str:
    """Never 0% or 100%: the search rules nothing out and is sure of nothing."""
    if probability < 0.01:
        return "<1%"
    return ">99%" if probability > 0.99 else f"{probability:.0%}"


def similarity(value: float) -> str:
    return f"Similarity {value:.2f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def distance(metres: float) -> str:
    return f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"


def search_state(trajectory: Trajectory, phase: Phase | None) -> str:
    """`phase` is None for a search that is not the live one."""
    if trajectory.ended:
        return _OUTCOMES[trajectory.ended.outcome]
    return _PHASES[phase] if phase else "Search interrupted"


def effort(trajectory: Trajectory) -> str:
    frames = f"{count(trajectory.frames_examined, 'frame')} examined"
    return f"Round {trajectory.rounds[-1].number:,} · {frames}" if trajectory.rounds else frames
