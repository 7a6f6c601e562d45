"""A vehicle's colour in plain words."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Floats, Image
from tracer_core.vision.features import COLOUR_NAMES, SHARES, are_grey

SIDE_PX = 32
CENTRE_SPREAD = 0.2  # of the crop's side: the corners of a box are road
BLACK_BELOW, WHITE_ABOVE = 74, 196
# In levels between a pixel's strongest and weakest channel, and as a share of the strongest.
# Below either, glass and the sky's reflection would pass for blue.
LEAST_CHROMA, LEAST_SATURATION = 20, 0.19
HUES = {"red": 14, "orange": 36, "yellow": 68, "green": 188, "blue": 290}  # where each ends
BROWN_SATURATION, BROWN_BELOW = 0.42, 130
# Glass, tyres and road put grey and black on every vehicle, so they need larger shares to win.
SAY = dict.fromkeys(COLOUR_NAMES, 1.0) | {"white": 0.8, "grey": 0.3, "black": 0.48}
DOUBT = 0.4  # a colour with this much of the leading one's say may be what a witness calls it

_OFFSETS = np.linspace(-0.5, 0.5, SIDE_PX) / CENTRE_SPREAD
_WEIGHTS = np.exp(-0.5 * np.add.outer(_OFFSETS**2, _OFFSETS**2)).ravel()
_BY_HUE = np.array([COLOUR_NAMES.index(name) for name in (*HUES, "red")])


def colour_shares(crop: Image) -> Floats:
    """How much of the middle of the picture goes by each of COLOUR_NAMES."""
    small = cv2.resize(crop, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA)
    hsv = np.asarray(cv2.cvtColor(small.astype(np.float32), cv2.COLOR_BGR2HSV), np.float32)
    hue, saturation, level = hsv.reshape(-1, 3).T
    is_grey = (saturation * level < LEAST_CHROMA) | (saturation < LEAST_SATURATION)
    is_warm = (hue > HUES["red"]) & (hue < HUES["yellow"] - 20)
    exceptions = {
        "black": is_grey & (level < BLACK_BELOW),
        "white": is_grey & (level > WHITE_ABOVE),
        "grey": is_grey,
        "brown": is_warm & ((saturation < BROWN_SATURATION) | (level < BROWN_BELOW)),
    }
    by_hue = _BY_HUE[np.searchsorted(list(HUES.values()), hue)]
    names = np.select(list(exceptions.values()), list(map(COLOUR_NAMES.index, exceptions)), by_hue)
    return np.asarray(np.bincount(names, _WEIGHTS, len(COLOUR_NAMES)) / _WEIGHTS.sum())


def colour_names(features: Floats) -> list[str | None]:
    """One of COLOUR_NAMES for each row, or None under infrared. "grey" takes in silver."""
    best = _says(features).argmax(axis=1)
    is_seen = ~are_grey(features)
    return [COLOUR_NAMES[name] if seen else None for name, seen in zip(best, is_seen, strict=True)]


def may_be(features: Floats, colour: str) -> NDArray[np.bool_]:
    """The rows that a filter for one of COLOUR_NAMES must keep: doubtful and grey pictures too."""
    says = _says(features)
    is_near = says[:, COLOUR_NAMES.index(colour)] >= DOUBT * says.max(axis=1)
    return np.asarray(is_near | are_grey(features))


def _says(features: Floats) -> Floats:
    return np.asarray(features[:, SHARES] * np.array([SAY[name] for name in COLOUR_NAMES]))
