"""Sorting pictures for runtimes, which prepare a network for one size at a time."""

from collections import defaultdict
from collections.abc import Sequence

from tracer_core.model.picture import Image


def by_shape(pictures: Sequence[Image]) -> dict[tuple[int, ...], list[int]]:
    """The indices of the pictures of each shape."""
    indices = defaultdict(list)
    for index, picture in enumerate(pictures):
        indices[picture.shape].append(index)
    return indices
