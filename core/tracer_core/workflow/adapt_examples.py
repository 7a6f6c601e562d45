"""Gathering views of single vehicles from a site: along its tracks, and along confirmed routes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from tracer_core.index.crawler import crawl_piece
from tracer_core.index.sections import Section
from tracer_core.index.store import TrackStore
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Sighting
from tracer_core.model.picture import Image, areas
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.review import ReviewState
from tracer_core.model.tracks import Track
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.vision import Vision
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site
from tracer_core.vision.adapting.examples import Example

ENOUGH_TRACKS = 300
MOST_INDEXED = 3_000  # read in search of that many moving ones
CLIP_S, MOST_CLIPS = 15.0, 60  # of footage that is not indexed
LEAST_AREA_SHARE = 0.3  # of a track's largest box: smaller ones are mostly blur
LEAST_MOVE = 0.5  # in lengths of its box: a standing vehicle shows one view only
EDGE_PX = 2

Views = list[Sighting]


def track_views(site: Site, vision: Vision, on_progress: OnProgress) -> list[Views]:
    """Three views of each of a seeded sample of moving vehicles. Nothing is stored."""
    views = (_far_apart(site, track) for track in _tracks(site, vision, on_progress))
    return list(islice(filter(None, views), ENOUGH_TRACKS))


def route_views(trajectories: Iterable[Trajectory]) -> list[Views]:
    """The vehicle as it was clicked, then at each hit that the analyst has confirmed."""
    routes = (
        [
            each.query.sighting,
            *(hit.candidate.sighting for hit in each.hits if hit.state is ReviewState.CONFIRMED),
        ]
        for each in trajectories
    )
    return [route for route in routes if len(route) > 1]


def examples_of(
    site: Site, vehicles: Sequence[Views], vision: Vision, on_progress: OnProgress
) -> Iterator[Example]:
    """A vehicle whose footage cannot be read is passed over."""
    with Playback(site) as playback:
        # In file order, so that decoding runs on instead of seeking back.
        ordered = sorted(
            vehicles, key=lambda views: (views[0].moment.recording, views[0].moment.pts)
        )
        for done, views in enumerate(ordered):
            on_progress(Progress("Looking at each vehicle from several sides", done / len(ordered)))
            if crops := _crops(playback, views):
                cameras = tuple(site.recording(view.moment.recording).camera for view in views)
                yield Example(vision.describe(crops), cameras)


def _crops(playback: Playback, views: Views) -> list[Image]:
    try:
        return [view.box.crop(playback.read(view.moment)) for view in views]
    except TracerError:
        return []


def _tracks(site: Site, vision: Vision, on_progress: OnProgress) -> Iterator[Track]:
    """The index's first, then those of short clips from the rest of the footage."""
    store, rng = TrackStore(site, vision.identity), np.random.default_rng(0)
    ids = rng.permutation(store.ids())[:MOST_INDEXED].tolist()
    for first in range(0, len(ids), ENOUGH_TRACKS):
        on_progress(Progress("Reading the index"))
        yield from store.read(ids[first : first + ENOUGH_TRACKS])
    clips = _clips(store.missing(), rng)
    for done, clip in enumerate(clips):
        progress = Progress("Following vehicles in short clips", done / len(clips))

        def report(_: float, progress: Progress = progress) -> None:
            on_progress(progress)

        yield from crawl_piece(site, vision, clip, report, read_plates=False).tracks


def _clips(sections: Sequence[Section], rng: np.random.Generator) -> list[Section]:
    clips = [
        replace(section, start_s=start_s, end_s=min(start_s + CLIP_S, section.end_s))
        for section in (sections[row] for row in rng.permutation(len(sections))[:MOST_CLIPS])
        for start_s in np.arange(section.start_s, section.end_s, CLIP_S).tolist()
    ]
    return [clips[row] for row in rng.permutation(len(clips))[:MOST_CLIPS]]


def _far_apart(site: Site, track: Track) -> Views:
    """Its first, middle and last clear view, or none if it hardly moves between them."""
    boxes, recording = track.points.boxes, site.recording(int(track.points.recordings[0]))
    margins = np.hstack([boxes[:, :2], (recording.width, recording.height) - boxes[:, 2:]])
    sizes = areas(boxes) * (margins.min(axis=1) > EDGE_PX)
    rows = np.flatnonzero(sizes > LEAST_AREA_SHARE * sizes.max())
    if len(rows) < 3:
        return []
    moved_px = np.linalg.norm((boxes[rows[-1]] - boxes[rows[0]]).reshape(2, 2).mean(axis=0))
    if moved_px < LEAST_MOVE * np.sqrt(sizes.max()):
        return []
    return [track.sighting(int(row)) for row in rows[[0, len(rows) // 2, -1]]]
