"""Seeded pictures that stand in for footage wherever only the load on a network matters."""

import cv2
import numpy as np

from tracer_core.model.picture import Image

SHAPES, WIDTH, HEIGHT = 3000, 640, 352


def scatter(seed: int) -> Image:
    """Overlapping shapes of all sizes, which drive a network about as hard as photos do."""
    random = np.random.default_rng(seed)
    picture = np.full((HEIGHT, WIDTH, 3), 128, np.uint8)
    for side in np.sort(3 / np.sqrt(random.uniform(0.0003, 1, SHAPES)))[::-1]:
        colour = np.clip(random.uniform(0, 255) + random.normal(0, 40, 3), 0, 255).tolist()
        centre = random.uniform(0, WIDTH), random.uniform(0, HEIGHT)
        sides = 2 * side, random.uniform(0.5, 4) * side
        shape = centre, sides, random.choice([0, random.uniform(0, 180)])
        if random.random() < 0.5:
            cv2.ellipse(picture, shape, colour, -1, cv2.LINE_AA)
        else:
            cv2.fillConvexPoly(picture, cv2.boxPoints(shape).astype(np.int32), colour, cv2.LINE_AA)
    return picture
