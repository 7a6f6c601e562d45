"""Copying the recordings that a case's hits come from, before their recorder overwrites them."""

import os
from dataclasses import dataclass
from pathlib import Path

from tracer_core.model.audit import HashedFile, OriginalsCopied
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.route import waypoints_of
from tracer_core.model.wording import count
from tracer_core.site.hashes import hash_file
from tracer_core.workflow.details import hash_sources
from tracer_core.workflow.export_place import (
    require_clear_of_evidence,
    whole_or_not_at_all,
    writing_to,
)
from tracer_core.workflow.investigation import Investigation

_CHUNK_BYTES = 4 * 2**20


@dataclass(frozen=True)
class Originals:
    """`files` are in `folder` and match their hashes. `problems` say why others are not."""

    folder: Path
    files: tuple[HashedFile, ...]
    problems: tuple[str, ...]

    @property
    def summary(self) -> str:
        return f"{self.folder} holds checked copies of {count(len(self.files), 'original')}."


def copy_originals(
    investigation: Investigation, on_progress: OnProgress = ignore_progress
) -> Originals:
    """Into a folder beside the case. Copies already there are checked, and never replaced."""
    site, case = investigation.site, investigation.path
    folder = case.parent.resolve() / f"{case.stem} originals"
    require_clear_of_evidence(investigation, folder.resolve())
    hashes, cited = hash_sources(investigation, on_progress), _cited(investigation)
    if not cited:
        raise TracerError(f"No vehicle has been followed in {case}, so it cites no footage yet.")
    copied, problems = [], []
    try:
        for id_ in sorted(cited):
            try:
                source = Path(site.recording(id_).path)
                copied.append(_copy(source, folder, hashes.get(id_), on_progress))
            except TracerError as error:
                problems.append(str(error))
    finally:
        if copied:
            investigation.case.record(OriginalsCopied(str(folder), tuple(dict.fromkeys(copied))))
    return Originals(folder, tuple(dict.fromkeys(copied)), tuple(problems))


def _cited(investigation: Investigation) -> set[int]:
    """Every recording that a hit was followed through, the rejected included."""
    waypoints = (each for found in investigation.trajectories() for each in waypoints_of(found))
    return {seen.moment.recording for each in waypoints for seen in (each.sighting, *each.path)}


def _copy(
    source: Path, folder: Path, expected: HashedFile | None, on_progress: OnProgress
) -> HashedFile:
    if expected is None:
        raise TracerError(f"{source} is missing or has changed since it was imported.")
    # Recorders reuse file names, across cameras too, and a file's name may hold its start time.
    place = folder / expected.sha256[:12] / source.name
    with writing_to(place):
        if place.exists():
            if hash_file(place, on_progress).sha256 != expected.sha256:
                raise TracerError(f"The copy {place} has changed. Move it away, and copy again.")
        else:
            place.parent.mkdir(parents=True, exist_ok=True)
            _copy_checked(source, place, expected, on_progress)
    return HashedFile(place.relative_to(folder).as_posix(), expected.size, expected.sha256)


def _copy_checked(source: Path, place: Path, expected: HashedFile, on_progress: OnProgress) -> None:
    if not source.is_file():
        raise TracerError(f"{source} is missing. Connect its drive, or relink the footage.")
    with whole_or_not_at_all(place) as draft:
        with source.open("rb") as original, draft.open("wb") as copy:
            while chunk := original.read(_CHUNK_BYTES):
                share = min(copy.tell() / max(expected.size, 1), 1)
                on_progress(Progress(f"Copying {source.name}", share))
                copy.write(chunk)
        if hash_file(draft, on_progress).sha256 != expected.sha256:
            raise TracerError(
                f"{source} no longer matches the case’s SHA-256, so it is not copied."
            )
        status = source.stat()
        os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
