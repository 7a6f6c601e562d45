"""Finding footage that has moved, and checking that it is the same."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.wording import count
from tracer_core.site.database import SITE_FILE
from tracer_core.site.hashes import UnreadableFile, hash_file, sample_file
from tracer_core.site.importing.entry import Skipped
from tracer_core.site.importing.ledger import footage_sources
from tracer_core.site.importing.listing import list_files
from tracer_core.site.importing.scan import real_paths, refuse_within_footage
from tracer_core.site.store import Site
from tracer_core.site.unpacked import UNPACKED


@dataclass(frozen=True)
class Relinked:
    """`unhashed` of the `found` had no SHA-256 yet, and match in their size and both ends."""

    found: int
    unhashed: int
    missing: tuple[Skipped, ...]

    @property
    def summary(self) -> str:
        if not self.found and not self.missing:
            return "No footage is missing."
        parts = [f"Relinked {count(self.found, 'file')}."]
        if hashed := self.found - self.unhashed:
            parts.append(f"Same size and SHA-256: {hashed:,}.")
        if self.unhashed:
            parts.append(
                f"Same size, start and end, with no SHA-256 stored yet: {self.unhashed:,}."
            )
        if self.missing:
            parts.append(f"Still missing: {len(self.missing):,}.")
        return " ".join(parts)


@dataclass(frozen=True)
class _File:
    path: Path
    size: int
    sample: str | None
    sha256: str | None


def missing_files(site: Site, on_progress: OnProgress) -> list[Path]:
    return [file.path for file in _missing(site, on_progress)]


def relink(site: Site, folder: Path, on_progress: OnProgress) -> Relinked:
    """Look in the folder for each file that is missing or has changed size, under any name."""
    [folder] = real_paths([folder])
    is_own = folder.is_relative_to(os.path.realpath(site.folder))
    if not is_own:
        refuse_within_footage(site.folder, [folder])
    wanted = _missing(site, on_progress)
    places = [folder, *filter(os.path.isdir, real_paths([site.folder / UNPACKED]))]
    in_use = {Path(each.path) for each in site.recordings}
    paths = [f.path for f in list_files(places, on_progress).videos if f.path not in in_use]
    candidates = _Candidates(paths)
    moves: dict[_File, Path] = {}
    # Names first, so that a file is never taken by its twin of another name.
    for search in (candidates.named_like, candidates.looking_like):
        for done, file in enumerate(wanted):
            progress = Progress("Checking the files", done / len(wanted))
            on_progress(progress)
            same = (path for path in search(file) if _is_same(file, path, on_progress, progress))
            if file not in moves and (path := next(same, None)):
                moves[file] = path
                candidates.taken.add(path)
    _store(site, moves, None if is_own else folder)
    missing = (Skipped(f.path, candidates.why_not(f, folder)) for f in wanted if f not in moves)
    return Relinked(len(moves), sum(not file.sha256 for file in moves), tuple(missing))


class _Candidates:
    def __init__(self, paths: Sequence[Path]) -> None:
        self.taken: set[Path] = set()
        self._paths = paths
        self._by_name = defaultdict(list)
        for path in paths:
            self._by_name[path.name].append(path)

    def named_like(self, file: _File) -> list[Path]:
        """Those whose folders are most like its own come first."""

        def unlikeness(path: Path) -> list[bool]:
            pairs = zip(reversed(path.parts), reversed(file.path.parts), strict=False)
            return [new != old for new, old in pairs]

        return sorted(set(self._by_name.get(file.path.name, ())) - self.taken, key=unlikeness)

    def looking_like(self, file: _File) -> Iterator[Path]:
        yield from (path for path in self._by_size.get(file.size, ()) if path not in self.taken)

    def why_not(self, file: _File, folder: Path) -> str:
        if namesakes := self.named_like(file):
            return f"{namesakes[0]} has its name but not its content. Look for a true copy."
        return f"It is not in {folder}. Look in another folder."

    @cached_property
    def _by_size(self) -> dict[int | None, list[Path]]:
        by_size = defaultdict(list)
        for path in self._paths:
            by_size[_size(path)].append(path)
        return by_size


def _missing(site: Site, on_progress: OnProgress) -> list[_File]:
    with SITE_FILE.existing(site.file) as db:
        rows = db.execute(
            "SELECT path, size, sample, sha256 FROM files "
            "WHERE path IN (SELECT path FROM recordings) ORDER BY rowid"
        ).fetchall()
    missing = []
    for done, (path, size, sample, sha256) in enumerate(rows):
        if done % 200 == 0:
            on_progress(Progress("Looking for missing footage", done / len(rows)))
        if _size(Path(path)) != size:
            missing.append(_File(Path(path), size, sample, sha256))
    return missing


def _size(path: Path) -> int | None:
    try:
        return path.stat().st_size
    except OSError:
        return None


def _is_same(file: _File, path: Path, on_progress: OnProgress, progress: Progress) -> bool:
    try:
        if _size(path) != file.size or file.sample not in (None, sample_file(path, file.size)):
            return False
        return (
            not file.sha256
            or file.sha256 == hash_file(path, lambda _: on_progress(progress)).sha256
        )
    except (OSError, UnreadableFile):
        return False


def _store(site: Site, moves: dict[_File, Path], source: Path | None) -> None:
    """The new folder takes the place of the old for rescans."""
    if not moves:
        return
    old_places = {place for file in moves for place in (file.path, *file.path.parents)}
    gone = [s for s in footage_sources(site) if s in old_places and not os.path.lexists(s)]
    new_paths = {str(file.path): str(path) for file, path in moves.items()}
    with SITE_FILE.writing(site.file) as db:
        rows = db.execute("SELECT id, path FROM recordings").fetchall()
        db.conn.executemany(
            "UPDATE recordings SET path = ? WHERE id = ?",
            [(new_paths[path], id_) for id_, path in rows if path in new_paths],
        )
        db.conn.executemany(
            "UPDATE OR REPLACE files SET path = ?2 WHERE path = ?1", new_paths.items()
        )
        for old in map(str, gone):
            db.execute("DELETE FROM sources WHERE path = ?", [old])
            db.execute("DELETE FROM left_out WHERE path = ?", [old])
        if source:
            db.execute("INSERT OR IGNORE INTO sources VALUES (?)", [str(source)])
