"""A camera's view with no traffic in it, and what vehicles must know to fit into it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from tracer_core.model.picture import Floats, Image
from tracer_core.simulate.render.arms import Surroundings
from tracer_core.simulate.render.layers import Rectangle
from tracer_core.simulate.render.light import Light, choose_light, develop, linear
from tracer_core.simulate.render.projection import (
    Projection,
    camera_projection,
    parallel_projection,
)
from tracer_core.simulate.render.raster import DepthMap, Surfaces
from tracer_core.simulate.render.scenery import lay_out
from tracer_core.simulate.render.solids import Solid
from tracer_core.simulate.render.surfacing import paint_ground
from tracer_core.simulate.viewpoints import HEIGHT, WIDTH, Viewpoint

_SHADOW_REACH_M, _SHADOW_PX = 64.0, 2048
_SHADOW_BIAS_M = 0.22  # less, and walls at a slant to the sun shade themselves in stripes


@dataclass(frozen=True, eq=False)
class Backdrop:
    """Per pixel: `cover` is the share filled by things that stand on the ground, `places` is where
    the nearest surface is in metres, and `sunlit` is how much of it is bare ground in the sun.
    """

    picture: Image
    cover: Image
    places: Floats
    sunlit: Image
    sun_map: DepthMap
    light: Light
    view: Projection
    eye: Floats

    @property
    def frame(self) -> Rectangle:
        return Rectangle(0, 0, self.view.width, self.view.height)

    @property
    def scale(self) -> int:
        return self.view.width // WIDTH

    def sun_share(self, points: Floats) -> float:
        """The share of the points that are clear of the scenery's shadows."""
        x, y, height_m = self.sun_map.projection.project(points).T
        rows, columns = (np.clip(side, 0, _SHADOW_PX - 1).astype(np.intp) for side in (y, x))
        return float(np.mean(self.sun_map.nearness[rows, columns] < height_m))


def render_backdrop(around: Surroundings, viewpoint: Viewpoint, seed: int) -> Backdrop:
    light_rng, scenery_rng, ground_rng = np.random.default_rng([seed, viewpoint.number]).spawn(3)
    light = choose_light(viewpoint.number, viewpoint.heading_deg, light_rng)
    junction, eye = around.watched, viewpoint.position
    fine = camera_projection(viewpoint, scale=2)
    scenery = lay_out(around, fine, eye, scenery_rng)
    ground = paint_ground(fine, around, scenery.yards, ground_rng)
    surfaces = Surfaces(fine, ground, eye, light.toward_sun)
    bare = surfaces.nearness.copy()
    surfaces.draw(scenery.solids)
    standing = cv2.compare(surfaces.nearness, bare, cv2.CMP_GT)
    colours, cover = _halved(surfaces.colours), _halved(standing)
    middle = junction.at + 0.5 * (junction.at - eye[:2])
    sun_map = _sun_map(scenery.solids, light, middle)
    places = _places(surfaces)
    lit = _in_sun(places, sun_map, light)
    openness = _openness(places, cover)
    if viewpoint.scale > 1:  # the drawing is fine enough as it is, and light needs no more detail
        colours, cover = _smoothed(surfaces.colours), _smoothed(standing)
        lit, openness = _doubled(lit), _doubled(openness)
        places = places.repeat(2, axis=0).repeat(2, axis=1)
    radiance = _radiance(colours, lit, openness, light)
    picture = cv2.cvtColor(develop(radiance).astype(np.uint8), cv2.COLOR_RGB2BGR)
    sunlit = (lit * (255 - cover)).astype(np.uint8)
    view = camera_projection(viewpoint, viewpoint.scale)
    return Backdrop(np.asarray(picture, np.uint8), cover, places, sunlit, sun_map, light, view, eye)


def _halved(image: cv2.typing.MatLike) -> Image:
    return np.asarray(cv2.resize(image, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA), np.uint8)


def _doubled(image: Floats) -> Floats:
    return np.asarray(cv2.resize(image, None, fx=2, fy=2), np.float32)


def _smoothed(image: cv2.typing.MatLike) -> Image:
    return np.asarray(cv2.GaussianBlur(image, (3, 3), 0.7), np.uint8)


def _sun_map(solids: Sequence[Solid], light: Light, middle: Floats) -> DepthMap:
    sun_map = DepthMap(parallel_projection(light.toward_sun, middle, _SHADOW_REACH_M, _SHADOW_PX))
    sun_map.draw(solids)
    return sun_map


def _places(surfaces: Surfaces) -> Floats:
    """Where in the town the nearest of each pixel's four samples lies."""
    nearness = cv2.dilate(surfaces.nearness, np.ones((2, 2), np.uint8))[1::2, 1::2]
    rows, columns = np.indices((HEIGHT, WIDTH), np.float32) * 2 + 0.5
    pixels = np.dstack([columns, rows, nearness])
    return np.asarray(cv2.perspectiveTransform(pixels, surfaces.projection.inverse), np.float32)


def _in_sun(places: Floats, sun_map: DepthMap, light: Light) -> Floats:
    x, y, height_m = cv2.split(cv2.transform(places, sun_map.projection.matrix[:3]))
    lit = np.zeros((HEIGHT, WIDTH), np.float32)
    offsets = ((-0.6, -0.2), (0.2, -0.6), (0.6, 0.2), (-0.2, 0.6))
    for across, down in offsets:
        blocker_m = cv2.remap(sun_map.nearness, x + across, y + down, cv2.INTER_NEAREST)
        lit += blocker_m < height_m + _SHADOW_BIAS_M
    return np.asarray(cv2.GaussianBlur(lit / len(offsets), (0, 0), light.softness_px), np.float32)


def _openness(places: Floats, cover: Image) -> Floats:
    """How much of the sky a pixel sees: less where its neighbours in the picture stand higher."""
    height_m = np.minimum(places[..., 2], 2.5)
    small = cv2.resize(height_m, (WIDTH // 4, HEIGHT // 4), interpolation=cv2.INTER_AREA)
    around_m = cv2.resize(cv2.GaussianBlur(small, (0, 0), 3), (WIDTH, HEIGHT))
    upright = cover * np.float32(0.12 / 255)
    openness: Floats = 1 - upright - np.clip(0.6 * (around_m - height_m), 0, 0.4)
    return openness


def _radiance(colours: Image, lit: Floats, openness: Floats, light: Light) -> Floats:
    albedo = linear(np.arange(256, dtype=np.float32)).take(colours[..., :3])
    falloff = light.falloff(*np.indices(lit.shape, np.float32)[::-1] * (HEIGHT / len(lit)))
    shares = np.dstack([lit * colours[..., 3] * falloff / 255, openness * falloff])
    radiance: Floats = albedo * cv2.transform(shares, np.column_stack([light.sun, light.sky]))
    return radiance
