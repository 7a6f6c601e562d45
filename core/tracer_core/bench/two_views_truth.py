"""Model-labelled truth: every moving vehicle's path through an uncut video from a fixed camera.

It uses overlap from one frame to the next and never appearance, which is what the search uses.
"""

import hashlib
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from scipy.ndimage import median_filter

from tracer_core.bench.two_views_cut import frames_of, frames_per_s
from tracer_core.footage.packets import packet_index
from tracer_core.model.folders import cache_folder
from tracer_core.model.picture import Box, Floats, areas, intersections, overlaps
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.vision.choice import remembered_choice
from tracer_core.vision.worker import VisionWorker

LABELS_PER_S = 12
PARKED_OVERLAP, PARKED_SHARE = 0.5, 0.35  # a box on one spot for this share of the video
PARKED_SAMPLE = 100
NESTED_SHARE = 0.8  # of one box inside another, past which they show the same vehicle
LINK_OVERLAP = 0.25
LONGEST_GAP_S = 1.0
SPEED_OVER_S = 0.5
MEDIAN_OF = 7  # frames; outvotes a box that takes in a shadow or a neighbour

# A vehicle's box by its time since the video's start.
VehiclePath = dict[float, Box]


@dataclass(frozen=True)
class LabelledFrame:
    offset_s: float
    boxes: tuple[tuple[float, float, float, float], ...]

    @property
    def array(self) -> Floats:
        return np.reshape(self.boxes, (-1, 4))


def detect_densely(video: Path, on_progress: OnProgress) -> list[LabelledFrame]:
    """Cached by the video's content and the models."""
    choice = remembered_choice()
    with video.open("rb") as file:
        key = hashlib.file_digest(
            file, lambda: hashlib.sha256(choice.identity.encode())
        ).hexdigest()
    cached = cache_folder() / "labels" / f"{key[:24]}.json"
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(cached.read_bytes(), type=list[LabelledFrame])
    frames, duration_s = [], packet_index(video).duration_s
    with closing(VisionWorker(choice)) as vision:
        vision.start(on_progress)
        for offset_s, image in frames_of(video, max(round(frames_per_s(video) / LABELS_PER_S), 1)):
            on_progress(Progress("Labelling the uncut video (once)", offset_s / duration_s))
            [found] = vision.detect([image])
            boxes = tuple(found.box(row).corners for row in range(len(found)))
            frames.append(LabelledFrame(offset_s, boxes))
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(msgspec.json.encode(frames))
    return frames


def vehicle_paths(frames: Sequence[LabelledFrame]) -> list[VehiclePath]:
    """In order of appearance. Frames in which the detector missed a vehicle are filled in."""
    sample = [frame.array for frame in frames[:: max(len(frames) // PARKED_SAMPLE, 1)]]
    tracks: list[_Track] = []
    for frame in frames:
        boxes = _without_parked(frame.array, sample)
        live = [track for track in tracks if frame.offset_s - track.times_s[-1] <= LONGEST_GAP_S]
        tracks += [_Track(frame.offset_s, box) for box in _extend(live, frame.offset_s, boxes)]
    return [track.filled([frame.offset_s for frame in frames]) for track in tracks]


class _Track:
    def __init__(self, time_s: float, box: Floats) -> None:
        self.times_s, self.boxes = [time_s], [box]

    def expected_at(self, time_s: float) -> Floats:
        """Its last box, moved on at its recent speed."""
        last = len(self.times_s) - 1
        earlier = int(np.searchsorted(self.times_s, self.times_s[last] - SPEED_OVER_S))
        earlier = max(min(earlier, last - 1), 0)
        moved = (self.boxes[last] - self.boxes[earlier]).reshape(2, 2).mean(axis=0)
        took_s = max(self.times_s[last] - self.times_s[earlier], SPEED_OVER_S / 2)
        ahead: Floats = np.tile(moved, 2) * (time_s - self.times_s[last]) / took_s
        return self.boxes[last] + ahead

    def filled(self, all_times_s: Sequence[float]) -> VehiclePath:
        times_s = [t for t in all_times_s if self.times_s[0] <= t <= self.times_s[-1]]
        sides = [np.interp(times_s, self.times_s, side) for side in np.transpose(self.boxes)]
        boxes = median_filter(np.transpose(sides), size=(MEDIAN_OF, 1), mode="nearest")
        return {t: Box(*box) for t, box in zip(times_s, boxes.tolist(), strict=True)}


def _extend(tracks: Sequence[_Track], time_s: float, boxes: Floats) -> Floats:
    """Give each track its box, and return those of vehicles that have no track.

    The longest tracks choose first, or a stray box beside a vehicle could take its path over.
    """
    taken = []
    for track in sorted(tracks, key=lambda track: -len(track.times_s)):
        fits = overlaps(track.expected_at(time_s)[None], boxes)[0]
        if fits.max(initial=0) >= LINK_OVERLAP:
            track.times_s.append(time_s)
            track.boxes.append(boxes[fits.argmax()])
            taken.append(boxes[fits.argmax()])
            boxes = np.delete(boxes, fits.argmax(), axis=0)
    return _unnested(boxes, np.reshape(taken, (-1, 4)))


def _without_parked(boxes: Floats, sample: Sequence[Floats]) -> Floats:
    there = [(overlaps(boxes, others) > PARKED_OVERLAP).any(axis=1) for others in sample]
    moving: Floats = boxes[np.mean(there, axis=0) < PARKED_SHARE]
    return moving


def _unnested(boxes: Floats, others: Floats) -> Floats:
    smaller = np.minimum(areas(boxes)[:, None], areas(others)[None])
    apart: Floats = boxes[(intersections(boxes, others) <= NESTED_SHARE * smaller).all(axis=1)]
    return apart
