"""Laying out what stands around a junction, clear of the road and of the camera's view of it."""

from dataclasses import dataclass
from itertools import cycle

import cv2
import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.simulate.render import furniture, planting
from tracer_core.simulate.render.arms import PAVEMENT_M, Arm, Surroundings
from tracer_core.simulate.render.buildings import SHOPS, building, choose_style
from tracer_core.simulate.render.projection import Projection
from tracer_core.simulate.render.solids import Panel, Solid, Spot

_REACH_M = 90
_CELLS_PER_M = 4
# Further from the camera than this, a detector takes a bench for a motorcycle, and a shop front
# cut off by the top of the picture for a bus.
_FINE_DETAIL_M, _SHOPS_WITHIN_M = 28, 42
_MOUTH_WITHIN_M = 30
_YARD = (158, 150, 140)
_EAST = np.array([1.0, 0])


@dataclass(frozen=True, eq=False)
class Scenery:
    solids: list[Solid]
    yards: list[Panel]


def lay_out(
    around: Surroundings, view: Projection, eye: Floats, rng: np.random.Generator
) -> Scenery:
    planner = _Planner(around, view, eye, rng)
    # Signals mark the middle of town, where the shops are.
    shop_share = 0.8 if around.watched.signals else 0.1
    planner.plant_trees(attempts=12, spread_m=13)  # before the buildings take every corner
    for arm in around.arms:
        for side in (-1, 1):
            planner.build_along(arm, side, shop_share)
            planner.furnish(arm, side)
    planner.plant_trees(attempts=220, spread_m=22)
    planner.plant_shrubs()
    return planner.scenery


def _roadside(arm: Arm, side: int, distance_m: float, offset_m: float) -> Spot:
    """A spot on either side of the street, turned so that the street is on its left."""
    spot = arm.course.spot(distance_m).moved(0, side * offset_m)
    return Spot(spot.at, spot.along * side)


class _Land:
    """Which ground is taken."""

    def __init__(self, centre: Floats) -> None:
        self._corner = centre - _REACH_M
        self._taken = np.zeros((2 * _REACH_M * _CELLS_PER_M,) * 2, np.uint8)

    def take(self, outline: Floats) -> None:
        cells = ((outline[:, :2] - self._corner) * _CELLS_PER_M).astype(np.int32)
        cv2.fillPoly(self._taken, [cells], (1,))

    def is_free(self, outline: Floats) -> bool:
        cells = ((outline[:, :2] - self._corner) * _CELLS_PER_M).astype(np.int32)
        if cells.min() < 0 or cells.max() >= len(self._taken):
            return False
        left, top, width, height = cv2.boundingRect(cells)
        wanted = np.zeros((height, width), np.uint8)
        cv2.fillPoly(wanted, [cells], (1,), offset=(-left, -top))
        return not (wanted & self._taken[top : top + height, left : left + width]).any()


class _Planner:
    def __init__(
        self, around: Surroundings, view: Projection, eye: Floats, rng: np.random.Generator
    ) -> None:
        self.scenery, centre = Scenery([], []), around.watched.at
        self._view, self._eye, self._rng, self._centre = view, eye, rng, centre
        self._land, self._lanes = _Land(centre), _Land(centre)
        self._shops = cycle(rng.permutation(SHOPS).tolist())
        for junction in around.junctions:
            for corner in junction.outline:
                self._land.take(Spot(corner, _EAST).ring(PAVEMENT_M + 0.4))
            self._land.take(junction.outline)
            self._lanes.take(junction.outline)
        for arm in around.arms:
            self._land.take(arm.course.strip((0, arm.length_m), (-arm.frontage_m, arm.frontage_m)))
            self._lanes.take(arm.course.strip((0, arm.length_m), (-arm.half_m, arm.half_m)))
        lanes = [
            arm.course.spot(distance_m).place([(0, -2, 0.5), (0, 2, 0.5)])
            for arm in around.arms
            if np.linalg.norm(arm.course.spot(0).at - centre) < _MOUTH_WITHIN_M
            for distance_m in range(-8, 7, 2)
        ] or [np.pad(around.watched.outline, ((0, 0), (0, 1)))]
        self._watched = np.vstack(lanes)[view.sees(np.vstack(lanes), 0)]

    def build_along(self, arm: Arm, side: int, shop_share: float) -> None:
        rng, start_m = self._rng, -6.0
        while start_m < arm.length_m - 10:
            width_m, depth_m = rng.uniform((7, 6.5), (11.5, 8.5))
            plot = _roadside(arm, side, start_m + width_m / 2, arm.frontage_m)
            shop = rng.random() < shop_share and self._range_m(plot) < _SHOPS_WITHIN_M
            setback_m = 0.6 if shop else rng.uniform(2.6, 3.8)
            if self._build(plot, (width_m, depth_m), setback_m, shop):
                start_m += width_m + (rng.uniform(0.9, 1.4) if shop else rng.uniform(2.5, 6))
            else:
                start_m += 1

    def furnish(self, arm: Arm, side: int) -> None:
        def fits(spot: Spot) -> bool:
            """Beside one direction of a street may lie the other, or a slip road."""
            return not arm.one_way_lanes or self._lanes.is_free(spot.ring(0.2))

        solids = self.scenery.solids
        if side > 0 and arm.one_way_lanes:
            return
        if side < 0 and arm.signals and fits(arm.sign_post):
            solids += furniture.signal(arm.sign_post)
        elif side < 0 and arm.gives_way and fits(arm.sign_post):
            solids += furniture.give_way_sign(arm.sign_post)
        for distance_m in range(6 if side > 0 else 18, int(arm.length_m), 24):
            spot = _roadside(arm, side, distance_m, arm.kerb_m + 0.65)
            if self._matters(spot, 5) and self._range_m(spot) > 15 and fits(spot):
                solids += furniture.lamp(spot)
        for bollard_m in (1.8, 3.2) if arm.signals else ():
            spot = _roadside(arm, side, bollard_m, arm.kerb_m + 0.5)
            if self._range_m(spot) < _FINE_DETAIL_M and fits(spot):
                solids += furniture.bollard(spot)
        seat = _roadside(arm, side, self._rng.uniform(2, 8), arm.frontage_m - 0.45)
        if self._rng.random() < 0.5 and self._range_m(seat) < _FINE_DETAIL_M and fits(seat):
            solids += furniture.bench(seat) + furniture.litter_bin(seat.moved(2.2, 0))

    def plant_trees(self, attempts: int, spread_m: float) -> None:
        rng = self._rng
        for at in self._centre + rng.normal(0, spread_m, (attempts, 2)):
            spot, radius_m = Spot(at, _EAST), rng.uniform(1.3, 2.5)
            crown = spot.ring(radius_m, 1.9 + radius_m, 8)
            bulk = np.vstack([crown, spot.ring(0.3, 0, 4), spot.ring(1, 1.9 + 2 * radius_m, 4)])
            footprint = spot.ring(radius_m * 0.55)
            if self._matters(spot, 4) and self._land.is_free(footprint) and not self._hides(bulk):
                self._land.take(spot.ring(radius_m))
                leaf_m = 0.055 + 0.0022 * self._range_m(spot)
                self.scenery.solids.extend(planting.tree(spot, radius_m, leaf_m, rng))

    def plant_shrubs(self) -> None:
        rng = self._rng
        for at in self._centre + rng.normal(0, 15, (170, 2)):
            spot, radius_m = Spot(at, _EAST), rng.uniform(0.45, 0.95)
            if self._matters(spot, 1) and self._land.is_free(spot.ring(radius_m)):
                self._land.take(spot.ring(radius_m))
                self.scenery.solids.extend(planting.shrub(spot, radius_m, rng))

    def _build(self, plot: Spot, size_m: tuple[float, float], setback_m: float, shop: bool) -> bool:
        """Put up the tallest building that fits and hides no part of the junction, if any."""
        x, y = (-size_m[0] / 2, size_m[0] / 2), (setback_m, setback_m + size_m[1])
        footprint = plot.patch(x, y)
        if not self._matters(plot.moved(0, y[0] + 4), 11) or not self._land.is_free(footprint):
            return False
        for storeys in range(int(self._rng.choice([1, 1, 2, 2, 3])), 0, -1):
            if not self._hides(np.vstack([footprint, plot.patch(x, y, 3 * storeys + 1.2)])):
                style = choose_style(next(self._shops) if shop else "", self._rng)
                front = plot.moved(0, setback_m)
                solids = building(front, size_m, storeys, style, self._eye, self._rng)
                self.scenery.solids.extend(solids)
                self._land.take(footprint)
                self._landscape(plot, x, y, shop)
                return True
        return False

    def _landscape(
        self, plot: Spot, x: tuple[float, float], y: tuple[float, float], shop: bool
    ) -> None:
        """Pave around a shop; give a house a path and a hedge."""
        around = plot.patch((x[0] - 1.2, x[1] + 1.2), (-1, y[1] + 1))
        yard = around if shop else plot.patch((-0.2, 1.3), (-1, y[0]))
        self.scenery.yards.append(Panel(yard, _YARD))
        for stretch in () if shop else ((x[0], -0.5), (1.6, x[1])):
            line = plot.moved(0, 0.9)
            bed = line.patch(stretch, (-0.3, 0.3))
            if self._matters(line, 4) and self._land.is_free(bed):
                self._land.take(bed)
                self.scenery.solids.extend(planting.hedge(line, stretch, self._rng))
        self._land.take(yard if not shop else plot.patch(x, (0, y[1])))

    def _range_m(self, spot: Spot) -> float:
        return float(np.linalg.norm(spot.at - self._eye[:2]))

    def _matters(self, spot: Spot, radius_m: float) -> bool:
        """Whether something this large, or its shadow, could be in the picture."""
        return bool(self._view.sees(spot.place([(0, 0, 0.5)]), radius_m)[0])

    def _hides(self, bulk: Floats) -> bool:
        """Whether a convex shape would stand between the camera and the junction."""
        if np.linalg.norm(bulk[:, :2] - self._eye[:2], axis=1).min() < 8:
            return True
        corners, watched = self._view.project(bulk), self._view.project(self._watched)
        hull = cv2.convexHull(corners[:, :2].astype(np.float32))
        behind = watched[watched[:, 2] < corners[:, 2].max(), :2].tolist()
        return any(cv2.pointPolygonTest(hull, pixel, False) > 0 for pixel in behind)
