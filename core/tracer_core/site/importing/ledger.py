"""What a site remembers of its footage: where it came from, its files, and what was left out."""

import os
from pathlib import Path

from sqlite_utils import Database

from tracer_core.model.recording import Recording
from tracer_core.site.database import SITE_FILE
from tracer_core.site.editing.handover import add_recordings, next_recording_ids
from tracer_core.site.importing.copies import Held
from tracer_core.site.importing.draft import Draft
from tracer_core.site.importing.entry import Entry, Skipped
from tracer_core.site.importing.listing import is_text
from tracer_core.site.store import Site


def footage_sources(site: Site) -> tuple[Path, ...]:
    """The folders and files that were imported, which a rescan reads again."""
    with SITE_FILE.existing(site.file) as db:
        return tuple(
            Path(path) for (path,) in db.execute("SELECT path FROM sources ORDER BY rowid")
        )


def left_out(site: Site) -> tuple[Skipped, ...]:
    """Those that need something done come first."""
    with SITE_FILE.existing(site.file) as db:
        rows = db.execute("SELECT path, reason, settled FROM left_out ORDER BY settled, path")
        return tuple(Skipped(Path(path), reason, bool(settled)) for path, reason, settled in rows)


def held_files(site: Site) -> list[Held]:
    with SITE_FILE.existing(site.file) as db:
        files = {row[0]: row[1:] for row in db.execute("SELECT path, size, sample FROM files")}
    recordings = (*site.recordings, *(each for each in site.uncut if not each.pane))
    return [Held(each, *files[each.path]) for each in recordings if each.path in files]


def write_footage(db: Database, draft: Draft) -> int:
    """How many recordings it adds. Their ids follow the highest that the site has ever had."""
    held = db.execute("SELECT path FROM recordings WHERE camera IN (SELECT id FROM cameras)")
    there = {path for (path,) in held}
    ready = [entry for entry in draft.ready if str(entry.path) not in there]
    add_recordings(db, list(map(_recording, next_recording_ids(db), ready)))
    db.conn.executemany(
        "INSERT OR REPLACE INTO files (path, size, sample, measured) VALUES (?, ?, ?, ?)",
        [(str(e.path), e.video.size, e.video.sample, e.video.header.exact) for e in ready],
    )
    sources = [(str(path),) for path in draft.sources if is_text(str(path))]
    db.conn.executemany("INSERT OR IGNORE INTO sources VALUES (?)", sources)
    _write_left_out(db, draft)
    return len(ready)


def _write_left_out(db: Database, draft: Draft) -> None:
    """An earlier complaint goes once its file is imported, removed, or has been tried again."""
    imported, sources = {entry.path for entry in draft.ready}, set(draft.sources)

    def is_over(path: Path, settled: bool) -> bool:
        if not os.path.lexists(path):
            return os.path.isdir(path.parent)  # noqa: PTH112 (or else its drive is not connected)
        return path in imported or not (settled or sources.isdisjoint((path, *path.parents)))

    earlier = db.execute("SELECT path, settled FROM left_out").fetchall()
    done_with = [(path,) for path, settled in earlier if is_over(Path(path), settled)]
    db.conn.executemany("DELETE FROM left_out WHERE path = ?", done_with)
    db.conn.executemany(
        "INSERT OR REPLACE INTO left_out VALUES (?, ?, ?)",
        [(_as_text(str(each.path)), _as_text(each.reason), each.settled) for each in draft.skipped],
    )


def _as_text(name: str) -> str:
    return name.encode(errors="replace").decode()


def _recording(id_: int, entry: Entry) -> Recording:
    assert entry.start_s is not None
    header = entry.video.header
    return Recording(
        id_,
        entry.camera,
        str(entry.path),
        entry.start_s,
        header.duration_s,
        header.width,
        header.height,
        header.gaps,
        start_source=entry.start_source,
        exhibit=entry.exhibit,
        supplier=entry.supplier,
    )
