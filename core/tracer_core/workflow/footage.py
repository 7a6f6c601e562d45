"""Adding footage to a site, finding it again, and fingerprinting it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tracer_core.footage.header import thumbnail
from tracer_core.footage.written_times import WrittenTime, find_stamp
from tracer_core.index.erasing import erase
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Image
from tracer_core.model.progress import OnProgress
from tracer_core.model.recording import Recording, Span
from tracer_core.model.tracks import Scope
from tracer_core.model.vision import Vision
from tracer_core.site.create import ImportReport
from tracer_core.site.editing.recordings import write_corrections, write_labels
from tracer_core.site.hashes import hash_remaining
from tracer_core.site.importing.additions import draft_addition, save_addition
from tracer_core.site.importing.draft import Draft
from tracer_core.site.importing.entry import Entry
from tracer_core.site.importing.measuring import measure_remaining
from tracer_core.site.importing.relinking import Relinked, missing_files, relink
from tracer_core.site.store import Site
from tracer_core.workflow.details import LONGEST_DETAIL, checked_text

__all__ = ["Relinked", "draft_addition", "missing_files", "relink", "save_addition"]

# Wide enough for small lettering, and no wider, since reading takes time by the pixel.
_CLOCK_PICTURE_PX = 1920


@dataclass(frozen=True)
class Corrections:
    """What to say of all the files in one addition. The answers are labels of choices."""

    camera: str | None = None
    start: str | None = None
    timezone: str | None = None
    answer: str | None = None
    exhibit: str | None = None
    supplier: str | None = None
    recorder: str | None = None
    zone_answer: str | None = None


def correct(draft: Draft, entries: Sequence[Entry], corrections: Corrections) -> None:
    """The camera and zone come first, because a start is read in its camera's zone."""
    for change, text in (
        (draft.set_camera, corrections.camera),
        (draft.set_recorder, corrections.recorder),
        (draft.set_zone, corrections.timezone),
        (draft.answer, corrections.answer),
        (draft.answer, corrections.zone_answer),
        (draft.set_start, corrections.start),
        (draft.set_exhibit, corrections.exhibit),
        (draft.set_supplier, corrections.supplier),
    ):
        if entries and text is not None:
            change(entries, text)


def add_footage(
    site: Site,
    paths: Sequence[Path],
    times: Path | None,
    corrections: Corrections,
    on_progress: OnProgress,
) -> ImportReport:
    """Import all that is new and needs no question. With no paths, this is a rescan."""
    if not paths and (corrections.camera or corrections.start):
        raise TracerError("Name the files or folders that this camera or start is for.")
    draft = draft_addition(site, paths, times, on_progress)
    try:
        correct(draft, [entry for entry in draft.entries if not entry.left_out], corrections)
        draft.leave_out_repeats()
        return save_addition(site, draft)
    except BaseException:
        draft.discard()
        raise


def correct_recordings(
    site: Site, ids: Sequence[int], camera: str | None, start: str | None
) -> int:
    """How many change. Hits move with them when their case is next opened."""
    if camera is None and start is None:
        raise TracerError("Give their camera, the start of the first, or both.")
    return write_corrections(site, ids, camera, start, _erase_tracks)


def label_recordings(
    site: Site, ids: Sequence[int], exhibit: str | None, supplier: str | None
) -> int:
    """How many change. A case logs the change, and reports it, when it is next opened."""
    if exhibit is None and supplier is None:
        raise TracerError("Give their exhibit number, their supplier, or both.")
    exhibit = exhibit and checked_text(exhibit, "exhibit number", LONGEST_DETAIL)
    supplier = supplier and checked_text(supplier, "supplier", LONGEST_DETAIL)
    return write_labels(site, ids, exhibit, supplier)


def _erase_tracks(site: Site, recordings: Sequence[Recording]) -> None:
    """A track may run on into a file that no longer follows."""
    for camera in {each.camera for each in recordings} - {each.camera for each in site.uncut}:
        spans = [each.span(site.clocks[camera]) for each in recordings if each.camera == camera]
        span = Span(min(each.start_s for each in spans), max(each.end_s for each in spans))
        erase(site, Scope((camera,), span), plates_only=False)


def finish_footage(site: Site, on_progress: OnProgress) -> list[str]:
    """The slow part of an import, which may be stopped and resumed. Returns what went wrong."""
    problems = hash_remaining(site, on_progress)
    measure_remaining(site, on_progress)
    return problems


def first_picture(path: Path) -> Image:
    return thumbnail(path, _CLOCK_PICTURE_PX)


def read_burnt_in_clock(picture: Image, vision: Vision) -> tuple[WrittenTime, ...]:
    """The ways to read the date and time in a picture, to be confirmed by eye."""
    lines = vision.read_text(picture)
    # The date and the time may have been found as two lines, in either order.
    pairs = (f"{first} {second}" for first in lines for second in lines if first is not second)
    stamps = (find_stamp(text.replace("：", ":")) for text in (*lines, *pairs))  # noqa: RUF001
    return next((stamp.readings for stamp in stamps if stamp and stamp.readings), ())
