"""Adding footage to a site that exists."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tracer_core.model.clock import Clock
from tracer_core.model.network import Camera, Link
from tracer_core.model.progress import OnProgress
from tracer_core.site.create import ImportReport, links_of_new_cameras
from tracer_core.site.database import SITE_FILE
from tracer_core.site.editing.handover import screens_of
from tracer_core.site.importing.draft import Draft
from tracer_core.site.importing.entry import Skipped
from tracer_core.site.importing.ledger import footage_sources, held_files, left_out, write_footage
from tracer_core.site.importing.scan import real_paths, scan
from tracer_core.site.map_rows import read_retired, write_retired
from tracer_core.site.rows import read_rows, write_rows
from tracer_core.site.store import Site


def draft_addition(
    site: Site, paths: Sequence[Path], times: Path | None, on_progress: OnProgress
) -> Draft:
    """What is new among the paths or, with none, wherever the site's footage came from."""
    given = real_paths(paths)
    earlier = () if given else footage_sources(site)
    # Files of a split screen are imported whole, to the camera that it was, and then cut.
    screens = screens_of(site.map)
    cameras = {camera.id: camera for camera in (*site.map.cameras, *screens.values())}
    zones = {camera: clock.timezone for camera, clock in site.clocks.items()}
    draft = Draft(
        given or tuple(filter(os.path.exists, earlier)),
        site.map.timezone,
        frozenset(cameras),
        cameras,
        [each for each in held_files(site) if each.recording.camera in cameras],
        zones | {screen.id: zones[camera] for camera, screen in screens.items()},
    )
    reason = "It is no longer there. Connect its drive, or relink the footage."
    draft.unreadable += [Skipped(path, reason) for path in earlier if path not in draft.sources]
    passed_over = {each.path for each in left_out(site) if each.settled}.difference(given)
    had = site.recordings if given else (*site.recordings, *site.uncut)
    seen = {*map(str, passed_over), *(recording.path for recording in had)}
    scan(draft, site.folder, times, on_progress, lambda path: str(path) not in seen)
    return draft


def save_addition(site: Site, draft: Draft) -> ImportReport:
    """All of it or none. A new camera gets proposed links, and the clock of its recorder."""
    with SITE_FILE.writing(site.file) as db:
        old = read_rows(db, Camera)
        filmed = {entry.camera for entry in draft.ready}
        # A deleted camera that is given footage comes back, with all that it had.
        retired = [r for r in read_retired(db) if r.heirs or r.camera.id not in filmed]
        write_retired(db, retired)
        had = {camera.id for camera in (*old, *(gone.camera for gone in retired))}
        deleted = {gone.camera.id: gone.camera for gone in site.map.retired}
        new = [deleted.get(each.id, each) for each in draft.cameras_kept if each.id not in had]
        changed = [
            replace(camera, recorder=draft.cameras[camera.id].recorder)
            for camera in old
            if camera.id in filmed
        ]
        write_rows(db, Camera, [*changed, *new])
        write_rows(db, Clock, _first_clocks(site, draft, [*changed, *new]))
        grown = replace(site.map, cameras=(*old, *new))
        write_rows(db, Link, links_of_new_cameras(grown, {camera.id for camera in new}))
        added = write_footage(db, draft)
    draft.made_folders.clear()
    return ImportReport(len(new), added, draft.skipped)


def _first_clocks(site: Site, draft: Draft, cameras: Sequence[Camera]) -> list[Clock]:
    """For cameras that get their first footage, unless their own clock has been corrected."""
    filming = {recording.camera for recording in site.recordings}
    shared = {c.recorder: site.clocks[c.id] for c in site.map.cameras if c.id in filming}
    shared.pop("", None)
    return [
        replace(shared[camera.recorder], camera=camera.id)
        if camera.recorder in shared
        else Clock(camera.id, timezone=draft.zones.get(camera.id, ""))
        for camera in cameras
        if camera.id not in filming and site.clocks.get(camera.id, Clock("")).version == 1
    ]
