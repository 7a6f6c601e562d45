"""The `belief` policy: the trail forward, then backward, and an account of how each ended."""

import math
from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from tracer_core.model.clock import is_timed_by_hits
from tracer_core.model.events import Event, FootageWanted, HitProposed, Outcome, Query, RoundDone
from tracer_core.model.recording import Span
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.examiner import Examiner
from tracer_core.search.follower import AFTER, BEFORE
from tracer_core.search.ledger import Ledger
from tracer_core.search.policy import Ending
from tracer_core.search.pursuit import Pursuit, TrailEnd

COLD_SHARE = 0.85
LEAST_WANTED, SUREST_WANTED = 0.03, 0.95  # it rests on hits that may be wrong
MOST_WANTED = 10
MOST_CLOSEST = 4
DOUBTFUL_BELOW = 0.9  # of the belief; higher asks the analyst more often, and derails less
ASKING = "Waiting for you: the newest hit is in doubt. Review it, and the search goes on."
NEEDS_CLOCK = (
    "The newest hit fits only if a clock is off. If it is the vehicle, confirm it, correct that "
    "clock, and run the search again."
)

End = TypeVar("End")


class BeliefPolicy:
    def __init__(self, query: Query, examiner: Examiner, network: RouteNetwork) -> None:
        self._scope, self._network = query.scope, network
        self._ledger = Ledger(examiner)

    def run(self) -> Generator[Event, None, Ending]:
        yield from self._ledger.withdraw_outdated()
        ending = yield from _until(self._must_ask, self._both_ways())
        return ending or Ending(ASKING, outcome=Outcome.WAITING)

    def _must_ask(self, event: Event) -> bool:
        """A share that rests on a clock fitted to hits is no reason to go on unasked."""
        if not (self._scope.ask and isinstance(event, HitProposed)):
            return False
        move, clocks = event.usual, self._network.clocks
        is_fitted = move is not None and is_timed_by_hits(move.source, move.target, clocks)
        return is_fitted or event.choice.probability < DOUBTFUL_BELOW

    def _both_ways(self) -> Generator[Event, None, Ending]:
        sides = [AFTER] * self._scope.forward + [BEFORE] * self._scope.backward
        pursuits = {s: Pursuit(s, self._scope, self._network, self._ledger).run() for s in sides}
        ends: dict[int, TrailEnd] = {}
        # Making sure that a trail has ended takes longest, so it waits until both are cold.
        for cold in (COLD_SHARE, math.inf):
            is_cold = partial(_is_colder, cold)
            for side in sides:
                if side not in ends and (end := (yield from _until(is_cold, pursuits[side]))):
                    ends[side] = end
        hits = {track.id for track in self._ledger.route}
        closest = {o.candidate: o for end in ends.values() for o in end.closest}
        unplaced = (option for id_, option in closest.items() if id_ not in hits)
        reason = " ".join([*(self._why(side, ends[side]) for side in sides), self._caveat()])
        return Ending(
            NEEDS_CLOCK if any(end.needs_clock for end in ends.values()) else reason,
            tuple(sorted(unplaced, key=lambda option: -option.probability)[:MOST_CLOSEST]),
            max((end.unexamined for end in ends.values()), default=None),
            _by_camera(wanted for end in ends.values() for wanted in end.wanted),
        )

    def _why(self, side: int, end: TrailEnd) -> str:
        name = self._network.cameras[end.last.camera].name
        if end.is_in_view:
            return f"The footage of {name} {'ends' if side == AFTER else 'starts'} with it in view."
        return f"No likely sighting {'after' if side == AFTER else 'before'} {name}."

    def _caveat(self) -> str:
        how = "swept at a frame a second" if self._scope.sweep else "sampled"
        return (
            f"Footage nearby was only {how}: the vehicle may have stopped, taken a road with no "
            "camera, or been missed."
        )


def _until(
    is_enough: Callable[[Event], bool], events: Generator[Event, None, End]
) -> Generator[Event, None, End | None]:
    """The events up to one that is enough; or all of them, and then how they ended."""
    while True:
        try:
            event = next(events)
        except StopIteration as finished:
            end: End = finished.value
            return end
        yield event
        if is_enough(event):
            return None


def _is_colder(not_seen: float, event: Event) -> bool:
    return isinstance(event, RoundDone) and event.belief.not_seen_again > not_seen


def _by_camera(parts: Iterable[FootageWanted]) -> tuple[FootageWanted, ...]:
    """Most probable first. Unlikely routes add to a request's probability, not to its length."""
    requests: list[FootageWanted] = []
    for part in sorted(parts, key=lambda part: -part.probability):
        index = next((i for i, other in enumerate(requests) if _meet(part, other)), None)
        if index is None:
            requests.append(part)
            continue
        span, probability = requests[index].span, requests[index].probability
        if part.probability >= 0.1 * probability:
            span = Span(min(span.start_s, part.span.start_s), max(span.end_s, part.span.end_s))
        requests[index] = FootageWanted(part.camera, span, probability + part.probability)
    likely = (
        replace(request, probability=min(request.probability, SUREST_WANTED))
        for request in requests
        if request.probability >= LEAST_WANTED
    )
    return tuple(sorted(likely, key=lambda request: -request.probability)[:MOST_WANTED])


def _meet(first: FootageWanted, second: FootageWanted) -> bool:
    return (
        first.camera == second.camera
        and first.span.start_s <= second.span.end_s
        and second.span.start_s <= first.span.end_s
    )
