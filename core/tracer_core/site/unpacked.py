"""Footage unpacked from ZIP exports lies in the site's folder, and moves with it."""

import os
import re
from contextlib import suppress
from pathlib import Path

from tracer_core.site.database import FILE_NAME, SITE_FILE
from tracer_core.site.sqlite_file import CannotWrite

UNPACKED = "unpacked"
DIGEST_LENGTH = 12  # each archive's folder is named by this much of its digest

_WITHIN = re.compile(rf".*[/\\]{UNPACKED}[/\\]([0-9a-f]{{{DIGEST_LENGTH}}}[/\\].+)")


def follow_move(site_folder: Path) -> None:
    """Point the site at its own unpacked files, if it has been moved or copied."""
    unpacked, file = Path(os.path.realpath(site_folder), UNPACKED), site_folder / FILE_NAME
    if not os.path.isdir(unpacked):  # noqa: PTH112 (Path.is_dir raises where access is denied)
        return
    with SITE_FILE.existing(file) as db:
        paths = db.execute("SELECT path FROM files UNION SELECT path FROM left_out").fetchall()
    moves = []
    for (old,) in paths:
        if not old.startswith(f"{unpacked}{os.sep}") and (within := _WITHIN.fullmatch(old)):
            new = unpacked / within[1].replace("\\", "/")
            moves += [(old, str(new))] if os.path.lexists(new) else []
    if moves:
        with suppress(CannotWrite), SITE_FILE.writing(file) as db:
            db.execute("CREATE TEMP TABLE moves (old TEXT PRIMARY KEY, new TEXT)")
            db.conn.executemany("INSERT INTO moves VALUES (?, ?)", moves)
            for table in ("recordings", "files", "left_out"):
                db.execute(
                    f"UPDATE OR REPLACE {table} SET path = (SELECT new FROM moves WHERE old = path)"
                    " WHERE path IN (SELECT old FROM moves)"
                )
