"""What a network is to see. Each runtime crops and resizes it where that is quickest."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tracer_core.model.picture import Box, Image
from tracer_core.vision.detector import resized


@dataclass(eq=False)
class Cut:
    """The `box` of a frame, or all of it, at a width and height. `made` is it, once it is known."""

    frame: Image
    size: tuple[int, int]
    box: Box | None = None
    made: Image | None = None

    @property
    def picture(self) -> Image:
        if self.made is None:
            self.made = resized(self.box.crop(self.frame) if self.box else self.frame, *self.size)
        return self.made


def by_size(cuts: Sequence[Cut]) -> dict[tuple[int, int], list[int]]:
    """The indices of those of each size, since a network is prepared for one size at a time."""
    indices = defaultdict(list)
    for index, cut in enumerate(cuts):
        indices[cut.size].append(index)
    return indices
