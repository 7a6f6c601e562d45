"""PVSS's crawler: from footage to tracks, a piece at a time.

A piece depends on nothing before it, so any process can crawl it, in any order, with one result.
Crawling imports torch, so the window's process passes a `CrawlWorker` as the models.
"""

import math
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from tracer_core.index.doubles import without_doubles
from tracer_core.index.frames import Frame, frames_in
from tracer_core.index.joining import joined
from tracer_core.index.sections import SLIVER_S, Section, Timetable
from tracer_core.index.worker import CrawlWorker
from tracer_core.model.errors import TracerError, UnreadableFootage
from tracer_core.model.tracks import Track
from tracer_core.model.vision import Vision
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site

if TYPE_CHECKING:
    from tracer_core.index.watch import Watch

PIECE_S = 60.0  # the most footage that a kill loses; each piece describes its parked cars anew
PAST_DAMAGE_S = 2.0


@dataclass(frozen=True)
class Crawled:
    """`done` is the piece, less what could not be read. `problem` then says why."""

    piece: Section
    done: tuple[Section, ...]
    tracks: tuple[Track, ...]
    problem: str = ""


def pieces_of(sections: Iterable[Section]) -> list[Section]:
    """Cut at fixed times of each recording, so that a resumed run cuts where the first did."""
    pieces = [
        Section(each.recording, max(n * PIECE_S, each.start_s), min((n + 1) * PIECE_S, each.end_s))
        for each in sections
        for n in range(int(each.start_s // PIECE_S), math.ceil(each.end_s / PIECE_S))
    ]
    return [piece for piece in pieces if piece.duration_s > SLIVER_S]


def crawl_piece(
    site: Site,
    vision: Vision,
    piece: Section,
    on_seconds: Callable[[float], None] = lambda _: None,
    read_plates: bool = True,
) -> Crawled:
    """`on_seconds` hears how far into the piece it is, and may raise `Cancelled`."""
    if isinstance(vision, CrawlWorker):
        job = partial(crawl_piece, site_for(site, piece), piece=piece, read_plates=read_plates)
        return vision.run(job, lambda _: on_seconds(0.0))
    from tracer_core.index.watch import Watch

    timetable, recording = Timetable(site), site.recording(piece.recording)
    done: list[Section] = []
    tracks: list[Track] = []
    problem, rest = "", piece
    while rest.duration_s > SLIVER_S:
        describer = ThreadPoolExecutor(1, "describing")
        try:
            watch = Watch(site, recording, vision, read_plates, describer)
            reached_s, error = _watch(
                timetable, rest, watch, lambda s: on_seconds(s - piece.start_s)
            )
            tracks += watch.finish()
        finally:
            describer.shutdown(cancel_futures=True)
        done.append(replace(rest, end_s=reached_s))
        problem = problem or str(error or "")
        if isinstance(error, UnreadableFootage):
            reached_s = max(reached_s, timetable.offset_s(recording.id, error.span.end_s))
        rest = replace(rest, start_s=max(reached_s, done[-1].end_s + PAST_DAMAGE_S))
    read = tuple(section for section in done if section.duration_s > SLIVER_S)
    return Crawled(piece, read, tuple(joined(without_doubles(tracks))), problem)


def site_for(site: Site, piece: Section) -> Site:
    """As much of the site as another process needs to crawl the piece."""
    camera = site.camera(site.recording(piece.recording).camera)
    site_map = replace(site.map, cameras=(camera,), links=(), roads=())
    clocks = {camera.id: site.clocks[camera.id]}
    return Site(site.folder, site.id, site_map, site.recordings_of(camera.id), clocks)


def _watch(
    timetable: Timetable, section: Section, watch: "Watch", on_reached: Callable[[float], None]
) -> tuple[float, TracerError | None]:
    """How far it got, and what stopped it. An error of the models is raised instead."""
    reached_s = section.start_s
    with closing(_frames(timetable, section)) as frames:
        for frame in frames:
            if isinstance(frame, TracerError):
                return reached_s, frame
            watch.see(frame)
            offset_s = timetable.offset_s(section.recording, frame.moment.time_s)
            reached_s = min(offset_s, section.end_s)
            on_reached(reached_s)
    return section.end_s, None


def _frames(timetable: Timetable, section: Section) -> Generator[Frame | TracerError, None, None]:
    camera, span = timetable.camera(section.recording), timetable.span(section)
    try:
        with Playback(timetable.site) as playback:
            yield from frames_in(playback, camera, span)
    except TracerError as error:
        yield error
