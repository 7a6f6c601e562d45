"""Looking back to where a candidate came from, for another vehicle that explains it.

A look-alike passed the last camera too, and there it looks more like itself than the followed
vehicle does. Finding none is some evidence for the candidate.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tracer_core.model.recording import Moment
from tracer_core.search.follower import AFTER, BEFORE, Step
from tracer_core.search.forecast import Forecast
from tracer_core.search.identity import Identity
from tracer_core.search.ledger import Ledger
from tracer_core.search.planner import Planner
from tracer_core.search.track import Track
from tracer_core.search.trail import Trail
from tracer_core.search.weigher import Weigher, Weighing

GIVE_UP = 0.1  # of the belief about where it came from; less finds more rivals, in more frames
FOLLOWED_WEIGHT = 0.3
MOST_FOLLOWED = 2
# It may have come from a side road, and a rival may be a piece of the followed vehicle's track.
MOST_GAIN, MOST_LOSS = 2.0, 50.0


class Alibi:
    """`back` forecasts where the candidate was before, at the last camera of the `trail`.

    `claimed` holds each rival's odds of being some other candidate.
    """

    def __init__(self, back: Forecast, trail: Trail, ledger: Ledger) -> None:
        self._back, self._trail, self._follower = back, trail, ledger.follower
        self.claimed: defaultdict[Track, float] = defaultdict(float)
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
        found = self._explained - self.planner.unexamined
        return self.planner.plan(self._explained, GIVE_UP * max(found, 1.0))

    def rivals(self) -> dict[Track, float]:
        """How well each other vehicle at that camera explains the candidate."""
        return {
            track: weight
            for track, weight in self._weights().items()
            if self._follower.is_another(track, self._trail.last)
        }

    @property
    def ratio(self) -> float:
        """What all this does to the candidate's weight."""
        return min(max(1 / self._explained, 1 / MOST_LOSS), MOST_GAIN)

    @property
    def _explained(self) -> float:
        rivals = (weight / (1 + self.claimed[track]) for track, weight in self.rivals().items())
        return self._back.not_seen + self.planner.unexamined + sum(rivals)

    def _weights(self) -> dict[Track, float]:
        weighings = self._weigher.weighings()
        return {w.track: w.weight for w in weighings if w.track not in self._trail.tracks}


def with_alibis(
    weighings: Sequence[Weighing], alibis: Mapping[Track, Alibi | None]
) -> list[Weighing]:
    """Heaviest first. One rival cannot be two candidates, so it counts as far as it is free."""
    checked = {w.track: (w, alibi) for w in weighings if (alibi := alibis.get(w.track))}
    rivals = {track: alibi.rivals() for track, (_, alibi) in checked.items()}
    adjusted = [weighing for weighing in weighings if weighing.track not in checked]
    for track, (weighing, alibi) in checked.items():
        alibi.claimed.clear()
        for other in (each for each in checked if each is not track):
            otherwise = 1 + checked[other][0].weight + sum(rivals[other].values())
            for rival, weight in rivals[other].items():
                alibi.claimed[rival] += weight / (otherwise - weight)
        adjusted.append(replace(weighing, weight=weighing.weight * alibi.ratio))
    return sorted(adjusted, key=lambda weighing: -weighing.weight)
