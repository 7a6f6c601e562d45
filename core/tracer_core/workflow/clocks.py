"""Correcting a recorder's clock: working out the new one, and storing it."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from tracer_core.model.clock import DAY_S, Clock, ClockMethod
from tracer_core.model.clock_words import duration, how_checked
from tracer_core.model.errors import TracerError
from tracer_core.model.recording import Moment
from tracer_core.model.times import parse_time, time_zone
from tracer_core.model.wording import SiteWords
from tracer_core.site.clocks import Recorder, recorder_of, recordings_on, reread_s, store_clock
from tracer_core.site.store import Site
from tracer_core.workflow.details import checked_text
from tracer_core.workflow.history import DECIDING, update_learned_route
from tracer_core.workflow.investigation import Investigation

MARKING_S = 0.5  # how closely an analyst finds one instant in two views
MOST_DRIFT_S_PER_DAY = 600.0
_LEAST_DRIFT_BASE_S = 3600.0  # over less, the error of two marks swamps any drift
_LATEST_S = 7_258_118_400.0  # the year 2200
_LONGEST_NOTE = 1_000


@dataclass(frozen=True)
class Typed:
    """What is None stays as it is. `shown` is the recorder's time when the offset was measured.

    `actual` is the true time then, in the site's zone, and gives the offset.
    """

    offset_s: float | None = None
    drift_s_per_day: float | None = None
    shown: str | None = None
    actual: str | None = None
    timezone: str | None = None
    uncertainty_s: float | None = None
    note: str | None = None


def typed_clock(site: Site, recorder: Recorder, typed: Typed) -> Clock:
    """A zone alone checks nothing, and an estimate from hits stays one until its offset goes."""
    old = recorder.clock
    new = old if typed.timezone is None else replace(old, timezone=time_zone(typed.timezone).key)
    anchor_s, offset_s = reread_s(site, _anchor_s(site, recorder), old, new), typed.offset_s
    if typed.shown:
        anchor_s = parse_time(typed.shown, new.zone(site.map.timezone))
    if typed.actual:
        if not typed.shown or offset_s is not None:
            raise TracerError("Give the true time with the time shown, and without an offset.")
        offset_s = parse_time(typed.actual, site.map.timezone) - anchor_s
    if offset_s is not None:
        new = replace(new, offset_s=offset_s, method=ClockMethod.TYPED, uncertainty_s=None, note="")
    if typed.drift_s_per_day not in (None, old.drift_s_per_day):
        method = new.method if new.method is ClockMethod.FROM_HITS else ClockMethod.TYPED
        new = replace(new, drift_s_per_day=typed.drift_s_per_day or 0.0, method=method)
    if typed.uncertainty_s is not None:
        if new.method is ClockMethod.UNCHECKED:
            raise TracerError("An uncertainty goes with an offset. Give 0 if the clock is right.")
        new = replace(new, uncertainty_s=typed.uncertainty_s)
    note = new.note if typed.note is None else checked_text(typed.note, "note", _LONGEST_NOTE)
    return _checked(site, recorder, replace(new, anchor_s=anchor_s, note=note))


def unchecked_clock(recorder: Recorder) -> Clock:
    """With no correction, in the zone that it has."""
    return Clock(recorder.clock.camera, timezone=recorder.clock.timezone)


def matched_clock(
    site: Site,
    moment: Moment,
    reference: Moment,
    uncertainty_s: float = MARKING_S,
    finds_drift: bool = False,
) -> Clock:
    """The clock under which `moment` happens at the time of `reference`, in another camera.

    With `finds_drift` the clock's last check holds too, and the two give its drift.
    """
    recorder, trusted = recorder_of(site, moment.camera), site.clocks[reference.camera]
    if reference.camera in recorder.cameras:
        raise TracerError(
            f"Both cameras are on {recorder.name}, and share its clock. Mark the moment in a "
            "camera of another recorder."
        )
    old, words = site.clocks[moment.camera], SiteWords(site.map)
    shown_s = old.recorder_s(moment.time_s)
    offset_s = reference.time_s - shown_s
    drift_s = _drift_s_per_day(old, shown_s, offset_s) if finds_drift else old.drift_s_per_day
    # What rests on an estimate from hits is no more independent of them than that is.
    is_estimate = ClockMethod.FROM_HITS in (trusted.method, old.method if finds_drift else None)
    note = f"Matched to {words.camera(reference.camera)} at {words.full_time(reference.time_s)}"
    note += ", whose own clock is unchecked." if trusted.method is ClockMethod.UNCHECKED else "."
    _require_uncertainty(uncertainty_s)
    new = replace(
        old,
        offset_s=offset_s,
        drift_s_per_day=drift_s,
        anchor_s=shown_s,
        method=ClockMethod.FROM_HITS if is_estimate else ClockMethod.SAME_MOMENT,
        uncertainty_s=uncertainty_s + (trusted.uncertainty_s or 0.0),
        note=" ".join(note.split()),
    )
    return _checked(site, recorder, new)


def effect_of(site: Site, clock: Clock) -> str:
    """What storing it would do to the start of the recorder's footage."""
    recordings = recordings_on(site, recorder_of(site, clock.camera))
    if not recordings:
        return "This recorder has no footage yet."
    first, words = recordings[0], SiteWords(site.map)
    old = site.clocks[first.camera]
    was_s = old.wall_s(first.recorder_start_s)
    now_s = clock.wall_s(reread_s(site, first.recorder_start_s, old, clock))
    if round(now_s - was_s, 1) == 0:
        return f"Its footage still starts at {words.full_time(now_s)}."
    way = "later" if now_s > was_s else "earlier"
    return (
        f"Its footage moves {duration(now_s - was_s)} {way}, to start at {words.full_time(now_s)}."
    )


def correct_clock(site: Site, clock: Clock, case_path: Path | None = None) -> str:
    """Store it, and log it in the case. Returns what was done, in words.

    A site or case that is open keeps the old clock until it is opened again. Other cases on the
    site follow, and log the change, when they are next opened.
    """
    recorder = recorder_of(site, clock.camera)
    with DECIDING:
        store_clock(site, _checked(site, recorder, clock))
        if case_path:
            with Investigation.open(case_path) as reopened:
                for trajectory in reopened.case.trajectories(rounds=False):
                    update_learned_route(reopened, trajectory)  # its order may have changed
    return f"{recorder.name}: {how_checked(clock)}"


def _anchor_s(site: Site, recorder: Recorder) -> float:
    """Drift counts from the last check, or else from the first footage."""
    recordings = recordings_on(site, recorder)
    return recorder.clock.anchor_s or (recordings[0].recorder_start_s if recordings else 0.0)


def _drift_s_per_day(old: Clock, shown_s: float, offset_s: float) -> float:
    if old.method is ClockMethod.UNCHECKED or abs(shown_s - old.anchor_s) < _LEAST_DRIFT_BASE_S:
        raise TracerError(
            "Drift takes two checks at least an hour apart. Check the clock at one moment first, "
            "then mark another well before or after it."
        )
    return (offset_s - old.offset_s) * DAY_S / (shown_s - old.anchor_s)


def _checked(site: Site, recorder: Recorder, clock: Clock) -> Clock:
    if not abs(clock.drift_s_per_day) <= MOST_DRIFT_S_PER_DAY:
        raise TracerError(
            f"A drift of {clock.drift_s_per_day:,.0f} s a day is over the limit of "
            f"{MOST_DRIFT_S_PER_DAY:.0f}. Recorders drift by seconds: check what you gave."
        )
    if clock.drift_s_per_day and not clock.anchor_s:
        raise TracerError("With no footage to count from, a drift needs the time of the check.")
    starts_s = [each.recorder_start_s for each in recordings_on(site, recorder)]
    if not math.isfinite(clock.offset_s) or not all(
        DAY_S < clock.wall_s(start_s) < _LATEST_S or not clock.offset_s for start_s in starts_s
    ):
        raise TracerError("That offset puts the footage outside the years 1970 to 2199. Check it.")
    _require_uncertainty(clock.uncertainty_s or 0.0)
    return clock


def _require_uncertainty(uncertainty_s: float) -> None:
    if not 0 <= uncertainty_s <= DAY_S:
        raise TracerError("An uncertainty has to lie between 0 and a day.")
