"""Unpacking ZIP exports into the site's folder, and nowhere else."""

import lzma
import re
import shutil
import stat
import zlib
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.site.hashes import sample_file
from tracer_core.site.importing.entry import Found, Skipped
from tracer_core.site.importing.listing import Listing, may_matter
from tracer_core.site.limits import MAX_FOOTAGE_FILES, MAX_UNPACKED_GB, MAX_ZIP_RATIO
from tracer_core.site.unpacked import DIGEST_LENGTH, UNPACKED

_CHUNK_BYTES = 4 * 2**20
_SPARE_BYTES = 500 * 10**6  # left free for the site and the case
_SMALL_BYTES = 100 * 10**6  # too little to harm, however well it packs
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.I
)
_DAMAGE = (BadZipFile, EOFError, NotImplementedError, UnicodeError, zlib.error, lzma.LZMAError)
_BY_HAND = "Unpack it with another program, and add the folder."


def unpack_all(
    listing: Listing, site_folder: Path, made: list[Path], on_progress: OnProgress
) -> None:
    """What the archives hold joins the listing, and each folder made for one joins `made`."""
    archives, listing.archives = listing.archives, []
    for archive in archives:
        try:
            folder, root = _unpack(archive, site_folder / UNPACKED, made, listing, on_progress)
            listing.add_folder(folder, root, archive.source, on_progress)
        except TracerError as error:
            listing.skipped.append(Skipped(archive.path, str(error)))
    reason = f"It is a ZIP within a ZIP. {_BY_HAND}"
    listing.skipped += [Skipped(inner.path, reason) for inner in listing.archives]


def _unpack(
    archive: Found, unpacked: Path, made: list[Path], listing: Listing, on_progress: OnProgress
) -> tuple[Path, Path]:
    """Its folder and that one's root. They repeat the names above it, which may tell the camera."""
    try:
        top = unpacked / sample_file(archive.path, archive.path.stat().st_size)[:DIGEST_LENGTH]
        root = top / archive.root.name
        folder = root / archive.path.relative_to(archive.root).with_suffix("")
        if not folder.exists():
            made.append(folder if top.exists() else top)
            listing.skipped += _extract(archive.path, folder, on_progress)
    except _DAMAGE as error:
        raise TracerError("It is damaged or is not a ZIP. Ask for it again.") from error
    except OSError as error:
        raise TracerError(f"It cannot be unpacked: {error.strerror}. {_BY_HAND}") from error
    return folder, folder if archive.source == archive.path else root


def _extract(path: Path, folder: Path, on_progress: OnProgress) -> list[Skipped]:
    """The folder appears only when whole, so a rescan can trust one that is there."""
    partial, skipped = folder.with_name(f".{folder.name}.part"), []
    shutil.rmtree(partial, ignore_errors=True)
    with ZipFile(path) as archive:
        members = [each for each in archive.infolist() if not each.is_dir()]
        partial.mkdir(parents=True)
        try:
            total = _room_needed(members, path, partial)
            done = 0
            for member in members:
                progress = Progress(f"Unpacking {path.name}", done / max(total, 1))
                if problem := _extract_member(archive, member, partial, on_progress, progress):
                    skipped.append(Skipped(Path(f"{path}/{member.filename}"), problem))
                done += member.file_size
            partial.rename(folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    return skipped


def _room_needed(members: list[ZipInfo], path: Path, folder: Path) -> int:
    """zipfile never yields more of a member than its stated size, so the sum is a true bound."""
    total = sum(member.file_size for member in members)
    if any(member.flag_bits & 1 for member in members):
        raise TracerError(f"It needs a password. {_BY_HAND}")
    if len(members) > MAX_FOOTAGE_FILES or total > MAX_UNPACKED_GB * 10**9:
        raise TracerError(
            f"It holds over {MAX_FOOTAGE_FILES:,} files or {MAX_UNPACKED_GB:,} GB, the limit. "
            "Ask for it in parts."
        )
    if total > max(_SMALL_BYTES, MAX_ZIP_RATIO * path.stat().st_size):
        raise TracerError(
            f"It would unpack to over {MAX_ZIP_RATIO} times its size, which video never does. "
            "Ask for it again."
        )
    free = shutil.disk_usage(folder).free
    if total + _SPARE_BYTES > free:
        raise TracerError(
            f"Unpacking it needs {(total + _SPARE_BYTES) / 1e9:.1f} GB, and the site's drive has "
            f"{free / 1e9:.1f} GB free. Make room, or keep the case on another drive."
        )
    return total


def _extract_member(
    archive: ZipFile, member: ZipInfo, folder: Path, on_progress: OnProgress, progress: Progress
) -> str:
    """Why it was not unpacked, if that is worth telling."""
    name = PurePosixPath(member.filename.replace("\\", "/"))
    if name.is_absolute() or ".." in name.parts or stat.S_ISLNK(member.external_attr >> 16):
        return "It points outside its ZIP, so it was not unpacked. Ask for the export again."
    if not may_matter(name):
        return ""
    target = folder.joinpath(*(_NOT_ON_WINDOWS.sub("_", part) for part in name.parts))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        copy = target.open("xb")
    except (FileExistsError, NotADirectoryError):
        return f"Another file in its ZIP has the same name. {_BY_HAND}"
    try:
        with copy, archive.open(member) as packed:
            while chunk := packed.read(_CHUNK_BYTES):
                on_progress(progress)
                copy.write(chunk)
    except _DAMAGE:
        target.unlink()
        return f"It is damaged, or packed in a way that Tracer does not read. {_BY_HAND}"
    return ""
