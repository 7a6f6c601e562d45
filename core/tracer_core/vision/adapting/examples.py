"""Views that are known to show one vehicle, and how they are split for learning and testing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.vision.calibration import Calibration
from tracer_core.vision.whitening import unit

FAMILY_RATIO = 3.0  # low, so that one vehicle's tracks stay together even if look-alikes join them
SAME_RATIO = 30.0  # above it, an example may show a vehicle of the test, and is not learned from
HELD_OUT_SHARE = 1 / 3


@dataclass(frozen=True, eq=False)
class Example:
    """A track or a confirmed route: two or more views, and the camera of each.

    `family` is shared by examples that look alike, and so may be one vehicle at other cameras.
    """

    features: Floats
    cameras: tuple[str, ...]
    family: int = 0

    def each_view(self, change: Callable[[Floats, str], Floats]) -> Floats:
        views = zip(self.features, self.cameras, strict=True)
        return np.vstack([change(row[None], camera) for row, camera in views])

    def is_beside(self, other: "Example") -> bool:
        return self.cameras[-1] == other.cameras[-1]

    def is_rival_of(self, other: "Example") -> bool:
        """Taken for another vehicle: it passed the same camera, or looks quite unlike."""
        return other is not self and (self.is_beside(other) or self.family != other.family)


def split(
    examples: Sequence[Example], calibration: Calibration
) -> tuple[list[Example], list[Example]]:
    """Those to learn from and those to test on, kept apart as well as looks can tell."""
    from scipy.cluster.hierarchy import fcluster, linkage

    means = [example.each_view(calibration.vectors).mean(axis=0) for example in examples]
    vectors = unit(np.array(means))
    ratios = calibration.ratios(vectors, vectors).astype(float)
    tree = linkage(np.log1p(1 / ratios[np.triu_indices(len(ratios), 1)]), "average")
    families = fcluster(tree, np.log1p(1 / FAMILY_RATIO), "distance")
    is_test = np.zeros(len(examples), bool)
    for family in np.random.default_rng(0).permutation(np.unique(families)):
        if (with_it := is_test | (families == family)).mean() <= HELD_OUT_SHARE:
            is_test = with_it
    is_lesson = ~is_test & (ratios[:, is_test] <= SAME_RATIO).all(axis=1)
    lessons, tests = (
        [
            replace(examples[row], family=int(families[row]))
            for row in np.flatnonzero(chosen).tolist()
        ]
        for chosen in (is_lesson, is_test)
    )
    return lessons, tests
