"""Where an export may go, and putting it there whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tracer_core.model.audit import Exported
from tracer_core.model.errors import TracerError
from tracer_core.report.choices import Kind
from tracer_core.site.database import FILE_NAME
from tracer_core.site.hashes import hash_file
from tracer_core.site.importing.ledger import footage_sources
from tracer_core.site.store import Site
from tracer_core.workflow.investigation import Investigation

_SQLITE = b"SQLite format 3\0"  # how every case and site begins
# Footage and a site's tables never come as these, as they may as video, CSV, KML or an archive.
_REPLACED_FREELY = (Kind.PDF, Kind.HTML)


def checked_place(investigation: Investigation, out: Path, kind: Kind) -> Path:
    """`out` with its folder's links followed. Files are compared by identity, never by name."""
    with writing_to(out):
        out = Path(os.path.abspath(out)) if out.name in ("", "..") else out  # noqa: PTH100
        place = out.parent.resolve() / out.name
        if not place.parent.is_dir():
            raise TracerError(f"There is no folder {out.parent}. Create it, or choose another.")
        require_clear_of_evidence(investigation, place)
        if place.is_symlink():
            raise TracerError(f"{out} is a link to another file. Choose another name.")
        if place.exists() and (reason := _why_kept(investigation, place, kind)):
            raise TracerError(
                f"{out} {reason}, so Tracer will not replace it. Choose another name."
            )
    return place


def require_clear_of_evidence(investigation: Investigation, place: Path) -> None:
    above = [folder for folder in (place, *place.parents) if os.path.isdir(folder)]  # noqa: PTH112
    footage = {_identity(folder) for folder in _footage_folders(investigation)}
    for folder in above:
        if _identity(folder) in footage:
            raise TracerError(
                f"{folder} holds footage, which Tracer leaves as it is. Choose a folder outside it."
            )
        if os.path.isfile(folder / FILE_NAME):  # noqa: PTH113 (Path.is_file may raise)
            raise TracerError(f"{folder} is a site’s own folder. Choose a folder outside it.")


@contextmanager
def whole_or_not_at_all(place: Path) -> Iterator[Path]:
    """A path to write a file or folder at. It takes its place only if the block ends well."""
    # Not by tempfile: on Windows, what is moved out of its folders stays private to one account.
    draft = place.parent / f".tracer-{uuid.uuid4().hex}" / place.name
    try:
        with writing_to(place):
            draft.parent.mkdir()
            yield draft
            for file in filter(Path.is_file, draft.parent.rglob("*")):
                with file.open("rb+") as written:
                    os.fsync(written)
            if draft.is_dir() and place.is_dir():
                place.rmdir()  # an empty one, which Windows would not replace
            draft.replace(place)
    finally:
        shutil.rmtree(draft.parent, ignore_errors=True)


@contextmanager
def writing_to(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TracerError(
            f"Cannot write {place}: {error.strerror or error}. Check that the drive has room, that "
            "you may write there, and that no other program has the file open."
        ) from error


def _why_kept(investigation: Investigation, place: Path, kind: Kind) -> str | None:
    if not kind.suffix:
        return None if place.is_dir() and not any(place.iterdir()) else "already holds something"
    if not place.is_file():
        return "is not an ordinary file"
    with place.open("rb") as file:
        start = file.read(len(_SQLITE))
    if start == _SQLITE:
        return "is a case or a site’s file"
    if _identity(place) in map(_identity, map(Path, _footage_files(investigation))):
        return "is footage"
    if not start or kind in _REPLACED_FREELY or _was_exported(investigation, place):
        return None
    return "exists and is not an export of this case"


def _was_exported(investigation: Investigation, file: Path) -> bool:
    logged = (entry.value for entry in investigation.case.log_entries())
    exported = [each for value in logged if isinstance(value, Exported) for each in value.files]
    hashes = {each.sha256 for each in exported if each.size == file.stat().st_size}
    return bool(hashes) and hash_file(file).sha256 in hashes


def _site(investigation: Investigation) -> Site | None:
    return None if investigation.site_problem else investigation.site


def _footage_files(investigation: Investigation) -> set[str]:
    """As text: making a city's worth of paths takes seconds."""
    site = _site(investigation)
    recordings = (*investigation.case.recordings, *(site.recordings if site else ()))
    return {each.path for each in recordings}


def _footage_folders(investigation: Investigation) -> set[Path]:
    """Those that were imported, and those that hold a recording."""
    site = _site(investigation)
    imported = footage_sources(site) if site else ()
    return {*imported, *map(Path, set(map(os.path.dirname, _footage_files(investigation))))}


def _identity(path: Path) -> tuple[int, int] | Path:
    """The same for every name of one file. Some network drives do not number their files."""
    try:
        status = path.stat()
    except OSError:
        return path
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
