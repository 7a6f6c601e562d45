"""The offsets that confirmed hits imply, for clocks that nobody has checked."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, product
from statistics import mean

from tracer_core.model.clock import Clock, ClockMethod
from tracer_core.model.clock_words import duration, error_of
from tracer_core.model.network import Visit
from tracer_core.model.review import ReviewState
from tracer_core.model.stops import stops_of
from tracer_core.model.wording import count
from tracer_core.site.clocks import Recorder, recorders
from tracer_core.site.store import Site
from tracer_core.workflow.investigation import Investigation

_HOUR_S = 3600
_UNSEEN_S = 10.0  # of two stays in view, since the frames examined seldom show their ends
# A move is odd under this share of the usual, or this much over. Less blames clocks for traffic.
_QUICKEST, _HELD_UP_S = 0.7, 60.0


@dataclass(frozen=True)
class Suggestion:
    """`clock` is ready for `correct_clock`."""

    recorder: Recorder
    clock: Clock
    reason: str


@dataclass(frozen=True)
class _Usual:
    least_s: float
    median_s: float
    most_s: float
    links: int


@dataclass(frozen=True)
class _Fit:
    """The least, middle and most offset that give one move a usual time."""

    other_camera: str
    offsets_s: list[float]


Route = list[Visit]
UsualOf = Callable[[Visit, Visit], _Usual]


def suggest_offsets(investigation: Investigation) -> list[Suggestion]:
    """The one that explains most comes first. Each further one takes those before as applied."""
    routes, clicked = [], set()
    for trajectory in investigation.case.trajectories(rounds=False):
        stops = [each for each in stops_of(trajectory) if each.state is ReviewState.CONFIRMED]
        if len(stops) > 1:
            routes.append([Visit("", stop.camera, stop.enter_s, stop.leave_s) for stop in stops])
            clicked.add(trajectory.query.sighting.moment.camera)
    return offsets_implied(investigation.site, routes, clicked) if routes else []


def offsets_implied(site: Site, routes: list[Route], clicked: set[str]) -> list[Suggestion]:
    usual, seen = _usual_times(site), {visit.camera for route in routes for visit in route}
    every = recorders(site.map, site.clocks)
    estimated = [each for each in every if each.clock.method is ClockMethod.FROM_HITS]
    doubted = [
        each
        for each in every
        if each.clock.method is ClockMethod.UNCHECKED and seen.intersection(each.cameras)
    ]
    # Where either of two clocks would explain it, trust the one that the analyst started from.
    doubted.sort(key=lambda recorder: not clicked.isdisjoint(recorder.cameras))
    suggestions = []
    while best := _best_shift(routes, doubted, usual):
        recorder, shift_s = best
        found = _suggestion(recorder, _fits(routes, recorder, shift_s, usual), estimated)
        suggestions.append(found)
        estimated.append(replace(recorder, clock=found.clock))
        routes = _shifted(routes, recorder, found.clock.offset_s)
        doubted.remove(recorder)
    return suggestions


def _usual_times(site: Site) -> UsualOf:
    """Without learned routes, which would make a wrong clock's times look usual."""
    # SciPy and networkx are slow to load, and the window imports this module as it starts.
    import networkx as nx

    from tracer_core.routes.network import RouteNetwork

    network = RouteNetwork(site.map, site.history_store.snapshot().imported)

    @cache
    def between(source: str, target: str, hour: int) -> _Usual:
        try:
            path = nx.shortest_path(network.links, source, target)
            links = len(path) - 1
        except (nx.NetworkXNoPath, nx.NodeNotFound):
            path, links = [source, target], len(network.cameras)
        travel = network.travel(path, hour * _HOUR_S)
        least_s, median_s, most_s = map(travel.quantile, (0.1, 0.5, 0.9))
        return _Usual(least_s, median_s, most_s + _UNSEEN_S, links)

    return lambda first, then: between(first.camera, then.camera, int(first.leave_s // _HOUR_S))


def _best_shift(
    routes: list[Route], doubted: Sequence[Recorder], usual: UsualOf
) -> tuple[Recorder, float] | None:
    """It leaves the fewest odd moves, and then the shortest routes."""
    odd_now, _ = _oddness(routes, usual)
    tried = [
        (_oddness(_shifted(routes, recorder, shift_s), usual), place, abs(shift_s), shift_s)
        for place, recorder in enumerate(doubted if odd_now else ())
        for shift_s in _shifts_to_try(routes, recorder, usual)
    ]
    if not tried:
        return None
    (odd, _), place, _, shift_s = min(tried)
    return (doubted[place], shift_s) if odd < odd_now else None


def _shifts_to_try(routes: list[Route], recorder: Recorder, usual: UsualOf) -> set[float]:
    """Those that put one of its visits the usual time before or after another."""
    shifts_s: set[float] = set()
    for route in routes:
        for own, other in product(route, repeat=2):
            if own.camera in recorder.cameras and other.camera not in recorder.cameras:
                shifts_s.add(round(other.leave_s + usual(other, own).median_s - own.enter_s))
                shifts_s.add(round(other.enter_s - usual(own, other).median_s - own.leave_s))
    return {each for each in shifts_s if _fits(routes, recorder, each, usual)}


def _oddness(routes: list[Route], usual: UsualOf) -> tuple[int, int]:
    moves = list(_moves(routes, usual))
    return sum(_is_odd(*move) for move in moves), sum(times.links for _, _, times in moves)


def _is_odd(first: Visit, then: Visit, usual: _Usual) -> bool:
    taken_s = then.enter_s - first.leave_s
    return not _QUICKEST * usual.least_s - _UNSEEN_S <= taken_s <= usual.most_s + _HELD_UP_S


def _moves(routes: list[Route], usual: UsualOf) -> Iterator[tuple[Visit, Visit, _Usual]]:
    pairs = (pair for route in routes for pair in pairwise(route))
    return ((a, b, usual(a, b)) for a, b in pairs if a.camera != b.camera)


def _shifted(routes: list[Route], recorder: Recorder, by_s: float) -> list[Route]:
    def moved(visit: Visit) -> Visit:
        if visit.camera not in recorder.cameras:
            return visit
        return Visit("", visit.camera, visit.enter_s + by_s, visit.leave_s + by_s)

    return [sorted(map(moved, route), key=lambda visit: visit.enter_s) for route in routes]


def _fits(routes: list[Route], recorder: Recorder, shift_s: float, usual: UsualOf) -> list[_Fit]:
    """For each move to or from it that the shift explains."""
    fits = []
    for first, then, times in _moves(_shifted(routes, recorder, shift_s), usual):
        side = (then.camera in recorder.cameras) - (first.camera in recorder.cameras)
        if side and not _is_odd(first, then, times):
            taken_s, usual_s = (
                then.enter_s - first.leave_s,
                (times.least_s, times.median_s, times.most_s),
            )
            offsets_s = sorted(shift_s + side * (each_s - taken_s) for each_s in usual_s)
            fits.append(_Fit((first if side > 0 else then).camera, offsets_s))
    return fits


def _suggestion(recorder: Recorder, fits: list[_Fit], estimated: list[Recorder]) -> Suggestion:
    """A move to a clock that was itself estimated counts only where there is no other."""
    unsure = {camera for each in estimated for camera in each.cameras}
    fits = [fit for fit in fits if fit.other_camera not in unsure] or fits
    leaned_on = [each for each in estimated if any(f.other_camera in each.cameras for f in fits)]
    ranges = [fit.offsets_s for fit in fits]
    lows_s, middles_s, highs_s = zip(*ranges, strict=True)
    low_s, high_s = sorted((max(lows_s), min(highs_s)))
    offset_s = round(mean(middles_s))
    if (hours_s := round(offset_s / _HOUR_S) * _HOUR_S) and low_s <= hours_s <= high_s:
        offset_s = hours_s  # a zone or daylight saving, most likely
    inherited_s = max((each.clock.uncertainty_s or 0.0 for each in leaned_on), default=0.0)
    within_s = round(max(offset_s - low_s, high_s - offset_s, _UNSEEN_S) + inherited_s)
    moves = count(len(ranges), "confirmed move")
    clock = replace(
        recorder.clock,
        offset_s=float(offset_s),
        method=ClockMethod.FROM_HITS,
        uncertainty_s=float(within_s),
        note=f"From {moves} and the usual travel times.",
    )
    reason = (
        f"{moves} would take the usual time if the clock of {recorder.name} were "
        f"{error_of(offset_s)}, give or take {duration(within_s)}."
    )
    if len(ranges) == 1:
        reason += " A stop out of view, or the other camera's clock, could also explain it."
    for each in leaned_on:
        reason += f" It rests on the clock of {each.name}, which was itself estimated from hits."
    return Suggestion(recorder, clock, reason)
