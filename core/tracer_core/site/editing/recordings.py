"""Giving imported recordings another camera, start, exhibit number or supplier."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tracer_core.model.errors import TracerError
from tracer_core.model.recording import Recording
from tracer_core.model.times import parse_time
from tracer_core.site.clocks import reread_s
from tracer_core.site.database import FILE_NAME, SITE_FILE
from tracer_core.site.rows import write_rows
from tracer_core.site.store import Site

_TYPED = "typed after the import"


def write_corrections(
    opened: Site,
    ids: Sequence[int],
    camera: str | None,
    start: str | None,
    before_commit: Callable[[Site, Sequence[Recording]], None],
) -> int:
    """How many recordings change. `before_commit` gets them and the site as they still are.

    `start` is what the recorder's clock showed as the earliest began. The others move with it.
    """
    with SITE_FILE.writing(opened.folder / FILE_NAME) as db:
        site = Site.open(opened.folder)
        old = sorted({site.recording(id_) for id_ in ids}, key=lambda each: each.recorder_start_s)
        new = old if camera is None else [_given_to(site, each, camera) for each in old]
        if start is not None:
            new = _restarted(site, new, start)
        changed = [each for each in new if each != site.recording(each.id)]
        write_rows(db, Recording, changed)
        before_commit(site, [site.recording(each.id) for each in changed])
    return len(changed)


def write_labels(
    opened: Site, ids: Sequence[int], exhibit: str | None, supplier: str | None
) -> int:
    """How many recordings change. The panes of a split screen share their file's."""
    with SITE_FILE.writing(opened.folder / FILE_NAME) as db:
        site = Site.open(opened.folder)
        paths = {site.recording(id_).path for id_ in ids}
        labelled = (
            replace(
                each,
                exhibit=each.exhibit if exhibit is None else exhibit,
                supplier=each.supplier if supplier is None else supplier,
            )
            for each in (*site.recordings, *site.uncut)
            if each.path in paths
        )
        changed = [each for each in labelled if each != site.recording(each.id)]
        write_rows(db, Recording, changed)
    return len(changed)


def recorder_zone(site: Site, camera: str) -> str:
    return site.clocks[camera].zone(site.map.timezone)


def _given_to(site: Site, recording: Recording, written: str) -> Recording:
    """It keeps the digits of its start, which that camera's clock then times."""
    camera = site.camera(written).id
    if recording.pane and camera != recording.camera:
        raise TracerError(
            f"Recording {recording.id} is one pane of a split screen. To give that pane to "
            f"'{camera}', merge the two cameras."
        )
    clocks = site.clocks[recording.camera], site.clocks[camera]
    start_s = reread_s(site, recording.recorder_start_s, *clocks)
    return replace(recording, camera=camera, recorder_start_s=start_s)


def _restarted(site: Site, recordings: list[Recording], start: str) -> list[Recording]:
    """The other panes of a split screen's file move too."""
    first = recordings[0]
    shift_s = parse_time(start, recorder_zone(site, first.camera)) - first.recorder_start_s
    if not shift_s:
        return recordings
    screens = {each.path for each in recordings if each.pane}
    panes = (each for each in (*site.recordings, *site.uncut) if each.path in screens)
    return [
        replace(each, recorder_start_s=each.recorder_start_s + shift_s, start_source=_TYPED)
        for each in {each.id: each for each in (*panes, *recordings)}.values()
    ]
