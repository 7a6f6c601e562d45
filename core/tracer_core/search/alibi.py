"""Looking back to where a candidate came from, for another vehicle that explains it.

A look-alike passed the last camera too, and there it looks more like itself than the followed
vehicle does. Finding none is some evidence for the candidate.
"""

from collections.abc import Mapping

from tracer_core.model.recording import Moment
from tracer_core.search.follower import AFTER, BEFORE, Step
from tracer_core.search.forecast import Forecast
from tracer_core.search.identity import Identity
from tracer_core.search.ledger import Ledger
from tracer_core.search.planner import Planner
from tracer_core.search.track import Track
from tracer_core.search.trail import Trail
from tracer_core.search.weigher import Weigher

GIVE_UP = 0.1  # of the belief about where it came from; less finds more rivals, in more frames
FOLLOWED_WEIGHT = 0.3
MOST_FOLLOWED = 2
# It may have come from a side road, and a rival may be a piece of the followed vehicle's track.
MOST_GAIN, MOST_LOSS = 2.0, 50.0


class Alibi:
    """`back` forecasts where the candidate was before, at the last camera of the `trail`."""

    def __init__(self, back: Forecast, trail: Trail, ledger: Ledger) -> None:
        self._back, self._trail, self._follower = back, trail, ledger.follower
        self.planner = Planner([back], ledger.examiner, sweep=False)
        ledger.recall(self.planner.fields)
        identity = Identity(ledger.examiner.matcher, back.trail.tracks, ())
        self._weigher = Weigher([back], identity, ledger)

    def steps(self) -> list[Step]:
        """A likely rival is followed to both ends, which shows that it is another vehicle."""
        heavy = [track for track, weight in self._weights().items() if weight >= FOLLOWED_WEIGHT]
        return [
            step
            for track in heavy[:MOST_FOLLOWED]
            for step in self._follower.next_steps(track, (BEFORE, AFTER))
        ]

    def probes(self) -> list[Moment]:
        rest = self._back.not_seen + sum(self.rivals().values())
        return self.planner.plan(rest + self.planner.unexamined, GIVE_UP * max(rest, 1.0))

    def rivals(self) -> dict[Track, float]:
        """How well each other vehicle at that camera explains the candidate."""
        return {
            track: weight
            for track, weight in self._weights().items()
            if self._follower.is_another(track, self._trail.last)
        }

    def ratio(self, claimed: Mapping[Track, float]) -> float:
        """For the candidate. `claimed` is each rival's odds of being some other candidate."""
        rivals = sum(weight / (1 + claimed.get(t, 0.0)) for t, weight in self.rivals().items())
        explained = self._back.not_seen + self.planner.unexamined + rivals
        return min(max(1 / explained, 1 / MOST_LOSS), MOST_GAIN)

    def _weights(self) -> dict[Track, float]:
        weighings = self._weigher.weighings()
        return {w.track: w.weight for w in weighings if w.track not in self._trail.tracks}
