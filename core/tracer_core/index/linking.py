"""Linking indexed tracks across cameras into routes: the TRACER paper's offline step."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tracer_core.index.store import TrackStore
from tracer_core.model.network import Visit
from tracer_core.model.picture import Floats, overlaps
from tracer_core.model.plates import plate_ratio
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Scope, Track
from tracer_core.routes.duration import Duration
from tracer_core.routes.network import RouteNetwork
from tracer_core.vision.calibration import Calibration

SURE = 0.8  # over a half, so that links are one to one; more gives fewer and truer ones
UNEXPLAINED = 0.1  # the weight of "it went to no linked camera, and the other came from none"
TRAVEL_SHARE = 0.98
EARLY_S = 3.0  # adjoining views, and clocks that differ a little
LEAST_WEIGHT = 0.002  # a lighter pairing sways nothing, and would take memory
LEAST_SIDE_PX = 24
STAYED_OVERLAP = 0.3
_BLOCK_S = 3600.0
_FEWEST_ARRIVALS_PER_S = 1 / 60


@dataclass(frozen=True)
class _Pairing:
    """`weight` is how many times likelier the two are one vehicle than two unrelated ones."""

    earlier: int
    later: int
    weight: float


def linked_visits(
    store: TrackStore, network: RouteNetwork, matcher: Calibration, on_progress: OnProgress
) -> list[Visit]:
    """Each chain of sure links as a vehicle of its own, so that no move spans a doubt."""
    headings, cameras = store.headings(), store.site.map.cameras
    pairings: list[_Pairing] = []
    for number in range(len(cameras)):
        ends_s = headings.ends_s[headings.cameras == number]
        ids = headings.ids[headings.cameras == number]
        for block in np.unique(ends_s // _BLOCK_S):
            on_progress(Progress("Linking vehicles across cameras", number / len(cameras)))
            leaving = _driving(store.read(ids[ends_s // _BLOCK_S == block].tolist()))
            pairings += _pairings(leaving, store, network, matcher) if leaving else ()
    rows = {id_: row for row, id_ in enumerate(headings.ids.tolist())}
    return [
        Visit(
            str(number),
            cameras[headings.cameras[rows[id_]]].id,
            float(headings.starts_s[rows[id_]]),
            float(headings.ends_s[rows[id_]]),
        )
        for number, chain in enumerate(_chains([p for p in pairings if p.later in rows]), 1)
        for id_ in chain
    ]


def _pairings(
    leaving: Sequence[Track], store: TrackStore, network: RouteNetwork, matcher: Calibration
) -> Iterator[_Pairing]:
    source, left_s = leaving[0].camera, np.array([track.end_s for track in leaving])
    vectors, shares = _vectors(leaving, matcher), network.moves([source])
    for target in sorted(set(network.links.successors(source)) - {source}):
        travel = network.travel([source, target], float(np.median(left_s)))
        longest_s = travel.quantile(TRAVEL_SHARE)
        span = Span(left_s.min() - EARLY_S, left_s.max() + longest_s)
        if not (arriving := _driving(list(store.tracks(Scope((target,), span))))):
            continue
        theirs, came_s = _vectors(arriving, matcher), np.array([t.start_s for t in arriving])
        arrivals_per_s = max(len(arriving) / max(np.ptp(came_s), 60.0), _FEWEST_ARRIVALS_PER_S)
        for track, vector in zip(leaving, vectors, strict=True):
            gaps_s = came_s - track.end_s
            in_time = (gaps_s > -EARLY_S) & (gaps_s < longest_s) & (came_s > track.start_s)
            if not len(rows := np.flatnonzero(in_time)):
                continue
            priors = shares.get(target, 0.0) * _density(travel, gaps_s[rows]) / arrivals_per_s
            weights = priors * matcher.ratios(vector[None], theirs[rows])[0]
            for row, weight in zip(rows, weights.tolist(), strict=True):
                weight *= plate_ratio(track.plate, arriving[row].plate)
                if weight > LEAST_WEIGHT:
                    yield _Pairing(track.id, arriving[row].id, weight)


def _chains(pairings: Sequence[_Pairing]) -> Iterator[list[int]]:
    """A pairing is sure if it outweighs all rivals for either of its tracks."""
    onward: defaultdict[int, float] = defaultdict(float)
    backward: defaultdict[int, float] = defaultdict(float)
    for each in pairings:
        onward[each.earlier] += each.weight
        backward[each.later] += each.weight
    following = {
        each.earlier: each.later
        for each in pairings
        if each.weight
        >= SURE * (UNEXPLAINED + onward[each.earlier] + backward[each.later] - each.weight)
    }
    for first in sorted(following.keys() - set(following.values())):
        chain = [first]
        while chain[-1] in following:
            chain.append(following[chain[-1]])
        yield chain


def _driving(tracks: Sequence[Track]) -> list[Track]:
    """Those that move, and are large enough to tell apart."""
    return [
        track
        for track in tracks
        if min(track.clearest.box.width, track.clearest.box.height) >= LEAST_SIDE_PX
        and overlaps(track.points.boxes[:1], track.points.boxes).min() < STAYED_OVERLAP
    ]


def _vectors(tracks: Sequence[Track], matcher: Calibration) -> Floats:
    return matcher.vectors(np.array([track.features for track in tracks]), tracks[0].camera)


def _density(travel: Duration, gaps_s: Floats) -> Floats:
    """Per second, blurred by how far a track's ends may lie from the edges of the view."""
    reach_s = EARLY_S + 0.1 * np.maximum(gaps_s, 0.0)
    return np.asarray((travel.by(gaps_s + reach_s) - travel.by(gaps_s - reach_s)) / (2 * reach_s))
