"""How exports word times, names and the state of a sighting."""

from tracer_core.model.network import SiteMap
from tracer_core.model.review import ReviewState
from tracer_core.model.route import Leg, Waypoint
from tracer_core.model.times import local_time
from tracer_core.model.wording import SiteWords
from tracer_core.report.direction import isolated
from tracer_core.report.document import Tag, Tone

TAGS = {
    None: Tag("Starting point", Tone.PLAIN),
    ReviewState.CONFIRMED: Tag("Confirmed", Tone.CONFIRMED),
    ReviewState.PROPOSED: Tag("NOT REVIEWED", Tone.CAUTION),
    ReviewState.UNSURE: Tag("UNSURE", Tone.CAUTION),
    ReviewState.REJECTED: Tag("Rejected", Tone.PLAIN),
}


class ReportWords(SiteWords):
    def __init__(self, site: SiteMap) -> None:
        super().__init__(site)
        self.timezone = site.timezone

    def place(self, camera: str) -> str:
        """A camera's name, fit to stand in a sentence."""
        return isolated(self.camera(camera))

    def title(self, waypoint: Waypoint) -> str:
        number = f"Hit {waypoint.number}" if waypoint.hit else f"{waypoint.badge.text} Start"
        return f"{number} · {self.place(waypoint.moment.camera)}"

    def zone(self, time_s: float) -> str:
        """With the offset, since abbreviations such as CST name several zones."""
        local = local_time(time_s, self.timezone)
        name, offset = local.tzname() or "", f"UTC{local.isoformat()[-6:]}"
        if name == "UTC":
            return name
        return f"{name} ({offset})" if name.isalpha() else offset

    def instant(self, time_s: float, tenths: bool = False) -> str:
        return f"{self.date(time_s)}, {self.time(time_s, tenths)} {self.zone(time_s)}"

    def signed(self, who: str, when_s: float) -> str:
        return f"{isolated(who)}, {self.instant(when_s)}"


def state_name(waypoint: Waypoint) -> str:
    """For tables that programs read, and for file names."""
    return str(waypoint.state or "start")


def leg_name(leg: Leg) -> str:
    if leg.inferred:
        return "inferred"
    return "confirmed" if leg.is_confirmed else "proposed"
