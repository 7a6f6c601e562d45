"""What bad light and a poor camera do to a picture of a vehicle."""

import cv2
import numpy as np

from tracer_core.model.picture import Image

BLUR_LENGTH = 0.06  # of the picture's width: a car at 30 km/h, exposed for a thirtieth of a second
GLARE_SPREAD = 0.16  # of its side


def grey(crop: Image, rng: np.random.Generator) -> Image:
    """As a camera in night mode: no colour, grain, and paint lighter or darker than by day."""
    shares = rng.dirichlet((2, 3, 5))  # with its filter out, a sensor favours red
    level = 255 * (crop @ shares / 255) ** rng.uniform(0.7, 1.3)
    return _bytes((level + rng.normal(0, 4, level.shape))[..., None].repeat(3, axis=2))


def glare(crop: Image, rng: np.random.Generator) -> Image:
    """A lamp or the sun burns out one spot, and veils the rest."""
    down, across = (np.linspace(0, 1, side) - rng.uniform(0.2, 0.8) for side in crop.shape[:2])
    spot = np.exp(-0.5 * np.add.outer(down**2, across**2) / GLARE_SPREAD**2)
    return _bytes(crop + (255.0 - crop) * np.minimum(0.15 + spot, 1)[..., None])


def blur(crop: Image, rng: np.random.Generator) -> Image:
    """Smeared along a line, by its own motion."""
    reach = max(round(BLUR_LENGTH * crop.shape[1] / 2), 1)
    angle = rng.uniform(0, np.pi)
    x, y = round(reach * np.cos(angle)), round(reach * np.sin(angle))
    line = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    cv2.line(line, (reach - x, reach - y), (reach + x, reach + y), 1)
    return np.asarray(cv2.filter2D(crop, -1, line / line.sum()), np.uint8)


def other_camera(crop: Image, rng: np.random.Generator) -> Image:
    """Another exposure, white balance, contrast and sharpness."""
    levels = np.arange(256.0)[:, None] / 255
    gains = rng.lognormal(0, 0.07) * rng.lognormal(0, 0.015, 3)
    curves = 255 * gains * levels ** rng.lognormal(0, 0.1) + rng.normal(0, 5)
    toned = cv2.LUT(crop, _bytes(curves)[:, None])
    soft, sharpness = cv2.GaussianBlur(toned, (0, 0), 1.5), rng.uniform(0.2, 2)
    return np.asarray(cv2.addWeighted(toned, sharpness, soft, 1 - sharpness, 0), np.uint8)


def _bytes(values: np.ndarray) -> Image:
    return np.asarray(np.clip(values, 0, 255).round(), np.uint8)
