"""Weighing each vehicle seen as the next sighting: its prior, its looks, and the other traffic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tracer_core.search.forecast import Forecast
from tracer_core.search.identity import Identity
from tracer_core.search.ledger import Ledger
from tracer_core.search.track import Track
from tracer_core.search.trail import Trail

LEAST_RATIO = 0.01  # a vehicle that looks less alike than this is not worth a prior


@dataclass(frozen=True)
class Weighing:
    """`weight` is summed over all live trails; `forecast` is of the one that gives most.

    `likelihood_ratio` is that of its looks alone.
    """

    track: Track
    weight: float
    likelihood_ratio: float
    forecast: Forecast

    @property
    def after(self) -> Trail:
        return self.forecast.trail


class Weigher:
    def __init__(self, forecasts: Sequence[Forecast], identity: Identity, ledger: Ledger) -> None:
        self._forecasts, self._network = forecasts, forecasts[0].network
        self._examiner, self._follower = ledger.examiner, ledger.follower
        self._identity = identity
        self._side = forecasts[0].origin.side
        self._cameras = dict.fromkeys(camera for forecast in forecasts for camera in forecast.legs)
        self._known: dict[tuple[Track, int, int, bool], Weighing | None] = {}

    def weighings(self) -> list[Weighing]:
        """Heaviest first. A track is weighed again only when it has gained views or plates."""
        weighings = []
        for camera in self._cameras:
            for track in self._follower.tracks[camera]:
                state = track, len(track.views), len(track.plates), self._has_just_come(track)
                if state not in self._known:
                    self._known[state] = self._weigh(track)
                if weighing := self._known[state]:
                    weighings.append(weighing)
        return sorted(weighings, key=lambda weighing: -weighing.weight)

    def _has_just_come(self, track: Track) -> bool:
        return len(track.views) > 1 and self._follower.has_ended(track, -self._side)

    def _weigh(self, track: Track) -> Weighing | None:
        if self._follower.is_barred(track) or track in self._identity.known:
            return None
        side = self._side
        entering = track.entering(side, self._network.cameras[track.camera].heading_deg)
        others = self._examiner.vehicles_per_frame(track.camera)
        others *= self._network.traffic_ratio(track.camera, entering)
        met_s, has_just_come = track.met(side).time_s, self._has_just_come(track)
        shown = 1 - self._examiner.miss_rate(track.camera)
        parts = []
        for forecast in self._forecasts:
            trail = forecast.trail
            if any(track.is_same_visit(known) for known in trail.tracks):
                continue
            looks = self._identity.looks_ratio(trail, track)
            if looks >= LEAST_RATIO:
                legs = forecast.in_view(track.camera, met_s, entering, has_just_come)
                prior = trail.probability * sum(legs.values()) * shown / others
                weight = prior * self._identity.ratio(trail, track, looks)
                parts.append(Weighing(track, weight, looks, forecast))
        weight = sum(part.weight for part in parts)
        return replace(max(parts, key=lambda part: part.weight), weight=weight) if weight else None
