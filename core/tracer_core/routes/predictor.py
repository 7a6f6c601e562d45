"""Which camera a vehicle passes next."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Protocol

import networkx as nx

from tracer_core.routes.trips import Trip

LINKED_SHARE = 0.78  # with no history; the rest parks, leaves the network or takes no known link
U_TURN_WEIGHT = 0.1  # against 1 for any other link
PRIOR_TRIPS = 4.0  # how many observed moves it takes to count as much as the links alone


class Predictor(Protocol):
    def next_cameras(self, path: Sequence[str]) -> Mapping[str, float]:
        """Probabilities after the cameras passed so far. They fall short of 1 by "no camera"."""
        ...


class LocalFrequency:
    """Counts of moves out of the last camera, shrunk toward an even share for each link."""

    def __init__(self, links: "nx.DiGraph[str]", trips: Iterable[Trip]) -> None:
        self._links = links
        self._moves: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._visits: Counter[str] = Counter()
        for trip in trips:
            self._visits.update(visit.camera for visit in trip)
            for first, second in pairwise(trip):
                self._moves[first.camera][second.camera] += 1

    def next_cameras(self, path: Sequence[str]) -> Mapping[str, float]:
        here, came_from = path[-1], path[-2] if len(path) > 1 else None
        linked = list(self._links.successors(here))
        counts = {camera: float(count) for camera, count in self._moves[here].items()}
        for camera in linked:
            counts[camera] = counts.get(camera, 0.0) + PRIOR_TRIPS * LINKED_SHARE / len(linked)
        total = self._visits[here] + PRIOR_TRIPS
        shares = {camera: count / total for camera, count in counts.items()}
        if came_from in shares:
            # Most traffic toward that camera did not come from it. What a U-turn loses goes to
            # the other links, or to "no camera" at a dead end.
            turned = shares.pop(came_from)
            onward = sum(shares.values())
            shares = {c: p * (1 + turned * (1 - U_TURN_WEIGHT) / onward) for c, p in shares.items()}
            shares[came_from] = turned * U_TURN_WEIGHT
        return shares
