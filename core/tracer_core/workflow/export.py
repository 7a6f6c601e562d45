"""Exporting a case: its report, its routes, and pictures and video of them. Each is logged."""

import hashlib
import os
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from tracer_core.case.analyst import analyst_name
from tracer_core.case.versions import versions_by_query
from tracer_core.model.audit import Exported, HashedFile, LookedFor
from tracer_core.model.concerns import concerns_about
from tracer_core.model.errors import TracerError
from tracer_core.model.folders import may_write_in
from tracer_core.model.manifest import MANIFEST_NAME
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.wording import count
from tracer_core.report.choices import Area, Choices, Kind, Masking
from tracer_core.site.camera_ids import CameraIds
from tracer_core.site.hashes import hash_file
from tracer_core.site.sqlite_file import CannotWrite
from tracer_core.workflow.details import (
    checked_details,
    hash_sources,
    require_unchanged,
    set_details,
)
from tracer_core.workflow.export_place import checked_place, whole_or_not_at_all
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.stale import stale_searches

# The report's libraries are slow to load, and the window and every command import this module.
if TYPE_CHECKING:
    from tracer_core.report.facts import CaseFacts

_OF_SIGHTINGS = (Kind.VIDEO, Kind.STILLS, Kind.CLIPS, Kind.BUNDLE)
_UNLOGGED = "The case is read-only, so this report is not in its log. The report says so."


@dataclass(frozen=True)
class Export:
    """`remarks` are what the analyst should know before handing it over."""

    path: Path
    files: tuple[HashedFile, ...]
    remarks: tuple[str, ...]


def export(
    investigation: Investigation,
    out: Path,
    kind: Kind,
    choices: Choices,
    on_progress: OnProgress = ignore_progress,
) -> Export:
    """It is logged before it takes its place.

    Only the masked report of a read-only case, such as an archived one, may go unlogged.
    """
    from tracer_core.report.scenes import Scenes
    from tracer_core.report.writer import Writer

    place = checked_place(investigation, out, kind)
    areas = tuple(_in_view(investigation, area) for area in choices.masking.unmasked)
    details = checked_details(choices.details)
    choices = replace(choices, details=details, masking=replace(choices.masking, unmasked=areas))
    is_masked_report = kind in (Kind.PDF, Kind.HTML) and choices.masking == Masking()
    is_logged = not (is_masked_report and _is_read_only(investigation.path))
    if is_logged:
        with _logging():
            set_details(investigation, details)
    facts = replace(_case_facts(investigation, choices, on_progress), is_logged=is_logged)
    if not facts.vehicles and kind in _OF_SIGHTINGS:
        raise TracerError(
            f"No vehicle has been followed in {investigation.path}. Follow one first."
        )
    footage = nullcontext() if investigation.site_problem else investigation.playback()
    with _logging(), whole_or_not_at_all(place) as draft, footage as playback:
        check = cache(partial(require_unchanged, investigation, on_progress=on_progress))
        scenes = Scenes(facts, playback, check)
        Writer(facts, scenes, on_progress).write(kind, draft)
        files = _hashed(draft, on_progress) + _manifest(draft, kind)
        checked_place(investigation, place, kind)  # a video takes minutes, and a file may have come
        masking = choices.masking.summary if kind.has_pictures else "no pictures"
        queries = tuple(each.trajectory.query.id for each in facts.vehicles)
        if is_logged:
            investigation.case.record(Exported(str(kind), str(place), files, masking, queries))
    return Export(place, files, _remarks(facts, len(scenes.stand_ins)))


def preview(
    investigation: Investigation,
    choices: Choices,
    on_progress: OnProgress = ignore_progress,
) -> bytes:
    """The PDF as it would be, marked as a preview. It is for the screen only."""
    from tracer_core.report.compose import compose
    from tracer_core.report.writer import report_pdf

    facts = _case_facts(investigation, choices, on_progress)
    return report_pdf(compose(facts, on_progress, is_preview=True), facts, on_progress)


def _is_read_only(case: Path) -> bool:
    """SQLite also needs the folder, for its journal."""
    return not (os.access(case, os.W_OK) and may_write_in(case.parent))


@contextmanager
def _logging() -> Iterator[None]:
    try:
        yield
    except CannotWrite as error:
        raise TracerError(
            f"{error} Every export is logged in the case, so nothing was exported. "
            "If the case must stay as it is, export from a copy of it."
        ) from error


def _case_facts(
    investigation: Investigation, choices: Choices, on_progress: OnProgress
) -> "CaseFacts":
    from tracer_core.report.facts import CaseFacts, Vehicle

    case = investigation.case
    hashes = hash_sources(investigation, on_progress)
    on_progress(Progress("Reading the case"))
    trajectories = case.trajectories()
    head = case.log_head()  # read after them, so that it covers all that a running search added
    stale = stale_searches(investigation)
    chosen = [
        each for each in trajectories if each.query.id in (choices.queries or [each.query.id])
    ]
    cited = [recording for recording, _ in case.sources()]
    entries = case.log_entries()

    def vehicle(trajectory: Trajectory) -> Vehicle:
        concerns = concerns_about(trajectory, trajectories, case.map, case.clocks)
        return Vehicle.of(trajectory, case.map, concerns, stale.get(trajectory.query.id, ""))

    return CaseFacts(
        file_name=case.path.name,
        details=choices.details,
        map=case.map,
        vehicles=tuple(map(vehicle, chosen)),
        left_out=len(trajectories) - len(chosen),
        looked_for=tuple(each.value for each in entries if isinstance(each.value, LookedFor)),
        sources={recording.id: recording for recording in cited},
        hashes=hashes,
        clocks=case.clocks,
        footage=investigation.spans,
        versions=versions_by_query(entries),
        log_head=head,
        masking=choices.masking,
        who=analyst_name(),
        when_s=time.time(),
        paths=frozenset([str(case.path), *(each.path for each in (*cited, *case.recordings))]),
        is_logged=True,
    )


def _in_view(investigation: Investigation, area: Area) -> Area:
    """With its camera's id as the site spells it."""
    camera, box = CameraIds(investigation.map.cameras).camera(area.camera), area.box
    frames = [each for each in investigation.case.recordings if each.camera == camera.id]
    if not any(
        0 <= box.x1 < box.x2 <= each.width and 0 <= box.y1 < box.y2 <= each.height
        for each in frames
    ):
        size = (
            f"records {frames[0].width}×{frames[0].height} pixels" if frames else "has no footage"
        )
        raise TracerError(
            f"The area to unmask is not within the frame: camera '{camera.id}' {size}. "
            "Give X1,Y1,X2,Y2 from its top left corner to its bottom right."
        )
    return Area(camera.id, box)


def _hashed(draft: Path, on_progress: OnProgress) -> tuple[HashedFile, ...]:
    files = sorted(draft.iterdir()) if draft.is_dir() else [draft]
    hashes = ((file.name, hash_file(file, on_progress)) for file in files)
    return tuple(HashedFile(name, found.size, found.sha256) for name, found in hashes)


def _manifest(draft: Path, kind: Kind) -> tuple[HashedFile, ...]:
    """Logged beside its bundle, so that the bundle still verifies once it is unpacked."""
    if kind is not Kind.BUNDLE:
        return ()
    with zipfile.ZipFile(draft) as bundle:
        data = bundle.read(MANIFEST_NAME)
    return (HashedFile(MANIFEST_NAME, len(data), hashlib.sha256(data).hexdigest()),)


def _remarks(facts: "CaseFacts", stand_ins: int) -> tuple[str, ...]:
    remarks = (
        (facts.unconfirmed, "Not confirmed, and marked so: {}.", "hit"),
        (
            stand_ins,
            "The footage could not be read for {}: the case’s still stands in.",
            "sighting",
        ),
        (facts.unhashed, "Missing or changed, and so with no SHA-256: {}.", "source file"),
    )
    counted = (text.format(count(number, noun)) for number, text, noun in remarks if number)
    return (*counted, *([] if facts.is_logged else [_UNLOGGED]))
