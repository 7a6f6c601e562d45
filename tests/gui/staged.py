"""A tiny site whose frames carry their number, and a search on it that needs no models."""

import time
from datetime import UTC, datetime

import numpy as np

from tests.videos import number_in, numbered_picture, write_video
from tracer_core.footage.stills import jpeg
from tracer_core.model import events
from tracer_core.model.detections import Detections
from tracer_core.model.errors import Cancelled
from tracer_core.model.picture import Box
from tracer_core.model.recording import Span

START_S = datetime(2026, 3, 2, 8, 0, tzinfo=UTC).timestamp()
SIZE = (192, 128)
VEHICLE = Box(60, 70, 120, 110)
MARKUP = "<b>Mill</b> & <img src=x>"
FIRST_NUMBERS = {"north": 0, "mill": 1000, "quay": 2000}
CAMERAS = f"""id,name,latitude,longitude,heading
north,North Rd,52.002,0.0,180
mill,{MARKUP},52.0,0.0,90
quay,Quay,52.0,0.003,
"""


def write_sources(folder):
    """Ten frames a second for 20 s, except that the quay stops after 10 s."""
    for camera, first in FIRST_NUMBERS.items():
        path = folder / "footage" / camera / "v_20260302_080000.mp4"
        write_video(path, 100 if camera == "quay" else 200, first_number=first, size=SIZE)
    (folder / "cameras.csv").write_text(CAMERAS)


def pixels_of(frame):
    image = frame.image
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def number_on(pane):
    return number_in(pixels_of(pane.feed.frame)) if pane.feed.frame else None


def vehicles_in(investigation, moment):
    one = np.ones(1)
    return Detections(np.array([VEHICLE.corners]), one, np.zeros(1, np.intp), one[None], SIZE)


def follow(investigation, moment, box, control, on_progress):
    """Proposes the mill at 5 s, over the quay at 6 s, then searches on until it is stopped."""
    crop = jpeg(numbered_picture(1))
    with investigation.playback() as playback:
        mill, quay = playback.locate("mill", START_S + 5), playback.locate("quay", START_S + 6)
    sighting = events.Sighting(moment, box, crop)
    yield events.SearchStarted(events.Query(1, MARKUP, sighting, "belief", 0, 1, ""))
    span = Span(START_S, START_S + 10)
    for id_, (seen, similarity) in enumerate([(mill, 0.82), (quay, 0.4)]):
        candidate = events.Candidate(id_, events.Sighting(seen, VEHICLE, crop), span, similarity, 9)
        yield events.CandidateWeighed(candidate)
    yield events.HitProposed(events.Option(0, 0.97), (events.Option(1, 0.03),))
    shares = {"mill": 0.61, "quay": 0.3}
    cameras = tuple(events.CameraBelief(*each, span, (0, 0.3, 0.1)) for each in shares.items())
    probes, number = (events.Probe(quay, (VEHICLE,), (0.4,)),), 0
    try:
        while True:
            number += 1
            belief = events.Belief(cameras, 0.0, 0.09)
            yield events.RoundDone(number, 1, f"Looking at {MARKUP}.", probes, belief, number)
            time.sleep(0.03)
            control.checkpoint()
    except Cancelled:
        yield events.SearchEnded(events.Outcome.CANCELLED, "Stopped by you.", number, 1.0)
