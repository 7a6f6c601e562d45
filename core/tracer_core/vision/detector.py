"""Fitting a frame to the detector, and reading vehicles out of its proposals."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Floats, Image, areas, intersections, overlaps

INPUT_PIXELS = 640 * 360  # more finds smaller vehicles, and costs in proportion
STRIDE = 32
MIN_SCORE = 0.5  # summed over the kinds, since a van splits its score between car and truck
MIN_SIDE_PX = 8
MOST_WEIGHED = 1500  # proposals, of which YOLO makes ten a vehicle; every pair is compared
SCENERY_SHARE = 0.5  # of the frame: a "boat" larger than this is the road itself
SAME_VEHICLE_OVERLAP = 0.6
NESTED_OVERLAP, NESTED_SHARE = 0.4, 0.95  # a smaller box than this may be a car before a bus


def fitted_size(frame: Image) -> tuple[int, int]:
    """The width and height at which the detector sees it, in about its own proportions."""
    height, width = frame.shape[:2]
    scale = math.sqrt(INPUT_PIXELS / (width * height))
    across, down = (max(round(side * scale / STRIDE), 1) * STRIDE for side in (width, height))
    return across, down


def fit(frame: Image) -> Image:
    return resized(frame, *fitted_size(frame))


def whole_factor(shape: Sequence[int], width: int, height: int) -> int:
    """Averaging by it first is fast, and leaves too little for the second step to alias."""
    return min(shape[1] // width, shape[0] // height)


def resized(image: Image, width: int, height: int) -> Image:
    if (factor := whole_factor(image.shape, width, height)) > 1:
        image = np.asarray(
            cv2.resize(image, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
        )
    return np.asarray(cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR))


def vehicles(
    proposals: Floats, width: int, height: int, least_score: float = MIN_SCORE
) -> tuple[Floats, Floats, NDArray[np.intp]]:
    """Boxes in the frame's pixels, scores and kinds, surest first.

    Scores are stretched to run from MIN_SCORE to 1, so the tracker reads any detector's alike.
    """
    kinds, mistaken = proposals[:, 4:-1], proposals[:, -1]
    scores = kinds.sum(axis=1) + mistaken * (proposals[:, 2] * proposals[:, 3] < SCENERY_SHARE)
    centres, halves = proposals[:, :2], proposals[:, 2:4] / 2
    boxes = np.hstack([centres - halves, centres + halves]).clip(0, 1) * np.tile([width, height], 2)
    large = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) >= MIN_SIDE_PX
    rows = np.flatnonzero((scores >= least_score) & large)
    rows = rows[np.argsort(-scores[rows], kind="stable")][:MOST_WEIGHED]
    rows = rows[~np.triu(_same_vehicle(boxes[rows]), 1).any(axis=0)]
    stretched = 1 - (1 - scores[rows]) * (1 - MIN_SCORE) / (1 - least_score)
    return boxes[rows], stretched, kinds[rows].argmax(axis=1)


def _same_vehicle(boxes: Floats) -> NDArray[np.bool_]:
    """For each pair: whether they all but coincide, or one is a large part of the other."""
    shared = overlaps(boxes, boxes)
    inside = intersections(boxes, boxes) / np.minimum.outer(areas(boxes), areas(boxes))
    return (shared > SAME_VEHICLE_OVERLAP) | ((shared > NESTED_OVERLAP) & (inside > NESTED_SHARE))
