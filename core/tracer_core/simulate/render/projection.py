"""From metres in the town to pixels, for a camera or for the sun."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Floats
from tracer_core.simulate.viewpoints import HEIGHT, WIDTH, Viewpoint

SUBPIXEL_BITS = 4
_NEAREST_M = 0.5


@dataclass(frozen=True, eq=False)
class Projection:
    """`matrix` takes (east, north, up, 1) to (x, y, nearness, 1) times a depth.

    Nearness grows toward the eye, and is linear in x and y across any flat surface. Whole x and
    y are the centres of pixels.
    """

    matrix: Floats
    width: int
    height: int

    @cached_property
    def inverse(self) -> Floats:
        return np.linalg.inv(self.matrix)

    def homogeneous(self, points: Floats) -> Floats:
        projected: Floats = points @ self.matrix[:, :3].T + self.matrix[:, 3]
        return projected

    def project(self, points: Floats) -> Floats:
        """Rows of (x, y, nearness). Points behind the eye land far outside the picture."""
        projected = self.homogeneous(points)
        return projected[..., :3] / np.maximum(projected[..., 3:], 1e-3)

    def outline(self, corners: Floats) -> Floats:
        """The pixels of a polygon's corners, without the part that is behind the eye."""
        projected = self.homogeneous(corners)
        if projected[:, 3].min() < _NEAREST_M:
            kept = []
            for start, end in zip(projected, np.roll(projected, -1, axis=0), strict=True):
                if start[3] >= _NEAREST_M:
                    kept.append(start)
                if (start[3] >= _NEAREST_M) != (end[3] >= _NEAREST_M):
                    kept.append(start + (end - start) * (_NEAREST_M - start[3]) / (end - start)[3])
            projected = np.reshape(kept, (-1, 4))
        return projected[:, :2] / projected[:, 3:]

    def homography(self, origin: Floats, across: Floats, down: Floats) -> Floats:
        """Maps (u, v) to the pixel of `origin` + u `across` + v `down`."""
        plane = np.vstack([np.column_stack([across, down, origin]), (0, 0, 1)])
        homography: Floats = self.matrix[[0, 1, 3]] @ plane
        return homography

    @cached_property
    def borders(self) -> Floats:
        """Rows that take (east, north, up, 1) to the metres inside each side of the picture."""
        x, y, _, depth = self.matrix
        sides = np.array([x, y, self.width * depth - x, self.height * depth - y])
        borders: Floats = sides / np.linalg.norm(sides[:, :3], axis=1, keepdims=True)
        return borders

    def sees(self, points: Floats, radius_m: float) -> NDArray[np.bool_]:
        """Whether a ball around each point reaches into the picture."""
        inside_m = points @ self.borders[:, :3].T + self.borders[:, 3]
        return np.asarray((inside_m > -radius_m).all(axis=-1))


def camera_projection(viewpoint: Viewpoint, scale: int = 1) -> Projection:
    heading, tilt = math.radians(viewpoint.heading_deg), math.radians(viewpoint.tilt_deg)
    right = np.array([math.cos(heading), -math.sin(heading), 0])
    ahead = np.array([math.sin(heading), math.cos(heading), -math.tan(tilt)]) * math.cos(tilt)
    width, height = WIDTH * scale, HEIGHT * scale
    focal_px = width / 2 / math.tan(math.radians(viewpoint.view_deg) / 2)
    x = focal_px * right + (width - 1) / 2 * ahead
    y = focal_px * np.cross(ahead, right) + (height - 1) / 2 * ahead
    rows = np.array([x, y, np.zeros(3), ahead])
    return Projection(
        np.column_stack([rows, (0, 0, 1, 0) - rows @ viewpoint.position]), width, height
    )


def parallel_projection(toward: Floats, centre: Floats, reach_m: float, size: int) -> Projection:
    """The ground around `centre` as seen from far off along `toward`. Nearness is height."""
    scale = size / (2 * reach_m)
    (lean_x, lean_y), (left, bottom) = toward[:2] / toward[2], centre[:2] - reach_m
    rows = scale * np.array([(1, 0, -lean_x, -left), (0, 1, -lean_y, -bottom)])
    return Projection(np.vstack([rows, (0, 0, 1, 0), (0, 0, 0, 1)]), size, size)


def subpixels(pixels: Floats) -> NDArray[np.int32]:
    """As OpenCV's drawing functions take them, with `shift=SUBPIXEL_BITS`."""
    return np.rint(pixels * (1 << SUBPIXEL_BITS)).astype(np.int32)
