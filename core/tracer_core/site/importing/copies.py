"""Recognising files that add nothing: copies, and a recorder's second, smaller picture."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tracer_core.footage.names import FileName, without_copy_marks
from tracer_core.model.recording import Recording
from tracer_core.site.importing.entry import Entry


@dataclass(frozen=True)
class Held:
    """A recording that the site has, with its file's size and sample."""

    recording: Recording
    size: int
    sample: str


def leave_out_copied_folders(entries: Sequence[Entry]) -> dict[Entry, Entry]:
    """Each copy's original. Without this, a folder and its ZIP would make each camera twice."""
    originals: dict[object, Entry] = {}
    copies = {}
    for entry in sorted(entries, key=_originals_first):
        key = entry.video.size, entry.video.sample, _filed_as(entry.path, entry.video.name)
        if (original := originals.setdefault(key, entry)) is not entry:
            entry.left_out = f"It is a copy of {original.path}."
            copies[entry] = original
    return copies


def leave_out_copies(entries: Sequence[Entry], held: Iterable[Held]) -> None:
    """The same bytes, for the same camera and start."""
    reasons: dict[object, str] = {
        (each.size, each.sample, each.recording.camera, each.recording.recorder_start_s): (
            f"The site has it as {each.recording.path}. If that has moved, relink the footage."
        )
        for each in held
    }
    for entry in sorted((each for each in entries if each.is_ready), key=_originals_first):
        key = entry.video.size, entry.video.sample, entry.camera, entry.start_s
        entry.left_out = reasons.get(key, "")
        reasons.setdefault(key, f"It is a copy of {entry.path}.")


def leave_out_substreams(entries: Sequence[Entry]) -> None:
    """Only where the full picture has all of the same time, give or take a keyframe."""
    full = defaultdict(list)
    for entry in entries:
        if entry.start_s is not None and entry.is_ready and not entry.video.name.substream:
            full[entry.camera, round(entry.start_s)].append(entry)
    for entry in entries:
        if entry.start_s is not None and entry.is_ready and entry.video.name.substream:
            for second in range(round(entry.start_s) - 2, round(entry.start_s) + 3):
                for other in full.get((entry.camera, second), ()):
                    if other.duration_s > entry.duration_s - 4:
                        entry.left_out = (
                            f"It is a smaller picture of the same time as {other.path}."
                        )


def _filed_as(path: Path, name: FileName) -> tuple[object, ...]:
    folder = without_copy_marks(name.place[-1]) if name.place else ""
    return folder, without_copy_marks(path.stem), name.label, name.starts


def _originals_first(entry: Entry) -> int:
    return len(str(entry.path))
