"""How the window and the report word names, times and numbers."""

import math
from collections.abc import Sequence

from tracer_core.model.events import Candidate, FootageWanted
from tracer_core.model.network import SiteMap
from tracer_core.model.recording import Span
from tracer_core.model.times import clock_time, local_time, utc_offset_s

# By the least likelihood ratio: how many times more often the same vehicle looks so alike.
# Ratios of 1 to 5 come up for vehicles that are plainly another colour.
_LIKENESS = ((50, "very alike"), (15, "alike"), (4, "somewhat alike"))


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
        return utc_offset_s(time_s, self._timezone)

    def span(self, span: Span) -> str:
        """Widened to whole seconds, with the date and zone that a request to an owner needs."""
        start_s, end_s = math.floor(span.start_s), math.ceil(span.end_s)
        start_date, end_date = self.date(start_s), self.date(end_s)
        end = self.time(end_s) if end_date == start_date else f"{end_date} {self.time(end_s)}"
        zone = local_time(end_s, self._timezone).tzname()
        return f"{start_date} {self.time(start_s)} to {end} {zone}"

    def footage_request(self, wanted: Sequence[FootageWanted]) -> str:
        return "\n".join(
            f"{number}. {self.camera(each.camera)}: {self.span(each.span)} "
            f"(chance that the vehicle passed: {percent(each.probability)})"
            for number, each in enumerate(wanted, start=1)
        )


def percent(probability: float) -> str:
    """Never 0% or 100%: the search rules nothing out and is sure of nothing."""
    if probability < 0.01:
        return "<1%"
    return ">99%" if probability > 0.99 else f"{probability:.0%}"


def likeness(candidate: Candidate) -> str:
    """Follows "Looks". The similarity itself reads as weak even for the right vehicle."""
    ratio = candidate.likelihood_ratio
    return next((words for least, words in _LIKENESS if ratio >= least), "barely alike")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def distance(metres: float) -> str:
    return f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
