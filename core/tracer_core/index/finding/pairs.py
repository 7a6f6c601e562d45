"""Pairs of visits, by one vehicle or by two, for the networks to learn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from tracer_core.index.finding.looks import Looks
from tracer_core.index.finding.ranking import visual_scores
from tracer_core.index.finding.spacetime import HORIZON_S, gap_s
from tracer_core.index.store import TrackStore
from tracer_core.model.network import Visit
from tracer_core.model.picture import Floats
from tracer_core.model.plates import plate_ratio
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Scope, Track
from tracer_core.model.trips import Trip
from tracer_core.vision.calibration import Calibration

MOST_SAME = 4000
MOST_PER_TRIP = 30
OTHERS_EACH = 4
MOST_PICTURED = 1500  # pairs for G, which has three weights to learn
SAME_VISIT_S = 1.0


@dataclass(frozen=True, eq=False)
class Pairs:
    """Parallel. `visual` is NaN where a visit has no track to go by."""

    visits: list[tuple[Visit, Visit]]
    are_same: NDArray[np.bool_]
    distances_m: Floats
    gaps_s: Floats
    visual: Floats

    def pictured(self, score: Callable[[Visit, Visit], float]) -> "Pairs":
        visual = np.full(len(self.visits), np.nan)
        visual[:MOST_PICTURED] = [score(*pair) for pair in self.visits[:MOST_PICTURED]]
        return replace(self, visual=visual)


def pairs_in(trips: Sequence[Trip], distance_m: Callable[[str, str], float], seed: int) -> Pairs:
    """Each pair from one trip, followed by a few of its first visit with other traffic of then."""
    random = np.random.default_rng(seed)
    traffic = sorted((visit for trip in trips for visit in trip), key=lambda visit: visit.enter_s)
    times_s = np.array([visit.enter_s for visit in traffic])
    same: list[tuple[Visit, Visit]] = []
    for number in random.permutation(len(trips))[:MOST_SAME]:
        own = [(a, b) for a, b in combinations(trips[number][:100], 2) if a.camera != b.camera]
        same += [own[at] for at in random.permutation(len(own))[:MOST_PER_TRIP]]
    visits = []
    for first, second in (same[at] for at in random.permutation(len(same))[:MOST_SAME]):
        low, high = np.searchsorted(times_s, first.enter_s + np.array([-HORIZON_S, HORIZON_S]))
        others = (traffic[at] for at in random.integers(low, high, OTHERS_EACH))
        visits.append((first, second))
        visits += [
            (first, other)
            for other in others
            if other.vehicle != first.vehicle and other.camera != first.camera
        ]
    return Pairs(
        visits,
        np.array([a.vehicle == b.vehicle for a, b in visits], bool),
        np.array([distance_m(a.camera, b.camera) for a, b in visits]),
        np.array([gap_s(a, b) for a, b in visits]),
        np.full(len(visits), np.nan),
    )


def indexed_score(
    store: TrackStore, calibration: Calibration, first: Visit, second: Visit
) -> float:
    """The visual score of the two visits' tracks, or NaN if it is unclear which those are."""
    if not ((one := _track_of(store, first)) and (other := _track_of(store, second))):
        return np.nan
    ours, theirs = (Looks.of(calibration, t.features[None], [t.camera]) for t in (one, other))
    return float(visual_scores(ours.ratios(theirs), plate_ratio(one.plate, other.plate))[0, 0])


def _track_of(store: TrackStore, visit: Visit) -> Track | None:
    """The only one that keeps the visit's times, or else the only one in view throughout."""
    span = Span(visit.enter_s, visit.leave_s + SAME_VISIT_S)
    around = [
        track
        for track in store.tracks(Scope((visit.camera,), span))
        if max(track.start_s - visit.enter_s, visit.leave_s - track.end_s) < SAME_VISIT_S
    ]
    longest_s = visit.leave_s - visit.enter_s + SAME_VISIT_S
    fitting = [track for track in around if track.duration_s < longest_s] or around
    return fitting[0] if len(fitting) == 1 else None
