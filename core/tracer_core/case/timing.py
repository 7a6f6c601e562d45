"""Reading stored times on newer clocks. The stored rows never change."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, get_args, get_type_hints

from sqlite_utils import Database

from tracer_core.case import log
from tracer_core.case.site_copy import SiteCopy, cited
from tracer_core.model.audit import ClocksChanged
from tracer_core.model.clock import Clock
from tracer_core.model.network import Heir, SiteMap
from tracer_core.model.recording import Moment, Span


class Retiming:
    """From the clocks and start times of one edition to those of a copy of the site."""

    def __init__(self, db: Database, edition: int, now: SiteCopy) -> None:
        self._now = now
        changes = (row for row in log.rows(db, log.names(ClocksChanged)) if row.edition <= edition)
        self._then = {clock.camera: clock for row in changes for clock in row.value.clocks}
        self._recordings = cited(db, edition)
        self._restarted = {
            id_: new
            for id_, old in self._recordings.items()
            if (new := now.by_id.get(id_, old)).recorder_start_s != old.recorder_start_s
            or new.camera != old.camera
        }
        self.corrected = {c for c in now.clocks if not self._clock(c).agrees_with(now.clock(c))}
        self._heirs = _heirs_by_merging(now.map)
        self._moved = self.corrected | {self._recordings[id_].camera for id_ in self._restarted}
        self._moved |= set(self._heirs)

    def __call__(self, value: Any) -> Any:
        """A value with each moment in it moved, and each span of a camera."""
        return self._move(value) if self._moved else value

    def shift_s(self, camera: str, time_s: float) -> float:
        """How far a time that is now `time_s` was moved by corrections to the camera's clock."""
        return time_s - self._clock(camera).wall_s(self._now.clock(camera).recorder_s(time_s))

    def _move(self, value: Any) -> Any:
        if isinstance(value, Moment):
            return self._moment(value) if value.camera in self._moved else value
        if isinstance(value, tuple):
            return tuple(map(self._move, value))
        kind = value.__class__
        changes = {name: self._move(getattr(value, name)) for name in _timed(kind)}
        if _has_span(kind) and value.camera in self._moved:
            changes["span"] = self._span(value.camera, value.span)
            changes["camera"] = self._heir(value.camera).camera
        return replace(value, **changes) if changes else value

    def _moment(self, moment: Moment) -> Moment:
        """Counted from the recording's start as playback counts, so that the two agree."""
        old = self._recordings.get(moment.recording)
        new = self._restarted.get(moment.recording, old)
        if old is None or new is None or (new is old and moment.camera in self._heirs):
            heir = self._heir(moment.camera)
            time_s = self._time_s(moment.camera, moment.time_s + heir.shift_s)
            return replace(moment, camera=heir.camera, time_s=time_s)
        camera = moment.camera if new.camera == old.camera else new.camera
        then, now = self._clock(moment.camera), self._now.clock(camera)
        into_s = (moment.time_s - then.wall_s(old.recorder_start_s)) * (now.pace / then.pace)
        return replace(moment, camera=camera, time_s=now.wall_s(new.recorder_start_s) + into_s)

    def _span(self, camera: str, span: Span) -> Span:
        """It moves with a recording that it overlaps, if that was given another start."""
        restart_s = self._heir(camera).shift_s
        for id_, new in self._restarted.items():
            old = self._recordings[id_]
            if old.camera == camera:
                was = old.span(self._clock(camera))
                if was.start_s <= span.end_s and span.start_s <= was.end_s:
                    restart_s = new.recorder_start_s - old.recorder_start_s
                    break
        return Span(*(self._time_s(camera, at + restart_s) for at in (span.start_s, span.end_s)))

    def _time_s(self, camera: str, time_s: float) -> float:
        now = self._now.clock(self._heir(camera).camera)
        return now.wall_s(self._clock(camera).recorder_s(time_s))

    def _heir(self, camera: str) -> Heir:
        return self._heirs.get(camera) or Heir(camera)

    def _clock(self, camera: str) -> Clock:
        return self._then.get(camera) or Clock(camera)


def _heirs_by_merging(site_map: SiteMap) -> dict[str, Heir]:
    """By each merged camera's id, the one that has its footage now.

    One that the case keeps in its map stays as it is, since its footage was then cut into panes.
    """
    heirs: dict[str, Heir] = {}
    for retired in reversed(site_map.retired):
        if retired.was_merged:
            [heir] = retired.heirs
            last = heirs.get(heir.camera) or Heir(heir.camera)
            heirs[retired.camera.id] = Heir(last.camera, shift_s=heir.shift_s + last.shift_s)
    kept = {camera.id for camera in site_map.cameras}
    return {gone: heir for gone, heir in heirs.items() if gone not in kept}


def row_reader(db: Database, now: SiteCopy) -> Callable[[log.Row], Any]:
    """Gives a row's value on the clocks of that copy."""
    retiming = cache(lambda edition: Retiming(db, edition, now))
    return lambda row: retiming(row.edition)(row.value)


@cache
def _timed(kind: Any) -> tuple[str, ...]:
    """The fields that may hold a time. Going by types spares a walk through every number."""
    if not is_dataclass(kind):
        return ()
    return tuple(name for name, hint in get_type_hints(kind).items() if _holds_time(hint))


@cache
def _has_span(kind: Any) -> bool:
    return is_dataclass(kind) and {"camera", "span"} <= {field.name for field in fields(kind)}


def _holds_time(hint: Any) -> bool:
    if hint is Moment or _has_span(hint) or _timed(hint):
        return True
    return any(map(_holds_time, get_args(hint)))
