"""Houses and shops, with hipped roofs, chimneys and awnings."""

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.simulate.render.facades import STOREY_M, Style, roof_texture, wall_texture
from tracer_core.simulate.render.solids import Panel, Solid, Spot

_BRICKS = ((160, 88, 66), (138, 78, 62), (190, 156, 112), (172, 106, 78))
_RENDERS = ((230, 220, 198), (222, 196, 150), (198, 210, 212), (226, 224, 218), (218, 180, 160))
_TRIMS = ((34, 84, 66), (128, 36, 40), (36, 60, 104), (52, 54, 60), (46, 108, 122))
_ROOFS = ((164, 88, 62), (88, 92, 102), (134, 78, 60), (106, 98, 96))
SHOPS = (
    "BAKERY", "BOOKS", "CAFE", "PHARMACY", "FLOWERS", "GROCER", "HARDWARE", "DELI", "POST",
    "BARBER", "OPTICIAN", "BUTCHER", "TOYS", "LAUNDRY", "MUSIC", "TAILOR",
)  # fmt: skip
_EAVES_M = 0.35


def choose_style(shop: str, rng: np.random.Generator) -> Style:
    brick = rng.random() < 0.5
    walls = _BRICKS if brick else _RENDERS
    return Style(
        wall=walls[rng.integers(len(walls))],
        brick=brick,
        trim=_TRIMS[rng.integers(len(_TRIMS))],
        roof=_ROOFS[rng.integers(len(_ROOFS))],
        shutters=not brick and rng.random() < 0.6,
        shop=shop,
    )


def building(
    front: Spot,
    size_m: tuple[float, float],
    storeys: int,
    style: Style,
    eye: Floats,
    rng: np.random.Generator,
) -> list[Solid]:
    """`front` is the middle of the street wall, and the building lies to its right.

    Walls that face away from `eye` only cast shadows, so they get no texture.
    """
    width_m, depth_m = size_m
    height_m = storeys * STOREY_M
    # Anticlockwise from above, so that each wall runs left to right as seen from outside.
    base = front.patch((width_m / 2, -width_m / 2), (0, depth_m))
    up = np.array([0, 0, height_m])
    solids: list[Solid] = []
    for side, (left, right) in enumerate(zip(base, np.roll(base, -1, axis=0), strict=True)):
        texture = None
        if np.cross(right - left, up) @ (eye - left) > 0:
            texture = wall_texture(style, size_m[side % 2], storeys, side == 0, rng)
        solids.append(Panel(np.array([left, right, right + up, left + up]), style.wall, texture))
    solids += _roof(front, size_m, height_m, style, rng)
    if style.shop and rng.random() < 0.7:
        solids += _awning(front, width_m - 1.2, style)
    return solids


def _roof(
    front: Spot, size_m: tuple[float, float], z: float, style: Style, rng: np.random.Generator
) -> list[Solid]:
    half_m, depth_m = size_m[0] / 2 + _EAVES_M, size_m[1]
    x, y = (half_m, -half_m), (-_EAVES_M, depth_m + _EAVES_M)
    run_m = min(half_m, depth_m / 2 + _EAVES_M) - 0.05
    rise_m = run_m * rng.uniform(0.5, 0.68)
    eaves = front.patch(x, y, z + 0.16)
    ridge = front.patch((x[0] - run_m, x[1] + run_m), (y[0] + run_m, y[1] - run_m), z + rise_m)
    solids = front.block(x, y, (z, z + 0.15), (226, 224, 216))
    for side in range(4):
        corners = np.array([eaves[side - 1], eaves[side], ridge[side], ridge[side - 1]])
        length_m = float(np.linalg.norm(corners[1] - corners[0]))
        tiles = roof_texture(style.roof, length_m, float(np.hypot(run_m, rise_m)), rng)
        solids.append(Panel(corners, style.roof, tiles))
    solids.append(Panel(ridge, style.roof))
    chimney = front.moved(rng.uniform(-0.4, 0.4) * half_m, depth_m * 0.36)
    top_m = z + rise_m + 0.5
    solids += chimney.block((-0.4, 0.4), (-0.28, 0.28), (z, top_m), _BRICKS[1])
    return solids + chimney.post(0.13, (top_m, top_m + 0.35), (176, 110, 76))


def _awning(front: Spot, width_m: float, style: Style) -> list[Solid]:
    stripes = np.empty((1, int(width_m / 0.6) * 2 + 1, 3), np.uint8)
    stripes[:, ::2], stripes[:, 1::2] = style.trim, (234, 228, 212)
    cloth = stripes.repeat(12, axis=1).repeat(4, axis=0)
    x = width_m / 2
    slope = front.place([(x, -1.1, 2.0), (-x, -1.1, 2.0), (-x, 0, 2.34), (x, 0, 2.34)])
    hem = front.place([(x, -1.1, 1.82), (-x, -1.1, 1.82), (-x, -1.1, 2.0), (x, -1.1, 2.0)])
    return [Panel(slope, style.trim, cloth), Panel(hem, style.trim, cloth)]
