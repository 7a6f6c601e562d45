"""One hop: probe where the belief is, follow what looks promising, until the matter is settled."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tracer_core.model.events import (
    Belief,
    CameraBelief,
    Candidate,
    CandidateWeighed,
    Event,
    Option,
    Sighting,
)
from tracer_core.model.picture import Floats
from tracer_core.model.recording import Moment, Span
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.examiner import Examiner
from tracer_core.search.field import MISS_RATE, CameraField
from tracer_core.search.follower import Follower, Step
from tracer_core.search.forecast import Forecast, Leg
from tracer_core.search.track import Track

PROBES_PER_ROUND = 4
GIVE_UP_BELIEF = 0.01  # of the hop's prior; halving it costs about a third more frames at the end
SETTLED_SHARE = 0.03  # unexamined belief, against the best candidate's
FOLLOW_SHARE = 0.08  # a candidate with less of the belief is not worth more frames
LISTED_SHARE = 0.002
MOST_LISTED = 12
HIT_VIEW_WEIGHT = 0.5  # against 1 for the query; more helps across viewpoints, and risks drift
KEYFRAME_REACH_S = 1.5


@dataclass(frozen=True)
class Trail:
    """One account of the route so far, from the query's own track, and its share of the belief."""

    tracks: tuple[Track, ...]
    probability: float

    @cached_property
    def vectors(self) -> Floats:
        """Each sighting adds a side of the vehicle; the one the analyst chose counts most."""
        means = np.array([track.vectors.mean(axis=0) for track in self.tracks])
        means[1:] *= HIT_VIEW_WEIGHT
        return means


@dataclass(frozen=True)
class Weighing:
    """A track as the next sighting: `weight` over all trails, and the trail that gives most."""

    track: Track
    weight: float
    likelihood_ratio: float
    after: Trail
    legs: dict[Leg, float]


class Hop:
    """Weights are not normalised: the prior sums to 1, and evidence scales each part of it."""

    def __init__(
        self,
        number: int,
        origins: Sequence[tuple[Trail, Forecast]],
        examiner: Examiner,
        follower: Follower,
        network: RouteNetwork,
    ) -> None:
        self._number, self._origins = number, origins
        self._examiner, self._follower, self._network = examiner, follower, network
        world = examiner.world
        forecasts = [(trail.probability, forecast) for trail, forecast in origins]
        cameras = dict.fromkeys(camera for _, forecast in origins for camera in forecast.legs)
        self._fields = {c: CameraField(c, forecasts, world.spans(c)) for c in cameras}
        for camera, field in self._fields.items():
            for moment in examiner.by_camera[camera]:
                field.discount(moment.time_s)
        self.endings = [share * forecast.not_seen_again(world) for share, forecast in forecasts]
        self._known: dict[tuple[Track, int], Weighing | None] = {}
        self._reported: set[tuple[Track, int]] = set()
        self.weighings: list[Weighing] = []
        self._weigh()

    @property
    def unexamined(self) -> float:
        return sum(field.total for field in self._fields.values())

    @property
    def total(self) -> float:
        return self.unexamined + sum(self.endings) + sum(w.weight for w in self.weighings)

    @property
    def is_found(self) -> bool:
        """Whether the best candidate outweighs there being no sighting among those weighed."""
        return self._best_weight > self.unexamined + sum(self.endings)

    def options(self, most: int) -> tuple[Option, ...]:
        total = self.total
        best = (w for w in self.weighings[:most] if w.weight / total >= LISTED_SHARE)
        return tuple(Option(w.track.id, w.weight / total) for w in best)

    def run(self) -> Iterator[Event]:
        while True:
            if steps := self._steps():
                reason = f"Taking a closer look at {self._names([s.moment for s in steps])}."
                self._follow(steps)
            elif not self._is_settled() and (probes := self._plan()):
                reason = f"Sampling the most probable times at {self._names(probes)}."
                self._follower.take_in(self._examiner.examine(probes))
            else:
                break
            self._weigh()
            yield self._examiner.end_round(self._number, reason, self.belief())
            yield from self._report(FOLLOW_SHARE * self.total)
        yield from self._report(LISTED_SHARE * self.total)

    def belief(self) -> Belief:
        total = self.total
        shares = defaultdict(float, {c: field.total / total for c, field in self._fields.items()})
        for weighing in self.weighings:
            shares[weighing.track.camera] += weighing.weight / total
        ranked = sorted(shares, key=lambda camera: -shares[camera])[:MOST_LISTED]
        listed = tuple(
            CameraBelief(camera, shares[camera], *self._fields[camera].curve(total))
            for camera in ranked
            if shares[camera] >= LISTED_SHARE
        )
        elsewhere = sum(shares.values()) - sum(camera.probability for camera in listed)
        return Belief(listed, max(elsewhere, 0.0), sum(self.endings) / total)

    @property
    def _best_weight(self) -> float:
        return self.weighings[0].weight if self.weighings else 0.0

    def _is_settled(self) -> bool:
        return self.unexamined < max(GIVE_UP_BELIEF, SETTLED_SHARE * self._best_weight)

    def _steps(self) -> list[Step]:
        least = FOLLOW_SHARE * self.total
        promising = (w.track for w in self.weighings if w.weight >= least)
        steps = [step for track in promising for step in self._follower.next_steps(track)]
        return steps[:PROBES_PER_ROUND]

    def _follow(self, steps: Sequence[Step]) -> None:
        for moment in self._follower.take_steps(steps):
            self._fields[moment.camera].discount(moment.time_s)

    def _plan(self) -> list[Moment]:
        """Greedily, each probe chosen as if those before it had shown nothing."""
        probes: list[Moment] = []
        while len(probes) < PROBES_PER_ROUND:
            peaks = {camera: field.covered.max() for camera, field in self._fields.items()}
            camera = max(peaks, key=lambda camera: peaks[camera])
            if peaks[camera] < 1e-9:
                break
            if moment := self._best_frame(camera, probes):
                self._fields[camera].discount(moment.time_s)
                probes.append(moment)
        return probes

    def _best_frame(self, camera: str, planned: Sequence[Moment]) -> Moment | None:
        """Near the camera's peak, the new frame that covers most belief for its cost."""
        field, world = self._fields[camera], self._examiner.world
        peak_s = float(field.times_s[field.covered.argmax()])
        times_s, costs = world.frames(
            camera, Span(peak_s - KEYFRAME_REACH_S, peak_s + KEYFRAME_REACH_S)
        )
        covered = field.covered_at(times_s)
        for index in np.argsort(-covered / costs, kind="stable"):
            if covered[index] < field.covered.max() / 4:
                continue
            moment = world.locate(camera, float(times_s[index]))
            if moment and moment not in self._examiner and moment not in planned:
                return moment
        field.close(peak_s)
        return None

    def _weigh(self) -> None:
        weighings = []
        for camera in self._fields:
            for track in self._follower.tracks[camera]:
                state = track, len(track.views)
                if state not in self._known:
                    self._known[state] = self._weighing(track)
                weighings.append(self._known[state])
        self.weighings = sorted(filter(None, weighings), key=lambda weighing: -weighing.weight)

    def _weighing(self, track: Track) -> Weighing | None:
        """The prior that the target is there, times its likeness, against the other traffic."""
        entering_deg = track.entering_deg(self._network.cameras[track.camera].heading_deg)
        others = self._examiner.vehicles_per_frame(track.camera)
        others *= self._network.traffic_ratio(track.camera, entering_deg)
        matcher, parts = self._examiner.matcher, []
        for trail, forecast in self._origins:
            legs = forecast.in_view(track.camera, track.seen.start_s, entering_deg)
            if track not in trail.tracks and (prior := sum(legs.values())) > 0:
                ratio = matcher.compare(trail.vectors, track.vectors).likelihood_ratio
                evidence = (1 - MISS_RATE) * ratio / others
                parts.append(
                    Weighing(track, trail.probability * prior * evidence, ratio, trail, legs)
                )
        if not parts:
            return None
        best = max(parts, key=lambda part: part.weight)
        return replace(best, weight=sum(part.weight for part in parts))

    def _report(self, least_weight: float) -> Iterator[CandidateWeighed]:
        for weighing in self.weighings:
            track = weighing.track
            state = track, len(track.views)
            if weighing.weight >= least_weight and state not in self._reported:
                self._reported.add(state)
                sighting = Sighting(track.clearest.moment, track.clearest.box)
                query = self._follower.target.vectors
                similarity = self._examiner.matcher.compare(query, track.vectors).similarity
                yield CandidateWeighed(
                    Candidate(
                        track.id,
                        sighting,
                        tuple(v.sighting for v in track.views),
                        similarity,
                        weighing.likelihood_ratio,
                    )
                )

    def _names(self, moments: Sequence[Moment]) -> str:
        return ", ".join(dict.fromkeys(self._network.cameras[m.camera].name for m in moments))
