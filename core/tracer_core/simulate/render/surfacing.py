"""The ground as a camera sees it, unlit: grass, pavements, kerbs, asphalt and road markings."""

from collections.abc import Sequence
from enum import IntEnum

import cv2
import numpy as np

from tracer_core.model.picture import Floats, Image
from tracer_core.simulate.fleet import Rgb
from tracer_core.simulate.render.arms import GUTTER_M, PAVEMENT_M, Arm, Surroundings
from tracer_core.simulate.render.projection import SUBPIXEL_BITS, Projection, subpixels
from tracer_core.simulate.render.solids import Course, Panel, Spot

_GRASSES = ((104, 128, 72), (114, 132, 76), (96, 124, 74))
_PAVINGS = ((176, 170, 160), (182, 168, 148), (164, 164, 164), (172, 148, 132))
_WHITE, _YELLOW = (224, 224, 218), (214, 182, 84)
_KERB_HEIGHT_M = 0.12
_ARROW = (
    (1.6, 0),
    (0.4, 0.36),
    (0.4, 0.09),
    (-1.6, 0.09),
    (-1.6, -0.09),
    (0.4, -0.09),
    (0.4, -0.36),
)
_TILE_PX = 512
_SHORTEST_LINE_M, _SHORTEST_WORN_M = 2.0, 10.0  # between close junctions, an edge is a sliver


class _Grain(IntEnum):
    GRASS = 0
    PAVING = 1
    ASPHALT = 2


def paint_ground(
    projection: Projection,
    around: Surroundings,
    yards: Sequence[Panel],
    rng: np.random.Generator,
) -> Image:
    """`yards` are paved areas beside the street."""
    ground = _Ground(projection, _GRASSES[rng.integers(len(_GRASSES))])
    paving = _PAVINGS[rng.integers(len(_PAVINGS))]
    for yard in yards:
        ground.fill(yard.corners, yard.colour, _Grain.PAVING)
    for margin_m, colour, grain in (
        (PAVEMENT_M + 0.14, (128, 126, 116), _Grain.ASPHALT),
        (PAVEMENT_M, paving, _Grain.PAVING),
        (0.3, (120, 118, 112), _Grain.ASPHALT),
        (0.26, (196, 194, 188), _Grain.ASPHALT),
    ):
        for outline in _roadway(around, margin_m):
            ground.fill(outline + np.array([0, 0, _KERB_HEIGHT_M]), colour, grain)
    road = _Ground(projection, (104, 102, 98))
    _surface_road(road, around, rng)
    # The road shows through a hole at kerb height. Its far rim is then the kerb's upright face.
    hole = np.zeros(ground.pixels.shape[:2], np.uint8)
    for outline in _roadway(around, 0):
        _fill(hole, projection, outline + np.array([0, 0, _KERB_HEIGHT_M]), (1,))
    cv2.copyTo(road.pixels, hole, ground.pixels)
    return _add_grain(ground, around.arms[0].course.spot(0), rng)


class _Ground:
    """Colours, with the kind of grain as a fourth channel."""

    def __init__(self, projection: Projection, colour: Rgb) -> None:
        self.projection = projection
        self.pixels = np.empty((projection.height, projection.width, 4), np.uint8)
        size = (projection.width, projection.height)
        cv2.rectangle(self.pixels, (0, 0), size, (*colour, _Grain.GRASS), cv2.FILLED)

    def fill(self, outline: Floats, colour: Rgb, grain: _Grain = _Grain.ASPHALT) -> None:
        _fill(self.pixels, self.projection, outline, (*colour, grain))


def _fill(image: Image, projection: Projection, outline: Floats, colour: Sequence[float]) -> None:
    if len(pixels := projection.outline(outline)):
        cv2.fillPoly(image, [subpixels(pixels)], colour, cv2.LINE_8, SUBPIXEL_BITS)


def _roadway(around: Surroundings, margin_m: float) -> list[Floats]:
    """Polygons that together cover the road and a margin beyond its kerbs."""
    reach_m = GUTTER_M + margin_m
    outlines = []
    for corners in (junction.outline for junction in around.junctions):
        outlines.append(np.pad(corners, ((0, 0), (0, 1))))
        for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            if length_m := float(np.linalg.norm(end - start)):
                spot = Spot(start, (end - start) / length_m)
                outlines.append(spot.patch((0, length_m), (-reach_m, reach_m)))
                outlines.append(spot.ring(reach_m, 0, 24))
    for arm in around.arms:
        half_m = arm.kerb_m + margin_m
        outlines.append(arm.course.strip((-0.2, arm.length_m), (-half_m, half_m)))
    return outlines


def _surface_road(road: _Ground, around: Surroundings, rng: np.random.Generator) -> None:
    grey = rng.uniform(88, 108)

    def asphalt(change: float) -> Rgb:
        return grey + change, grey + change + 1, grey + change + 4

    for margin_m, colour in ((0, asphalt(16)), (-0.24, asphalt(-8)), (-0.3, asphalt(0))):
        for outline in _roadway(around, margin_m):
            road.fill(outline, colour)
    for arm in around.arms:
        _wear(road, arm, grey, rng)
        if not arm.one_way_lanes:
            _mark_lanes(road, arm)
            _mark_mouth(road, arm)
    for arm in (arm for arm in around.arms if arm.one_way_lanes):
        _mark_one_way(road, arm)  # after all wear, which spills over from the other direction
    _mark_through_road(road, [arm for arm in around.arms if not arm.one_way_lanes])
    _manhole(road, Spot(around.watched.at + rng.uniform(-2.5, 2.5, 2), np.array([1.0, 0])))


def _wear(road: _Ground, arm: Arm, grey: float, rng: np.random.Generator) -> None:
    """Oil down the middle of each lane, a mended trench, drains and a manhole."""
    if arm.length_m < _SHORTEST_WORN_M:
        return
    for middle_m in arm.lane_middles_m:
        for step in range(1, 7):
            shade, half_m = grey - 1.2 * step, 0.85 - 0.12 * step
            band = arm.course.strip(
                (0.6 * step, arm.length_m), (middle_m - half_m, middle_m + half_m)
            )
            road.fill(band, (shade, shade + 1, shade + 4))
        if arm.one_way_lanes and middle_m > arm.lane_middles_m[0]:
            continue
        gutter_m = np.sign(middle_m or -1) * (arm.kerb_m - 0.24)
        drain = arm.course.spot(rng.uniform(2, 9)).moved(0, gutter_m)
        road.fill(drain.patch((0, 0.6), (-0.18, 0.18)), (44, 42, 42))
        for bar_m in (0.12, 0.28, 0.44):
            road.fill(drain.patch((bar_m, bar_m + 0.04), (-0.18, 0.18)), (92, 88, 84))
    start_m, across_m, shade = rng.uniform((6, -3, grey - 12), (30, 1.5, grey + 7))
    trench = arm.course.strip((start_m, start_m + rng.uniform(2, 8)), (across_m, across_m + 0.9))
    road.fill(trench, (shade, shade + 1, shade + 3))
    _manhole(road, arm.course.spot(rng.uniform(3, 16)).moved(0, 1.1))


def _manhole(road: _Ground, spot: Spot) -> None:
    for radius_m, grey in ((0.42, 116), (0.35, 54), (0.3, 80), (0.19, 66), (0.14, 82)):
        road.fill(spot.ring(radius_m), (grey + 4, grey, grey - 2))


def _mark_lanes(road: _Ground, arm: Arm) -> None:
    road.fill(arm.course.strip((0, 11), (-0.06, 0.06)), _WHITE)
    for start_m in range(13, int(arm.length_m), 6):
        road.fill(arm.course.strip((start_m, start_m + 3), (-0.06, 0.06)), _WHITE)
    for side in (-1, 1):
        edge = (side * (arm.lane_m - 0.08), side * (arm.lane_m + 0.01))
        road.fill(arm.course.strip((0, arm.length_m), edge), _YELLOW if arm.signals else _WHITE)
    if arm.signals:
        _mark_arrow(road, arm, -arm.lane_m / 2)


def _mark_one_way(road: _Ground, arm: Arm) -> None:
    """Where the two directions of a street touch, their edge lines make its double centre line."""
    for side in (-1, 1) if arm.length_m > _SHORTEST_LINE_M else ():
        edge = (side * (arm.half_m - 0.17), side * (arm.half_m - 0.07))
        road.fill(arm.course.strip((0, arm.length_m), edge), _WHITE)
    for between_m in np.add(arm.lane_middles_m[1:], -arm.lane_m / 2):
        for start_m in range(1, int(arm.length_m) - 2, 6):
            dash = arm.course.strip((start_m, start_m + 3), (between_m - 0.06, between_m + 0.06))
            road.fill(dash, _WHITE)
    _mark_stop_line(road, arm, arm.half_m)
    for middle_m in arm.lane_middles_m if arm.signals and arm.length_m > 10 else ():
        _mark_arrow(road, arm, middle_m)


def _mark_arrow(road: _Ground, arm: Arm, across_m: float) -> None:
    arrow = arm.course.spot(7.5).moved(0, across_m)
    road.fill(arrow.place([(-x, y, 0) for x, y in _ARROW]), _WHITE)


def _mark_through_road(road: _Ground, arms: Sequence[Arm]) -> None:
    """Carry the centre line of the road with right of way across the junction."""
    mouths = [arm.course.spot(0) for arm in arms if not arm.signals and not arm.gives_way]
    if len(mouths) != 2:
        return
    start, end = mouths
    pull_m = np.linalg.norm(end.at - start.at) / 3
    controls = [start.at, start.at - pull_m * start.along, end.at - pull_m * end.along, end.at]
    t = np.linspace(0, 1, 17)[:, None]
    curve = Course(
        np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ controls
    )
    for start_m in np.arange(1, curve.length_m - 1.5, 2.4):
        road.fill(curve.strip((start_m, start_m + 1.2), (-0.06, 0.06)), _WHITE)


def _mark_stop_line(road: _Ground, arm: Arm, up_to_m: float) -> None:
    mouth = arm.course.spot(0)
    if arm.signals:
        road.fill(mouth.patch((0.3, 0.65), (-arm.half_m, up_to_m)), _WHITE)
    elif arm.gives_way:
        for y in np.arange(-arm.half_m + 0.15, up_to_m - 0.5, 0.62):
            road.fill(mouth.place([(0.2, y, 0), (0.2, y + 0.5, 0), (0.9, y + 0.25, 0)]), _WHITE)


def _mark_mouth(road: _Ground, arm: Arm) -> None:
    _mark_stop_line(road, arm, 0)
    mouth = arm.course.spot(0)
    if arm.signals or arm.gives_way:
        for y in np.arange(-3, 4) * arm.lane_m / 3.2:
            road.fill(mouth.patch((-2.9, -0.5), (y - 0.26, y + 0.26)), _WHITE)


def _add_grain(ground: _Ground, origin: Spot, rng: np.random.Generator) -> Image:
    projection = ground.projection

    def laid(tile: Floats, tile_m: float) -> Image:
        """The tile repeated over the ground, as a gain where 128 changes nothing."""
        start, across, down = origin.place(np.eye(3)[[2, 0, 1]] * (1, 1, 0) * tile_m / _TILE_PX)
        homography = projection.homography(start, across - start, down - start)
        texels = np.clip(128 + 128 * tile, 0, 255).astype(np.uint8)
        size = (projection.width, projection.height)
        return np.asarray(cv2.warpPerspective(texels, homography, size, borderMode=cv2.BORDER_WRAP))

    kinds = cv2.extractChannel(ground.pixels, 3)
    gain = laid(0.1 * _noise(0.7, rng) + 0.04 * _noise(3, rng) + 0.03 * _noise(25, rng), 10)
    asphalt = 0.034 * _noise(0.7, rng) + 0.012 * _noise(5, rng)
    cv2.copyTo(laid(asphalt, 11), (kinds == _Grain.ASPHALT).view(np.uint8), gain)
    cv2.copyTo(laid(_slabs(rng), 9.6), (kinds == _Grain.PAVING).view(np.uint8), gain)
    stains = laid(0.03 * _noise(22, rng) + 0.014 * _noise(5, rng), 70)
    gains = cv2.cvtColor(cv2.multiply(gain, stains, scale=1 / 128), cv2.COLOR_GRAY2RGB)
    colours = cv2.cvtColor(ground.pixels, cv2.COLOR_RGBA2RGB)
    return np.asarray(cv2.multiply(colours, gains, scale=1 / 128), np.uint8)


def _noise(blur_px: float, rng: np.random.Generator) -> Floats:
    """A tile of blurred noise with unit spread, whose opposite edges match."""
    frequency = np.hypot(np.fft.fftfreq(_TILE_PX)[:, None], np.fft.rfftfreq(_TILE_PX))
    phases = np.exp(2j * np.pi * rng.random(frequency.shape, np.float32))
    noise: Floats = np.fft.irfft2(phases * np.exp(-2 * (np.pi * blur_px * frequency) ** 2))
    noise -= noise.mean()
    noise /= noise.std()
    return noise


def _slabs(rng: np.random.Generator) -> Floats:
    side_px = 32
    count = _TILE_PX // side_px
    slabs = np.kron(rng.normal(0, 0.028, (count, count)), np.ones((side_px, side_px)))
    slabs[::side_px] = slabs[:, ::side_px] = -0.22
    for row in range(0, _TILE_PX, 2 * side_px):
        slabs[row : row + side_px] = np.roll(slabs[row : row + side_px], side_px // 2, axis=1)
    return slabs + rng.normal(0, 0.025, slabs.shape)
