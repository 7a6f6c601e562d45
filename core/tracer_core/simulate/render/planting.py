"""Trees, shrubs and hedges, as clouds of leaves."""

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.simulate.render.solids import Extent, Foliage, Solid, Spot, prism

_GREENS = ((84, 126, 50), (66, 110, 54), (108, 138, 52), (76, 118, 70), (124, 142, 56))
_COPPER = (132, 72, 62)
_FLOWERS = ((226, 110, 140), (238, 232, 220), (236, 196, 70), (160, 120, 204))
_BARK = (88, 72, 58)


def tree(spot: Spot, radius_m: float, leaf_m: float, rng: np.random.Generator) -> list[Solid]:
    """Smaller leaves look better and take longer to draw."""
    middle = spot.place([(0, 0, 1.9 + radius_m)])[0]
    clumps = middle + _directions(16, rng) * rng.uniform(0.4, 0.72, (16, 1)) * radius_m
    colour = _COPPER if rng.random() < 0.1 else _GREENS[rng.integers(len(_GREENS))]
    count = int(4.2 * (radius_m / leaf_m) ** 2)
    clump, normals = rng.integers(len(clumps), size=count), _directions(count, rng)
    centres = clumps[clump] + normals * rng.uniform(0.28, 0.46, (count, 1)) * radius_m
    # Leaves deep inside and low down get less of the sky.
    exposure = np.linalg.norm(centres - middle + (0, 0, 0.4 * radius_m), axis=1) / radius_m
    colours = _vary(np.array(colour) * (0.5 + 0.45 * exposure[:, None]), rng)
    solids = spot.post(0.07 * radius_m + 0.03, (0, float(middle[2])), _BARK, taper=0.5)
    for end in clumps[:3]:
        fork = spot.ring(0.08, 1.9, 3)
        solids += prism(fork, end + (fork - fork.mean(axis=0)) * 0.4, _BARK)
    return [*solids, Foliage(centres, normals, colours, leaf_m)]


def shrub(spot: Spot, radius_m: float, rng: np.random.Generator) -> list[Solid]:
    normals = _directions(int(1100 * radius_m**2), rng)
    normals[:, 2] = np.abs(normals[:, 2])
    centres = (
        spot.place(np.zeros((1, 3))) + normals * rng.uniform(0.8, 1, (len(normals), 1)) * radius_m
    )
    green = np.array(_GREENS[rng.integers(len(_GREENS))])
    colours = _vary(green * (0.62 + 0.4 * normals[:, 2:]), rng)
    if rng.random() < 0.5:
        colours[::5] = _FLOWERS[rng.integers(len(_FLOWERS))]
    return [Foliage(centres, normals, colours, 0.075)]


def hedge(spot: Spot, x: Extent, rng: np.random.Generator) -> list[Solid]:
    count = int(abs(x[1] - x[0]) * 170)
    normals = _directions(count, rng)
    around = rng.uniform(-0.7, np.pi + 0.7, count)
    y, z = np.clip(0.5 * np.cos(around), -0.36, 0.36), 0.45 + np.minimum(0.7 * np.sin(around), 0.5)
    centres = spot.place(np.column_stack([rng.uniform(*x, count), y, z])) + 0.05 * normals
    colours = _vary(np.array(_GREENS[1]) * (0.6 + 0.5 * z[:, None]), rng)
    normals[:, 2] = z
    core = spot.block(x, (-0.28, 0.28), (0, 0.86), (40, 66, 36))
    return [*core, Foliage(centres, normals, colours, 0.075)]


def _directions(count: int, rng: np.random.Generator) -> Floats:
    vectors = rng.normal(size=(count, 3))
    directions: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return directions


def _vary(colours: Floats, rng: np.random.Generator) -> Floats:
    return colours * rng.normal(1, 0.08, (len(colours), 1)) * rng.normal(1, 0.03, colours.shape)
