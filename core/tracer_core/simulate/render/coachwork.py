"""Modelling a vehicle up to its belt line: body, wheels, lamps, grille and bumpers."""

from itertools import pairwise

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.simulate.fleet import Body, Vehicle
from tracer_core.simulate.render.body_shapes import SHAPES
from tracer_core.simulate.render.cabins import PLASTIC, add_upper_body
from tracer_core.simulate.render.mesh import Finish, Mesh, MeshBuilder
from tracer_core.simulate.render.number_plates import PLATE_HEIGHT_M, PLATE_WIDTH_M

_TYRE = Finish((30, 30, 32))
_VOID = Finish((12, 12, 13))
_ALLOY, _DARK_ALLOY = Finish((196, 198, 202), 0.3), Finish((70, 72, 76), 0.3)
_HEADLAMP, _TAIL_LAMP = Finish((226, 234, 244), 1.0), Finish((186, 18, 22), 0.6)
_PLATE = Finish((236, 236, 228))
# Metres from either end, and the share of the full width there.
_ROUNDING = ((0.0, 0.66), (0.05, 0.8), (0.15, 0.91), (0.34, 0.975), (0.62, 1.0))
_SILL, _FLANK, _SHOULDER = 0, 1, 3  # rows of a section, from the bottom


def model_vehicle(vehicle: Vehicle) -> Mesh:
    builder, body = MeshBuilder(), _LowerBody(vehicle)
    body.add_treads(builder)
    body.add_skin(builder)
    body.add_ends(builder)
    body.add_doors(builder)
    body.add_wheels(builder)
    add_upper_body(builder, vehicle)
    return builder.build()


def _disc(x: float, y: float, z: float, radius_m: float, sides: int = 14) -> Floats:
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    ring = (x + radius_m * np.cos(angles), np.full(sides, y), z + radius_m * np.sin(angles))
    return np.column_stack(ring)


class _LowerBody:
    def __init__(self, vehicle: Vehicle) -> None:
        self._vehicle, self._shape = vehicle, SHAPES[vehicle.body]
        self._half_m, self._side_m = vehicle.length_m / 2, vehicle.width_m / 2
        self._belt_m = self._shape.belt * vehicle.height_m
        self._floor_m = 0.62 * self._shape.wheel_radius_m
        self._paint = Finish(vehicle.paint, 0.55)
        self._axles_m = [self._along(axle) for axle in self._shape.axles]
        self._boxy = vehicle.body in (Body.VAN, Body.BOX_TRUCK, Body.BUS, Body.PICKUP)
        rugged = vehicle.body in (Body.SUV, Body.VAN, Body.PICKUP, Body.BOX_TRUCK)
        self._skirt = PLASTIC if rugged else self._paint
        ends = [way * (self._half_m - back_m) for back_m, _ in _ROUNDING for way in (-1, 1)]
        bonnet_m = min(self._along(self._shape.cabin[1]), self._half_m - 0.9)
        bonnet = np.linspace(bonnet_m, self._half_m - 0.62, 3, endpoint=False)
        self._sections = [self._section(x) for x in sorted([*ends, -0.6, *bonnet])]

    def add_treads(self, builder: MeshBuilder) -> None:
        radius_m = self._shape.wheel_radius_m
        for x in self._axles_m:
            outer, inner = (_disc(x, self._side_m - y, radius_m, radius_m, 8) for y in (0, 0.24))
            builder.pair(inner, (0, -1, 0), _VOID)
            for step in (4, 5, 7, 0):
                corners = [outer[step - 1], outer[step], inner[step], inner[step - 1]]
                builder.pair(corners, (outer[step, 0] - x, 0, outer[step, 2] - radius_m), _TYRE)

    def add_skin(self, builder: MeshBuilder) -> None:
        last = len(self._sections) - 2
        for number, (rear, front) in enumerate(pairwise(self._sections)):
            for row in range(len(rear) - 1):
                finish = self._skirt if row == _SILL else self._paint
                reach = 3 if self._vehicle.styling > 0.5 else 2
                if row == _SHOULDER - 1 and number < reach:
                    finish = _TAIL_LAMP
                if row in (_SHOULDER - 1, _SHOULDER) and number > last - reach:
                    finish = _HEADLAMP
                corners = [rear[row], front[row], front[row + 1], rear[row + 1]]
                builder.pair(corners, (0, 1, 0) if row < _SHOULDER else (0, 0.3, 1), finish)
        for section in (self._sections[index] for index in (0, 3, -4, -1)):
            builder.span(section[[_SILL, _SHOULDER]])

    def add_ends(self, builder: MeshBuilder) -> None:
        for way, section, lamp in (
            (-1, self._sections[0], _TAIL_LAMP),
            (1, self._sections[-1], _HEADLAMP),
        ):
            x, half_m, low_m = section[_FLANK]
            under_m, over_m = section[_SHOULDER - 1, 2], section[_SHOULDER, 2]
            builder.face(np.vstack([section, section[::-1] * (1, -1, 1)]), (way, 0, 0), self._paint)
            builder.end(x, (-half_m, half_m), (self._floor_m, low_m), PLASTIC, way)
            inner_m = half_m * (0.62 + 0.15 * self._vehicle.styling)
            for side in (-1, 1):
                builder.end(x, (side * inner_m, side * half_m), (under_m, over_m), lamp, way)
            if way > 0:
                grille = (under_m - 0.12 * self._vehicle.styling, over_m - 0.01)
                builder.end(x, (0.05 - inner_m, inner_m - 0.05), grille, _VOID, way)
                builder.end(x, (-0.05, 0.05), (over_m - 0.1, over_m - 0.04), _ALLOY, way)
            plate_m = self._floor_m + 0.05 if way > 0 else under_m - 0.03 - PLATE_HEIGHT_M
            builder.plate(x, PLATE_WIDTH_M / 2, (plate_m, plate_m + PLATE_HEIGHT_M), _PLATE, way)

    def add_doors(self, builder: MeshBuilder) -> None:
        vehicle, shape = self._vehicle, self._shape
        red, green, blue = (0.62 * channel for channel in vehicle.paint)
        seam = Finish((red, green, blue), 0.3)
        rear_m, front_m = self._along(shape.cabin[0]) + 0.3, self._along(shape.cabin[1]) - 0.3
        low_m, high_m = self._floor_m + 0.14, self._belt_m - 0.22
        if vehicle.two_tone and vehicle.body in (Body.VAN, Body.BUS):
            stripe = Finish(vehicle.second_paint, 0.4)
            reach = (0.5 - self._half_m, self._half_m - 0.9)
            builder.side(reach, self._side_m, (high_m - 0.3, high_m), stripe)
        for edge in shape.windows[-3:]:
            x = rear_m + edge * (front_m - rear_m)
            builder.side((x, x + 0.004), self._side_m, (low_m, high_m + 0.08), seam)
            if edge < 1:
                builder.side((x + 0.1, x + 0.28), self._side_m, (high_m, high_m + 0.02), seam)

    def add_wheels(self, builder: MeshBuilder) -> None:
        radius_m, y = self._shape.wheel_radius_m, self._side_m
        rim = _DARK_ALLOY if self._vehicle.dark_wheels else _ALLOY
        for x in self._axles_m:
            arch = _disc(x, y, radius_m, radius_m * 1.2, 18)
            arch[:, 2] = np.maximum(arch[:, 2], self._floor_m)
            builder.pair(arch, (0, 1, 0), _VOID)
            builder.pair(_disc(x, y, radius_m, radius_m), (0, 1, 0), _TYRE)
            builder.pair(_disc(x, y, radius_m, radius_m * 0.66), (0, 1, 0), rim)
            outer, inner = (_disc(x, y, radius_m, radius_m * share, 15) for share in (0.55, 0.24))
            for gap in range(0, 15, 3):
                builder.pair([inner[gap], outer[gap], outer[gap + 1]], (0, 1, 0), PLASTIC)

    def _along(self, place: float) -> float:
        return (place - 0.5) * self._vehicle.length_m

    def _section(self, x: float) -> Floats:
        """The left half of the body's outline at `x`, from the sill up and over to the middle."""
        from_end_m = self._half_m - abs(x)
        width = float(np.interp(from_end_m, *np.transpose(_ROUNDING)))
        square = self._boxy and (x < 0 or self._vehicle.body in (Body.BUS, Body.BOX_TRUCK))
        if square:
            width = 1 - (1 - width) * 0.3
        scuttle_m = self._along(self._shape.cabin[1]) - 0.1
        fall = max(x - scuttle_m, 0) / (self._half_m - scuttle_m)
        drop_m = self._belt_m - self._shape.nose * self._vehicle.height_m
        top_m = self._belt_m - 0.75 * drop_m * fall**1.8 - 0.3 * (1 - width)
        y, floor_m = self._side_m * width, self._floor_m
        outline = (
            (0.96 * y, floor_m),
            (y, floor_m + 0.14),
            (y, top_m - 0.24),
            (0.975 * y, top_m - 0.1),
            (0.945 * y, top_m - 0.05),
            (0.89 * y, top_m - 0.015),
            (0.78 * y, top_m + 0.01),
            (0.55 * y, top_m + 0.034),
            (0.28 * y, top_m + 0.046),
            (0, top_m + 0.05),
        )
        return np.array([(x, *point) for point in outline])
