"""Following the trail one way in time, hop after hop, with runners-up as trails of their own."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tracer_core.model.events import Event, FootageWanted, Option, Scope
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.clock_doubt import with_clocks_off
from tracer_core.search.follower import AFTER, BEFORE, Step
from tracer_core.search.forecast import Forecast
from tracer_core.search.forecaster import Forecaster
from tracer_core.search.hop import POOLED_VIEWS, Hop
from tracer_core.search.ledger import Ledger
from tracer_core.search.track import Track
from tracer_core.search.trail import Trail
from tracer_core.search.weigher import Weighing

# How much of a hop's prior may be left unexamined. Halving it costs about a third more frames at
# the trail's end; between two hits the stretch is short, and thoroughness cheap.
GIVE_UP, GIVE_UP_BETWEEN, GIVE_UP_SECOND_LOOK, GIVE_UP_CLOCK = 0.003, 0.002, 0.1, 0.02
MOST_TRAILS = 3
LIVE_SHARE = 0.1  # of the best trail's belief; each live trail costs frames at the next hop
SECOND_LOOK_SHARE = 0.1  # of the weight against; a weaker last candidate is let go
FOOTAGE_END_S = 0.9
LONG_STAY_QUANTILE = 0.9
# While the time that a vehicle leaves the view is in doubt by this much, look whether it is there.
CHECK_DOUBT_S, CHECK_QUANTILES, LEAST_CHECK_GAP_S = 5.0, np.array([0.1, 0.5, 0.8]), 6.0

Search = Generator[Event, None, "TrailEnd"]


@dataclass(frozen=True)
class TrailEnd:
    """`unexamined` is the share of the last hop's belief left in footage that there is.

    Where it `needs_clock`, the last hit fits only if a clock is off.
    """

    last: Track
    is_in_view: bool  # as the footage ends
    unexamined: float
    closest: tuple[Option, ...]
    wanted: tuple[FootageWanted, ...]
    needs_clock: bool = False


class Pursuit:
    """`side` is AFTER to go forward and BEFORE to go backward; trails run in that direction."""

    def __init__(self, side: int, scope: Scope, network: RouteNetwork, ledger: Ledger) -> None:
        self._side, self._scope, self._ledger = side, scope, ledger
        self._network = network if side == AFTER else network.backward
        self._follower, self._world = ledger.follower, ledger.examiner.world
        self._forecaster = Forecaster(side, scope.horizon_s, self._network, ledger)
        behind = network.backward if side == AFTER else network
        self._looking_back = Forecaster(-side, None, behind, ledger)
        self._passed_over: list[Option] = []
        self._wanted: list[FootageWanted] = []

    def run(self) -> Search:
        trails = [Trail(tuple(self._ledger.route[:: self._side]))]
        yield from self._watch(trails[0], briefly=True)
        trails[0] = yield from self._fill_in(trails[0])
        stopped: Trail | None = None  # the rival account: the trail had ended a hop before
        while True:
            if self._network.may_adjoin(trails[0].last.camera) or _may_show_plate(trails[0]):
                yield from self._watch(trails[0])
            self._check_stay(trails[0])
            hop = self._hop(trails)
            yield from hop.run()
            if hop.is_stale:
                continue
            if hop.is_found:
                trails, stopped = self._onward(hop)
            elif (yield from self._has_stayed(trails[0])):
                continue
            elif supported := (yield from self._second_look(hop)):
                trails, stopped = [supported], None
            else:
                return (yield from self._end(hop, stopped))
            self._scope = replace(self._scope, patience=0, sweep=False)
            yield from self._show(trails[0])
            trails[0] = yield from self._look_between(trails[0], len(trails[0].tracks) - 1)

    def _hop(self, trails: Sequence[Trail]) -> Hop:
        forecasts = [self._forecaster.onward(trail, self._scope.patience) for trail in trails]
        return Hop(
            forecasts, self._looking_back, self._ledger, 0.0 if self._scope.sweep else GIVE_UP
        )

    def _check_stay(self, trail: Trail) -> None:
        """One frame that shows whether the vehicle waits in view can spare many further on."""
        track, examiner = trail.last, self._ledger.examiner
        while remaining := self._forecaster.origin(trail).remaining:
            early_s, middle_s, late_s = remaining.quantiles(CHECK_QUANTILES).tolist()
            if late_s - early_s < CHECK_DOUBT_S:
                return
            time_s = track.met(-self._side).time_s + self._side * max(middle_s, LEAST_CHECK_GAP_S)
            moment = self._world.locate(track.camera, time_s)
            if moment is None or moment in examiner:
                return
            self._follower.take_steps([Step(track, self._side, moment)])

    def _watch(self, trail: Trail, briefly: bool = False) -> Iterator[Event]:
        """Follow the trail's last vehicle out of view; `briefly` only as far as is sure to pay."""
        track, examiner = trail.last, self._ledger.examiner
        camera = self._network.cameras[track.camera]
        belief = self._hop([trail]).belief()
        reason = f"Watching the vehicle pass {camera.name}."
        sides = (BEFORE, AFTER) if _may_show_plate(trail) and not briefly else (self._side,)
        while True:
            if examiner.has_unreported:
                yield examiner.end_round(self._ledger.hop, reason, belief, self._side == BEFORE)
            steps = self._follower.next_steps(track, sides)
            if briefly and len(track.views) < (2 if camera.heading_deg is None else POOLED_VIEWS):
                steps = steps or self._follower.next_steps(track, [-self._side])
            elif briefly and camera.heading_deg is None:
                break
            if not steps:
                break
            self._follower.take_steps(steps)
        self._follower.read_plates(track)
        yield from self._ledger.report(track)

    def _has_stayed(self, trail: Trail) -> Generator[Event, None, bool]:
        """Before giving up, see whether the vehicle simply stood in view for unusually long."""
        last = trail.last
        if self._follower.has_ended(last, self._side):
            return False
        remaining, known_s = self._forecaster.origin(trail).remaining, last.in_view_s
        assert remaining
        yield from self._watch(trail)
        return last.in_view_s - known_s > remaining.quantile(LONG_STAY_QUANTILE)

    def _onward(self, hop: Hop) -> tuple[list[Trail], Trail]:
        best = hop.weighings[0]
        live = [w for w in hop.weighings[:MOST_TRAILS] if w.weight >= LIVE_SHARE * best.weight]
        total = sum(weighing.weight for weighing in live)
        trails = [self._extended(hop, weighing, weighing.weight / total) for weighing in live]
        return trails, replace(best.after, probability=hop.against / total)

    def _extended(
        self, hop: Hop, weighing: Weighing, probability: float = 1.0, usual: Forecast | None = None
    ) -> Trail:
        track = weighing.track
        self._forecaster.expect(track, weighing.forecast)
        has_just_come = self._follower.has_ended(track, -self._side)
        travel = (usual or weighing.forecast).usual_travel(track.camera, has_just_come)
        self._ledger.nominate(track, hop.options(), travel)
        return Trail((*weighing.after.tracks, track), probability)

    def _second_look(self, hop: Hop) -> Generator[Event, None, Trail | None]:
        """Judge a doubtful candidate again at its own next camera, where it may show better.

        A look-alike drives on as well, so only the gain in likeness to the trail counts.
        """
        if not hop.weighings or hop.weighings[0].weight < SECOND_LOOK_SHARE * hop.against:
            return None
        doubtful = hop.weighings[0]
        trail = self._extended(hop, doubtful)
        forecast = self._forecaster.nearest(trail)
        further = Hop([forecast], self._looking_back, self._ledger, GIVE_UP_SECOND_LOOK)
        yield from further.run()
        if further.is_stale:
            return (yield from self._second_look(hop))
        if not further.is_found:
            return None
        best = further.weighings[0]
        identity = self._ledger.identity
        again = identity.ratio(doubtful.after, best.track)
        gain = again / max(identity.ratio(doubtful.after, doubtful.track), 1.0)
        return self._extended(further, best) if doubtful.weight * gain > hop.against else None

    def _fill_in(self, trail: Trail) -> Generator[Event, None, Trail]:
        """Between all the hits that an earlier run left: it stopped, or one of them has gone."""
        for track in trail.tracks[trail.tracks.index(self._follower.target) + 1 :]:
            trail = yield from self._look_between(trail, trail.tracks.index(track))
        return trail

    def _look_between(self, trail: Trail, index: int) -> Generator[Event, None, Trail]:
        """Search the cameras that the vehicle may have passed on its way to a track."""
        forecast = self._forecaster.between(Trail(trail.tracks[:index]), trail.tracks[index])
        if forecast is None:
            return trail
        give_up = 0.0 if self._scope.sweep else GIVE_UP_BETWEEN
        hop = Hop([forecast], self._looking_back, self._ledger, give_up)
        yield from hop.run()
        if hop.is_stale:
            return (yield from self._look_between(trail, index))
        if not hop.is_found or hop.weighings[0].track in trail.tracks:
            self._want(hop)
            self._passed_over += hop.options()
            return trail
        tracks = self._extended(hop, hop.weighings[0]).tracks + trail.tracks[index:]
        trail = replace(trail, tracks=tracks)
        yield from self._show(trail)
        trail = yield from self._look_between(trail, index + 1)
        return (yield from self._look_between(trail, index))

    def _with_clocks_off(self, trail: Trail) -> Generator[Event, None, bool]:
        """Returns whether that gave a hit. Times past it mean nothing until its clock is right."""
        usual, doubted = self._forecaster.nearest(trail), self._scope.doubt_clocks
        for forecast in with_clocks_off(usual, doubted, self._network, self._world):
            hop = Hop([forecast], self._looking_back, self._ledger, GIVE_UP_CLOCK)
            yield from hop.run()
            if hop.is_found:
                yield from self._show(self._extended(hop, hop.weighings[0], usual=usual))
                return True
            self._passed_over += hop.options()
        return False

    def _end(self, hop: Hop, stopped: Trail | None) -> Search:
        final = max(hop.forecasts, key=lambda f: f.trail.probability * f.not_seen).trail
        closest = hop.options()
        if stopped and stopped.probability > hop.total:  # a true hit would likely have gone on
            closest = (Option(final.last.id, hop.total / (hop.total + stopped.probability)),)
            final = stopped
        else:
            self._want(hop)
        yield from self._show(final)
        last = final.last
        just_after_s = last.met(-self._side).time_s + FOOTAGE_END_S * self._side
        is_in_view = self._world.locate(last.camera, just_after_s) is None
        needs_clock = bool(self._scope.doubt_clocks) and (yield from self._with_clocks_off(final))
        closest, unexamined = (*closest, *self._passed_over), hop.unexamined / hop.total
        return TrailEnd(last, is_in_view, unexamined, closest, tuple(self._wanted), needs_clock)

    def _want(self, hop: Hop) -> None:
        self._wanted += (
            replace(wanted, probability=wanted.probability * forecast.trail.probability / hop.total)
            for forecast in hop.forecasts
            for wanted in forecast.unrecorded()
        )

    def _show(self, trail: Trail) -> Iterator[Event]:
        return self._ledger.show(trail.tracks, self._side)


def _may_show_plate(trail: Trail) -> bool:
    """No plate has been read yet, and one shows here: a nearer view may be legible."""
    plates = [track.plate for track in trail.tracks]
    return plates[-1] is not None and not any(plate and plate.text for plate in plates)
