"""The `belief` policy: hop after hop, with the runners-up kept as trails of their own."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from tracer_core.model.events import Event, HitProposed, HitWithdrawn, Query
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.examiner import Examiner
from tracer_core.search.follower import Follower
from tracer_core.search.forecast import Forecast, legs_between, legs_onward
from tracer_core.search.hop import Hop, Trail, Weighing
from tracer_core.search.policy import Ending
from tracer_core.search.track import Track

MOST_TRAILS = 3
LIVE_SHARE = 0.1  # of the best trail's belief; each live trail costs frames at the next hop
MOST_OPTIONS = 4
SKIPPED_SHARE = 0.5


class BeliefPolicy:
    def __init__(self, query: Query, examiner: Examiner, network: RouteNetwork) -> None:
        self._examiner, self._network = examiner, network
        self._follower = Follower(examiner)
        self._hops = 0
        self._proposals: dict[Track, HitProposed] = {}
        self._shown: list[Track] = []

    def run(self) -> Generator[Event, None, Ending]:
        trails = [Trail((self._follower.target,), 1.0)]
        yield from self._watch_target(trails[0])
        while True:
            hop = self._hop([(trail, self._forecast(trail)) for trail in trails])
            yield from hop.run()
            if not hop.is_found:
                break
            best = hop.weighings[0]
            live = [w for w in hop.weighings[:MOST_TRAILS] if w.weight >= LIVE_SHARE * best.weight]
            total = sum(weighing.weight for weighing in live)
            trails = [self._extended(hop, w, w.weight / total) for w in live]
            yield from self._show(trails[0])
            trails[0] = yield from self._look_between(trails[0], best)
        final = trails[hop.endings.index(max(hop.endings))]
        yield from self._show(final)
        return Ending(self._why(hop, final), hop.options(MOST_OPTIONS - 1))

    def _watch_target(self, trail: Trail) -> Iterator[Event]:
        """Follow the vehicle through the camera it was clicked in, for views and direction."""
        target = self._follower.target
        name = self._network.cameras[target.camera].name
        while True:
            belief = self._hop([(trail, self._forecast(trail))], counts=False).belief()
            yield self._examiner.end_round(1, f"Watching the vehicle pass {name}.", belief)
            if not (steps := self._follower.next_steps(target)):
                return
            self._follower.take_steps(steps)

    def _forecast(self, trail: Trail) -> Forecast:
        last = trail.tracks[-1]
        leaving_deg = last.leaving_deg(self._network.cameras[last.camera].heading_deg)
        passed = tuple(track.camera for track in trail.tracks)
        legs = legs_onward(
            self._network, self._examiner.world, passed, last.seen.end_s, leaving_deg
        )
        return Forecast(last.seen.end_s, legs, self._network, _dwells_s(trail))

    def _hop(self, origins: Sequence[tuple[Trail, Forecast]], counts: bool = True) -> Hop:
        self._hops += counts
        return Hop(self._hops, origins, self._examiner, self._follower, self._network)

    def _extended(self, hop: Hop, weighing: Weighing, probability: float) -> Trail:
        track = weighing.track
        options = hop.options(MOST_OPTIONS)
        choice = next(option for option in options if option.candidate == track.id)
        self._proposals[track] = HitProposed(choice, tuple(o for o in options if o != choice))
        self._follower.kept.add(track)
        return Trail((*weighing.after.tracks, track), probability)

    def _look_between(self, trail: Trail, found: Weighing) -> Generator[Event, None, Trail]:
        """Search the cameras that the vehicle most probably passed unseen on its last leg."""
        left_s = trail.tracks[-2].seen.end_s
        legs = list(legs_between(found.legs, found.track.seen.start_s - left_s))
        if sum(leg.probability for leg in legs) < SKIPPED_SHARE:
            return trail
        forecast = Forecast(left_s, legs, self._network, _dwells_s(trail))
        hop = self._hop([(replace(trail, probability=1.0), forecast)])
        yield from hop.run()
        if hop.is_found:
            between = self._extended(hop, hop.weighings[0], 1.0).tracks[-1]
            trail = replace(trail, tracks=(*trail.tracks[:-1], between, trail.tracks[-1]))
            yield from self._show(trail)
        return trail

    def _show(self, trail: Trail) -> Iterator[Event]:
        """Make the proposed hits those of this trail."""
        hits = list(trail.tracks[1:])
        yield from (HitWithdrawn(track.id) for track in self._shown if track not in hits)
        yield from (self._proposals[track] for track in hits if track not in self._shown)
        self._shown = hits

    def _why(self, hop: Hop, trail: Trail) -> str:
        name = self._network.cameras[trail.tracks[-1].camera].name
        return (
            f"No likely sighting after {name} in the frames sampled. The vehicle may have stopped, "
            f"taken a road with no camera, or been missed; {hop.unexamined / hop.total:.0%} of the "
            "belief lies in footage that was not examined."
        )


def _dwells_s(trail: Trail) -> list[float]:
    followed = [track for track in trail.tracks if len(track.views) > 1]
    return [track.seen.end_s - track.seen.start_s for track in followed]
