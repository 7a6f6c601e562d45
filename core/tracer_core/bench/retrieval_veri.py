"""Retrieval on a user's own copy of VeRi, from track to track as in PVSS."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from tracer_core.bench.retrieval import BY_NETWORKS, Fusion, Labelled, RetrievalReport, Tally
from tracer_core.footage.photos import read_photo
from tracer_core.index.finding.learning import LEAST_TRIPS
from tracer_core.index.finding.looks import Looks
from tracer_core.index.finding.pairs import pairs_in
from tracer_core.index.finding.ranking import visual_scores
from tracer_core.index.finding.spacetime import HOP_M
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Visit
from tracer_core.model.picture import Floats
from tracer_core.model.plates import Plate, PlateView, plate_ratio, vote
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.trips import trips_in
from tracer_core.model.vision import Vision
from tracer_core.vision.calibration import Calibration, SiteSample
from tracer_core.workflow.match import SAMPLE_ROWS

FRAMES_PER_S = 25.0
_NAME = re.compile(r"(\d+)_(c\d+)_(\d+)_\d+\.jpg")

Pictures = tuple[Path, ...]  # of one track
Distance = Callable[[str, str], float]
Describe = Callable[[Pictures], tuple[Floats, Plate | None]]


def is_veri(folder: Path) -> bool:
    return (folder / "image_query").is_dir() and (folder / "image_test").is_dir()


def score_veri(folder: Path, vision: Vision, on_progress: OnProgress) -> RetrievalReport:
    """Calibration sees test pictures without their labels. The networks see only image_train."""
    tests, distance_m = _test_tracks(folder), _distances(folder)
    track_of = {picture.name: track for track in tests for picture in track}
    queries = [track_of.get(each.name, (each,)) for each in _pictures(folder / "image_query")]
    if not (tests and queries):
        raise TracerError(
            f"{folder} needs pictures with names like 0002_c002_00030600_0.jpg in both "
            "image_query and image_test."
        )
    describe: Describe = cache(partial(_described, vision, on_progress))
    sample = [tests[at] for at in np.random.default_rng(0).permutation(len(tests))[:SAMPLE_ROWS]]
    features, cameras = [describe(t)[0] for t in sample], tuple(_visit(t).camera for t in sample)
    calibration = Calibration(SiteSample(np.array(features), 1.0, cameras))

    @cache
    def labelled(track: Pictures) -> Labelled:
        visit, (features, plate) = _visit(track), describe(track)
        return Labelled(visit, Looks.of(calibration, features[None], [visit.camera]), plate)

    scored = {_visit(track).vehicle for track in (*tests, *queries)}
    taught = [t for t in _tracks(folder / "image_train") if _visit(t).vehicle not in scored]
    fusion = _learned(taught, distance_m, labelled)
    tally = Tally(list(map(labelled, tests)))
    tally.add(list(map(labelled, queries)), {BY_NETWORKS: fusion} if fusion else {}, on_progress)
    notes = [] if fusion else [f"Space-time needs {LEAST_TRIPS} vehicles in image_train."]
    if not (folder / "camera_Dist.txt").is_file():
        notes.append("There is no camera_Dist.txt, so all cameras count as equally far apart.")
    return tally.report(notes)


def _learned(
    tracks: Sequence[Pictures],
    distance_m: Distance,
    labelled: Callable[[Pictures], Labelled],
) -> Fusion | None:
    from tracer_core.index.finding.training import train_networks

    def visual(*visits: Visit) -> float:
        one, other = (labelled(track_of[visit]) for visit in visits)
        plates = plate_ratio(one.plate, other.plate)
        return float(visual_scores(one.looks.ratios(other.looks), plates)[0, 0])

    track_of = {_visit(track): track for track in tracks}
    trips = [trip for trip in trips_in(track_of) if len(trip) > 1]
    if len(trips) < LEAST_TRIPS or (pairs := pairs_in(trips, distance_m, 0)).are_same.all():
        return None
    return partial(train_networks(pairs.pictured(visual), 0, lambda: None).scores, distance_m)


def _described(
    vision: Vision, on_progress: OnProgress, track: Pictures
) -> tuple[Floats, Plate | None]:
    on_progress(Progress(f"Describing {track[0].parent.name}"))
    crops = [read_photo(picture) for picture in track]
    largest = PlateView(max(crops, key=lambda crop: crop.size))
    return vision.describe(crops).mean(axis=0), vote(vision.read_plates([largest]))


def _pictures(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.jpg") if _NAME.fullmatch(path.name))


def _tracks(folder: Path, listed: Iterable[str] = ()) -> list[Pictures]:
    """The pictures on each listed line, and the rest by their vehicle and camera."""
    line_of = {name: number for number, line in enumerate(listed) for name in line.split()}
    tracks = defaultdict(list)
    for picture in _pictures(folder):
        tracks[line_of.get(picture.name), *picture.name.split("_")[:2]].append(picture)
    return [tuple(track) for track in tracks.values()]


def _test_tracks(folder: Path) -> list[Pictures]:
    listing = folder / "test_track.txt"
    lines = listing.read_text("utf-8-sig", "replace").splitlines() if listing.is_file() else ()
    return _tracks(folder / "image_test", lines)


def _visit(track: Pictures) -> Visit:
    vehicle, camera = track[0].name.split("_")[:2]
    times_s = [int(picture.name.split("_")[2]) / FRAMES_PER_S for picture in track]
    return Visit(vehicle, camera, min(times_s), max(times_s))


def _distances(folder: Path) -> Distance:
    """Row and column n of the table are camera n. Either triangle may be left at zero."""
    file = folder / "camera_Dist.txt"
    if not file.is_file():
        return lambda first, second: HOP_M * (first != second)
    cameras = {path.name.split("_")[1] for sub in folder.glob("image_*") for path in _pictures(sub)}
    rows = {camera: int(camera[1:]) - 1 for camera in cameras}
    try:
        table = np.loadtxt(file, ndmin=2, encoding="utf-8-sig")
        metres = {
            (a, b): max(table[rows[a], rows[b]], table[rows[b], rows[a]])
            for a in rows
            for b in rows
        }
    except (OSError, ValueError, IndexError) as error:
        raise TracerError(
            f"{file} is not a table of distances with a row and a column for each camera "
            f"({error}). Correct it, or move it away."
        ) from error
    return lambda first, second: float(metres[first, second])
