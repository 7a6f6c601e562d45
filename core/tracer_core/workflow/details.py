"""What a case says about itself and its sources: its details, and the hashes of its footage."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from tracer_core.model.audit import CaseDetails, HashedFile, SourcesHashed
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, ignore_progress
from tracer_core.site.hashes import UnreadableFile, hash_file, hash_of
from tracer_core.site.sqlite_file import CannotWrite

if TYPE_CHECKING:
    from tracer_core.workflow.investigation import Investigation

LONGEST_DETAIL = 2_000


def set_details(investigation: "Investigation", details: CaseDetails) -> CaseDetails:
    """Logs nothing where nothing changed. Returns them as stored."""
    details = checked_details(details)
    if details != investigation.case.details():
        investigation.case.record(details)
    return details


def checked_details(details: CaseDetails) -> CaseDetails:
    return CaseDetails(
        **{name: checked_text(text, name, LONGEST_DETAIL) for name, text in asdict(details).items()}
    )


def hash_sources(
    investigation: "Investigation", on_progress: OnProgress = ignore_progress
) -> dict[int, HashedFile]:
    """The hash of each cited recording by its id, kept in the case if that can be written.

    No file is hashed twice, and one taken at import is preferred. A recording has none if, before
    it was ever hashed, its file went missing or changed. Cancelling keeps what is done.
    """
    case = investigation.case
    known = case.source_hashes()
    if investigation.site_problem:
        return known
    new: dict[int, HashedFile] = {}
    try:
        for recording, _ in case.sources():
            if recording.id not in known:
                with suppress(UnreadableFile, CannotWrite):
                    found = hash_of(investigation.site, recording, on_progress)
                    name = Path(recording.path).name
                    new[recording.id] = HashedFile(name, found.size, found.sha256)
    finally:
        if new:
            with suppress(CannotWrite):
                case.record(SourcesHashed(new))
    return new | known


def require_unchanged(
    investigation: "Investigation", recording_id: int, on_progress: OnProgress = ignore_progress
) -> None:
    """Reads the whole file. The case's hash of it counts, and else the site's."""
    site = investigation.site
    recording = site.recording(recording_id)
    known = investigation.case.source_hashes().get(recording_id)
    expected = (known or hash_of(site, recording, on_progress)).sha256
    if hash_file(Path(recording.path), on_progress).sha256 != expected:
        raise TracerError(
            f"{recording.path} no longer matches its recorded SHA-256, so nothing is exported "
            "from it. Put the original back, or relink the footage to a true copy."
        )


def checked_text(text: str, noun: str, longest: int) -> str:
    """Without the white space around it."""
    if len(text) > longest:
        raise TracerError(
            f"The {noun} has {len(text):,} characters, over the limit of {longest:,}. Shorten it."
        )
    return text.strip().encode(errors="replace").decode()  # a terminal may send any bytes
