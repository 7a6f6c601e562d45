"""A vehicle's polygons, listed in an order that can be painted without a depth test."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Floats
from tracer_core.simulate.fleet import Rgb
from tracer_core.simulate.render.light import linear
from tracer_core.simulate.render.solids import Extent, Triple

Corners = Sequence[Triple] | Sequence[Floats] | Floats


@dataclass(frozen=True)
class Finish:
    """`gloss` runs from 0, matt, to 1, glass."""

    colour: Rgb
    gloss: float = 0.0


@dataclass(frozen=True, eq=False)
class Mesh:
    """Metres forward, left and up from the ground under the vehicle's middle.

    Face i has `vertices[spans[i]]`. A camera above the vehicle sees the faces that point toward
    it correctly if it paints them in the order `from_ahead` or `from_behind`, according to which
    side of `divide_m` it is on. `hull` is a few points that span the shape. `plates` are the faces
    that carry lettering.
    """

    vertices: Floats
    spans: tuple[slice, ...]
    centres: Floats
    normals: Floats
    albedos: Floats
    glosses: Floats
    from_ahead: NDArray[np.intp]
    from_behind: NDArray[np.intp]
    divide_m: float
    hull: Floats
    plates: frozenset[int]


class MeshBuilder:
    """Later faces are painted over earlier ones."""

    def __init__(self) -> None:
        self._faces: list[Floats] = []
        self._outwards: list[Triple] = []
        self._finishes: list[Finish] = []
        self._hull: list[Floats] = []
        self._plates: set[int] = set()
        self._cargo: tuple[int, int, float] | None = None

    def __len__(self) -> int:
        return len(self._faces)

    def face(self, corners: Corners, outward: Triple, finish: Finish) -> None:
        """`outward` need only tell the face's outer side from its inner."""
        self._faces.append(np.asarray(corners, dtype=float))
        self._outwards.append(outward)
        self._finishes.append(finish)

    def pair(self, corners: Corners, outward: Triple, finish: Finish) -> None:
        """A face on the left of the vehicle, and its mirror image."""
        self.face(corners, outward, finish)
        self.face(self._faces[-1] * (1, -1, 1), (outward[0], -outward[1], outward[2]), finish)

    def side(self, x: Extent, y: float, z: Extent, finish: Finish) -> None:
        corners = [(x[0], y, z[0]), (x[1], y, z[0]), (x[1], y, z[1]), (x[0], y, z[1])]
        self.pair(corners, (0, 1, 0), finish)

    def end(self, x: float, y: Extent, z: Extent, finish: Finish, way: float) -> None:
        corners = [(x, y[0], z[0]), (x, y[1], z[0]), (x, y[1], z[1]), (x, y[0], z[1])]
        self.face(corners, (way, 0, 0), finish)

    def plate(self, x: float, half_m: float, z: Extent, finish: Finish, way: float) -> None:
        """Its corners run clockwise from the top left, for someone who faces it."""
        self._plates.add(len(self))
        self.end(x, (-way * half_m, way * half_m), (z[1], z[0]), finish, way)

    def top(self, x: Extent, y: Extent, z: float, finish: Finish) -> None:
        corners = [(x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)]
        self.face(corners, (0, 0, 1), finish)

    def block(self, x: Extent, y: Extent, z: Extent, finish: Finish) -> None:
        """Each extent runs from low to high."""
        for side, way in enumerate((-1, 1)):
            self.end(x[side], y, z, finish, way)
            wall = [(x[0], z[0]), (x[1], z[0]), (x[1], z[1]), (x[0], z[1])]
            self.face([(along, y[side], up) for along, up in wall], (0, way, 0), finish)
        self.top(x, y, z[1], finish)

    def span(self, left_points: Corners) -> None:
        """Add points, and their mirror images, to the shape that casts the shadow."""
        self._hull += [np.asarray(left_points), np.asarray(left_points) * (1, -1, 1)]

    def start_cargo(self, cabin_start: int, divide_m: float) -> None:
        """What follows stands behind the cabin, so either of the two can hide the other."""
        self._cargo = (cabin_start, len(self), divide_m)

    def build(self) -> Mesh:
        vertices = np.vstack(self._faces)
        counts = np.array([len(face) for face in self._faces])
        ends = np.cumsum(counts)
        starts = ends - counts
        following = np.arange(1, len(vertices) + 1)
        following[ends - 1] = starts
        # Newell's method, which also suits faces that are not quite flat.
        normals = np.add.reduceat(np.cross(vertices, vertices[following]), starts)
        normals *= np.sign((normals * self._outwards).sum(axis=1, keepdims=True))
        order = np.arange(len(self))
        cabin, cargo, divide_m = self._cargo or (len(self), len(self), 0.0)
        return Mesh(
            vertices=vertices,
            spans=tuple(map(slice, starts.tolist(), ends.tolist())),
            centres=np.add.reduceat(vertices, starts) / counts[:, None],
            normals=normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12),
            albedos=linear(np.array([finish.colour for finish in self._finishes])),
            glosses=np.array([finish.gloss for finish in self._finishes]),
            from_ahead=np.concatenate([order[:cabin], order[cargo:], order[cabin:cargo]]),
            from_behind=order,
            divide_m=divide_m,
            hull=np.vstack(self._hull),
            plates=frozenset(self._plates),
        )
