"""Vehicles on an empty stage: size, occlusion and redrawing."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tracer_core.simulate.fleet import Body, make_vehicle
from tracer_core.simulate.render.backdrop import Backdrop
from tracer_core.simulate.render.compositor import Compositor
from tracer_core.simulate.render.light import choose_light
from tracer_core.simulate.render.projection import camera_projection, parallel_projection
from tracer_core.simulate.render.raster import DepthMap
from tracer_core.simulate.render.sprites import Pose, SpritePainter
from tracer_core.simulate.viewpoints import Viewpoint

# Looks north, and meets the ground 10 m / tan 30° away, at a distance of 20 m.
CAMERA = Viewpoint(0, "Stage", "stage", 0, 0, 10, heading_deg=0, tilt_deg=30, view_deg=60)
AIM_M = 17.32
FOCAL_PX = 480 / math.tan(math.radians(30))


@pytest.fixture(scope="module")
def stage():
    light = choose_light(0, 0, np.random.default_rng(0))
    return Backdrop(
        picture=np.full((540, 960, 3), 110, np.uint8),
        cover=np.zeros((540, 960), np.uint8),
        places=np.zeros((540, 960, 3), np.float32),
        sunlit=np.full((540, 960), 255, np.uint8),
        sun_map=DepthMap(parallel_projection(light.toward_sun, np.zeros(2), 64, 2048)),
        light=light,
        view=camera_projection(CAMERA),
        eye=CAMERA.position,
    )


def parked(body, colour, east_m, north_m, yaw=0.0):
    vehicle = make_vehicle(f"{colour} {body}", body, colour, np.random.default_rng(1))
    return Pose(vehicle, east_m, north_m, yaw)


def film(backdrop, *frames):
    """The last frame's picture, and its sprites with their visible shares, in the order given."""
    painter, compositor = SpritePainter(backdrop), Compositor(backdrop.picture, backdrop.eye)
    for poses in frames:
        shown = {row[0].pose: row for row in compositor.compose(list(map(painter.paint, poses)))}
    picture = cv2.cvtColor(compositor.frame, cv2.COLOR_YUV2BGR_I420)
    return picture, [shown[pose] for pose in poses]


@pytest.mark.parametrize("body", Body)
def test_a_vehicle_is_as_long_as_a_pinhole_camera_would_see_it(stage, body):
    pose = parked(body, "red", 0, AIM_M)
    _, [(sprite, visible)] = film(stage, [pose])
    left, _, right, _ = sprite.box
    assert right - left == pytest.approx(FOCAL_PX * pose.vehicle.length_m / 20, rel=0.15)
    assert visible == pytest.approx(1)


def test_the_box_fits_the_paint(stage):
    picture, [(sprite, _)] = film(stage, [parked(Body.SALOON, "red", 3, 20, yaw=0.6)])
    rows, columns = np.nonzero(picture[..., 2].astype(int) - picture[..., 0] > 40)
    painted = (columns.min(), rows.min(), columns.max())
    assert sprite.box[:3] == pytest.approx(painted, abs=4)


def test_a_vehicle_half_out_of_the_picture_is_half_visible(stage):
    _, [(sprite, visible)] = film(stage, [parked(Body.VAN, "red", 11.1, AIM_M)])
    assert sprite.box[2] == 960
    assert visible == pytest.approx(0.5, abs=0.12)


def test_a_bus_hides_the_car_behind_it_although_the_cars_middle_is_nearer(stage):
    bus, car = parked(Body.BUS, "white", 11.5, 20), parked(Body.HATCHBACK, "red", 6, 22.2)
    assert math.hypot(car.east_m, car.north_m) < math.hypot(bus.east_m, bus.north_m)
    _, [(_, bus_visible), (_, car_visible)] = film(stage, [bus, car])
    _, [(_, alone)] = film(stage, [bus])
    assert bus_visible == alone
    assert car_visible < 0.95


@pytest.mark.parametrize(("wall_north_m", "expected"), [(12, 0.5), (25, 1.0)])
def test_scenery_hides_a_vehicle_only_from_in_front(stage, wall_north_m, expected):
    cover, places = stage.cover.copy(), stage.places.copy()
    cover[:, 480:], places[:, 480:] = 255, (0.5, wall_north_m, 1)
    walled = replace(stage, cover=cover, places=places)
    _, [(_, visible)] = film(walled, [parked(Body.SUV, "red", 0, AIM_M, yaw=math.pi / 2)])
    assert visible == pytest.approx(expected, abs=0.02)


def test_a_passing_vehicle_leaves_no_trace(stage):
    waiting = parked(Body.ESTATE, "blue", 0, 19.5)
    passing = [[waiting, parked(Body.VAN, "red", east_m, 17)] for east_m in range(-14, 9, 2)]
    after, _ = film(stage, *passing, [waiting])
    undisturbed, _ = film(stage, [waiting])
    # OpenCV may round the last columns of a rectangle differently from the rest.
    assert cv2.absdiff(after, undisturbed).max() <= 2
