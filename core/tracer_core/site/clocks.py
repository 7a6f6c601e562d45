"""A site's recorders, and storing a new version of one's clock."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from tracer_core.model.clock import Clock
from tracer_core.model.errors import TracerError
from tracer_core.model.network import SiteMap, Visit
from tracer_core.model.recording import Recording
from tracer_core.model.times import local_time, time_zone
from tracer_core.site.database import SITE_FILE
from tracer_core.site.rows import read_rows, write_rows
from tracer_core.site.store import Site


@dataclass(frozen=True)
class Recorder:
    """Cameras that share a clock. A camera with no recorder is its own."""

    name: str
    cameras: tuple[str, ...]
    clock: Clock


def recorders(site_map: SiteMap, clocks: Mapping[str, Clock]) -> list[Recorder]:
    """Where a camera joined later with a clock of its own, the least corrected one shows."""
    groups = defaultdict(list)
    for camera in site_map.cameras:
        groups[camera.recorder, "" if camera.recorder else camera.id].append(camera)
    return [
        Recorder(
            name or cameras[0].name or cameras[0].id,
            tuple(camera.id for camera in cameras),
            min((clocks[camera.id] for camera in cameras), key=lambda clock: clock.version),
        )
        for (name, _), cameras in groups.items()
    ]


def recorder_of(site: Site, name: str) -> Recorder:
    """By a camera's id, or else by its own name."""
    every = recorders(site.map, site.clocks)
    found = [each for each in every if name in each.cameras]
    found = found or [each for each in every if each.name.casefold() == name.casefold()]
    if len(found) == 1:
        return found[0]
    camera = site.camera(name).id
    return next(each for each in every if camera in each.cameras)


def recordings_on(site: Site, recorder: Recorder) -> list[Recording]:
    """In order of their start."""
    recordings = (each for camera in recorder.cameras for each in site.recordings_of(camera))
    return sorted(recordings, key=lambda each: each.recorder_start_s)


def clock_versions(site: Site, camera: str) -> list[Clock]:
    """Oldest first."""
    with SITE_FILE.existing(site.file) as db:
        return [clock for clock in read_rows(db, Clock) if clock.camera == camera]


def reread_s(site: Site, recorder_s: float, old: Clock, new: Clock) -> float:
    """The time that the same digits on the recorder stand for in the new clock's zone."""
    was, now = (clock.zone(site.map.timezone) for clock in (old, new))
    if was == now:
        return recorder_s
    shown = local_time(recorder_s, was)
    return recorder_s + round(shown.replace(tzinfo=time_zone(now)).timestamp() - shown.timestamp())


def store_clock(site: Site, clock: Clock) -> None:
    """As the next version for each camera of its recorder. Learned routes move with it.

    `site` stays as it was opened.
    """
    olds = {camera: site.clocks[camera] for camera in recorder_of(site, clock.camera).cameras}
    news = [replace(clock, camera=old.camera, version=old.version + 1) for old in olds.values()]
    with SITE_FILE.writing(site.file) as db:
        stored = {(each.camera, each.version) for each in read_rows(db, Clock)}
        if any((new.camera, new.version) in stored for new in news):
            raise TracerError(
                f"That clock has been corrected since {site.folder} was opened here. Open it "
                "again, and see whether it still needs correcting."
            )
        write_rows(db, Clock, news)
        restarted = (
            replace(each, recorder_start_s=start_s)
            for each in read_rows(db, Recording)
            if each.camera in olds
            and (start_s := reread_s(site, each.recorder_start_s, olds[each.camera], clock))
            != each.recorder_start_s
        )
        write_rows(db, Recording, restarted)
    _move_learned_routes(site, olds, clock)


def _move_learned_routes(site: Site, olds: Mapping[str, Clock], new: Clock) -> None:
    """Those of every case. Imported history keeps the times that its table gave."""

    def moved(visit: Visit) -> Visit:
        if (old := olds.get(visit.camera)) is None:
            return visit
        times_s = (old.recorder_s(at) for at in (visit.enter_s, visit.leave_s))
        enter_s, leave_s = (new.wall_s(reread_s(site, at, old, new)) for at in times_s)
        return replace(visit, enter_s=enter_s, leave_s=leave_s)

    if any(batch.query for batch in site.history_store.batches()):
        for batch, visits in site.history_store.snapshot().learned.items():
            before = [replace(each, vehicle=each.vehicle.partition(":")[2]) for each in visits]
            if (after := list(map(moved, before))) != before:
                site.history_store.add(after, batch.source, batch.query)
