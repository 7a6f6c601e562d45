"""Running a policy as a stream of events that can be paused, and that always ends."""

import logging
import time
from collections.abc import Callable, Generator, Iterator

from tracer_core.model.control import SearchControl
from tracer_core.model.errors import Cancelled, TracerError, UnreadableFootage
from tracer_core.model.events import (
    Event,
    Outcome,
    Query,
    RoundDone,
    SearchContinued,
    SearchEnded,
    SearchStarted,
    Unreadable,
)
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.world import Matcher, World
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.examiner import Examiner
from tracer_core.search.policy import DEFAULT_POLICY, STOPPED, Ending, PolicyFactory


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
    unreadable: list[Unreadable] = []

    def run(so_far: Trajectory | None) -> Generator[Event, None, Ending]:
        return policy(query, Examiner(world, matcher, query.sighting, so_far), network).run()

    try:
        control.checkpoint()
        resumed = time.perf_counter()
        events = _past_unreadable(query, run, world, earlier, unreadable)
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
    reason = end.reason
    if names := sorted({network.cameras[each.camera].name for each in unreadable}):
        reason += f" Some footage of {', '.join(names)} could not be read, and was not examined."
    found = end.closest, end.unexamined, end.wanted
    yield SearchEnded(end.outcome, reason, frames, seconds, *found, tuple(unreadable))


def _past_unreadable(
    query: Query,
    run: Callable[[Trajectory | None], Generator[Event, None, Ending]],
    world: World,
    earlier: Trajectory | None,
    unreadable: list[Unreadable],
) -> Generator[Event, None, Ending]:
    """Footage that proves unreadable was planned on, so the search goes on from a new plan."""
    so_far = earlier.copy() if earlier else Trajectory(SearchStarted(query))
    while True:
        try:
            events = run(earlier)
            while True:
                so_far.apply(event := next(events))
                yield event
        except StopIteration as finished:
            end: Ending = finished.value
            return end
        except UnreadableFootage as error:
            stretch = Unreadable(error.camera, error.span, str(error))
            if (
                query.policy != DEFAULT_POLICY
                or stretch in unreadable
                or not world.pass_over(error)
            ):
                raise
            unreadable.append(stretch)
            earlier = so_far.copy()
