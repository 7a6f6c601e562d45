"""Following a list of vehicles, one after another, with no one watching."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from tracer_core.model.control import SearchControl
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Event, RoundDone, Scope, SearchStarted
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.recording import Moment
from tracer_core.model.trajectory import Trajectory
from tracer_core.search.policy import DEFAULT_POLICY
from tracer_core.site.playback import Playback
from tracer_core.site.queries import QueryRow
from tracer_core.site.store import Site
from tracer_core.workflow.cases import case_on
from tracer_core.workflow.details import hash_sources
from tracer_core.workflow.investigation import box_in_frame


def follow_all(
    site: Site,
    case_path: Path,
    queries: Sequence[QueryRow],
    on_progress: OnProgress = ignore_progress,
    policy: str = DEFAULT_POLICY,
    seed: int = 0,
    scope: Scope | None = None,
    on_event: Callable[[Trajectory, Event], None] | None = None,
) -> Iterator[Trajectory]:
    """Every query is checked before the first is run, and before a case is made."""
    from tracer_core.search.policies import policy_named  # SciPy is slow to load

    policy_named(policy)
    with Playback(site) as playback:
        moments = [_checked(site, playback, query) for query in queries]
    with case_on(site, case_path) as investigation:
        for done, (query, moment) in enumerate(zip(queries, moments, strict=True)):
            events = investigation.follow(
                moment, query.box, SearchControl(), on_progress, query.name, seed, policy, scope
            )
            report = partial(_at_share, on_progress, done / len(queries))
            yield run_to_end(events, report, on_event=on_event)
        hash_sources(investigation, on_progress)


def run_to_end(
    events: Iterator[Event],
    on_progress: OnProgress,
    earlier: Trajectory | None = None,
    on_event: Callable[[Trajectory, Event], None] | None = None,
) -> Trajectory:
    """A new search's trajectory, or the `earlier` one with all that going on added to it."""
    started = next(events)
    trajectory = Trajectory(started) if isinstance(started, SearchStarted) else earlier
    assert trajectory
    for event in chain([started], events):
        trajectory.apply(event)
        if on_event:
            on_event(trajectory, event)
        if isinstance(event, RoundDone):
            on_progress(Progress(f"{trajectory.name}: {event.frames_examined} frames examined"))
    return trajectory


def _at_share(on_progress: OnProgress, share: float, progress: Progress) -> None:
    on_progress(Progress(progress.stage, share))


def _checked(site: Site, playback: Playback, query: QueryRow) -> Moment:
    try:
        moment = playback.require(query.camera, query.time_s)
        box_in_frame(site, moment, query.box)
    except TracerError as error:
        raise TracerError(f"Query {query.name}: {error}" if query.name else str(error)) from error
    return moment
