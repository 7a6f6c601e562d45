"""The layout of a vehicle's features: an embedder's values, its paint, and the light on it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Floats

CROP_PX = 224
CHANNELS = 112
DETAIL_SIZE = CHANNELS * (CHANNELS + 1) // 2
HEAD_SIZE = 64
HEADS_FILE = "appearance_heads.safetensors"
COLOUR_NAMES = ("white", "grey", "black", "red", "orange", "yellow", "green", "blue", "brown")

# Whatever the embedder, features end with the share of each named colour, and then with how far
# colour can be trusted in that light, from 0 to 1.
SHARES = slice(-len(COLOUR_NAMES) - 1, -1)
COLOUR_TRUST = -1
GREY_BELOW = 0.25
TAIL_SIZE = len(COLOUR_NAMES) + 1
FEATURE_SIZE = DETAIL_SIZE + 2 * HEAD_SIZE + TAIL_SIZE  # with the default embedder


@dataclass(frozen=True)
class Layout:
    """Where an embedder's blocks lie, in features and in calibrated vectors alike.

    `detail` tells vehicles apart when they are seen from about the same side. `body` and `shape`
    hold from any side: the first with the paint's colour, the second without.
    """

    detail: slice
    body: slice
    shape: slice

    @classmethod
    def of(cls, feature_size: int) -> "Layout":
        """Only the default embedder has heads. All values of any other count as detail."""
        end = feature_size - TAIL_SIZE
        head = HEAD_SIZE if feature_size == FEATURE_SIZE else 0
        return cls(slice(end - 2 * head), slice(end - 2 * head, end - head), slice(end - head, end))

    @property
    def has_heads(self) -> bool:
        return bool(self.shape.stop > self.shape.start)


def are_grey(features: Floats) -> NDArray[np.bool_]:
    """Which rows come from pictures with no colour to go by."""
    return np.asarray(features[:, COLOUR_TRUST] < GREY_BELOW)
