"""Running a policy as a stream of events that can be paused, and that always ends."""

import logging
import time
from collections.abc import Callable, Iterator

from tracer_core.model.control import SearchControl
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.events import (
    Event,
    Option,
    Outcome,
    Query,
    RoundDone,
    SearchEnded,
    SearchStarted,
)
from tracer_core.model.world import Matcher, World
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.belief import BeliefPolicy
from tracer_core.search.examiner import Examiner
from tracer_core.search.policy import Policy

POLICIES: dict[str, Callable[[Examiner, RouteNetwork], Policy]] = {"belief": BeliefPolicy}


def require_policy(name: str) -> None:
    if name not in POLICIES:
        raise TracerError(
            f"There is no search policy {name!r}. Choose from: {', '.join(POLICIES)}."
        )


def search(
    query: Query, world: World, matcher: Matcher, network: RouteNetwork, control: SearchControl
) -> Iterator[Event]:
    """`seconds` counts the search's own work, not pauses or the time its consumer takes."""
    yield SearchStarted(query)
    frames, seconds = 0, 0.0
    closest: tuple[Option, ...] = ()
    try:
        control.checkpoint()
        resumed = time.perf_counter()
        examiner = Examiner(world, matcher, query.sighting.moment, query.sighting.box)
        events = POLICIES[query.policy](examiner, network).run()
        while True:
            try:
                event = next(events)
            finally:
                seconds += time.perf_counter() - resumed
            yield event
            if isinstance(event, RoundDone):
                frames = event.frames_examined
                control.checkpoint()
            resumed = time.perf_counter()
    except StopIteration as finished:
        outcome, reason, closest = Outcome.DONE, finished.value.reason, finished.value.closest
    except Cancelled:
        outcome, reason = Outcome.CANCELLED, "Stopped before the trail ended."
    except TracerError as error:
        outcome, reason = Outcome.FAILED, str(error)
    except Exception as error:
        logging.getLogger(__name__).exception("The search failed")
        outcome, reason = Outcome.FAILED, f"The search stopped on a fault in Tracer: {error!r}"
    yield SearchEnded(outcome, reason, frames, seconds, closest)
