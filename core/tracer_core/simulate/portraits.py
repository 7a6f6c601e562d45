"""Pictures of made-up vehicles from all sides and in all weathers, to learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from tracer_core.model.picture import Box, Image
from tracer_core.model.progress import ignore_progress
from tracer_core.simulate.demo import demo_scenario
from tracer_core.simulate.fleet import Vehicle
from tracer_core.simulate.render.arms import surroundings
from tracer_core.simulate.render.backdrop import Backdrop, render_backdrop
from tracer_core.simulate.render.sprites import Pose, SpritePainter
from tracer_core.simulate.town import lay_out_town

LEAST_VISIBLE = 0.7
BOX_ERROR = 0.04  # of its side: about a detector's
JPEG_QUALITIES = (45, 90)
LOWEST_ROW = 0.12  # of the frame's height: above it, vehicles are too small to match


def backdrops(seed: int) -> Iterator[Backdrop]:
    """What each camera of one town sees, with no traffic."""
    with lay_out_town(demo_scenario(seed), True, ignore_progress) as layout:
        for viewpoint in layout.viewpoints:
            around = surroundings(layout.network, viewpoint.junction)
            yield render_backdrop(around, replace(viewpoint, scale=1), seed)


def portraits(
    vehicles: Sequence[Vehicle], backdrop: Backdrop, rng: np.random.Generator
) -> Iterator[Image]:
    """Each vehicle somewhere on open ground, facing any way, boxed and compressed as in video."""
    painter = SpritePainter(backdrop)
    top = round(LOWEST_ROW * backdrop.view.height)
    ground = backdrop.places[top:][backdrop.cover[top:] == 0]
    for vehicle in vehicles:
        while True:
            east_m, north_m, _ = ground[rng.integers(len(ground))].tolist()
            sprite = painter.paint(Pose(vehicle, east_m, north_m, rng.uniform(0, 2 * np.pi)))
            if sprite.body and sprite.body.opacity.sum() / 255 >= LEAST_VISIBLE * sprite.area_px:
                break
        frame = backdrop.picture.copy()
        for layer in filter(None, (sprite.shadow, sprite.body)):
            layer.lay_over(frame, backdrop.frame)
        box = Box(*sprite.box)
        error = rng.normal(0, BOX_ERROR, 4) * np.tile([box.width, box.height], 2)
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(*JPEG_QUALITIES))]
        _, file = cv2.imencode(".jpg", Box(*(box.corners + error)).crop(frame), quality)
        yield np.asarray(cv2.imdecode(file, cv2.IMREAD_COLOR), np.uint8)
