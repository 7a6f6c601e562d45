"""How well the crawler tracks labelled vehicles, and how fast it indexes."""

import csv
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from tracer_core.footage.header import read_header
from tracer_core.index.store import EVERYTHING, TrackStore
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, SiteMap
from tracer_core.model.picture import Floats, overlaps
from tracer_core.model.progress import OnProgress
from tracer_core.model.recording import Recording, Span
from tracer_core.model.tracks import Scope, Track
from tracer_core.model.vision import Vision
from tracer_core.site.database import FILE_NAME
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site, write_site
from tracer_core.workflow.indexing import index_site

LEAST_SIDE_PX, LEAST_S = 24, 1.0
SAME_BOX = 0.5
MIXED_SHARE, MIXED_POINTS = 0.1, 2  # of a track's matched points, on a second vehicle
_CAMERA = "camera"
_WARM_UP_S = 3.0

Labels = Mapping[int, Mapping[str, Floats]]  # by frame number, each vehicle's box


@dataclass(frozen=True)
class TrackingScore:
    """`vehicles` reach 24 px on their shorter side for a second, and `found` of them have a track.

    A track belongs to the labelled vehicle that most of its points lie on. `tracks` are those of
    the found vehicles. `mixed` are among the `matched` tracks, which belong to any vehicle at all.
    """

    vehicles: int
    found: int
    tracks: int
    matched: int
    mixed: int
    unmatched: int

    def __add__(self, other: "TrackingScore") -> "TrackingScore":
        return TrackingScore(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def found_share(self) -> float:
        return self.found / max(self.vehicles, 1)

    @property
    def tracks_per_vehicle(self) -> float:
        return self.tracks / max(self.found, 1)

    @property
    def mixed_share(self) -> float:
        return self.mixed / max(self.matched, 1)


@dataclass(frozen=True)
class IndexingSpeed:
    footage_s: float
    seconds: float
    tracks: int
    plates_read: int


def score_clips(folder: Path, vision: Vision, on_progress: OnProgress) -> dict[str, TrackingScore]:
    """Each MP4 file that has labels in a CSV file of its name."""
    scores = {}
    for video in sorted(folder.glob("*.mp4")):
        if video.with_suffix(".csv").exists() and (labels := _labels(video.with_suffix(".csv"))):
            with _site_of(video) as site, Playback(site) as playback:
                _index(site, vision, on_progress)
                times_s = playback.frames_between(_CAMERA, 0, np.inf)[0]
                tracks = list(TrackStore(site, vision.identity).tracks())
            scores[video.name] = score_tracks(tracks, labels, times_s)
    if not scores:
        raise TracerError(
            f"{folder} holds no labelled clip. Each needs NAME.mp4, and NAME.csv with the columns "
            "track, frame, x1, y1, x2, y2."
        )
    return scores


def score_tracks(tracks: Sequence[Track], labels: Labels, times_s: Floats) -> TrackingScore:
    large = Counter(
        vehicle
        for boxes in labels.values()
        for vehicle, box in boxes.items()
        if (box[2:] - box[:2]).min() >= LEAST_SIDE_PX
    )
    frame_s = float(np.median(np.diff(times_s)))
    wanted = {vehicle for vehicle, frames in large.items() if round(frames * frame_s, 3) >= LEAST_S}
    matched = [votes.most_common() for votes in _votes(tracks, labels, times_s) if votes]
    owners = [votes[0][0] for votes in matched if votes[0][0] in wanted]
    mixed = sum(
        any(n >= max(MIXED_POINTS, MIXED_SHARE * sum(n for _, n in votes)) for _, n in votes[1:])
        for votes in matched
    )
    return TrackingScore(
        len(wanted), len(set(owners)), len(owners), len(matched), mixed, len(tracks) - len(matched)
    )


def time_indexing(video: Path, vision: Vision, on_progress: OnProgress) -> IndexingSpeed:
    """Its first seconds are indexed beforehand, apart, so that loading the models is not timed."""
    with _site_of(video) as site:
        _index(site, vision, on_progress, Scope(span=Span(0, _WARM_UP_S)))
    with _site_of(video) as site:
        began_s = time.perf_counter()
        _index(site, vision, on_progress)
        seconds = time.perf_counter() - began_s
        held = TrackStore(site, vision.identity).holdings()
    return IndexingSpeed(held.indexed_s, seconds, held.tracks, held.plates_read)


def _votes(tracks: Sequence[Track], labels: Labels, times_s: Floats) -> list[Counter[str]]:
    """For each track, how many of its points lie on each vehicle, one to one within a frame."""
    in_frame = defaultdict(list)
    for number, track in enumerate(tracks):
        frames = np.searchsorted(times_s, track.points.times_s - 1e-3)
        for frame, box in zip(frames.tolist(), track.points.boxes, strict=True):
            in_frame[frame].append((number, box))
    votes: list[Counter[str]] = [Counter() for _ in tracks]
    for frame in in_frame.keys() & labels.keys():
        numbers, boxes = zip(*in_frame[frame], strict=True)
        vehicles = list(labels[frame])
        shared = overlaps(np.array(boxes), np.array(list(labels[frame].values())))
        for row, column in zip(*linear_sum_assignment(shared, maximize=True), strict=True):
            if shared[row, column] >= SAME_BOX:
                votes[numbers[row]][vehicles[column]] += 1
    return votes


def _labels(table: Path) -> Labels:
    labels: defaultdict[int, dict[str, Floats]] = defaultdict(dict)
    try:
        with table.open(newline="", encoding="utf-8-sig") as file:
            for row in csv.DictReader(file):
                box = np.array([float(row[side]) for side in ("x1", "y1", "x2", "y2")])
                labels[int(row["frame"])][row["track"]] = box
    except (OSError, KeyError, TypeError, ValueError, csv.Error) as error:
        raise TracerError(
            f"Cannot read the labels in {table} ({error}). "
            "It needs the columns track, frame, x1, y1, x2, y2."
        ) from error
    return labels


def _index(site: Site, vision: Vision, on_progress: OnProgress, scope: Scope = EVERYTHING) -> None:
    if problems := index_site(site, scope, vision, on_progress).problems:
        raise TracerError(problems[0])


@contextmanager
def _site_of(video: Path) -> Iterator[Site]:
    """A site of one camera, whose one recording starts at time 0."""
    header = read_header(video)
    path = str(video.absolute())
    recording = Recording(1, _CAMERA, path, 0.0, header.duration_s, header.width, header.height)
    with tempfile.TemporaryDirectory(prefix="tracer-bench-") as folder:
        site_map = SiteMap("Benchmark", "UTC", (Camera(_CAMERA, video.name),), ())
        write_site(Path(folder, FILE_NAME), site_map, [recording], [])
        yield Site.open(Path(folder))
