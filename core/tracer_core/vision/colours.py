"""The features of a vehicle's crop: the network's pooled stages, then its colours."""

import cv2
import numpy as np

from tracer_core.model.picture import Floats, Image
from tracer_core.vision.features import BANDS, COLOUR_BINS

COLOUR_RANGES = (0, 256, 88, 168, 88, 168)


def colours(crop: Image) -> Floats:
    lab = cv2.cvtColor(crop[::2, ::2], cv2.COLOR_BGR2Lab)
    lab[..., 1:] = lab[..., 1:].clip(88, 167)
    bands = [
        cv2.calcHist([band], [0, 1, 2], None, COLOUR_BINS, COLOUR_RANGES).ravel() / (band.size / 3)
        for band in np.array_split(lab, BANDS)
    ]
    return np.sqrt(np.concatenate(bands))
