"""The size and SHA-256 of each recording's file, worked out once and kept in the site."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.recording import Recording
from tracer_core.site.database import SITE_FILE
from tracer_core.site.sqlite_file import CannotWrite
from tracer_core.site.store import Site

_CHUNK_BYTES = 4 * 2**20
_SAMPLE_BYTES = 64 * 2**10
# Each commit waits for the disk, so small files share one. A crash loses no more work than this.
_BYTES_PER_COMMIT = 256 * 2**20


@dataclass(frozen=True)
class FileHash:
    size: int
    sha256: str


class UnreadableFile(TracerError):
    """A recording's file is missing, or is no longer the one that was imported."""


def hash_file(path: Path, on_progress: OnProgress = ignore_progress) -> FileHash:
    """Of the file as it is now."""
    digest, done = hashlib.sha256(), 0
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                on_progress(Progress(f"Fingerprinting {path.name}", done / max(size, done + 1)))
                digest.update(chunk)
                done += len(chunk)
    except OSError as error:
        raise UnreadableFile(
            f"Cannot read {path}: {error.strerror}. Connect its drive, or relink the footage."
        ) from error
    return FileHash(done, digest.hexdigest())


def sample_file(path: Path, size: int) -> str:
    """A digest of both ends: quick, and enough to tell nearly all files of one size apart."""
    with path.open("rb") as file:
        head = file.read(_SAMPLE_BYTES)
        file.seek(max(size - _SAMPLE_BYTES, len(head)))
        return hashlib.sha256(head + file.read(_SAMPLE_BYTES)).hexdigest()


def stored_hashes(site: Site) -> dict[str, FileHash]:
    """By `Recording.path`, for the files hashed so far."""
    with SITE_FILE.existing(site.file) as db:
        rows = db.execute("SELECT path, size, sha256 FROM files WHERE sha256 IS NOT NULL")
        return {path: FileHash(size, sha256) for path, size, sha256 in rows}


def hash_of(
    site: Site, recording: Recording, on_progress: OnProgress = ignore_progress
) -> FileHash:
    """The stored one, or else it is computed and stored."""
    with SITE_FILE.existing(site.file) as db:
        row = db.execute("SELECT size, sample, sha256 FROM files WHERE path = ?", [recording.path])
        size, sample, sha256 = row.fetchone() or (None, None, None)
    if size is not None and sha256:
        return FileHash(size, sha256)
    found = _hash_as_imported(Path(recording.path), size, sample, on_progress)
    with suppress(CannotWrite):  # the site is read-only, and the caller can still keep it
        _store(site, {recording.path: found})
    return found


def hash_remaining(site: Site, on_progress: OnProgress = ignore_progress) -> list[str]:
    """Hash the files that have no hash yet, and say why any could not be. Cancelling keeps all."""
    with SITE_FILE.existing(site.file) as db:
        waiting = db.execute("SELECT path, size, sample FROM files WHERE sha256 IS NULL").fetchall()
    problems: list[str] = []
    unsaved: dict[str, FileHash] = {}
    unsaved_bytes = 0
    try:
        for done, (path, size, sample) in enumerate(waiting):
            progress = Progress("Fingerprinting the footage", done / len(waiting))
            try:
                unsaved[path] = _hash_as_imported(Path(path), size, sample, on_progress, progress)
            except UnreadableFile as error:
                problems.append(str(error))
            unsaved_bytes += size
            if unsaved_bytes >= _BYTES_PER_COMMIT:
                _store(site, unsaved)
                unsaved, unsaved_bytes = {}, 0
    finally:
        _store(site, unsaved)
    return problems


def _hash_as_imported(
    path: Path,
    size: int | None,
    sample: str | None,
    on_progress: OnProgress,
    overall: Progress | None = None,
) -> FileHash:
    """A hash taken after the file was swapped would vouch for the wrong file."""
    found = hash_file(path, lambda progress: on_progress(overall or progress))
    if size not in (None, found.size) or (sample and sample != sample_file(path, found.size)):
        raise UnreadableFile(
            f"{path} has changed since it was imported. Put the original back, or relink the "
            "footage to a true copy."
        )
    return found


def _store(site: Site, hashes: dict[str, FileHash]) -> None:
    if hashes:
        with SITE_FILE.writing(site.file) as db:
            db.conn.executemany(
                "INSERT INTO files (path, size, sha256) VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET sha256 = coalesce(sha256, excluded.sha256)",
                [(path, found.size, found.sha256) for path, found in hashes.items()],
            )
