"""Running a policy as a stream of events that can be paused, and that always ends."""

import logging
import time
from collections.abc import Iterator

from tracer_core.model.control import SearchControl
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.events import (
    Event,
    Outcome,
    Query,
    RoundDone,
    SearchContinued,
    SearchEnded,
    SearchStarted,
)
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.world import Matcher, World
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.examiner import Examiner
from tracer_core.search.policy import STOPPED, Ending, PolicyFactory


def search(
    query: Query,
    policy: PolicyFactory,
    world: World,
    matcher: Matcher,
    network: RouteNetwork,
    control: SearchControl,
    earlier: Trajectory | None = None,
) -> Iterator[Event]:
    """Start the query, or go on from what it found `earlier`.

    `seconds` counts the search's own work, not pauses or the time that its consumer takes.
    """
    frames = earlier.frames_examined if earlier else 0
    seconds = earlier.ended.seconds if earlier and earlier.ended else 0.0
    continued = SearchContinued(query.scope, query.calibration, query.models)
    yield continued if earlier else SearchStarted(query)
    try:
        control.checkpoint()
        resumed = time.perf_counter()
        events = policy(query, Examiner(world, matcher, query.sighting, earlier), network).run()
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
        end = finished.value
    except Cancelled:
        end = Ending(STOPPED, outcome=Outcome.CANCELLED)
    except TracerError as error:
        end = Ending(str(error), outcome=Outcome.FAILED)
    except Exception as error:
        logging.getLogger(__name__).exception("The search failed")
        end = Ending(f"The search stopped on a fault in Tracer: {error!r}", outcome=Outcome.FAILED)
    yield SearchEnded(
        end.outcome, end.reason, frames, seconds, end.closest, end.unexamined, end.wanted
    )
