"""Passing a retired camera's recordings and clock to its heirs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from sqlite_utils import Database

from tracer_core.model.clock import Clock, ClockMethod
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, Heir, Retired, SiteMap
from tracer_core.model.picture import Box
from tracer_core.model.recording import Recording
from tracer_core.site.map_rows import read_retired
from tracer_core.site.rows import write_rows

_SMALLEST_PANE_PX = 16


@dataclass(frozen=True)
class Handover:
    """A site once its newly `retired` cameras are gone."""

    recordings: tuple[Recording, ...]
    clocks: dict[str, Clock]
    retired: tuple[Retired, ...] = ()

    def after(self, retired: Retired, cameras: Sequence[Camera], ids: Iterator[int]) -> "Handover":
        """`ids` number the recordings of panes. No frame's wall time changes."""
        gone = retired.camera.id
        clocks = {id_: c for id_, c in self.clocks.items() if id_ != gone or not retired.was_merged}
        own, filmed = self._clock(gone), {each.camera for each in self.recordings}
        if retired.was_cut and gone not in filmed:
            raise TracerError(f"Camera '{gone}' has no footage to cut. Add its footage first.")
        for heir in retired.heirs:
            if gone in filmed and heir.camera not in filmed:
                version = max(own.version, self._clock(heir.camera).version)
                clocks[heir.camera] = replace(own, camera=heir.camera, version=version)
            elif gone in filmed:
                kept = self._clock(heir.camera)
                retired = replace(retired, heirs=(replace(heir, shift_s=_shift_s(own, kept)),))
                recorders = {each.recorder for each in cameras if each.id == heir.camera} - {""}
                if retired.camera.recorder not in recorders:
                    clocks[heir.camera] = _no_surer_than(kept, own)
        recordings = tuple(handed_over(self.recordings, retired, ids))
        return Handover(recordings, clocks, (*self.retired, retired))

    def _clock(self, camera: str) -> Clock:
        return self.clocks.get(camera) or Clock(camera)


def handed_over(
    recordings: Iterable[Recording], retired: Retired, ids: Iterator[int]
) -> Iterator[Recording]:
    """A merged recording keeps its id. A split screen's stays, and its panes' are new."""
    for recording in recordings:
        is_own = recording.camera == retired.camera.id
        if not (retired.was_merged and is_own):
            yield recording
        for heir in retired.heirs if is_own else ():
            if heir.pane:
                yield _pane_of(recording, heir.camera, heir.pane, next(ids))
            else:
                yield _merged(recording, heir)


def next_recording_ids(db: Database) -> Iterator[int]:
    last = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'recordings'").fetchone()
    return count(last[0] + 1 if last else 1)


def add_recordings(db: Database, recordings: Sequence[Recording]) -> None:
    """With the panes of those that belong to a split screen. Their ids must be the next."""
    write_rows(db, Recording, recordings)
    ids = next_recording_ids(db)
    for retired in read_retired(db):
        recordings = tuple(handed_over(recordings, retired, ids))
    write_rows(db, Recording, recordings)


def screens_of(site: SiteMap) -> dict[str, Camera]:
    """By the id of each camera that shows a pane, the split screen that its files belong to."""
    screens: dict[str, Camera] = {}
    for retired in site.retired:
        screen = screens.pop(retired.camera.id, retired.camera if retired.was_cut else None)
        screens |= {heir.camera: screen for heir in retired.heirs if screen}
    return screens


def _shift_s(own: Clock, kept: Clock) -> float:
    if own.pace != kept.pace:
        raise TracerError(
            f"The clocks of '{own.camera}' and '{kept.camera}' drift at different rates, so one "
            "clock cannot time both. Give them the same drift, or keep two cameras and link them."
        )
    return 0.0 if own.agrees_with(kept) else kept.recorder_s(own.wall_s(0.0))


def _no_surer_than(kept: Clock, other: Clock) -> Clock:
    """Its offset stays, but it now also times footage that was checked less, or fitted to hits."""
    doubts = (ClockMethod.FROM_HITS, ClockMethod.UNCHECKED)
    method = next((each for each in doubts if each in (kept.method, other.method)), kept.method)
    if method is kept.method:
        return kept
    within_s = other.uncertainty_s if kept.method is not ClockMethod.UNCHECKED else None
    if within_s is not None:
        within_s = max(within_s, kept.uncertainty_s or 0.0)
    return replace(kept, version=kept.version + 1, method=method, uncertainty_s=within_s)


def _merged(recording: Recording, heir: Heir) -> Recording:
    shifted = f", moved {heir.shift_s:+.3f} s onto the clock of {heir.camera} by a merge"
    return replace(
        recording,
        camera=heir.camera,
        recorder_start_s=recording.recorder_start_s + heir.shift_s,
        start_source=recording.start_source + (shifted if heir.shift_s else ""),
    )


def _pane_of(recording: Recording, camera: str, shares: Box, id_: int) -> Recording:
    sides = (recording.width, recording.height) * 2
    x1, y1, x2, y2 = (
        round(share * side) for share, side in zip(shares.corners, sides, strict=True)
    )
    if min(x2 - x1, y2 - y1) < _SMALLEST_PANE_PX:
        raise TracerError(
            f"A pane of {recording.path} would be {x2 - x1} by {y2 - y1} pixels, and needs "
            f"{_SMALLEST_PANE_PX} each way. Cut larger panes."
        )
    left, top = (recording.pane.x1, recording.pane.y1) if recording.pane else (0.0, 0.0)
    pane = Box(left + x1, top + y1, left + x2, top + y2)
    return replace(recording, id=id_, camera=camera, width=x2 - x1, height=y2 - y1, pane=pane)
