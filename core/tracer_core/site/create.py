"""Making a site from a user's files."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, SiteMap
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.times import time_zone
from tracer_core.site.camera_ids import CameraIds
from tracer_core.site.database import FILE_NAME
from tracer_core.site.footage_folder import Skipped, cameras_from_subfolders, find_recordings
from tracer_core.site.network_tables import load_history, read_cameras, read_links
from tracer_core.site.roads import read_roads
from tracer_core.site.store import write_site

__all__ = ["ImportReport", "SiteSources", "Skipped", "create_site"]


@dataclass(frozen=True)
class SiteSources:
    """With no camera list, each subfolder of `footage` is a camera without a position."""

    cameras: Path | None
    links: Path | None = None
    footage: Path | None = None
    history: Path | None = None
    roads: Path | None = None
    timezone: str = "UTC"


@dataclass(frozen=True)
class ImportReport:
    cameras: int
    recordings: int
    skipped: tuple[Skipped, ...]


def create_site(
    folder: Path,
    sources: SiteSources,
    on_progress: OnProgress = ignore_progress,
    name: str | None = None,
) -> ImportReport:
    """The site appears whole or not at all. It is named after its folder unless `name` is given."""
    folder = Path(os.path.realpath(folder))
    footage = Path(os.path.realpath(sources.footage)) if sources.footage else None
    timezone = time_zone(sources.timezone).key
    if footage and folder.is_relative_to(footage):
        raise TracerError(
            f"{folder} lies within the footage folder, which Tracer never writes to. "
            "Choose a place outside it."
        )
    with _appearing_whole(folder) as draft:
        on_progress(Progress("Reading the cameras"))
        cameras = _cameras(sources.cameras, footage)
        ids = CameraIds(cameras)
        history = (
            load_history(sources.history, ids, timezone, on_progress) if sources.history else []
        )
        if sources.links:
            links = read_links(sources.links, ids)
        else:
            # SciPy is slow to load, and the window imports this module as it starts.
            from tracer_core.site.link_proposals import propose_links

            links = propose_links(cameras, history)
        roads = read_roads(sources.roads) if sources.roads else ()
        recordings, skipped = (
            find_recordings(footage, ids, timezone, on_progress) if footage else ([], [])
        )
        on_progress(Progress("Saving the site"))
        site_map = SiteMap(name or folder.name, timezone, cameras, links, roads)
        source = sources.history.name if sources.history else ""
        write_site(draft, site_map, recordings, history, source)
    return ImportReport(len(cameras), len(recordings), tuple(skipped))


def _cameras(camera_list: Path | None, footage: Path | None) -> tuple[Camera, ...]:
    if camera_list:
        return read_cameras(camera_list)
    if footage:
        return cameras_from_subfolders(footage)
    raise TracerError("A site needs a camera list, a footage folder, or both.")


@contextmanager
def _appearing_whole(folder: Path) -> Iterator[Path]:
    """A path to write, which becomes the site's file if all goes well and vanishes otherwise."""
    draft = folder / f".{FILE_NAME}.{uuid.uuid4().hex}"
    new_folders: list[Path] = []
    try:
        _refuse_existing_site(folder)
        new_folders += takewhile(lambda each: not each.exists(), (folder, *folder.parents))
        folder.mkdir(parents=True, exist_ok=True)
        yield draft
        _refuse_existing_site(folder)
        draft.rename(folder / FILE_NAME)
    except BaseException as error:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
            for new_folder in new_folders:
                new_folder.rmdir()
        if isinstance(error, OSError):
            raise TracerError(
                f"Cannot create a site in {folder}: {error.strerror}. Choose another folder."
            ) from error
        raise


def _refuse_existing_site(folder: Path) -> None:
    if (folder / FILE_NAME).exists():
        raise TracerError(f"{folder} already holds a site. Choose another folder.")
