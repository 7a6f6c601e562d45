"""Three cameras in a row that coloured blocks drive past, and models that tell their paints."""

import numpy as np

from tests.index.street import PAINTS, BlockVision, Car, film, site_in
from tracer_core.model.tracks import Scope
from tracer_core.vision.calibration import SiteSample
from tracer_core.vision.choice import ModelChoice
from tracer_core.vision.paint import colour_shares
from tracer_core.workflow.indexing import index_site

SIZE = 96
_LOOKS = np.random.default_rng(0).standard_normal((len(PAINTS), SIZE))

# The red one has its plate read only where it is large. Two blue ones look just the same.
TRAFFIC = {
    "a": (Car("red", -130, 20, 100, width=130), Car("green", 320, 100, -100)),
    "b": (Car("red", -48, 20, 100, from_s=5), Car("blue", -130, 100, 100, width=130)),
    "c": (Car("red", -130, 20, 100, from_s=5, width=130), Car("blue", 320, 100, -100)),
}


class PaintVision(BlockVision):
    choice = ModelChoice()

    def describe(self, crops):
        shares = np.array([colour_shares(crop) for crop in crops])
        return np.hstack([super().describe(crops) @ _LOOKS, shares, np.ones((len(crops), 1))])

    def read_plates(self, views):
        return BlockVision().read_plates(views)

    def examine(self, frames):
        return self.detect(frames)

    def start(self, on_progress):
        return "CPU"

    def close(self):
        pass


def indexed_site(folder):
    """Cameras a and b are indexed, and c is not."""
    for camera, cars in TRAFFIC.items():
        film(folder, camera, cars, 0, 10)
    site = site_in(folder)
    others = 0.1 * np.random.default_rng(1).standard_normal((60, SIZE))
    sample = SiteSample(np.hstack([others, np.ones((60, 10))]).astype(np.float32), 1.0)
    site.add_calibration(PaintVision.identity, sample.to_bytes())
    index_site(site, Scope(("a", "b")), PaintVision())
    return site
