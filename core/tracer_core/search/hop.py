"""One hop: probe where the belief is, follow what looks promising, until the matter is settled."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tracer_core.model.events import Belief, CameraBelief, Event, Option
from tracer_core.model.recording import Moment
from tracer_core.search.alibi import Alibi, with_alibis
from tracer_core.search.follower import AFTER, BEFORE, Step
from tracer_core.search.forecast import Forecast
from tracer_core.search.forecaster import Forecaster
from tracer_core.search.ledger import Ledger
from tracer_core.search.planner import Planner
from tracer_core.search.track import Track
from tracer_core.search.weigher import Weigher, Weighing

HIT_ODDS = 2.0  # a wrong hit does more harm than a candidate listed as falling short
SETTLED_SHARE = 0.03  # unexamined belief, against the best candidate's
FOLLOW_SHARE = 0.05  # a candidate with less of the belief is not worth more frames
ALIBI_SHARE = 0.1
PLATE_SHARE = 0.003  # but its plate may be: one that agrees outweighs any looks
GLIMPSE_GAIN = 3.0  # though one barely seen may yet gain this much
CLEAR_SHARE = 0.99  # one with more need not be followed to see when and how it came
DECISIVE_SHARE = 0.999  # and one with more than this, not even for a second view
POOLED_VIEWS = 3
MOST_STEPS = 4
LISTED_SHARE = 0.002
MOST_LISTED = 12
MOST_OPTIONS = 4


class Hop:
    """Weights are not normalised: the prior sums to 1, and evidence scales each part of it."""

    def __init__(
        self,
        forecasts: Sequence[Forecast],
        looking_back: Forecaster,
        ledger: Ledger,
        give_up: float,
    ) -> None:
        """It ends with `give_up` of its prior unexamined; at 0 it sweeps."""
        self.forecasts, self._looking_back = forecasts, looking_back
        self._network, self._ledger, self._give_up = forecasts[0].network, ledger, give_up
        self._examiner, self._follower = ledger.examiner, ledger.follower
        self._side = forecasts[0].origin.side
        self._planner = Planner(forecasts, self._examiner, sweep=not give_up)
        ledger.recall(self._planner.fields)
        self._weigher = Weigher(forecasts, ledger.identity, ledger)
        self._alibis: dict[Track, Alibi | None] = {}
        self.not_seen = sum(f.trail.probability * f.not_seen for f in forecasts)
        self.weighings = self._weigher.weighings()

    @property
    def unexamined(self) -> float:
        return self._planner.unexamined

    @property
    def total(self) -> float:
        return self.unexamined + self.not_seen + sum(w.weight for w in self.weighings)

    @property
    def against(self) -> float:
        """What a candidate must outweigh: there being no sighting among those weighed."""
        return HIT_ODDS * (self.unexamined + self.not_seen)

    @property
    def is_found(self) -> bool:
        return self._best_weight > self.against

    @property
    def is_stale(self) -> bool:
        return any(forecast.is_stale for forecast in self.forecasts)

    def options(self) -> tuple[Option, ...]:
        total = self.total
        best = (w for w in self.weighings[:MOST_OPTIONS] if w.weight >= LISTED_SHARE * total)
        return tuple(Option(weighing.track.id, weighing.weight / total) for weighing in best)

    def run(self) -> Iterator[Event]:
        number = self._ledger.next_hop()
        self._weigh()
        prior: Belief | None = self.belief()
        while not self.is_stale:
            if not (reason := self._examine()):
                break
            self._weigh()
            done = self._examiner.end_round(number, reason, self.belief(), self._side == BEFORE)
            yield replace(done, prior=prior)
            prior = None
            yield from self._report(FOLLOW_SHARE)
        yield from self._report(LISTED_SHARE)

    def belief(self) -> Belief:
        total, fields = self.total, self._planner.fields
        shares = defaultdict(float, {c: field.total / total for c, field in fields.items()})
        for weighing in self.weighings:
            shares[weighing.track.camera] += weighing.weight / total
        ranked = sorted(shares, key=lambda camera: -shares[camera])[:MOST_LISTED]
        listed = tuple(
            CameraBelief(camera, shares[camera], *fields[camera].curve(total))
            for camera in ranked
            if shares[camera] >= LISTED_SHARE
        )
        elsewhere = sum(shares.values()) - sum(camera.probability for camera in listed)
        return Belief(listed, max(elsewhere, 0.0), self.not_seen / total)

    @property
    def _best_weight(self) -> float:
        return self.weighings[0].weight if self.weighings else 0.0

    @property
    def _settled(self) -> float:
        """How much belief may be left unexamined."""
        if not self._give_up and not self.is_found:
            return 0.0
        return max(self._give_up, SETTLED_SHARE * self._best_weight)

    def _examine(self) -> str | None:
        """A round's frames, and why those."""
        if steps := self._steps():
            self._follow(steps)
            return f"Taking a closer look at {self._names([step.moment for step in steps])}."
        if probes := self._planner.plan(self.total, self._settled):
            self._probe(probes, self._planner)
            return f"Sampling the most probable times at {self._names(probes)}."
        for alibi in self._alibis_due():
            if steps := alibi.steps()[:MOST_STEPS]:
                self._follow(steps)
            elif probes := alibi.probes():
                self._probe(probes, alibi.planner)
            if moments := [step.moment for step in steps] or probes:
                return f"Checking whether it is another vehicle from {self._names(moments)}."
        if self._examiner.has_unreported:
            return "Checking whether the vehicle is still in view."
        return None

    def _follow(self, steps: Sequence[Step]) -> None:
        self._take_in(self._follower.take_steps(steps), None)

    def _probe(self, probes: Sequence[Moment], planned_by: Planner) -> None:
        self._follower.take_in(self._examiner.examine(probes))
        self._take_in(probes, planned_by)

    def _take_in(self, moments: Sequence[Moment], planned_by: Planner | None) -> None:
        alibis = (alibi.planner for alibi in self._alibis.values() if alibi)
        for planner in (self._planner, *alibis):
            if planner is not planned_by:
                planner.take_in(moments)

    def _alibis_due(self) -> Iterator[Alibi]:
        total = self.total
        for weighing in self.weighings[:MOST_OPTIONS]:
            track, trail = weighing.track, weighing.after
            if ALIBI_SHARE <= weighing.weight / total < DECISIVE_SHARE:
                if track not in self._alibis:
                    back = self._looking_back.back_to(track, trail.last.camera)
                    self._alibis[track] = Alibi(back, trail, self._ledger) if back else None
                    self._weigh()
                if alibi := self._alibis[track]:
                    yield alibi

    def _weigh(self) -> None:
        """Plates are read of promising candidates only, and only with one to compare them to."""
        identity, weighings = self._ledger.identity, self._weigher.weighings()
        # Whatever it is found to have been at the last camera is then the followed vehicle itself.
        self._alibis |= {
            w.track: None for w in weighings if identity.shares_plate(w.after, w.track)
        }
        self.weighings = with_alibis(weighings, self._alibis)
        least, has_plate = PLATE_SHARE * self.total, identity.has_plate
        promising = [w.track for w in self.weighings if w.weight >= least and has_plate(w.after)]
        if sum(map(self._follower.read_plates, promising[:MOST_OPTIONS])):
            self._weigh()

    def _steps(self) -> list[Step]:
        total = self.total
        promising = (
            weighing
            for weighing in self.weighings
            if weighing.weight * (GLIMPSE_GAIN if len(weighing.track.views) < POOLED_VIEWS else 1)
            >= FOLLOW_SHARE * total
        )
        steps = [
            step
            for weighing in promising
            for step in self._follower.next_steps(weighing.track, self._sides(weighing, total))
        ]
        return steps[:MOST_STEPS]

    def _sides(self, weighing: Weighing, total: float) -> tuple[int, ...]:
        """On which sides more frames of this vehicle could change the answer."""
        track, share = weighing.track, weighing.weight / total
        if share < CLEAR_SHARE or (share < DECISIVE_SHARE and len(track.views) < POOLED_VIEWS):
            return BEFORE, AFTER
        may_be_parked = track.is_still and share < DECISIVE_SHARE
        may_not_have_left = track.camera == weighing.after.last.camera
        tells_direction = self._network.cameras[track.camera].heading_deg is not None
        return (-self._side,) * (may_be_parked or may_not_have_left) + (
            self._side,
        ) * tells_direction

    def _report(self, least_share: float) -> Iterator[Event]:
        least = least_share * self.total
        for weighing in self.weighings:
            if weighing.weight >= least:
                yield from self._ledger.report(weighing.track, weighing.likelihood_ratio)

    def _names(self, moments: Sequence[Moment]) -> str:
        names = list(dict.fromkeys(self._network.cameras[m.camera].name for m in moments))
        return " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1} more"
