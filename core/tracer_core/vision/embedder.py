"""The features of a vehicle's crop: the network's pooled stages, then its colours."""

import cv2
import numpy as np

from tracer_core.model.picture import Floats, Image

CROP_PX = 160
BANDS = 3
STAGE_CHANNELS = (40, 112, 960)
COLOUR_BINS = (6, 8, 8)  # lightness, green to red, blue to yellow
COLOUR_RANGES = (0, 256, 88, 168, 88, 168)
BLOCK_SIZES = (*(BANDS * n for n in STAGE_CHANNELS), BANDS * int(np.prod(COLOUR_BINS)))
FEATURE_SIZE = sum(BLOCK_SIZES)


def colours(crop: Image) -> Floats:
    lab = cv2.cvtColor(crop[::2, ::2], cv2.COLOR_BGR2Lab)
    lab[..., 1:] = lab[..., 1:].clip(88, 167)
    bands = [
        cv2.calcHist([band], [0, 1, 2], None, COLOUR_BINS, COLOUR_RANGES).ravel() / (band.size / 3)
        for band in np.array_split(lab, BANDS)
    ]
    return np.sqrt(np.concatenate(bands))
