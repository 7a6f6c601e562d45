"""A scripted street for the search: who passes which camera when, with no pixels behind it."""

import zlib
from dataclasses import dataclass, field, replace

import numpy as np

from tracer_core.model.control import SearchControl
from tracer_core.model.detections import Detections, Light
from tracer_core.model.events import Query, Scope, Sighting
from tracer_core.model.ground import Ground
from tracer_core.model.network import Camera, Link, SiteMap
from tracer_core.model.picture import Box
from tracer_core.model.plates import Plate
from tracer_core.model.recording import Moment, Span
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.world import Likeness
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.belief import BeliefPolicy
from tracer_core.search.engine import search

START_S = 1_800_000_000.0
SIZE = (960, 540)
TARGET = "target"
RATIOS = {TARGET: 150.0, "twin": 150.0, "similar": 12.0}


def town(places, links, two_way=True, heading_deg=None):
    """`places` are metres east and north; `links` is like "ab bc"."""
    ground = Ground(48.0, 11.0)
    cameras = tuple(
        Camera(id_, id_.upper(), *ground.degrees(*place), heading_deg)
        for id_, place in places.items()
    )
    pairs = [tuple(pair) for pair in links.split()]
    pairs += [pair[::-1] for pair in pairs] if two_way else []
    return SiteMap("town", "UTC", cameras, tuple(Link(*pair) for pair in pairs))


def road(cameras="abcde", apart_m=150, **options):
    links = " ".join(cameras[i : i + 2] for i in range(len(cameras) - 1))
    return town({id_: (apart_m * i, 0) for i, id_ in enumerate(cameras)}, links, **options)


@dataclass(frozen=True)
class Pass:
    """Crosses the picture at an even speed, standing in its middle for `wait_s` of its time."""

    camera: str
    enter_s: float
    leave_s: float
    who: str = TARGET
    wait_s: float = 0.0
    toward: tuple[int, int] = (1, 0)
    lane: int = 0
    ratio: float | None = None
    plate: str | None = field(default=None, repr=False)
    legible_after_s: float = field(default=0.0, repr=False)

    def box(self, time_s):
        moving_s = self.leave_s - self.enter_s - self.wait_s
        elapsed_s = time_s - self.enter_s
        elapsed_s -= np.clip(elapsed_s - moving_s / 2, 0, self.wait_s)
        along = 2 * elapsed_s / moving_s - 1
        x = 480 + 380 * along * self.toward[0]
        y = 270 + 190 * along * self.toward[1] + 90 * self.lane
        half = 60 + (10 if self.legible_after_s and elapsed_s >= self.legible_after_s else 0)
        return Box(*(round(float(side), 1) for side in (x - half, y - 35, x + half, y + 35)))

    def vector(self):
        looks = np.random.default_rng(zlib.crc32(repr(self).encode())).normal(size=256)
        looks[0] = 0
        looks /= np.linalg.norm(looks)
        looks[0] = 1e-5 * (self.ratio or RATIOS.get(self.who, 0.02))
        return looks


@dataclass
class Street:
    """Implements `World` and `Matcher`, at 10 frames a second. `footage` overrides by camera."""

    site_map: SiteMap
    passes: list[Pass]
    footage: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    history: tuple = ()
    clocks: dict = field(default_factory=dict)
    examined: list[Moment] = field(default_factory=list)
    plates_read: list[Pass] = field(default_factory=list)
    light: Light = Light.GOOD
    vehicles_per_frame = 0.3

    def spans(self, camera):
        return [Span(START_S + a, START_S + b) for a, b in self.footage.get(camera, [(-9e3, 9e3)])]

    def locate(self, camera, time_s):
        if not any(span.start_s <= time_s < span.end_s for span in self.spans(camera)):
            return None
        number = int(np.floor((time_s - START_S) * 10 + 1e-3))
        return Moment(camera, 0, number, START_S + number / 10)

    def frames(self, camera, span):
        times_s = np.arange(np.ceil(span.start_s * 10), span.end_s * 10) / 10
        times_s = np.array([time_s for time_s in times_s if self.locate(camera, time_s)])
        return times_s, np.ones(len(times_s))

    def examine(self, moments):
        self.examined += moments
        return [self._detect(moment) for moment in moments]

    def describe(self, moment, boxes):
        shown = {each.box(moment.pts / 10): each for each in self._in_view(moment)}
        return np.array([shown.get(box, Pass("", 0, 0, "")).vector() for box in boxes])

    def read_plate(self, moment, box, others):
        each = self.pass_of(Sighting(moment, box))
        self.plates_read.append(each)
        is_legible = moment.pts / 10 >= each.enter_s + each.legible_after_s
        return Plate(each.plate if is_legible else None, 0.99) if each.plate else None

    def pass_over(self, unreadable):
        start_s, end_s = (s - START_S for s in (unreadable.span.start_s, unreadable.span.end_s))
        self.footage[unreadable.camera] = [(-9e3, start_s), (end_s, 9e3)]
        return True

    def frame_size(self, moment):
        return SIZE

    def vectors(self, features, camera=None):
        return features

    def compare(self, target, other, at_one_camera=False):
        return Likeness(0.5, float(other[:, 0].mean()) * 1e5)

    def events(self, clicked=0, scope=None, control=None, earlier=None):
        first = self.passes[clicked]
        moment = self.locate(first.camera, START_S + first.enter_s + 0.5)
        sighting = Sighting(moment, first.box(moment.pts / 10))
        query = Query(1, "car", sighting, "belief", 0, 1, "", scope or Scope())
        network = RouteNetwork(self.site_map, self.history, clocks=self.clocks)
        return search(query, BeliefPolicy, self, self, network, control or SearchControl(), earlier)

    def follow(self, clicked=0, **scope):
        started, *later = self.events(clicked, Scope(**scope))
        return Trajectory(started, later)

    def go_on(self, trajectory, clicked=0, **scope):
        for event in list(
            self.events(clicked, replace(trajectory.scope, **scope), None, trajectory)
        ):
            trajectory.apply(event)
        return trajectory

    def passes_hit(self, trajectory):
        """The script's entry under each hit."""
        return [self.pass_of(hit.candidate.sighting) for hit in trajectory.hits]

    def pass_of(self, sighting):
        moment = sighting.moment
        return next(p for p in self._in_view(moment) if p.box(moment.pts / 10) == sighting.box)

    def _in_view(self, moment):
        time_s = moment.pts / 10
        return [
            each
            for each in self.passes
            if each.camera == moment.camera and each.enter_s <= time_s < each.leave_s
        ]

    def _detect(self, moment):
        shown = self._in_view(moment)
        boxes = np.reshape([each.box(moment.pts / 10).corners for each in shown], (-1, 4))
        features = np.reshape([each.vector() for each in shown], (-1, 256))
        return Detections(
            boxes, np.ones(len(shown)), np.zeros(len(shown), int), features, SIZE, self.light
        )


def drive(cameras, start_s=0.0, in_view_s=4.0, travel_s=12.0, **options):
    period_s = in_view_s + travel_s
    return [
        Pass(camera, start_s + i * period_s, start_s + i * period_s + in_view_s, **options)
        for i, camera in enumerate(cameras)
    ]
