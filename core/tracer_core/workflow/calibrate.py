"""Drawing the seeded sample of a site's vehicles that similarity is measured against."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from tracer_core.model.detections import Detections
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Floats, Image, areas, overlaps
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.vision import Vision
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site
from tracer_core.vision.calibration import Calibration, SiteSample

SEED = 0
ENOUGH_VEHICLES = 200  # matching gains little past this, and each costs a part of a frame
MOST_FRAMES = 200
MOST_PER_FRAME = 4  # so that one car park does not stand for the whole site
FEWEST_ROWS = 8
PARKED_OVERLAP = 0.9
BATCH = 4
STAGE = "Learning what this site's vehicles look like (once)"


def site_calibration(
    site: Site, vision: Vision, on_progress: OnProgress
) -> tuple[int, Calibration]:
    """The site's newest calibration for the models in use, made and stored if it has none."""
    stored = site.calibration(vision.identity)
    if stored is None:
        with Playback(site) as playback:
            blob = _sample(random_frames(site, playback), vision, on_progress).to_bytes()
        stored = site.add_calibration(vision.identity, blob), blob
    return stored[0], Calibration(SiteSample.from_bytes(stored[1]))


def _sample(
    frames: Iterator[tuple[str, Image]], vision: Vision, on_progress: OnProgress
) -> SiteSample:
    rows: list[Floats] = []
    seen_at: list[str] = []
    counts: list[int] = []
    boxes_seen: defaultdict[str, Floats] = defaultdict(lambda: np.empty((0, 4)))
    last_frame = None
    while len(rows) < ENOUGH_VEHICLES and (batch := list(islice(frames, BATCH))):
        on_progress(Progress(STAGE, max(len(rows) / ENOUGH_VEHICLES, len(counts) / MOST_FRAMES)))
        cameras, images = zip(*batch, strict=True)
        for camera, found in zip(cameras, vision.examine(images), strict=True):
            moving = _moving(found, boxes_seen[camera])
            boxes_seen[camera] = np.vstack([boxes_seen[camera], found.boxes])
            rows.extend(found.features[moving[:MOST_PER_FRAME]])
            seen_at += [camera] * len(moving[:MOST_PER_FRAME])
            counts.append(len(moving))
        last_frame = images[-1]
    if last_frame is None:
        raise TracerError(
            "None of this site's footage can be read. Check that its drive is connected."
        )
    if len(rows) < FEWEST_ROWS:  # hardly a vehicle: strips of the scene stand in for "other"
        rows.extend(vision.describe(np.array_split(last_frame, FEWEST_ROWS, axis=1)))
        seen_at.clear()
    return SiteSample(np.array(rows), float(np.mean(counts)), tuple(seen_at))


def _moving(found: Detections, boxes_seen: Floats) -> list[int]:
    """The rows, largest first, of vehicles that did not stand on that spot in another frame."""
    parked = overlaps(found.boxes, boxes_seen).max(axis=1, initial=0.0) > PARKED_OVERLAP
    return [int(row) for row in np.argsort(-areas(found.boxes)) if not parked[row]]


def random_frames(site: Site, playback: Playback) -> Iterator[tuple[str, Image]]:
    """Evenly spread over all footage, in a seeded order. Unreadable ones are passed over."""
    if not site.recordings:
        raise TracerError(f"The site in {site.folder} has no footage to search.")
    random = np.random.default_rng(SEED)
    ends_s = np.cumsum([recording.duration_s for recording in site.recordings])
    shares = (random.permutation(MOST_FRAMES) + random.random(MOST_FRAMES)) / MOST_FRAMES
    for offset_s in shares * ends_s[-1]:
        index = int(np.searchsorted(ends_s, offset_s))
        recording = site.recordings[index]
        time_s = recording.span(site.clocks[recording.camera]).end_s - (ends_s[index] - offset_s)
        with suppress(TracerError):
            yield recording.camera, playback.read(playback.require(recording.camera, time_s))
