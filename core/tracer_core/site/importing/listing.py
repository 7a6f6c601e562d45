"""Finding the videos, tables and ZIP exports among what the analyst gives."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.site.importing.entry import Found, Skipped
from tracer_core.site.limits import MAX_FOOTAGE_FILES

# Any other file may be footage, so it is either imported or reported.
_NOT_FOOTAGE = re.compile(
    r"\.(bmp|db|dll|docx?|exe|geojson|gif|html?|idx|inf|ini|jpe?g|json|kml|lnk|log|md5?|pdf|png"
    r"|sha\d*|smi|sqlite|srt|tracer|txt|xls|xml)",
    re.IGNORECASE,
)
_TABLES = (".csv", ".tsv", ".xlsx")
_SYSTEM_NAMES = ("__MACOSX", "$RECYCLE.BIN", "System Volume Information", "lost+found")


@dataclass
class Listing:
    videos: list[Found] = field(default_factory=list)
    archives: list[Found] = field(default_factory=list)
    tables: list[Found] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def add(self, found: Found) -> None:
        suffix = found.path.suffix.lower()
        if not is_text(str(found.path)):
            reason = "Its path has characters that are not valid text. Rename it."
            self.skipped.append(Skipped(found.path, reason))
        elif suffix in _TABLES:
            self.tables.append(found)
        else:
            (self.archives if suffix == ".zip" else self.videos).append(found)
        if len(self.videos) > MAX_FOOTAGE_FILES:
            raise TracerError(
                f"{found.source} brings the footage to over {MAX_FOOTAGE_FILES:,} files, the "
                "limit. Use part of it."
            )

    def add_folder(self, folder: Path, root: Path, source: Path, on_progress: OnProgress) -> None:
        for paths in _walk(folder, self.skipped):
            on_progress(Progress("Looking for videos"))
            for path in paths:
                self.add(Found(path, root, source))


def list_files(sources: Iterable[Path], on_progress: OnProgress) -> Listing:
    """A file that two sources hold is listed once. Videos come in the order of their paths."""
    listing = Listing()
    for source in sources:
        if os.path.isfile(source):  # noqa: PTH113 (Path.is_file raises where access is denied)
            listing.add(Found(source, source.parent, source))
        else:
            listing.add_folder(source, source, source, on_progress)
    listing.videos, listing.archives = _each_once(listing.videos), _each_once(listing.archives)
    return listing


def empty_subfolders(folder: Path) -> list[str]:
    _, names, _ = next(os.walk(folder), ("", [], []))
    named = (name for name in sorted(names) if name.strip() and _is_visible(name) and is_text(name))
    return [name for name in named if not any((folder / name).glob("*"))]


def may_matter(path: PurePath) -> bool:
    return all(map(_is_visible, path.parts)) and not _NOT_FOOTAGE.fullmatch(path.suffix)


def is_text(name: str) -> bool:
    """Python keeps the undecodable bytes of a file name as surrogates, which SQLite refuses."""
    return re.search("[\ud800-\udfff]", name) is None


def _each_once(files: list[Found]) -> list[Found]:
    by_path = {str(found.path): found for found in reversed(files)}
    return [by_path[path] for path in sorted(by_path, key=_as_people_count)]


def _as_people_count(path: str) -> str:
    """clip9 comes before clip10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), path)


def _walk(top: Path, skipped: list[Skipped]) -> Iterator[list[Path]]:
    """The files of each folder in turn. Folders that cannot be read join `skipped`."""

    def report(error: OSError) -> None:
        if Path(error.filename) == top:
            raise TracerError(
                f"Cannot read the footage in {top}: {error.strerror}. Check its path."
            ) from error
        reason = f"This folder cannot be read: {error.strerror}. Check your access to it."
        skipped.append(Skipped(Path(error.filename), reason))

    for name, subfolders, files in os.walk(top, onerror=report, followlinks=True):
        folder = Path(name)
        # A link back to a folder on the way here would never end.
        above = {parent.resolve() for parent in (folder, *folder.parents)} if subfolders else set()
        subfolders[:] = [
            each
            for each in sorted(subfolders)
            if _is_visible(each) and Path(os.path.realpath(folder / each)) not in above
        ]
        yield [folder / file for file in files if may_matter(PurePath(file))]


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name not in _SYSTEM_NAMES
