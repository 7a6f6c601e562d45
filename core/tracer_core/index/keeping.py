"""Storing a crawled piece: whole or not at all, and joined to the tracks on either side of it."""

from tracer_core.index.crawler import Crawled
from tracer_core.index.joining import STANDING_GAP_S, joined, may_go_on
from tracer_core.index.sections import within
from tracer_core.index.store import TrackStore
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Scope


def keep(store: TrackStore, crawled: Crawled) -> None:
    """Does nothing if another run has stored any of this footage meanwhile."""
    if not crawled.done:
        return
    timetable, recording = store.timetable, crawled.piece.recording
    span = timetable.span(crawled.piece)
    reach = Span(span.start_s - STANDING_GAP_S, span.end_s + STANDING_GAP_S)
    nearby = timetable.sections(Scope((timetable.camera(recording),), reach))
    with store.writing() as catalogue:
        if within(list(crawled.done), catalogue.sections([recording])):
            return
        around = catalogue.read(catalogue.ids_in(nearby)) if crawled.tracks else []
        stored = [track for track in around if may_go_on(track, span.start_s)]
        tracks = joined([*stored, *crawled.tracks])
        catalogue.delete(list({each.id for each in stored} - {each.id for each in tracks}))
        for track in tracks:
            if not track.id:
                catalogue.insert(track)
        catalogue.mark(crawled.done)
