"""Matching vehicles that were each photographed by two cameras, in good conditions and in bad."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tracer_core.bench import conditions
from tracer_core.footage.photos import read_photo
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Floats, Image
from tracer_core.model.progress import OnProgress
from tracer_core.model.vision import Vision
from tracer_core.workflow.match import describe_all, pictures_in, ratios_between

Pair = tuple[Path, Path]
FALSE_SHARE = 0.01
CONDITIONS: dict[str, Callable[[Image, np.random.Generator], Image]] = {
    "clean": lambda crop, _: crop,
    "colour against grey": conditions.grey,
    "glare": conditions.glare,
    "blur": conditions.blur,
}


@dataclass(frozen=True)
class PairScores:
    """`accepted` is the share of true pairs above all but FALSE_SHARE of the false ones."""

    group: str
    condition: str
    vehicles: int
    rank_1: float
    rank_5: float
    mean_precision: float
    accepted: float


def read_pairs(folder: Path) -> dict[str, list[Pair]]:
    """Files named VEHICLE_CAMERA, by group. Only the scoring reads these names."""
    photos = defaultdict(list)
    for path in pictures_in(folder):
        photos[path.stem.rpartition("_")[0]].append(path)
    groups = defaultdict(list)
    for vehicle, paths in photos.items():
        if not vehicle or len(paths) != 2:
            raise TracerError(
                f"{paths[0]} is not one of a pair. Each vehicle needs two pictures, named like "
                "car_0001_cam1.jpg and car_0001_cam2.jpg."
            )
        group = "motorcycles" if vehicle.startswith("motorcycle") else "cars, trucks, buses"
        groups[group].append((paths[0], paths[1]))
    if lone := [group for group, pairs in groups.items() if len(pairs) < 2]:
        raise TracerError(f"{folder} has one pair of {lone[0]}, and ranking needs two or more.")
    return dict(groups)


def run_pairs(
    groups: dict[str, list[Pair]], vision: Vision, on_progress: OnProgress
) -> Iterator[PairScores]:
    """The first picture of each vehicle is its query. The condition befalls the second."""
    for group, pairs in groups.items():
        firsts, seconds = ([read_photo(path) for path in side] for side in zip(*pairs, strict=True))
        queries = describe_all(firsts, len(pairs), vision, on_progress)
        for condition, befall in CONDITIONS.items():
            rng = np.random.default_rng(0)
            crops = [befall(crop, rng) for crop in seconds]
            gallery = describe_all(crops, len(pairs), vision, on_progress)
            yield scores(group, condition, ratios_between(queries, gallery))


def scores(group: str, condition: str, ratios: Floats) -> PairScores:
    """True pairs lie on the diagonal. A tie counts against them."""
    true, false = np.diag(ratios), ratios[~np.eye(len(ratios), dtype=bool)]
    ranks = (ratios >= true[:, None]).sum(axis=1)
    shares = ranks == 1, ranks <= 5, 1 / ranks, true > np.quantile(false, 1 - FALSE_SHARE)
    return PairScores(group, condition, len(ratios), *(float(each.mean()) for each in shares))
