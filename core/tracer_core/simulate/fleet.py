"""The vehicles of a town: body, paint and trim, in about the shares seen on European roads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

Rgb = tuple[float, float, float]  # sRGB, 0 to 255


class Body(StrEnum):
    HATCHBACK = "hatchback"
    SALOON = "saloon"
    ESTATE = "estate"
    SUV = "SUV"
    VAN = "van"
    PICKUP = "pickup"
    BOX_TRUCK = "box truck"
    BUS = "bus"


@dataclass(frozen=True)
class Vehicle:
    """`second_paint` is on a two-tone roof, a stripe or a truck's box.

    `styling`, from 0 to 1, stands for the make: it shifts the cabin, the lamps and the grille.
    """

    id: str
    body: Body
    colour: str
    paint: Rgb
    second_paint: Rgb
    length_m: float
    width_m: float
    height_m: float
    styling: float
    two_tone: bool
    sunroof: bool
    roof_rails: bool
    dark_wheels: bool
    plate: str = ""


# Share of the traffic; length, width and height in metres.
_BODIES = {
    Body.HATCHBACK: (0.25, (4.05, 1.76, 1.47)),
    Body.SALOON: (0.19, (4.65, 1.82, 1.44)),
    Body.ESTATE: (0.11, (4.70, 1.82, 1.48)),
    Body.SUV: (0.22, (4.55, 1.88, 1.69)),
    Body.VAN: (0.10, (5.20, 1.98, 2.12)),
    Body.PICKUP: (0.06, (5.30, 1.90, 1.80)),
    Body.BOX_TRUCK: (0.04, (6.70, 2.20, 3.05)),
    Body.BUS: (0.03, (9.80, 2.45, 2.95)),
}
# Share of the traffic; the shades that go by the name.
_COLOURS: dict[str, tuple[float, tuple[Rgb, ...]]] = {
    "white": (0.19, ((238, 238, 236), (234, 230, 218), (226, 231, 236))),
    "black": (0.15, ((22, 23, 26), (30, 30, 32), (22, 26, 38))),
    "grey": (0.15, ((84, 88, 94), (108, 110, 112), (66, 70, 76), (112, 122, 132))),
    "silver": (0.11, ((174, 178, 183), (160, 162, 162), (180, 176, 168))),
    "blue": (0.15, ((24, 48, 104), (24, 84, 168), (92, 138, 180), (36, 72, 104))),
    "red": (0.12, ((184, 24, 28), (116, 20, 32), (204, 44, 34))),
    "green": (0.04, ((30, 78, 56), (104, 126, 92), (28, 122, 120))),
    "brown": (0.04, ((96, 66, 46), (182, 162, 128))),
    "yellow": (0.025, ((236, 190, 28), (226, 206, 104))),
    "orange": (0.025, ((224, 104, 24), (182, 84, 36))),
}
_LIVERIES: tuple[Rgb, ...] = ((28, 82, 160), (190, 36, 36), (32, 120, 72), (232, 160, 28))
_WORKING_BODIES = (Body.VAN, Body.BOX_TRUCK, Body.BUS)
TWIN_EVERY = 16  # of so many vehicles, one is a copy of another in all but its plate
_PLATE_LETTERS = list("ABCDEFGHJKLMNPRSTUVWXYZ")


def make_fleet(count: int, rng: np.random.Generator) -> list[Vehicle]:
    bodies = _deal([share for share, _ in _BODIES.values()], count, rng)
    colours = _deal([share for share, _ in _COLOURS.values()], count, rng)
    fleet: list[Vehicle] = []
    for number, (body, colour) in enumerate(zip(bodies, colours, strict=True), start=1):
        id_ = f"v{number:03}"
        if number % TWIN_EVERY == 0:
            fleet.append(replace(fleet[rng.integers(len(fleet))], id=id_))
        else:
            fleet.append(make_vehicle(id_, list(_BODIES)[body], list(_COLOURS)[colour], rng))
    (plate_rng,) = rng.spawn(1)
    return [replace(vehicle, plate=_make_plate(plate_rng)) for vehicle in fleet]


def _make_plate(rng: np.random.Generator) -> str:
    """Like AB12CDE."""
    letters = "".join(rng.choice(_PLATE_LETTERS, 5))
    return f"{letters[:2]}{rng.integers(100):02}{letters[2:]}"


def make_vehicle(id_: str, body: Body, colour: str, rng: np.random.Generator) -> Vehicle:
    working = body in _WORKING_BODIES
    if working and rng.random() < 0.4:
        colour = "white"
    shades = _COLOURS[colour][1]
    shade = np.array(shades[rng.integers(len(shades))])
    red, green, blue = np.clip(shade * rng.uniform(0.93, 1.04) + rng.normal(0, 2, 3), 0, 245)
    length_m, width_m, height_m = _BODIES[body][1] * rng.uniform((0.94, 0.98, 0.96), 1.05)
    contrast: Rgb = (232, 232, 230) if colour == "black" else (24, 24, 27)
    return Vehicle(
        id=id_,
        body=body,
        colour=colour,
        paint=(float(red), float(green), float(blue)),
        second_paint=_LIVERIES[rng.integers(len(_LIVERIES))] if working else contrast,
        length_m=float(length_m),
        width_m=float(width_m),
        height_m=float(height_m),
        styling=rng.random(),
        two_tone=rng.random() < (0.55 if working else 0.15),
        sunroof=not working and rng.random() < 0.3,
        roof_rails=body in (Body.ESTATE, Body.SUV, Body.VAN) and rng.random() < 0.55,
        dark_wheels=rng.random() < 0.3,
    )


def _deal(shares: Sequence[float], count: int, rng: np.random.Generator) -> list[int]:
    """Indices in random order that keep to the shares, as few independent draws would not."""
    places = (rng.permutation(count) + 0.5) / count * sum(shares)
    return [int(index) for index in np.searchsorted(np.cumsum(shares), places)]
