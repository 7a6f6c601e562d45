"""One vehicle as one camera sees it: shaded, with its shadow, and behind the right scenery."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Floats, Image
from tracer_core.simulate.fleet import Vehicle
from tracer_core.simulate.render.backdrop import Backdrop
from tracer_core.simulate.render.coachwork import model_vehicle
from tracer_core.simulate.render.layers import Layer, Rectangle
from tracer_core.simulate.render.light import develop
from tracer_core.simulate.render.mesh import Mesh
from tracer_core.simulate.render.number_plates import letter_plate
from tracer_core.simulate.render.projection import SUBPIXEL_BITS, subpixels

_FOOTPRINT = np.array([(1, 1, 0), (1, -1, 0), (-1, -1, 0), (-1, 1, 0)])
_FINE_BELOW_PX = 20_000  # smaller sprites get 16 samples a pixel, which keeps their trim thin
_CONTACT_DARKNESS = 0.66
_NEAREST = 1 / 3  # a vehicle within 3 m of the lens's plane is far outside the picture
_SUN_SAMPLES = np.array([(x, y, 0.7) for x in np.linspace(-1, 1, 12) for y in (-0.7, 0, 0.7)])
_mesh = lru_cache(maxsize=256)(model_vehicle)


@dataclass(frozen=True)
class Pose:
    vehicle: Vehicle
    east_m: float
    north_m: float
    yaw: float

    @cached_property
    def _axes(self) -> Floats:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)])

    @cached_property
    def half_size(self) -> Floats:
        vehicle = self.vehicle
        return np.array([vehicle.length_m / 2, vehicle.width_m / 2, vehicle.height_m])

    @property
    def footprint(self) -> Floats:
        return self.to_town(_FOOTPRINT * self.half_size)

    def to_town(self, points: Floats) -> Floats:
        placed: Floats = points @ self._axes + (self.east_m, self.north_m, 0)
        return placed

    def to_own(self, points: Floats) -> Floats:
        return self.turn_to_own(points - np.array([self.east_m, self.north_m, 0]))

    def turn_to_own(self, directions: Floats) -> Floats:
        return directions @ self._axes.T

    def shared_sides(self, eye: Floats, points: Floats) -> NDArray[np.bool_]:
        """Per point and axis: whether it and the eye are beyond the same face of the vehicle.

        Such a point is in front of the vehicle wherever the two overlap in the picture.
        """
        own_eye = self.to_own(eye)
        beyond = self.to_own(points) * np.sign(own_eye) > self.half_size
        return np.asarray(beyond & (np.abs(own_eye) > self.half_size))


@dataclass(frozen=True, eq=False)
class Sprite:
    """`area_px` is that of the whole outline, were the picture endless and nothing in the way."""

    pose: Pose
    body: Layer | None
    shadow: Layer | None
    box: tuple[float, float, float, float]
    area_px: float


class SpritePainter:
    def __init__(self, backdrop: Backdrop) -> None:
        self._backdrop = backdrop
        self._latest: dict[str, Sprite] = {}
        self._open_ground = 255 - backdrop.cover

    def may_show(self, vehicle: Vehicle, places: Floats) -> NDArray[np.bool_]:
        """Whether the vehicle or its shadow can be in the picture, at each (east, north)."""
        radius_m = vehicle.length_m / 2 + 1.5 * vehicle.height_m
        return self._backdrop.view.sees(np.pad(places, ((0, 0), (0, 1))), radius_m)

    def paint(self, pose: Pose) -> Sprite:
        """A vehicle that has not moved gets the very same sprite as before."""
        sprite = self._latest.get(pose.vehicle.id)
        if sprite is None or sprite.pose != pose:
            sprite = self._latest[pose.vehicle.id] = self._paint(pose)
        return sprite

    def _paint(self, pose: Pose) -> Sprite:
        mesh = _mesh(pose.vehicle)
        pixels = self._backdrop.view.project(pose.to_town(mesh.vertices))
        x, y = pixels[:, 0] + 0.5, pixels[:, 1] + 0.5
        whole = Rectangle.around(x, y, margin_px=1)
        shadow = self._shadow(pose, mesh)
        frame = self._backdrop.frame
        if not (shown := whole.overlap(frame)) or pixels[:, 2].max() > _NEAREST:
            return Sprite(pose, None, shadow, (0, 0, 0, 0), 0)
        left, right = (
            round(min(max(float(side), 0), frame.right), 1) for side in (x.min(), x.max())
        )
        top, bottom = (
            round(min(max(float(side), 0), frame.bottom), 1) for side in (y.min(), y.max())
        )
        drawn = self._draw(pose, mesh, pixels[:, :2], whole)
        area_px = cv2.sumElems(drawn)[3] / 255
        body = self._behind_scenery(pose, drawn[shown.inside(whole)], shown)
        return Sprite(pose, body, shadow, (left, top, right, bottom), area_px)

    def _draw(self, pose: Pose, mesh: Mesh, pixels: Floats, area: Rectangle) -> Image:
        """Blue, green, red and opacity, drawn larger and then averaged."""
        eye = pose.to_own(self._backdrop.eye)
        order = mesh.from_ahead if eye[0] > mesh.divide_m else mesh.from_behind
        faces = order[np.einsum("ij,ij->i", eye - mesh.centres, mesh.normals)[order] > 0]
        falloff = self._backdrop.light.falloff(*pixels[0] / self._backdrop.scale)
        colours = np.full((len(faces), 4), 255.0)
        colours[:, 2::-1] = develop(self._radiance(pose, mesh, faces, eye) * falloff)
        scale = 4 if area.width * area.height < _FINE_BELOW_PX and self._backdrop.scale == 1 else 2
        places = (pixels - (area.left, area.top) + 0.5) * scale - 0.5
        corners = subpixels(places)
        canvas: cv2.typing.MatLike = np.zeros(
            (scale * area.height, scale * area.width, 4), np.uint8
        )
        fill, spans = cv2.fillConvexPoly, mesh.spans
        for face, colour in zip(faces.tolist(), colours.tolist(), strict=True):
            fill(canvas, corners[spans[face]], colour, cv2.LINE_8, SUBPIXEL_BITS)
            if face in mesh.plates and pose.vehicle.plate:
                letter_plate(np.asarray(canvas, np.uint8), places[spans[face]], pose.vehicle.plate)
        while len(canvas) > area.height:  # halving has a fast path that quartering lacks
            canvas = cv2.resize(canvas, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return np.asarray(canvas, np.uint8)

    def _radiance(self, pose: Pose, mesh: Mesh, faces: NDArray[np.intp], eye: Floats) -> Floats:
        light = self._backdrop.light
        normals, centres, gloss = mesh.normals[faces], mesh.centres[faces], mesh.glosses[faces]
        toward_sun = pose.turn_to_own(light.toward_sun)
        sunny = self._backdrop.sun_share(pose.to_town(_SUN_SAMPLES * pose.half_size))
        sight = eye - centres
        sight /= np.sqrt(np.einsum("ij,ij->i", sight, sight))[:, None]
        squareness = np.einsum("ij,ij->i", sight, normals)
        mirrored = 2 * squareness[:, None] * normals - sight
        sun = np.maximum(normals @ toward_sun, 0) * sunny
        # Low panels see more road than sky.
        sky = (0.78 + 0.22 * normals[:, 2]) * np.minimum(0.55 + 0.55 * centres[:, 2], 1)
        diffuse = sun[:, None] * light.sun + sky[:, None] * light.sky
        reflectance = gloss * (0.045 + 0.5 * (1 - squareness) ** 4)
        sheen = reflectance * np.clip(0.75 + 2.5 * mirrored[:, 2], 0.25, 1.5)
        # Glass has a glint too sharp for a whole pane to show, so glints stop at paint's.
        glint = gloss * (1.1 - gloss) * sunny * 0.6 * np.maximum(mirrored @ toward_sun, 0) ** 16
        specular = sheen[:, None] * light.sky + glint[:, None] * light.sun
        radiance: Floats = mesh.albedos[faces] * diffuse + specular
        return radiance

    def _behind_scenery(self, pose: Pose, drawn: Image, area: Rectangle) -> Layer:
        backdrop, cover = self._backdrop, self._backdrop.cover[area.window]
        opacity = np.asarray(cv2.extractChannel(drawn, 3), np.uint8)
        colour = np.asarray(cv2.cvtColor(drawn, cv2.COLOR_BGRA2BGR), np.uint8)
        if (overlap := cv2.findNonZero(cv2.min(cover, opacity))) is not None:
            columns, rows = overlap.reshape(-1, 2).astype(np.intp).T
            places = backdrop.places[area.window][rows, columns]
            in_front = pose.shared_sides(backdrop.eye, places).any(axis=1)
            hidden = rows[in_front], columns[in_front]
            through = 1 - cover[hidden] / 255
            opacity[hidden] = opacity[hidden] * through
            colour[hidden] = colour[hidden] * through[:, None]
        return Layer.of(area, opacity, colour)

    def _shadow(self, pose: Pose, mesh: Mesh) -> Layer | None:
        backdrop, light = self._backdrop, self._backdrop.light
        hull = pose.to_town(mesh.hull)
        cast = hull - hull[:, 2:] * light.toward_sun / light.toward_sun[2]
        pixels = backdrop.view.project(np.vstack([pose.footprint, cast]))
        blur_px = (1.5 + 0.7 * light.softness_px) * backdrop.scale
        area = Rectangle.around(pixels[:, 0], pixels[:, 1], 3 * blur_px + 4).overlap(backdrop.frame)
        if not area or pixels[:, 2].max() > _NEAREST:
            return None
        corners = subpixels((pixels[:, :2] - (area.left + 0.5, area.top + 0.5)) / 2)
        sun = _soft_polygon(cv2.convexHull(corners), light.shadow_darkness, blur_px, area)
        contact = _soft_polygon(
            corners[:4], _CONTACT_DARKNESS, 100 * backdrop.scale * pixels[0, 2], area
        )
        sun = cv2.multiply(sun, backdrop.sunlit[area.window], scale=1 / 255)
        contact = cv2.multiply(contact, self._open_ground[area.window], scale=1 / 255)
        darkness = cv2.addWeighted(sun, 1, contact, 1 - 0.7 * light.shadow_darkness, 0)
        return Layer.of(area, np.asarray(darkness, np.uint8))


def _soft_polygon(
    corners: cv2.typing.MatLike, darkness: float, blur_px: float, area: Rectangle
) -> cv2.typing.MatLike:
    """Drawn and blurred at half size, which a shadow can afford."""
    small = np.zeros((area.height // 2, area.width // 2), np.uint8)
    cv2.fillConvexPoly(small, corners, (255 * darkness,), cv2.LINE_AA, SUBPIXEL_BITS)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), blur_px / 2), (area.width, area.height))
