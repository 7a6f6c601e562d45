"""The pieces that scenery is made of, and the frames of reference that place them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tracer_core.model.picture import Floats, Image
from tracer_core.simulate.fleet import Rgb

Triple = tuple[float, float, float]
Extent = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Panel:
    """A flat polygon, seen from both sides.

    A `texture` (red, green, blue) has its bottom left at the first corner, its bottom right at
    the second, and its top at the last.
    """

    corners: Floats
    colour: Rgb
    texture: Image | None = None


@dataclass(frozen=True, eq=False)
class Foliage:
    """Leaves as parallel arrays. `normals` point out of the clump that each grows on."""

    centres: Floats
    normals: Floats
    colours: Floats
    leaf_m: float


Solid = Panel | Foliage


@dataclass(frozen=True, eq=False)
class Spot:
    """A place on the ground. Local x runs `along`, y to the right of it, and z up."""

    at: Floats
    along: Floats

    def place(self, points: Sequence[Triple] | Floats) -> Floats:
        (east, north), (x, y) = self.at, self.along
        axes = np.array([(x, y, 0), (y, -x, 0), (0, 0, 1)])
        placed: Floats = np.asarray(points) @ axes + (east, north, 0)
        return placed

    def moved(self, x: float, y: float) -> "Spot":
        return Spot(self.place([(x, y, 0)])[0, :2], self.along)

    def patch(self, x: Extent, y: Extent, z: float = 0.0) -> Floats:
        return self.place([(x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)])

    def ring(self, radius_m: float, z: float = 0.0, sides: int = 16) -> Floats:
        angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
        return self.place([(radius_m * np.cos(a), radius_m * np.sin(a), z) for a in angles])

    def block(self, x: Extent, y: Extent, z: Extent, colour: Rgb) -> list[Solid]:
        return prism(self.patch(x, y, z[0]), self.patch(x, y, z[1]), colour)

    def post(self, radius_m: float, z: Extent, colour: Rgb, taper: float = 1.0) -> list[Solid]:
        return prism(self.ring(radius_m, z[0], 6), self.ring(radius_m * taper, z[1], 6), colour)


def prism(bottom: Floats, top: Floats, colour: Rgb) -> list[Solid]:
    sides = [
        Panel(np.array([bottom[corner - 1], bottom[corner], top[corner], top[corner - 1]]), colour)
        for corner in range(len(bottom))
    ]
    return [*sides, Panel(top, colour)]


class Course:
    """A line on the ground, measured from its first point and continued straight past its ends."""

    def __init__(self, line: Floats) -> None:
        self._line = line
        steps = np.diff(line, axis=0)
        lengths_m = np.linalg.norm(steps, axis=1)
        self._directions = steps / lengths_m[:, None]
        self._starts_m = np.cumsum(lengths_m) - lengths_m
        self.length_m = float(lengths_m.sum())

    def spot(self, distance_m: float) -> Spot:
        step = max(int(np.searchsorted(self._starts_m, distance_m)) - 1, 0)
        along = self._directions[step]
        return Spot(self._line[step] + along * (distance_m - self._starts_m[step]), along)

    def strip(self, x: Extent, y: Extent) -> Floats:
        """The outline of a band that follows the line."""
        count = 2 + int(abs(x[1] - x[0]) / 3)
        spots = [self.spot(distance_m) for distance_m in np.linspace(*x, count)]
        sides = np.array([spot.place([(0, y[0], 0), (0, y[1], 0)]) for spot in spots])
        return np.vstack([sides[:, 0], sides[::-1, 1]])
