"""Which camera a vehicle passes next, from counts of the moves in history."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from tracer_core.model.trips import Trip, cameras_of, recency_weights

if TYPE_CHECKING:
    import networkx as nx

LINKED_SHARE = 0.78  # with no history; the rest parks, leaves the network or takes no known link
U_TURN_WEIGHT = 0.1  # against 1 for any other link
PRIOR_TRIPS = 4.0  # how many observed moves it takes to count as much as the guess before them


class Predictor(Protocol):
    def next_cameras(self, path: Sequence[str]) -> Mapping[str, float]:
        """Probabilities after the cameras passed so far. They fall short of 1 by "no camera"."""
        ...


class _Counts:
    """What followed each run of `length` cameras, with recent trips counting for more."""

    def __init__(self, trips: Sequence[Trip], length: int) -> None:
        self._length = length
        # None stands for the end of a trip.
        self._after: dict[tuple[str, ...], defaultdict[str | None, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        for trip, weight in zip(trips, recency_weights(trips).tolist(), strict=True):
            path = cameras_of(trip)
            for start, following in enumerate((*path, None)[length:]):
                self._after[path[start : start + length]][following] += weight

    def moves(self, path: Sequence[str]) -> dict[str, float]:
        return {camera: count for camera, count in self._counts(path).items() if camera is not None}

    def pooled(self, path: Sequence[str], guess: Mapping[str, float]) -> dict[str, float]:
        """The shares observed after the path, shrunk toward a guess."""
        counts = self.moves(path)
        for camera, share in guess.items():
            counts[camera] = counts.get(camera, 0.0) + PRIOR_TRIPS * share
        total = sum(self._counts(path).values()) + PRIOR_TRIPS
        return {camera: count / total for camera, count in counts.items()}

    def _counts(self, path: Sequence[str]) -> Mapping[str | None, float]:
        return self._after.get(tuple(path[-self._length :]), {})


class PublishedFrequency:
    """The TRACER paper's baseline, C(v) / N: each neighbour's share of the moves out of a camera.

    It is not calibrated: it leaves nothing to "no camera" or to a link that no one has taken.
    Where no move was seen, the links share evenly.
    """

    def __init__(self, links: "nx.DiGraph[str]", trips: Iterable[Trip]) -> None:
        self._links = links
        self._counts = _Counts(list(trips), 1)

    def next_cameras(self, path: Sequence[str]) -> Mapping[str, float]:
        moves = self._counts.moves(path)
        counts = dict.fromkeys(self._links.successors(path[-1]), 0.0 if moves else 1.0) | moves
        total = sum(counts.values())
        return {camera: count / total for camera, count in counts.items()}


class LocalFrequency:
    """Counts of moves out of the last camera, shrunk toward an even share for each link."""

    def __init__(self, links: "nx.DiGraph[str]", trips: Iterable[Trip]) -> None:
        self._links = links
        self._counts = _Counts(list(trips), 1)

    def next_cameras(self, path: Sequence[str]) -> Mapping[str, float]:
        here, came_from = path[-1], path[-2] if len(path) > 1 else None
        linked = list(self._links.successors(here))
        even = {camera: LINKED_SHARE / len(linked) for camera in linked}
        shares = self._counts.pooled(path, even)
        if came_from in shares:
            # Most traffic toward that camera did not come from it. What a U-turn loses goes to
            # the other links, or to "no camera" at a dead end.
            turned = shares.pop(came_from)
            onward = sum(shares.values())
            shares = {c: p * (1 + turned * (1 - U_TURN_WEIGHT) / onward) for c, p in shares.items()}
            shares[came_from] = turned * U_TURN_WEIGHT
        return shares


class NGram:
    """Counts after the last `order` - 1 cameras, backing off to fewer where they are thin."""

    def __init__(self, links: "nx.DiGraph[str]", trips: Iterable[Trip], order: int = 3) -> None:
        trips = list(trips)
        self._local = LocalFrequency(links, trips)
        self._longer = [_Counts(trips, length) for length in range(2, order)]
        self._remembered = max(order - 1, 2)  # a U-turn is told from the last two
        self._answers: dict[tuple[str, ...], Mapping[str, float]] = {}

    def next_cameras(self, path: Sequence[str]) -> Mapping[str, float]:
        recent = tuple(path[-self._remembered :])
        if recent not in self._answers:
            shares = self._local.next_cameras(recent)
            for counts in self._longer[: len(recent) - 1]:
                shares = counts.pooled(recent, shares)
            self._answers[recent] = shares
        return self._answers[recent]
