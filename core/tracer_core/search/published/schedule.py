"""One hop of the paper's adaptive search: which neighbour to read next, and which window of it."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from random import Random

from tracer_core.model.recording import Span
from tracer_core.model.world import World
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.published.settings import Settings, arrival_s, timings_of


@dataclass(frozen=True)
class Strategy:
    """`weights` rate the neighbours after a path of cameras; they need not sum to 1."""

    weights: Callable[[RouteNetwork, Sequence[str]], Mapping[str, float]]
    adapts: bool
    predicts_arrival: bool


def _predicted(network: RouteNetwork, path: Sequence[str]) -> Mapping[str, float]:
    return network.predictor.next_cameras(path)


def _counted(network: RouteNetwork, path: Sequence[str]) -> Mapping[str, float]:
    timings = timings_of(network)
    return {camera: timings.count(path[-1], camera) for camera in network.links[path[-1]]}


def _even(network: RouteNetwork, path: Sequence[str]) -> Mapping[str, float]:
    return dict.fromkeys(network.links[path[-1]], 1.0)


TRACER = Strategy(_predicted, adapts=True, predicts_arrival=True)
SPATULA = Strategy(_counted, adapts=False, predicts_arrival=True)
GRAPH = Strategy(_even, adapts=False, predicts_arrival=False)


def after_miss(shares: Mapping[str, float], missed: str, alpha: float) -> dict[str, float]:
    """The paper's update: the camera keeps `alpha` of its share, and the others split the rest."""
    if len(shares) == 1:
        return dict(shares)
    gain = shares[missed] * (1 - alpha) / (len(shares) - 1)
    return {c: share * alpha if c == missed else share + gain for c, share in shares.items()}


class Schedule:
    """`shares` and `upcoming` hold the neighbours that have a window left within `ahead`."""

    def __init__(
        self,
        strategy: Strategy,
        settings: Settings,
        network: RouteNetwork,
        world: World,
        path: Sequence[str],
        ahead: Span,
    ) -> None:
        self._alpha = settings.alpha if strategy.adapts else None
        self._windows: dict[str, Iterator[Span]] = {}
        self.upcoming: dict[str, Span] = {}
        for camera in network.links[path[-1]]:
            start_s = ahead.start_s
            if strategy.predicts_arrival:
                start_s += arrival_s(network, path[-1], camera, settings.start_quantile)
            windows = _windows(ahead, min(start_s, ahead.end_s), settings.window_s)
            self._windows[camera] = recorded(windows, world.spans(camera))
            self._advance(camera)
        self.shares = self._normalised(strategy.weights(network, path))

    def sample(self, random: Random) -> str:
        return random.choices(list(self.shares), list(self.shares.values()))[0]

    def missed(self, camera: str) -> None:
        """Its upcoming window has been read, and held no match."""
        if self._alpha is not None:
            self.shares = after_miss(self.shares, camera, self._alpha)
        self._advance(camera)
        if camera not in self.upcoming:
            self.shares = self._normalised(self.shares)

    def _advance(self, camera: str) -> None:
        if window := next(self._windows[camera], None):
            self.upcoming[camera] = window
        else:
            self.upcoming.pop(camera, None)

    def _normalised(self, weights: Mapping[str, float]) -> dict[str, float]:
        """The search is exhaustive, so cameras rated 0 share evenly once no other is left."""
        left = {camera: weights.get(camera, 0.0) for camera in self.upcoming}
        total = sum(left.values())
        return {c: weight / total if total else 1 / len(left) for c, weight in left.items()}


def recorded(windows: Iterator[Span], spans: Sequence[Span]) -> Iterator[Span]:
    """The windows that hold any footage."""
    for window in windows:
        if any(span.start_s < window.end_s and window.start_s < span.end_s for span in spans):
            yield window


def _windows(ahead: Span, start_s: float, window_s: float) -> Iterator[Span]:
    """From `start_s` to the horizon, then back from it, for a vehicle that came early."""
    later = math.ceil((ahead.end_s - start_s) / window_s)
    earlier = math.ceil((start_s - ahead.start_s) / window_s)
    for number in chain(range(later), range(-1, -earlier - 1, -1)):
        from_s, to_s = start_s + number * window_s, start_s + (number + 1) * window_s
        yield Span(max(from_s, ahead.start_s), min(to_s, ahead.end_s))
