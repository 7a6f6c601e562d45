"""A recorder's clock, and how it was checked. Wall times are seconds since 1970-01-01 UTC."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

DAY_S = 86_400.0


class ClockMethod(StrEnum):
    UNCHECKED = "unchecked"
    TYPED = "typed"
    SAME_MOMENT = "same moment"
    FROM_HITS = "from hits"


@dataclass(frozen=True)
class Clock:
    """A correction is a new version.

    Wall time is the recorder's time plus `offset_s` when the recorder shows `anchor_s`, and plus
    `drift_s_per_day` more for each day after that. `timezone` is the zone that the recorder was
    set to, or empty for the site's.
    """

    camera: str
    version: int = 1
    offset_s: float = 0.0
    drift_s_per_day: float = 0.0
    anchor_s: float = 0.0
    timezone: str = ""
    method: ClockMethod = ClockMethod.UNCHECKED
    uncertainty_s: float | None = None
    note: str = ""

    @property
    def pace(self) -> float:
        """Wall seconds to each of the recorder's."""
        return 1 + self.drift_s_per_day / DAY_S

    def zone(self, site_timezone: str) -> str:
        return self.timezone or site_timezone

    def agrees_with(self, other: "Clock") -> bool:
        """Whether both give the same wall times."""
        return (self.pace, self.wall_s(0.0)) == (other.pace, other.wall_s(0.0))

    def wall_s(self, recorder_s: float) -> float:
        drift_s = (recorder_s - self.anchor_s) * self.drift_s_per_day / DAY_S
        return recorder_s + self.offset_s + drift_s

    def recorder_s(self, wall_s: float) -> float:
        rate = self.drift_s_per_day / DAY_S
        return wall_s - self.offset_s - (wall_s - self.offset_s - self.anchor_s) * rate / (1 + rate)


def is_timed_by_hits(source: str, target: str, clocks: Mapping[str, Clock]) -> bool:
    """Whether the time between two cameras rests on an offset that was fitted to hits.

    Such a time looks usual because it was made to. An offset that both share cancels out.
    """
    first, second = (clocks.get(camera, Clock(camera)) for camera in (source, target))
    estimates = [clock.method is ClockMethod.FROM_HITS for clock in (first, second)]
    return any(estimates) and not (all(estimates) and first.agrees_with(second))
