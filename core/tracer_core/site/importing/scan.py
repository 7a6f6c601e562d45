"""Reading folders, files and ZIP exports into a draft."""

import os
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from tracer_core.footage.written_times import WrittenTime
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.site.importing.archives import unpack_all
from tracer_core.site.importing.copies import leave_out_copied_folders
from tracer_core.site.importing.draft import Draft
from tracer_core.site.importing.entry import Entry, Found, Skipped, StartSource, Video
from tracer_core.site.importing.grouping import group_entries
from tracer_core.site.importing.listing import list_files
from tracer_core.site.importing.probing import probe_all
from tracer_core.site.importing.sidecars import apply_tables
from tracer_core.site.limits import MAX_CAMERAS
from tracer_core.site.new_folders import absent_folders
from tracer_core.site.unpacked import UNPACKED


def real_paths(paths: Iterable[Path]) -> tuple[Path, ...]:
    """A link to a file keeps its own name, which may be what tells its start."""
    real = (
        Path(os.path.realpath(path.parent), path.name)
        if os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises where access is denied)
        else Path(os.path.realpath(path))
        for path in paths
    )
    return tuple(dict.fromkeys(real))


def refuse_within_footage(path: Path, sources: Iterable[Path]) -> None:
    real = Path(os.path.realpath(path))
    for source in real_paths(sources):
        if real.is_relative_to(source):
            raise TracerError(
                f"{path} lies within the footage folder {source}, which Tracer never writes to. "
                "Keep the case and its site outside the footage."
            )


def scan(
    draft: Draft,
    site_folder: Path,
    times: Path | None,
    on_progress: OnProgress,
    is_new: Callable[[Path], bool] = lambda _: True,
) -> None:
    """Fill the draft from its sources. If this fails, nothing unpacked is left behind."""
    refuse_within_footage(site_folder, draft.sources)
    site_folder = Path(os.path.realpath(site_folder))
    draft.new_parents = absent_folders(site_folder / UNPACKED)
    try:
        listing = list_files(draft.sources, on_progress)
        unpack_all(listing, site_folder, draft.made_folders, on_progress)
        draft.unreadable += listing.skipped
        _read(draft, [found for found in listing.videos if is_new(found.path)], on_progress)
        on_progress(Progress("Sorting the videos into cameras"))
        draft.unreadable += apply_tables(draft.entries, listing.tables, times, draft.timezone)
        _sort(draft)
    except BaseException:
        draft.discard()
        raise


def _read(draft: Draft, files: list[Found], on_progress: OnProgress) -> None:
    for found, video in zip(files, probe_all([f.path for f in files], on_progress), strict=True):
        if isinstance(video, Skipped):
            draft.unreadable.append(video)
        else:
            draft.entries.append(_entry(found, video))


def _entry(found: Found, video: Video) -> Entry:
    """The name comes first, because the time in a file is often when it was exported."""
    entry = Entry(found, video)
    if video.name.starts:
        source = StartSource.NAME_MINUTE if video.name.to_the_minute else StartSource.NAME
        entry.read_from(source, *video.name.starts)
    elif video.header.stated_start:
        entry.read_from(StartSource.METADATA, WrittenTime(video.header.stated_start))
    return entry


def _sort(draft: Draft) -> None:
    told = [entry for entry in draft.entries if entry.camera]
    untold = [entry for entry in draft.entries if not entry.camera]
    camera_called = cache(draft.camera_called)
    for entry in told:
        entry.camera = camera_called(entry.camera).id
    copies = leave_out_copied_folders(untold)
    known = [each.recording for each in draft.held]
    originals = [entry for entry in untold if entry not in copies]
    grouping = group_entries(originals, tuple(draft.cameras.values()), known)
    if len(grouping.cameras) > MAX_CAMERAS:
        raise TracerError(
            f"This footage makes {len(grouping.cameras):,} cameras, and the limit is "
            f"{MAX_CAMERAS:,}. Use part of it, or put each camera's files in a folder of its own."
        )
    for copy, original in copies.items():
        copy.camera = original.camera
    draft.cameras = {camera.id: camera for camera in grouping.cameras}
    draft.unlisted = grouping.unlisted
    by_recorder = {draft.cameras[id_].recorder: zone for id_, zone in draft.zones.items() if zone}
    for camera in grouping.cameras:
        if camera.recorder and camera.recorder in by_recorder:
            draft.zones[camera.id] = by_recorder[camera.recorder]
    draft.settle()
    draft.leave_out_repeats()
