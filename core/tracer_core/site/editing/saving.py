"""A site as an edited map would leave it, and writing that in one transaction."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

from sqlite_utils import Database

from tracer_core.model.clock import Clock
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Retired, SiteMap
from tracer_core.model.recording import Recording
from tracer_core.site.database import FILE_NAME, SITE_FILE
from tracer_core.site.editing.handover import Handover, next_recording_ids
from tracer_core.site.limits import MAX_LINKS
from tracer_core.site.map_rows import write_map
from tracer_core.site.rows import write_rows
from tracer_core.site.store import Site


def as_edited(site: Site, edited: SiteMap) -> Site:
    """In memory only. Raises TracerError for an edit that the footage or clocks do not allow."""
    if len(edited.links) > MAX_LINKS:
        raise TracerError(f"That would make over {MAX_LINKS:,} links, the limit.")
    ids = count(max((each.id for each in (*site.recordings, *site.uncut)), default=0) + 1)
    return _handed_over(site, edited, ids)


def write_edits(opened: Site, edited: SiteMap, before_commit: Callable[[Site], None]) -> None:
    """`before_commit` gets the site as it still is, and may call the whole thing off."""
    with SITE_FILE.writing(opened.folder / FILE_NAME) as db:
        old = Site.open(opened.folder)  # its footage and clocks may have changed meanwhile
        if old.map != opened.map:
            raise TracerError(
                f"The cameras or links of {old.folder} have changed since they were opened here, "
                "so nothing was saved. Open the case again, and edit them as they are now."
            )
        new = _handed_over(old, edited, next_recording_ids(db))
        for retired in new.map.retired[len(old.map.retired) :]:
            _hand_over_history(db, retired)
            if retired.was_merged:
                db.conn.execute("DELETE FROM clocks WHERE camera = ?", [retired.camera.id])
        write_map(db, new.map)
        write_rows(db, Clock, new.clocks.values())
        changed = {*new.recordings, *new.uncut}.difference(old.recordings, old.uncut)
        write_rows(db, Recording, sorted(changed, key=lambda each: each.id))
        before_commit(old)


def _handed_over(site: Site, edited: SiteMap, ids: Iterator[int]) -> Site:
    state = Handover((*site.recordings, *site.uncut), site.clocks, site.map.retired)
    for retired in edited.retired[len(site.map.retired) :]:
        state = state.after(retired, site.map.cameras, ids)
    clocks = {each.id: Clock(each.id) for each in edited.cameras} | state.clocks
    site_map = replace(edited, retired=state.retired)
    return Site(site.folder, site.id, site_map, state.recordings, clocks)


def _hand_over_history(db: Database, retired: Retired) -> None:
    gone = retired.camera.id
    batches = db.execute("SELECT DISTINCT batch FROM visits WHERE camera = ?", [gone]).fetchall()
    if retired.was_merged:
        heir = retired.heirs[0].camera
        db.conn.execute("UPDATE visits SET camera = ? WHERE camera = ?", [heir, gone])
    elif numbers := ", ".join(str(number) for (number,) in batches):
        raise TracerError(
            f"The traffic history has visits to '{gone}' (batch {numbers}), which no camera could "
            f"take over. Remove those batches, then {'cut' if retired.was_cut else 'delete'} it."
        )
    db.conn.execute("DELETE FROM predictor WHERE weights IS NOT NULL")  # they name the camera
