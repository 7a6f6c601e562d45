"""Street furniture. Each piece has the road on its left, where y is negative."""

import numpy as np

from tracer_core.simulate.render.solids import Panel, Solid, Spot
from tracer_core.simulate.roads import Aspect

LENS_HEIGHTS_M = {Aspect.GREEN: 2.45, Aspect.AMBER: 2.75, Aspect.RED: 3.05}
LENS_FORWARD_M = 0.12
_IRON, _STEEL, _WOOD = (44, 50, 52), (138, 142, 146), (146, 104, 66)


def lamp(spot: Spot) -> list[Solid]:
    return [
        *spot.post(0.1, (0, 0.9), _IRON, taper=0.75),
        *spot.post(0.055, (0.9, 3.9), _IRON, taper=0.7),
        *spot.post(0.11, (3.9, 4.3), (232, 230, 212), taper=1.7),
        *spot.post(0.26, (4.3, 4.52), _IRON, taper=0.1),
    ]


def signal(spot: Spot) -> list[Solid]:
    """Faces along x, with its lamps out."""
    solids = spot.post(0.055, (0, 2.4), _STEEL)
    solids += spot.block((-0.12, 0.1), (-0.15, 0.15), (2.3, 3.25), (30, 32, 34))
    solids += spot.block((-0.03, 0), (-0.24, 0.24), (2.22, 3.33), (214, 214, 206))
    solids += spot.block((0.03, 0.15), (-0.07, 0.07), (1.0, 1.25), (226, 184, 40))
    for z in LENS_HEIGHTS_M.values():
        solids += spot.block((0.1, LENS_FORWARD_M), (-0.09, 0.09), (z - 0.09, z + 0.09), _IRON)
        solids.append(Panel(spot.patch((0.1, 0.26), (-0.11, 0.11), z + 0.11), (24, 24, 26)))
    return solids


def give_way_sign(spot: Spot) -> list[Solid]:
    """Faces along x."""
    triangle = np.array([(0, -0.46, 0.27), (0, 0.46, 0.27), (0, 0, -0.53)])
    layers = ((0.05, 1.0, _STEEL), (0.08, 1.0, (200, 36, 36)), (0.11, 0.6, (240, 240, 236)))
    faces = [
        Panel(spot.place(triangle * scale + (x, 0, 2.45)), colour) for x, scale, colour in layers
    ]
    return [*spot.post(0.04, (0, 2.6), _STEEL), *faces]


def bench(spot: Spot) -> list[Solid]:
    solids: list[Solid] = []
    for y in (-0.24, -0.08, 0.08):
        solids.append(Panel(spot.patch((-0.85, 0.85), (y, y + 0.12), 0.48), _WOOD))
    for z in (0.6, 0.78):
        solids += spot.block((-0.85, 0.85), (0.22, 0.26), (z, z + 0.12), _WOOD)
    for x in (-0.72, 0.68):
        solids += spot.block((x, x + 0.05), (-0.22, 0.28), (0, 0.46), _IRON)
    return solids


def litter_bin(spot: Spot) -> list[Solid]:
    return spot.post(0.22, (0, 0.85), (38, 74, 58)) + spot.post(0.25, (0.85, 0.98), _IRON, 0.6)


def bollard(spot: Spot) -> list[Solid]:
    return spot.post(0.06, (0, 0.78), _IRON) + spot.post(0.065, (0.78, 0.92), (206, 206, 200), 0.7)
