"""Footage of coloured blocks on a grey road, and models that find them by colour."""

import csv
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import av
import cv2
import numpy as np

from tracer_core.model.detections import Detections
from tracer_core.model.plates import Plate
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.store import Site

START = datetime(2026, 3, 2, 8, 0, tzinfo=UTC)
START_S = START.timestamp()
WIDTH, HEIGHT, RATE = 320, 160, 10
PAINTS = {"red": (20, 20, 220), "green": (20, 200, 20), "blue": (220, 40, 20)}
PLATES = {"red": "RED1234", "blue": "BLU5678"}


@dataclass(frozen=True)
class Car:
    """Its left edge is at `x` at `from_s`. It is drawn from then until `until_s`."""

    paint: str
    x: float
    y: int
    speed: float = 0.0
    from_s: float = 0.0
    until_s: float = np.inf
    width: int = 48

    def box(self, time_s):
        left = round(self.x + self.speed * (time_s - self.from_s))
        box = max(left, 0), self.y, min(left + self.width, WIDTH), self.y + 30
        return box if self.from_s <= time_s < self.until_s and box[0] < box[2] else None


def picture(cars, time_s):
    frame = np.full((HEIGHT, WIDTH, 3), 110, np.uint8)
    for car in cars:
        if box := car.box(time_s):
            frame[box[1] : box[3], box[0] : box[2]] = PAINTS[car.paint]
            left = round(car.x + car.speed * (time_s - car.from_s))
            for x, y in ((9, 6), (20, 16), (31, 9)):  # something for optical flow to hold
                cv2.rectangle(frame, (left + x, car.y + y), (left + x + 5, car.y + y + 6), 0, -1)
    return frame


def film(folder, camera, cars, start_s, length_s):
    path = folder / "footage" / camera / f"v_{START + timedelta(seconds=start_s):%Y%m%d_%H%M%S}.mp4"
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", RATE, {"preset": "ultrafast", "g": "10", "crf": "12"})
        stream.width, stream.height = WIDTH, HEIGHT
        for number in range(length_s * RATE):
            pixels = picture(cars, round(start_s + number / RATE, 3))
            video.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="bgr24")))
        video.mux(stream.encode())
    return path


def site_in(folder):
    """Of what was filmed there. The cameras stand in a row, 100 m apart, in order of name."""
    cameras = sorted(each.name for each in (folder / "footage").iterdir())
    with (folder / "cameras.csv").open("w", newline="") as file:
        rows = [(each, each.title(), 52 + 0.0009 * n, 0) for n, each in enumerate(cameras)]
        csv.writer(file).writerows([("id", "name", "latitude", "longitude"), *rows])
    create_site(folder / "site", SiteSources(folder / "cameras.csv", footage=folder / "footage"))
    return Site.open(folder / "site")


def street(folder, cars, length_s):
    film(folder, "mill", cars, 0, length_s)
    return site_in(folder)


def _painted(image, paint):
    colour = np.array(PAINTS[paint])
    return cv2.inRange(image, colour - 60, colour + 60)


class BlockVision:
    identity = "blocks"

    def __init__(self):
        self.frames_detected = 0

    def detect(self, frames):
        self.frames_detected += len(frames)
        return [self._blocks(frame) for frame in frames]

    def describe(self, crops):
        return np.array(
            [[_painted(crop, paint).mean() / 255 for paint in PAINTS] for crop in crops]
        )

    def read_plates(self, views):
        texts = (PLATES.get(paint_of(row)) for row in self.describe([v.crop for v in views]))
        return [text and Plate(text, 0.99, f"picture of {text}".encode()) for text in texts]

    def _blocks(self, frame):
        boxes = [
            (x, y, x + width, y + height)
            for paint in PAINTS
            for outline in cv2.findContours(_painted(frame, paint), cv2.RETR_EXTERNAL, 1)[0]
            for x, y, width, height in [cv2.boundingRect(outline)]
            if min(width, height) >= 12
        ]
        count = len(boxes)
        return Detections(
            np.reshape(boxes, (-1, 4)).astype(float),
            np.ones(count),
            np.zeros(count, np.intp),
            np.empty((count, 0)),
            (WIDTH, HEIGHT),
        )


def paint_of(features):
    return list(PAINTS)[int(np.argmax(features))]


def outline(tracks):
    """Each track's paint, and its first and last second."""
    return [
        (paint_of(each.features), round(each.start_s - START_S), round(each.end_s - START_S))
        for each in tracks
    ]


def contents(tracks):
    """All that is stored of them, to compare two indexes."""
    return [
        (
            (each.id, each.camera, each.length, each.plate_text, each.clearest),
            (each.points.pts.tolist(), each.points.boxes.tolist(), each.features.tolist()),
        )
        for each in tracks
    ]


# A parked car, and a car with a plate that passes as the first file ends.
TRAFFIC = (
    Car("green", 200, 120),
    Car("blue", -130, 20, 100, from_s=2, width=130),
    Car("red", -130, 70, 100, from_s=8, width=130),
    Car("blue", 320, 20, -100, from_s=22),
)


def three_files(folder):
    for start_s in (0, 10, 20):
        film(folder, "mill", TRAFFIC, start_s, 10)
    return site_in(folder)
