"""Ranking one folder's pictures of vehicles against each picture in another."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from tracer_core.footage.photos import PHOTO_SUFFIXES, read_photo
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Floats, Image
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.vision import Vision
from tracer_core.vision.calibration import Calibration, SiteSample

MOST_PICTURES = 20_000  # in a folder: their features take half a gigabyte
MOST_PAIRS = 25_000_000
SAMPLE_ROWS = 600
BATCH = 8


def pictures_in(folder: Path) -> list[Path]:
    """In order of name. Hidden files, other files and subfolders are passed over."""
    try:
        paths = sorted(
            path
            for path in folder.iterdir()
            if path.suffix.lower() in PHOTO_SUFFIXES and path.name[0] != "." and path.is_file()
        )
    except OSError as error:
        raise TracerError(
            f"Cannot open the folder {folder} ({error.strerror}). Name a folder of pictures."
        ) from error
    if not paths:
        raise TracerError(f"There are no pictures in {folder}. Tracer reads JPEG, PNG and HEIC.")
    if len(paths) > MOST_PICTURES:
        raise TracerError(
            f"{folder} holds {len(paths):,} pictures, and the limit is {MOST_PICTURES:,}. Split it."
        )
    return paths


def pictures_to_match(query_folder: Path, gallery_folder: Path) -> tuple[list[Path], list[Path]]:
    queries, gallery = pictures_in(query_folder), pictures_in(gallery_folder)
    if len(queries) * len(gallery) > MOST_PAIRS:
        raise TracerError(
            f"{len(queries):,} pictures against {len(gallery):,} are more than the "
            f"{MOST_PAIRS:,} pairs that can be ranked at once. Split {query_folder}."
        )
    return queries, gallery


def match_pictures(
    queries: list[Path],
    gallery: list[Path],
    vision: Vision,
    on_progress: OnProgress = ignore_progress,
) -> dict[Path, list[Path]]:
    """For each query, the whole gallery, most alike first. Only the pixels count."""
    paths = [*queries, *gallery]
    features = describe_all(map(read_photo, paths), len(paths), vision, on_progress)
    ratios = ratios_between(features[: len(queries)], features[len(queries) :])
    orders = np.argsort(-ratios, axis=1, kind="stable")
    return {
        query: [gallery[column] for column in order]
        for query, order in zip(queries, orders, strict=True)
    }


def describe_all(
    crops: Iterable[Image], count: int, vision: Vision, on_progress: OnProgress
) -> Floats:
    """A few at a time, so that only a few are ever in memory."""

    def batches(rest: Iterator[Image]) -> Iterator[Floats]:
        for done in range(0, count, BATCH):
            on_progress(Progress("Describing the vehicles", done / count))
            yield vision.describe(list(islice(rest, BATCH)))

    return np.vstack(list(batches(iter(crops))))


def ratios_between(queries: Floats, gallery: Floats) -> Floats:
    """Likelihood ratios, calibrated on these very features, with each set taken for one camera."""
    features = np.vstack([queries, gallery])
    rows = np.random.default_rng(0).permutation(len(features))[:SAMPLE_ROWS]
    cameras = tuple("queries" if row < len(queries) else "gallery" for row in rows)
    calibration = Calibration(SiteSample(features[rows], 1.0, cameras))
    vectors = calibration.vectors(queries, "queries"), calibration.vectors(gallery, "gallery")
    return calibration.ratios(*vectors, are_the_sample=True)
