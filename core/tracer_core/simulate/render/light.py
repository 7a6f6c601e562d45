"""Each camera's light, and how it turns into pixel values. Colours here are red, green, blue."""

import math
from dataclasses import dataclass

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.simulate.viewpoints import HEIGHT, WIDTH

GAMMA = 2.2

# Sun colour, sky colour, the sun's elevation in degrees, and the blur of shadows in pixels.
_WEATHERS = (
    ((1.12, 1.02, 0.84), (0.40, 0.46, 0.58), 50, 0.9),  # clear
    ((1.38, 1.10, 0.74), (0.42, 0.45, 0.56), 33, 1.1),  # low and warm
    ((0.30, 0.30, 0.29), (0.80, 0.84, 0.90), 55, 4.0),  # overcast
    ((0.98, 0.98, 0.96), (0.39, 0.47, 0.62), 44, 0.9),  # clear and cool
    ((0.72, 0.65, 0.52), (0.64, 0.65, 0.69), 41, 2.0),  # hazy
)


@dataclass(frozen=True, eq=False)
class Light:
    """`sun` and `sky` are linear, and include the camera's exposure and white balance."""

    toward_sun: Floats
    sun: Floats
    sky: Floats
    softness_px: float
    vignette: float

    def falloff(self, x: Floats, y: Floats) -> Floats:
        """The lens's dimming toward the corners of the picture."""
        distance = ((x - WIDTH / 2) ** 2 + (y - HEIGHT / 2) ** 2) * (4 / (WIDTH**2 + HEIGHT**2))
        gain: Floats = 1 - self.vignette * np.minimum(distance, 1)
        return gain

    @property
    def shadow_darkness(self) -> float:
        """The share of a level surface's pixel value that goes when the sun is hidden."""
        share = self.sky[1] / (self.sky[1] + self.sun[1] * self.toward_sun[2])
        return float(1 - share ** (1 / GAMMA))


def choose_light(camera_number: int, heading_deg: float, rng: np.random.Generator) -> Light:
    sun, sky, elevation_deg, softness_px = _WEATHERS[camera_number % len(_WEATHERS)]
    # From the side or from behind the camera, since back light leaves every facade flat.
    bearing = math.radians(heading_deg + rng.choice([-1, 1]) * rng.uniform(70, 125))
    elevation = math.radians(elevation_deg + rng.uniform(-3, 3))
    toward = np.array([math.sin(bearing), math.cos(bearing), math.tan(elevation)])
    gain = rng.uniform(0.92, 1.12) * rng.uniform(0.97, 1.03, 3)
    vignette = rng.uniform(0.16, 0.3)
    return Light(toward * math.cos(elevation), sun * gain, sky * gain, softness_px, vignette)


def linear(colours: Floats) -> Floats:
    return (colours / 255) ** GAMMA


def develop(radiance: Floats) -> Floats:
    """Pixel values from 0 to 255. Highlights roll off, so that white paint keeps its shape."""
    rolled = 1.2 * radiance / np.sqrt(1 + radiance * radiance)
    values: Floats = 255 * np.minimum(rolled, 1) ** (1 / GAMMA)
    return values
