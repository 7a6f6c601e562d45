"""Making a site from a user's files: first a draft to correct, then the site itself."""

import os
import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tracer_core.model.clock import Clock
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Link, SiteMap, Visit
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.times import time_zone
from tracer_core.site.camera_ids import CameraIds
from tracer_core.site.camera_lists.columns import Chosen
from tracer_core.site.camera_lists.reading import CameraList, read_camera_list
from tracer_core.site.database import FILE_NAME, SITE_FILE
from tracer_core.site.importing.draft import Draft
from tracer_core.site.importing.entry import Skipped
from tracer_core.site.importing.ledger import write_footage
from tracer_core.site.importing.listing import empty_subfolders
from tracer_core.site.importing.scan import real_paths, scan
from tracer_core.site.network_tables import load_history, read_links
from tracer_core.site.new_folders import folder_for_work
from tracer_core.site.roads import read_roads
from tracer_core.site.rows import write_rows
from tracer_core.site.store import write_site


@dataclass(frozen=True)
class SiteSources:
    """`footage` is folders, videos or ZIP exports. `times` is a table of when videos start.

    `columns` are those of the camera list that the analyst picked.
    """

    cameras: Path | None
    links: Path | None = None
    footage: Path | Sequence[Path] | None = None
    history: Path | None = None
    roads: Path | None = None
    timezone: str = "UTC"
    times: Path | None = None
    columns: Chosen = field(default_factory=dict)

    @property
    def footage_paths(self) -> tuple[Path, ...]:
        return (self.footage,) if isinstance(self.footage, Path) else tuple(self.footage or ())


@dataclass(frozen=True)
class ImportReport:
    """How many cameras and recordings are new. `remarks` are on the camera list."""

    cameras: int
    recordings: int
    skipped: tuple[Skipped, ...]
    remarks: tuple[str, ...] = ()


def create_site(
    folder: Path,
    sources: SiteSources,
    on_progress: OnProgress = ignore_progress,
    name: str | None = None,
) -> ImportReport:
    """All that needs no question. The site appears whole or not at all."""
    draft = draft_site(folder, sources, on_progress)
    try:
        if sources.cameras:
            _hold_back_unlisted(draft)
        else:
            _list_empty_folders(draft)
        return save_site(folder, sources, draft, on_progress, name)
    except BaseException:
        draft.discard()
        raise


def draft_site(folder: Path, sources: SiteSources, on_progress: OnProgress) -> Draft:
    """Only ZIP exports are written yet, and the draft's `discard` removes them."""
    timezone = time_zone(sources.timezone).key
    if not sources.cameras and not sources.footage_paths:
        raise TracerError("A site needs a camera list, footage, or both.")
    refuse_existing_site(folder)
    on_progress(Progress("Reading the cameras"))
    read = read_camera_list(sources.cameras, sources.columns) if sources.cameras else CameraList(())
    listed = {camera.id: camera for camera in read.cameras}
    draft = Draft(real_paths(sources.footage_paths), timezone, frozenset(listed), listed)
    draft.remarks = read.remarks
    scan(draft, folder, sources.times, on_progress)
    return draft


def save_site(
    folder: Path,
    sources: SiteSources,
    draft: Draft,
    on_progress: OnProgress,
    name: str | None = None,
) -> ImportReport:
    """It is named after its folder unless `name` is given. The draft outlives a failure."""
    folder = Path(os.path.realpath(folder))
    _refuse_no_recordings(draft)
    cameras, timezone = draft.cameras_kept, draft.timezone
    ids = CameraIds(cameras)
    history = load_history(sources.history, ids, timezone, on_progress) if sources.history else []
    roads = read_roads(sources.roads, cameras) if sources.roads else ()
    site_map = SiteMap(name or folder.name, timezone, cameras, (), roads)
    on_progress(Progress("Linking the cameras"))
    site_map = replace(site_map, links=_links(sources, site_map, draft.listed, history))
    on_progress(Progress("Saving the site"))
    with _appearing_whole(folder) as file:
        write_site(file, site_map, (), history, sources.history.name if sources.history else "")
        with SITE_FILE.writing(file) as db:
            clocks = (Clock(c.id, timezone=draft.zones.get(c.id, "")) for c in cameras)
            write_rows(db, Clock, clocks)
            recordings = write_footage(db, draft)
    return ImportReport(len(cameras), recordings, draft.skipped, draft.remarks)


def links_of_new_cameras(site_map: SiteMap, new: Collection[str]) -> list[Link]:
    proposed = proposed_links(site_map, ()) if new else ()
    return [link for link in proposed if link.source in new or link.target in new]


def proposed_links(site_map: SiteMap, history: Sequence[Visit]) -> tuple[Link, ...]:
    # SciPy is slow to load, and the window imports this module as it starts.
    from tracer_core.site.link_proposals import propose_links

    return propose_links(site_map, history)


def _links(
    sources: SiteSources, site_map: SiteMap, listed: frozenset[str], history: Sequence[Visit]
) -> tuple[Link, ...]:
    if not sources.links:
        return proposed_links(site_map, history)
    links = read_links(sources.links, CameraIds(site_map.cameras))
    named = listed.union(*((link.source, link.target) for link in links))
    return (*links, *links_of_new_cameras(site_map, {c.id for c in site_map.cameras} - named))


def _hold_back_unlisted(draft: Draft) -> None:
    """A folder that fits no camera of the list may be a new camera, or a slip."""
    ids = CameraIds(camera for camera in draft.cameras.values() if camera.id in draft.listed)
    for entry in draft.entries:
        if entry.camera in draft.unlisted:
            entry.start_s = None
            entry.question = (
                f"{ids.unknown(entry.camera)} Add this footage again, with its camera or as a "
                "new one."
            )


def _list_empty_folders(draft: Draft) -> None:
    """With no list, an empty subfolder stands for a camera that has no footage yet."""
    for source in draft.sources:
        draft.listed |= {draft.camera_called(name).id for name in empty_subfolders(source)}


def _refuse_no_recordings(draft: Draft) -> None:
    if draft.sources and not draft.ready:
        skipped = draft.skipped
        why = f"The first, {skipped[0].path}: {skipped[0].reason}" if skipped else "It holds none."
        where = ", ".join(map(str, draft.sources[:3]))
        raise TracerError(f"No video in {where} could be imported. {why}")


@contextmanager
def _appearing_whole(folder: Path) -> Iterator[Path]:
    """A path to write, which becomes the site's file if all goes well and vanishes otherwise."""
    partial = folder / f".{FILE_NAME}.{uuid.uuid4().hex}"
    refuse_existing_site(folder)
    try:
        with folder_for_work(folder):
            try:
                yield partial
                refuse_existing_site(folder)
                partial.rename(folder / FILE_NAME)
            finally:
                with suppress(OSError):
                    partial.unlink()
    except OSError as error:
        raise TracerError(
            f"Cannot create a site in {folder}: {error.strerror}. Choose another folder."
        ) from error


def refuse_existing_site(folder: Path) -> None:
    if os.path.lexists(folder / FILE_NAME):
        raise TracerError(f"{folder} already holds a site. Choose another folder.")
