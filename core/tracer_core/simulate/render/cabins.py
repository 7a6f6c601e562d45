"""Modelling a vehicle above its belt line: glass, pillars, roof, mirrors and load."""

from itertools import pairwise

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.simulate.fleet import Body, Vehicle
from tracer_core.simulate.render.body_shapes import SHAPES
from tracer_core.simulate.render.mesh import Finish, MeshBuilder
from tracer_core.simulate.render.solids import Extent, Triple

PLASTIC = Finish((38, 39, 42), 0.1)
# From the bottom of a pane to its top, where it mirrors more of the sky.
_GLASS = tuple(Finish(tuple(tint), 1.0) for tint in np.linspace((14, 20, 25), (46, 62, 78), 5))
_WHITE_PANEL = Finish((228, 228, 224), 0.2)
# The walls of the cabin's left half, from the middle of the windscreen round to the back.
_OUTWARD: tuple[Triple, ...] = (
    (1, 0, 1), (1, 0.3, 1), (1, 1, 1), (0, 1, 0.3), (-1, 1, 0.5), (-1, 0.3, 0.5), (-1, 0, 0.5),
)  # fmt: skip
_SIDE = 3


def add_upper_body(builder: MeshBuilder, vehicle: Vehicle) -> None:
    cabin = _Cabin(vehicle)
    if vehicle.body is Body.PICKUP:
        _add_bed(builder, vehicle, cabin.rear_m, cabin.belt_m)
    start = len(builder)
    cabin.add_mirrors(builder)
    cabin.add_walls(builder)
    cabin.add_roof(builder)
    cabin.add_roof_trim(builder)
    if vehicle.body is Body.BOX_TRUCK:
        builder.start_cargo(start, cabin.rear_m)
        _add_box(builder, vehicle, cabin.rear_m - 0.08, cabin.belt_m - 0.3)


def _patch(wall: Floats, along: Extent, up: Extent) -> Floats:
    """Part of a wall whose corners are bottom start, bottom end, top end and top start."""
    places = ((along[0], up[0]), (along[1], up[0]), (along[1], up[1]), (along[0], up[1]))
    weights = [((1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v) for u, v in places]
    corners: Floats = np.array(weights) @ wall
    return corners


class _Cabin:
    def __init__(self, vehicle: Vehicle) -> None:
        self._vehicle, self._shape = vehicle, SHAPES[vehicle.body]
        shape, side_m = self._shape, vehicle.width_m / 2
        self._tall = vehicle.body in (Body.VAN, Body.BUS, Body.BOX_TRUCK)
        self.belt_m, self._top_m = (h * vehicle.height_m for h in (shape.belt, shape.roof_height))
        self.rear_m, self._front_m = ((x - 0.5) * vehicle.length_m for x in shape.cabin)
        rake_m = 0 if self._tall else 0.2 * (vehicle.styling - 0.5)
        back_m, ahead_m = ((x - 0.5) * vehicle.length_m for x in shape.roof)
        self._roof = (back_m + rake_m, ahead_m - rake_m / 2)
        self._roof_half_m = side_m * shape.roof_width
        self._base = self._outline((self.rear_m, self._front_m), side_m * 0.93, self.belt_m - 0.03)
        self._eaves = self._outline(self._roof, self._roof_half_m, self._top_m - 0.08)
        self._paint = Finish(vehicle.paint, 0.55)
        self._roof_paint = self._paint
        if vehicle.two_tone and not self._tall:
            self._roof_paint = Finish(vehicle.second_paint, 0.55)

    def add_walls(self, builder: MeshBuilder) -> None:
        head = 0.78 if self._tall else 0.95
        for number, outward in enumerate(_OUTWARD):
            wall = np.vstack([self._base[[number + 1, number]], self._eaves[[number, number + 1]]])
            builder.pair(wall, outward, self._paint)
            if number == _SIDE:
                edges = self._shape.windows
                builder.pair(_patch(wall, (edges[0], 1), (0.1, head)), outward, PLASTIC)
                gap = 0.05 / float(wall[1, 0] - wall[0, 0])
                for start, end in pairwise(edges):
                    self._glaze(
                        builder, wall, outward, (start + gap, end - gap), (0.13, head - 0.03)
                    )
            elif number < _SIDE - 1:
                self._glaze(builder, wall, outward, (0, 1), (0.1, 0.88 if self._tall else 0.98))
            elif number > _SIDE + 1 and self._shape.rear_window:
                self._glaze(builder, wall, outward, (0, 1), (0.22, head - 0.03))
            elif number == len(_OUTWARD) - 1:
                builder.pair(_patch(wall, (0, 0.015), (0, 0.95)), outward, PLASTIC)
        builder.span(self._eaves[[1, 3, 4, 6]])

    def add_roof(self, builder: MeshBuilder) -> None:
        (back_m, ahead_m), half_m = self._roof, self._roof_half_m
        rings = [
            self._outline((back_m + inset_m, ahead_m - 1.3 * inset_m), half_m - inset_m, z)
            for inset_m, z in zip(
                (0.04, 0.13, 0.3), self._top_m - np.array([0.048, 0.02, 0]), strict=True
            )
        ]
        crown = rings[-1]
        for outer, inner in pairwise((self._eaves, *rings)):
            for step in range(len(outer) - 1):
                corners = [outer[step], outer[step + 1], inner[step + 1], inner[step]]
                builder.pair(corners, (0, 0, 1), self._roof_paint)
        builder.face(np.vstack([crown, crown[::-1] * (1, -1, 1)]), (0, 0, 1), self._roof_paint)

    def add_roof_trim(self, builder: MeshBuilder) -> None:
        vehicle, (back_m, ahead_m), z = self._vehicle, self._roof, self._top_m
        if vehicle.sunroof:
            length_m = min(0.45 + 0.7 * vehicle.styling, ahead_m - back_m - 0.6)
            builder.top((ahead_m - 0.35 - length_m, ahead_m - 0.35), (-0.38, 0.38), z, _GLASS[0])
        if vehicle.body is Body.VAN:
            red, green, blue = (0.86 * channel for channel in vehicle.paint)
            for y in (-0.45, -0.15, 0.15, 0.45):
                rib = Finish((red, green, blue), 0.5)
                builder.top((back_m + 0.35, ahead_m - 0.8), (y - 0.015, y + 0.015), z, rib)
        if vehicle.roof_rails:
            rail = PLASTIC if vehicle.dark_wheels else Finish((170, 172, 176), 0.5)
            for y in (0.12 - self._roof_half_m, self._roof_half_m - 0.12):
                reach = (back_m + 0.25, ahead_m - 0.4)
                builder.block(reach, (y - 0.015, y + 0.015), (z - 0.01, z + 0.03), rail)
        if vehicle.body is Body.BUS:
            for x in (back_m + 1.2, ahead_m - 1.9):
                builder.top((x, x + 0.7), (-0.35, 0.35), z, Finish((150, 154, 158), 0.3))
            builder.block((-1.2, 1.0), (-0.75, 0.75), (z, z + 0.2), _WHITE_PANEL)

    def add_mirrors(self, builder: MeshBuilder) -> None:
        x, side_m = self._front_m - 0.55, self._vehicle.width_m / 2
        finish = PLASTIC if self._tall else self._roof_paint
        z = (self.belt_m + 0.02, self.belt_m + (0.28 if self._tall else 0.13))
        for y in ((side_m - 0.05, side_m + 0.14), (-side_m - 0.14, 0.05 - side_m)):
            builder.block((x, x + 0.09), y, z, finish)

    def _glaze(
        self, builder: MeshBuilder, wall: Floats, outward: Triple, along: Extent, up: Extent
    ) -> None:
        for glass, band in zip(_GLASS, pairwise(np.linspace(*up, len(_GLASS) + 1)), strict=True):
            builder.pair(_patch(wall, along, band), outward, glass)

    def _outline(self, x: Extent, half_m: float, z: float) -> Floats:
        """The left half of a level outline with a bowed front and back."""
        bow = min(0.55 if self._tall else 1.0, (x[1] - x[0]) / 0.8)
        front = ((0, 0), (0.04, 0.5), (0.15, 0.92), (0.24, 1))
        back = ((0.3, 1), (0.1, 0.86), (0.025, 0.48), (0, 0))
        points = [(x[1] - bow * setback_m, half_m * share, z) for setback_m, share in front]
        points += [(x[0] + bow * setback_m, half_m * share, z) for setback_m, share in back]
        return np.array(points)


def _add_bed(builder: MeshBuilder, vehicle: Vehicle, front_m: float, z: float) -> None:
    x, half_m = (0.14 - vehicle.length_m / 2, front_m - 0.04), vehicle.width_m / 2 - 0.16
    builder.top(x, (-half_m, half_m), z + 0.02, PLASTIC)
    for y in np.linspace(0.2 - half_m, half_m - 0.2, 6):
        builder.top((x[0] + 0.15, x[1] - 0.1), (y - 0.03, y + 0.03), z, Finish((62, 63, 66)))


def _add_box(builder: MeshBuilder, vehicle: Vehicle, front_m: float, floor_m: float) -> None:
    back_m, side_m, top_m = -vehicle.length_m / 2, vehicle.width_m / 2 + 0.04, vehicle.height_m
    frame = Finish((160, 163, 166), 0.3)
    builder.block((back_m, front_m), (-side_m, side_m), (floor_m, top_m), frame)
    x, y, z = (back_m + 0.07, front_m - 0.07), side_m - 0.07, (floor_m + 0.1, top_m - 0.07)
    builder.top(x, (-y, y), top_m, _WHITE_PANEL)
    builder.side(x, side_m, z, _WHITE_PANEL)
    builder.end(front_m, (-y, y), z, _WHITE_PANEL, 1)
    for door in ((-y, -0.03), (0.03, y)):
        builder.end(back_m, door, z, _WHITE_PANEL, -1)
    if vehicle.two_tone:
        livery = Finish(vehicle.second_paint, 0.2)
        builder.side(x, side_m, (z[0] + 0.25, z[0] + 0.8 + 0.5 * vehicle.styling), livery)
    builder.span([(back_m, side_m, top_m), (front_m, side_m, top_m)])
