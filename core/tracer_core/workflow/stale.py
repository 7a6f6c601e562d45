"""Which searches were made on a site that has changed since, where it matters to them."""

from collections import defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING

from tracer_core.model.clock_words import duration
from tracer_core.model.network import SiteMap
from tracer_core.model.recording import Span
from tracer_core.model.stops import stops_of
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.wording import SiteWords

if TYPE_CHECKING:
    from tracer_core.workflow.investigation import Investigation

_LEAST_SHIFT_S = 0.1  # about a frame
_MARGIN_S = 600.0  # with more footage, the search might have looked this much further
_NAMED = 3


def stale_searches(investigation: "Investigation") -> dict[int, str]:
    """Why each stale search is so, by query id. Going on with one does not refresh it."""
    reasons = {query: _reason(investigation, query) for query in investigation.case.queries()}
    return {query: reason for query, reason in reasons.items() if reason}


def _reason(investigation: "Investigation", query: int) -> str:
    case, words = investigation.case, SiteWords(investigation.case.map)
    retiming, copies = case.changes_since(query)
    if not retiming.corrected and not any(c.footage or c.links or c.masks for c in copies):
        return ""
    trajectory = case.trajectory(query)
    cameras, span = _reach(trajectory, case.map)
    shifts = defaultdict(list)
    for camera in sorted(cameras & retiming.corrected):
        shift_s = max((retiming.shift_s(camera, at) for at in (span.start_s, span.end_s)), key=abs)
        if abs(shift_s) >= _LEAST_SHIFT_S:
            shifts[duration(shift_s)].append(camera)
    footage = {
        each.camera
        for copy in copies
        for each in copy.footage
        if each.span.start_s < span.end_s + _MARGIN_S and each.span.end_s > span.start_s - _MARGIN_S
    }
    changed = {f"the clock of {{}} was corrected by {by}": at for by, at in shifts.items()}
    changed["footage of {} was added or changed"] = sorted(cameras & footage)
    changed["links of {} were changed"] = sorted(cameras & {c for s in copies for c in s.links})
    changed["the masks of {} were changed"] = sorted(cameras & {c for s in copies for c in s.masks})
    parts = [text.format(_named(at, words)) for text, at in changed.items() if at]
    return f"Since this search began, {'; '.join(parts)}." if parts else ""


def _reach(trajectory: Trajectory, site_map: SiteMap) -> tuple[set[str], Span]:
    """The cameras that it weighed, those linked to them or to none, and the time it covered."""
    wanted = trajectory.ended.wanted if trajectory.ended else ()
    spans = [(stop.camera, stop.enter_s, stop.leave_s) for stop in stops_of(trajectory)]
    spans += [(each.camera, each.span.start_s, each.span.end_s) for each in wanted]
    for done in trajectory.rounds:
        spans += [(bar.camera, bar.span.start_s, bar.span.end_s) for bar in done.belief.cameras]
        spans += [(p.moment.camera, p.moment.time_s, p.moment.time_s) for p in done.probes]
    weighed, starts_s, ends_s = zip(*spans, strict=True)
    cameras, pairs = set(weighed), [{link.source, link.target} for link in site_map.links]
    unlinked = {camera.id for camera in site_map.cameras}.difference(*pairs)
    near = cameras.union(unlinked, *(pair for pair in pairs if pair & cameras))
    return near, Span(min(starts_s), max(ends_s))


def _named(cameras: Collection[str], words: SiteWords) -> str:
    names = [words.camera(camera) for camera in cameras]
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more
