"""Checking that a case's log, its sources and an export are as they were. Nothing is written."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from tracer_core.case.check import LogCheck, check_log
from tracer_core.case.store import Case
from tracer_core.model.audit import Exported, HashedFile, OriginalsCopied
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.verification import Finding, Result, Verification
from tracer_core.model.wording import count
from tracer_core.site.hashes import FileHash, UnreadableFile, hash_file, stored_hashes
from tracer_core.workflow.verify_export import check_export

Expected = tuple[str, Path, HashedFile | FileHash | None]


def verify_case(
    path: Path,
    export: Path | None = None,
    head: str | None = None,
    on_progress: OnProgress = ignore_progress,
) -> Verification:
    """`head` is one printed in a report, or its first 16 or more digits."""
    head = None if head is None else head_digits(head)
    for each in filter(None, (path, export)):
        if not os.path.exists(each):  # noqa: PTH110 (Path.exists raises if access is denied)
            raise TracerError(f"There is nothing at {each}. Check the path.")
    log = check_log(path.absolute(), on_progress)
    findings = [Finding("Log", Result.CHANGED, change) for change in log.changes]
    findings = findings or [Finding("Log", Result.UNCHANGED, f"Whole, up to entry {log.last:,}.")]
    if head:
        findings.append(_head(log, head))
    exports: list[Exported] = []
    try:
        case = Case(path)
        logged = [entry.value for entry in case.log_entries()]
        exports = [each for each in logged if isinstance(each, Exported)]
        copies = [each for each in logged if isinstance(each, OriginalsCopied)]
        expected = list(dict.fromkeys([*_sources(case), *_copies(case, copies)]))
    except TracerError as error:
        findings.append(Finding("Sources", Result.NOT_CHECKED, str(error)))
    else:
        findings += _files(expected, on_progress)
    if export:
        findings += check_export(export, exports, log.numbers, on_progress)
    return Verification(log.head, tuple(findings))


def head_digits(head: str) -> str:
    digits = "".join(head.split()).lower()
    if not re.fullmatch("[0-9a-f]{16,64}", digits):
        raise TracerError(
            "That is not the head of a log. Give the 64 digits and letters that a report prints, "
            "or at least the first 16."
        )
    return digits


def _head(log: LogCheck, head: str) -> Finding:
    number = next((n for hash_, n in log.numbers.items() if hash_.startswith(head)), None)
    if number is None:
        text = "It is not in this log. The log was rewritten or cut short, or is another case's."
        return Finding("Head", Result.CHANGED, text)
    if log.changes:
        return Finding("Head", Result.NOT_CHECKED, f"It is entry {number}'s, in a changed log.")
    text = f"It covers entries 1 to {number:,}; {log.last - number:,} were added since."
    return Finding("Head", Result.UNCHANGED, text)


def _sources(case: Case) -> Iterator[Expected]:
    """Where the site has each now. The case's hash counts, and else the one taken at import."""
    paths: dict[int, str] = {}
    at_import: dict[str, FileHash] = {}
    with suppress(TracerError):
        site = case.open_site()
        paths, at_import = {each.id: each.path for each in site.recordings}, stored_hashes(site)
    hashes = case.source_hashes()
    for recording, _ in case.sources():
        path = paths.get(recording.id, recording.path)
        yield "Source", Path(path), hashes.get(recording.id) or at_import.get(path)


def _copies(case: Case, copies: list[OriginalsCopied]) -> Iterator[Expected]:
    for each in copies:
        beside = case.path.parent / PureWindowsPath(each.folder).name  # they move with the case
        folder = beside if os.path.isdir(beside) else Path(each.folder)  # noqa: PTH112
        yield from (("Copy", folder / file.name, file) for file in each.files)


def _files(expected: list[Expected], on_progress: OnProgress) -> Iterator[Finding]:
    for done, (noun, path, known) in enumerate(expected):

        def report(progress: Progress, done: int = done, name: str = path.name) -> None:
            share = (done + (progress.share or 0)) / len(expected)
            on_progress(Progress(f"Checking {name}", share))

        yield Finding(f"{noun} {path}", *_compared(path, known, report))


def _compared(
    path: Path, known: HashedFile | FileHash | None, on_progress: OnProgress
) -> tuple[Result, str]:
    if not os.path.isfile(path):  # noqa: PTH113
        return Result.NOT_CHECKED, "It is missing. Connect its drive, or relink the footage."
    if known is None:
        return Result.NOT_CHECKED, "No SHA-256 was recorded for it, so there is none to compare."
    try:
        found = hash_file(path, on_progress)
    except UnreadableFile as error:
        return Result.NOT_CHECKED, str(error)
    if (found.size, found.sha256) == (known.size, known.sha256):
        return Result.UNCHANGED, f"SHA-256 {found.sha256}"
    return Result.CHANGED, (
        f"It had {count(known.size, 'byte')} with SHA-256 {known.sha256}, and has "
        f"{count(found.size, 'byte')} with {found.sha256}."
    )
