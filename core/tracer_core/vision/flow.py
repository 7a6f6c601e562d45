"""Cheap measures of movement, for the frames that the detector does not see."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Box, Floats, Image
from tracer_core.vision.detector import resized

SKETCH_PIXELS = 480 * 270  # more follows smaller vehicles, and costs in proportion
_GRID = np.stack(np.meshgrid(*[np.linspace(0.25, 0.75, 3)] * 2), axis=-1).reshape(-1, 2)
_WINDOW_PX, _LEVELS = (11, 11), 3
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)
_ROUND_TRIP_PX = 1.5  # a point that does not come back this close has slipped
_FEWEST_POINTS = 3
_CELL_PX = 6
_CHANGED_LEVELS, _CHANGED_CELLS = 10, 3  # above a sensor's noise, and a clock's last digit


def sketch_size(width: int, height: int) -> tuple[int, int]:
    scale = min(math.sqrt(SKETCH_PIXELS / (width * height)), 1.0)
    return max(round(width * scale), 1), max(round(height * scale), 1)


def sketch(frame: Image, size: tuple[int, int]) -> Image:
    """The frame, small and grey."""
    return np.asarray(cv2.cvtColor(resized(frame, *size), cv2.COLOR_BGR2GRAY), np.uint8)


def shifts(
    before: Image, after: Image, boxes: Floats, expected: Floats
) -> tuple[Floats, NDArray[np.bool_]]:
    """How far what lies in each box has moved, and whether that was found; if not, `expected`.

    All in the sketches' pixels.
    """
    corners, sizes = boxes[:, None, :2], boxes[:, None, 2:] - boxes[:, None, :2]
    starts = corners + _GRID * sizes
    ends, arrived = _followed(before, after, starts, starts + expected[:, None])
    returns, returned = _followed(after, before, ends, ends - expected[:, None])
    held = arrived & returned & (np.linalg.norm(returns - starts, axis=2) < _ROUND_TRIP_PX)
    found = held.sum(axis=1) >= _FEWEST_POINTS
    moved = expected.copy()
    for row in np.flatnonzero(found):
        moved[row] = np.median((ends - starts)[row, held[row]], axis=0)
    return moved, found


def is_still(before: Image, after: Image, masks: Sequence[Box]) -> bool:
    """Whether nothing as large as a vehicle differs between two sketches, outside the masks."""
    height, width = (max(side // _CELL_PX, 1) for side in before.shape)
    change = cv2.resize(cv2.absdiff(before, after), (width, height), interpolation=cv2.INTER_AREA)
    for mask in masks:  # only cells that lie wholly within it
        rows = slice(math.ceil(mask.y1 * height), int(mask.y2 * height))
        change[rows, math.ceil(mask.x1 * width) : int(mask.x2 * width)] = 0
    return bool((change > _CHANGED_LEVELS).sum() < _CHANGED_CELLS)


def _followed(
    before: Image, after: Image, points: Floats, guesses: Floats
) -> tuple[Floats, NDArray[np.bool_]]:
    found, status, _ = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        points.reshape(-1, 1, 2).astype(np.float32),
        guesses.reshape(-1, 1, 2).astype(np.float32),
        winSize=_WINDOW_PX,
        maxLevel=_LEVELS,
        criteria=_STOP,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    return np.asarray(found, float).reshape(points.shape), status.reshape(points.shape[:2]) == 1
