"""A vehicle's colours, as a histogram in Lab space."""

import cv2
import numpy as np

from tracer_core.model.picture import Floats, Image

COLOUR_BINS = (12, 10, 10)  # lightness, green to red, blue to yellow
SIDE_PX = 32
CENTRE_SPREAD = 0.25  # of the crop's side: the corners of a box are road
CHROMA_KNEE = 40.0  # bins are finest near grey, where most paint is
BLUR_BINS = 0.7  # so that a slightly different light still lands in the same bins


def _bell(offsets: Floats, spread: float) -> Floats:
    return np.exp(-0.5 * (offsets / spread) ** 2)


def _soft_bins(positions: Floats, count: int) -> Floats:
    """For each byte value, given its position from 0 to 1, its share in each bin."""
    shares = _bell(positions[:, None] * count - 0.5 - np.arange(count), BLUR_BINS)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True), np.float32)


_LIGHTNESS = _soft_bins(np.arange(256) / 256, COLOUR_BINS[0])
_CHROMA = _soft_bins((1 + np.tanh((np.arange(256) - 128) / CHROMA_KNEE)) / 2, COLOUR_BINS[1])
_ROW = _bell(np.linspace(-0.5, 0.5, SIDE_PX), CENTRE_SPREAD)
_WEIGHTS = (np.outer(_ROW, _ROW).reshape(-1, 1) / _ROW.sum() ** 2).astype(np.float32)


def colours(crop: Image) -> Floats:
    """Square roots of the shares, which keeps one large patch from outweighing the rest."""
    small = cv2.resize(crop, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA)
    lab = np.asarray(cv2.cvtColor(small, cv2.COLOR_BGR2Lab), np.uint8)
    lightness, red, yellow = lab.reshape(-1, 3).T
    tints = (_CHROMA[red][:, :, None] * _CHROMA[yellow][:, None, :]).reshape(len(red), -1)
    shares: Floats = (_WEIGHTS * _LIGHTNESS[lightness]).T @ tints
    return np.sqrt(shares.ravel())
