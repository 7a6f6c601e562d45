"""Reading through the long files that an import only sampled, for their length and their holes."""

from pathlib import Path

import msgspec

from tracer_core.footage.container import UnreadableVideo
from tracer_core.footage.header import read_header
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.site.database import SITE_FILE
from tracer_core.site.store import Site


def measure_remaining(site: Site, on_progress: OnProgress) -> None:
    """Only files that have their hash, and so are known to be the ones imported."""
    file = site.file
    with SITE_FILE.existing(file) as db:
        waiting = db.execute(
            "SELECT path, duration_s, json_group_array(id) FROM recordings JOIN files USING (path) "
            "WHERE NOT measured AND sha256 IS NOT NULL GROUP BY path"
        ).fetchall()
    for done, (path, duration_s, ids) in enumerate(waiting):
        on_progress(Progress("Looking for holes in the footage", done / len(waiting)))
        try:
            header = read_header(Path(path), duration_s, exact=True)
        except UnreadableVideo:
            continue  # playing it says why, and the next pass tries again
        with SITE_FILE.writing(file) as db:
            db.execute(
                "UPDATE recordings SET duration_s = ?, gaps = ? "
                "WHERE id IN (SELECT value FROM json_each(?))",
                [header.duration_s, msgspec.json.encode(header.gaps).decode(), ids],
            )
            db.execute("UPDATE files SET measured = 1 WHERE path = ?", [path])
