"""The coarse level's columns: a track's looks in about a kilobyte, in place of thirteen.

Detail is first turned by random signs and a cosine transform, which spreads it evenly over all
values. Any few of those then keep angles roughly, and the signs of them all keep angles closely.
"""

import numpy as np
from scipy.fft import dct

from tracer_core.index.finding.level import Codes, codes_of
from tracer_core.index.finding.looks import Looks, paint_ratios
from tracer_core.model.picture import Floats
from tracer_core.vision.features import COLOUR_NAMES, Layout
from tracer_core.vision.whitening import unit

SKETCH_SIZE = 256  # every track's is read in each query
LEAST_SIGNS = 6400  # a similarity is off by about one over the root of this


class Sketcher:
    def __init__(self, layout: Layout) -> None:
        size = max(LEAST_SIGNS, -(-layout.detail.stop // 64) * 64)
        self._detail, self._outline = layout.detail, slice(layout.body.start, layout.shape.stop)
        self._flips = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), size)
        self._detail_part = SKETCH_SIZE - (layout.shape.stop - layout.body.start)
        self.widths = {"sketch": SKETCH_SIZE, "signs": size // 8, "colours": len(COLOUR_NAMES)}

    def columns(self, looks: Looks) -> dict[str, Codes]:
        detail, outline = looks.vectors[:, self._detail], looks.vectors[:, self._outline]
        filled = np.pad(detail, ((0, 0), (0, len(self._flips) - detail.shape[1])), "wrap")
        turned = dct(filled * self._flips, overwrite_x=True)
        return {
            "sketch": codes_of(np.hstack([unit(turned[:, : self._detail_part]), unit(outline)])),
            "signs": np.packbits(turned > 0, axis=1).view(np.int8),
            "colours": looks.colours.astype(np.int8),
        }

    def ratios(self, looks: Looks, others: dict[str, Codes]) -> Floats:
        """Close to `Looks.ratios` for one row, from the others' columns alone."""
        signs = (each["signs"].view(np.uint64) for each in (self.columns(looks), others))
        differing = np.bitwise_count(np.bitwise_xor(*signs)).sum(axis=1)
        detail = np.cos(np.pi * differing / len(self._flips))[None]
        outlines = others["sketch"][:, self._detail_part :].astype(np.float32)
        ratios = looks.calibration.ratios_given(detail, looks.vectors[:, self._outline], outlines)
        return np.asarray(ratios * paint_ratios(looks.colours, others["colours"] != 0)).ravel()
