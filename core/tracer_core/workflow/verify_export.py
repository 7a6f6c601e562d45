"""Checking an export against its case's log, and a bundle against its manifest."""

import hashlib
import zipfile
import zlib
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import FileIO
from pathlib import Path
from typing import IO

from tracer_core.model.audit import Exported
from tracer_core.model.manifest import MANIFEST_NAME, Manifest
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.verification import Finding, Result
from tracer_core.model.wording import count
from tracer_core.site.hashes import hash_file

_LARGEST_MANIFEST_BYTES = 16 * 2**20
_CHUNK_BYTES = 4 * 2**20
# RuntimeError is zipfile's for a member that is encrypted or packed in a way it does not know.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_NOT_LOGGED = "The case logs no export with this SHA-256: it was altered, or is from another case."

Member = tuple[str, Callable[[], IO[bytes]]]


def check_export(
    path: Path, exports: Sequence[Exported], heads: Container[str], on_progress: OnProgress
) -> list[Finding]:
    """A bundle, packed or unpacked, or any other file or folder that the case exported."""
    logged = {file.sha256 for export in exports for file in export.files}
    findings = []
    if not path.is_dir():
        findings.append(_against_log(path, hash_file(path, on_progress).sha256, logged))
        if not zipfile.is_zipfile(path):
            return findings
    try:
        with _members(path) as members:
            hashes = [(name, _sha256(name, opener, on_progress)) for name, opener in members]
            manifest = _manifest(dict(members))
    except _UNREADABLE as error:
        return [*findings, Finding(f"Bundle {path}", Result.CHANGED, f"Unreadable ({error}).")]
    if manifest is None:
        if findings or not hashes:
            return [*findings, Finding(f"Bundle {path}", Result.CHANGED, f"No {MANIFEST_NAME}.")]
        return [_against_log(path / name, sha256, logged) for name, sha256 in hashes]
    if not findings and dict(hashes)[MANIFEST_NAME] not in logged:
        text = (
            "The case logs the hash of the ZIP file. Check that, to show the manifest is its own."
        )
        findings.append(Finding(f"Bundle file {MANIFEST_NAME}", Result.NOT_CHECKED, text))
    return findings + list(_against_manifest(manifest, hashes, heads))


def _against_log(path: Path, sha256: str | None, logged: Container[str | None]) -> Finding:
    if sha256 in logged:
        return Finding(f"Export {path}", Result.UNCHANGED, "The case logs this very file.")
    return Finding(f"Export {path}", Result.CHANGED, _NOT_LOGGED)


def _against_manifest(
    manifest: Manifest, hashes: list[tuple[str, str | None]], heads: Container[str]
) -> Iterator[Finding]:
    changes = dict.fromkeys(sorted(manifest.files.keys() - dict(hashes).keys()), "It was removed.")
    for name, sha256 in hashes:
        if name not in manifest.files and name != MANIFEST_NAME:
            changes[name] = "It was added: the manifest does not list it."
        elif manifest.files.get(name, sha256) != sha256:
            changes[name] = "It does not match its SHA-256 in the manifest."
    for name, change in changes.items():
        yield Finding(f"Bundle file {name}", Result.CHANGED, change)
    if manifest.log_head not in heads:
        text = (
            "Its head is not in this log, which was rewritten or cut short, or is another case's."
        )
        yield Finding("Bundle", Result.CHANGED, text)
    elif not changes:
        text = f"Its manifest matches its {count(len(manifest.files), 'file')} and this log."
        yield Finding("Bundle", Result.UNCHANGED, text)


@contextmanager
def _members(path: Path) -> Iterator[list[Member]]:
    """Only what is there is opened, never a path that a manifest names."""
    if path.is_dir():
        files = sorted(each for each in path.rglob("*") if each.is_file())
        yield [(each.relative_to(path).as_posix(), partial(FileIO, each)) for each in files]
    else:
        with zipfile.ZipFile(path) as bundle:
            packed = (each for each in bundle.infolist() if not each.is_dir())
            yield [(each.filename, partial(bundle.open, each)) for each in packed]


def _manifest(members: dict[str, Callable[[], IO[bytes]]]) -> Manifest | None:
    if MANIFEST_NAME not in members:
        return None
    with members[MANIFEST_NAME]() as file:
        return Manifest.decode(file.read(_LARGEST_MANIFEST_BYTES))


def _sha256(name: str, opener: Callable[[], IO[bytes]], on_progress: OnProgress) -> str | None:
    """None for a member that cannot be read to its end."""
    digest = hashlib.sha256()
    try:
        with opener() as file:
            while chunk := file.read(_CHUNK_BYTES):
                on_progress(Progress(f"Checking {name}"))
                digest.update(chunk)
    except _UNREADABLE:
        return None
    return digest.hexdigest()
