import cv2
import numpy as np
import pytest

from tracer_core.model.detections import Light
from tracer_core.vision.light import colour_trust, light_of
from tracer_core.vision.paint import colour_names, colour_shares, may_be


def compressed(picture):
    return cv2.imdecode(cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8))[1], 1)


def in_grey(picture):
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)[..., None].repeat(3, axis=2)


@pytest.mark.parametrize(
    ("change", "light"),
    [
        (lambda frame: frame, Light.GOOD),
        (in_grey, Light.INFRARED),
        (lambda frame: in_grey(frame) * [1.05, 0.9, 1.05], Light.INFRARED),
        (
            lambda frame: cv2.putText(in_grey(frame), "23:14:07", (9, 40), 0, 1, (0, 255, 255), 4),
            Light.INFRARED,
        ),
        (lambda frame: frame * 0.2, Light.POOR),
        (lambda frame: frame * [0.3, 0.7, 1.1], Light.POOR),
        (lambda frame: np.full_like(frame, 135), Light.GOOD),
    ],
    ids=["day", "grey", "violet", "grey with a yellow clock", "dark", "sodium", "bare road"],
)
def test_a_frames_light_is_recognised(street, change, light):
    assert light_of(compressed(change(street))) is light


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 900, 3), (900, 2, 3)])
def test_a_picture_of_any_size_has_a_light(shape):
    assert light_of(np.zeros(shape, np.uint8)) is Light.POOR


def test_vehicles_under_infrared_are_found_and_have_no_colour(models, street):
    day, night = models.examine([street, in_grey(street)])
    assert (day.light, night.light) == (Light.GOOD, Light.INFRARED)
    assert len(night)
    assert set(colour_names(night.features)) == {None}
    assert None not in colour_names(day.features)


def car(red, green, blue):
    """On a grey road, with dark glass and red lamps."""
    crop = np.full((100, 100, 3), 125, np.uint8)
    crop[12:88, 12:88], crop[22:42, 22:78] = (blue, green, red), (50, 44, 40)
    crop[60:66, 14:26] = crop[60:66, 74:86] = (30, 30, 200)
    return crop


def tail_of(crop):
    return np.array([[*colour_shares(crop), colour_trust(crop)]])


@pytest.mark.parametrize(
    ("name", "paint"),
    {
        "white": (240, 240, 238),
        "grey": (170, 172, 176),
        "black": (25, 25, 30),
        "red": (170, 25, 35),
        "orange": (230, 110, 20),
        "yellow": (235, 205, 30),
        "green": (30, 100, 60),
        "blue": (25, 60, 150),
        "brown": (100, 68, 45),
    }.items(),
)
def test_paint_is_named(name, paint):
    assert colour_names(tail_of(car(*paint))) == [name]


def test_a_colour_filter_keeps_a_vehicle_that_was_seen_in_grey():
    red, blue = car(170, 25, 35), car(25, 60, 150)
    features = np.vstack([tail_of(crop) for crop in (red, blue, in_grey(blue))])
    assert may_be(features, "red").tolist() == [True, False, True]
