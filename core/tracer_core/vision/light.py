"""Recognising infrared and poor light, in which colour tells little."""

import numpy as np

from tracer_core.model.detections import Light
from tracer_core.model.picture import Floats, Image

COLOUR_TRUSTS = {Light.GOOD: 1.0, Light.POOR: 0.5, Light.INFRARED: 0.0}
SAMPLES_DOWN = 48
OVERLAY_SHARE = 0.12  # of a frame's height, at its top and bottom, where lettering is burnt in
GREY_LEVELS = 3.0  # compression tints a grey picture by up to this much
MOST_TINT = 0.15  # of the brightness
TINT_SMEAR = 100  # compression smears a tint across edges, which are about this many levels high
COLOURED_SHARE = 0.004  # of a picture: one pair of tail lamps
BLANK_LEVELS = 30  # a frame with less contrast than this holds nothing that could show colour
DARK_LEVEL, DAZZLED_LEVEL = 45, 245  # of the median pixel
CAST_SATURATION = 0.35  # where nine tenths of a frame have more, the lamps are coloured


def light_of(frame: Image) -> Light:
    margin = int(OVERLAY_SHARE * len(frame))
    pixels = _sampled(frame[margin : len(frame) - margin])
    brightest = pixels.max(axis=1)
    low, middle, high = np.percentile(brightest, (3, 50, 97))
    if high - low >= BLANK_LEVELS and _is_monochrome(pixels):
        return Light.INFRARED
    has_cast = np.percentile(np.ptp(pixels, axis=1) / (brightest + 1), 10) > CAST_SATURATION
    return Light.GOOD if DARK_LEVEL < middle < DAZZLED_LEVEL and not has_cast else Light.POOR


def colour_trust(crop: Image) -> float:
    """Darkness cannot be told from black paint in a crop, so only its frame can say more."""
    pixels = _sampled(crop)
    return float(not _is_monochrome(pixels, GREY_LEVELS / 2))


def _sampled(picture: Image) -> Floats:
    step = max(min(picture.shape[:2]) // SAMPLES_DOWN, 1)
    return picture[::step, ::step].reshape(-1, 3).astype(np.float32)


def _is_monochrome(pixels: Floats, levels: float = GREY_LEVELS) -> bool:
    """Some cameras tint their night picture violet or green, so one slight tint is no colour."""
    brightness = pixels.mean(axis=1, keepdims=True)
    tints = pixels - brightness
    common = (brightness * tints).sum(axis=0) / (np.square(brightness).sum() + 1)
    common = common.clip(-MOST_TINT, MOST_TINT)
    rest = np.abs(tints - brightness * common).max(axis=1)
    return bool(np.mean(rest > levels + TINT_SMEAR * np.abs(common).max()) < COLOURED_SHARE)
