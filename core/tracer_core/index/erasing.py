"""Deleting from the index, for every set of models, so that nothing stays behind in the file."""

import shutil
from dataclasses import replace

from tracer_core.index.catalogue import Catalogue
from tracer_core.index.database import DERIVED_FOLDER, FILE_NAME, INDEX_FILE
from tracer_core.index.sections import SLIVER_S, Section, Timetable, without
from tracer_core.model.errors import TracerError
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Scope, Track
from tracer_core.site.store import Site

_SLACK_S = 3600.0  # a recording's length is an estimate until the whole file has been read


def erase(site: Site, scope: Scope, plates_only: bool) -> int:
    """How many tracks, or plates, were deleted. A track that reaches beyond the scope is cut."""
    file, timetable = site.folder / FILE_NAME, Timetable(site)
    sections = _all_sections(timetable, scope)
    if not file.exists():
        return 0
    deleted = 0
    with INDEX_FILE.writing(file) as db:
        db.execute("PRAGMA secure_delete = ON")
        for (id_,) in db.execute("SELECT id FROM catalogues").fetchall():
            catalogue = Catalogue(db, id_, timetable)
            if plates_only:
                deleted += catalogue.delete_plates(catalogue.ids_in(sections))
            else:
                deleted += _erase_tracks(catalogue, sections, scope)
        db.execute("UPDATE catalogues SET deletions = deletions + 1")
        _drop_derived(site)
    with INDEX_FILE.existing(file) as db:
        db.vacuum()  # free pages still hold the earlier forms of tracks that grew
    return deleted


def _erase_tracks(catalogue: Catalogue, sections: list[Section], scope: Scope) -> int:
    span, ids = scope.span, catalogue.ids_in(sections)
    crossing = {
        id_
        for edge_s in (span.start_s, span.end_s)
        for id_ in catalogue.ids_in(
            catalogue.timetable.sections(replace(scope, span=Span(edge_s - 1, edge_s + 1)))
        )
    }
    cut = catalogue.read([id_ for id_ in ids if id_ in crossing])
    catalogue.delete(ids)
    for track in cut:
        for rest in _outside(track, span):
            catalogue.insert(rest)
    recordings = {section.recording for section in sections}
    left = without(catalogue.sections(recordings), sections)
    catalogue.unmark(recordings)
    catalogue.mark(left)
    return len(ids)


def _outside(track: Track, span: Span) -> list[Track]:
    """Its parts before and after the span. They keep no picture or plate taken within it."""
    clearest, times_s = track.clearest, track.points.times_s
    parts = []
    for kept in (times_s < span.start_s - SLIVER_S, times_s >= span.end_s):
        if kept.sum() > 1:
            part = replace(track, points=track.points[kept], length=int(kept.sum()))
            if not part.start_s - SLIVER_S < clearest.moment.time_s < part.end_s + SLIVER_S:
                part = replace(part, clearest=part.sighting(0), plate=None)
            parts.append(part)
    return parts


def _all_sections(timetable: Timetable, scope: Scope) -> list[Section]:
    """Also of recordings that others now cover: they may have been indexed before that."""
    site, sections = timetable.site, []
    for camera in timetable.cameras(scope):
        for recording in site.recordings_of(camera):
            own = recording.span(site.clocks[camera])
            start_s = max(scope.span.start_s, own.start_s - _SLACK_S)
            end_s = min(scope.span.end_s, own.end_s + _SLACK_S)
            if start_s < end_s:
                offsets_s = (timetable.offset_s(recording.id, s) for s in (start_s, end_s))
                sections.append(Section(recording.id, *offsets_s))
    return sections


def _drop_derived(site: Site) -> None:
    folder = site.folder / DERIVED_FOLDER
    try:
        if folder.exists():
            shutil.rmtree(folder)
    except OSError as error:
        raise TracerError(
            f"Cannot delete {folder}: {error.strerror}. Nothing was deleted from the index. "
            "Close other Tracer windows on this site, and try again."
        ) from error
