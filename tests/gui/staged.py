"""A tiny site whose frames carry their number, and searches on it that need no models."""

import time
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain

import numpy as np

from tests.videos import number_in, write_video
from tracer_core.model import events
from tracer_core.model.detections import Detections
from tracer_core.model.errors import Cancelled
from tracer_core.model.picture import Box
from tracer_core.model.recording import Span
from tracer_core.workflow.recorder import Recorder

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
_at_checkpoint = set()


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


def follow(
    investigation,
    moment,
    box,
    control,
    on_progress,
    name=MARKUP,
    seed=0,
    policy="belief",
    scope=None,
    script=None,
):
    """The script's events are stored as a real search's are, so they can be reviewed."""
    query = events.Query(0, name, events.Sighting(moment, box), policy, seed, 1, "", scope)
    with investigation.playback() as playback:
        stream = chain([events.SearchStarted(query)], (script or endless)(playback, control))
        yield from Recorder(investigation.case, investigation.site, playback).record(stream, None)


def keep_looking(investigation, query_id, control, on_progress, sweep, doubt_clocks):
    """Finds the north camera at 15 s, and says in its reason how it was asked to look."""
    earlier = investigation.case.trajectory(query_id)
    doubted = investigation.unchecked_clocks(query_id) if doubt_clocks else ()
    with investigation.playback() as playback:
        stream = [
            events.SearchContinued(replace(earlier.scope, sweep=sweep, doubt_clocks=doubted)),
            _weighed(playback, 7, "north", 15),
            events.HitProposed(events.Option(7, 0.9), ()),
            events.SearchEnded(events.Outcome.DONE, "Swept." if sweep else "Looked on.", 50, 1.0),
        ]
        recorder = Recorder(investigation.case, investigation.site, playback)
        yield from recorder.record(iter(stream), earlier)


def replan(investigation, query_id, control, on_progress):
    """Finds nothing new."""
    earlier = investigation.case.trajectory(query_id)
    ended = events.SearchEnded(events.Outcome.DONE, "Re-planned.", earlier.frames_examined, 1.0)
    with investigation.playback() as playback:
        recorder = Recorder(investigation.case, investigation.site, playback)
        yield from recorder.record(iter([events.SearchContinued(earlier.scope), ended]), earlier)


def endless(playback, control):
    """Proposes the mill at 5 s, over the quay at 6 s, then searches on until it is stopped."""
    yield _weighed(playback, 0, "mill", 5, similarity=0.82)
    yield _weighed(playback, 1, "quay", 6)
    yield events.HitProposed(events.Option(0, 0.97), (events.Option(1, 0.03),))
    number = 0
    try:
        while True:
            number += 1
            yield replace(
                _round(playback, number, {"mill": 0.61, "quay": 0.3}), hop=1 + number // 8
            )
            time.sleep(0.03)
            _checkpoint(control)
    except Cancelled:
        yield events.SearchEnded(events.Outcome.CANCELLED, "Stopped by you.", number, 1.0)


def is_held():
    """Whether an endless search waits at its checkpoint, with no round left that it may run."""
    for control in _at_checkpoint.copy():
        with control._changed:
            if control in _at_checkpoint and control._rounds_allowed == 0:
                return True
    return False


def _checkpoint(control):
    with control._changed:  # which the control lets go of only while it holds the search
        _at_checkpoint.add(control)
        try:
            control.checkpoint()
        finally:
            _at_checkpoint.remove(control)


def both_ways(playback, control):
    """From the north camera at 6 s: on to the quay at 9 s, then back to the mill at 3 s."""
    yield events.TargetFollowed(_path(playback, "north", 6))
    yield _weighed(playback, 0, "quay", 9)
    yield events.HitProposed(events.Option(0, 0.99), ())
    yield _round(playback, 1, {"mill": 0.2})
    yield _weighed(playback, 1, "mill", 3, ratio=8)
    yield _weighed(playback, 2, "quay", 2, ratio=6)
    yield events.HitProposed(events.Option(1, 0.55), (events.Option(2, 0.4),))
    yield _round(playback, 2, {"quay": 0.1}, backward=True)
    yield _weighed(playback, 3, "mill", 17, ratio=0.5)
    wanted = (
        events.FootageWanted("quay", Span(START_S + 10.4, START_S + 18.2), 0.3),
        events.FootageWanted("mill", Span(START_S + 20, START_S + 80), 0.05),
    )
    closest = (events.Option(3, 0.02),)
    yield events.SearchEnded(events.Outcome.DONE, "The trail ends.", 40, 1.0, closest, 0.04, wanted)


def ten_hits(playback, control):
    for id_ in range(10):
        yield _weighed(playback, id_, ("mill", "north")[id_ % 2], 2 + 1.5 * id_)
        yield events.HitProposed(events.Option(id_, 0.9), ())
    yield events.SearchEnded(events.Outcome.DONE, "The trail ends.", 40, 1.0)


def _path(playback, camera, at_s):
    """A second before and after, the vehicle is 20 pixels to the left and to the right."""
    x1, y1, x2, y2 = VEHICLE.corners
    moments = {step: playback.locate(camera, START_S + at_s + step) for step in (-1, 0, 1)}
    return tuple(
        events.Sighting(moment, Box(x1 + 20 * step, y1, x2 + 20 * step, y2))
        for step, moment in moments.items()
        if moment
    )


def _weighed(playback, id_, camera, at_s, similarity=0.4, ratio=500):
    path = _path(playback, camera, at_s)
    return events.CandidateWeighed(events.Candidate(id_, path[1], path, similarity, ratio))


def _round(playback, number, shares, backward=False):
    span = Span(START_S, START_S + 10)
    cameras = tuple(events.CameraBelief(*each, span, (0, 0.3, 0.1)) for each in shares.items())
    belief = events.Belief(cameras, 0.0, 1 - sum(shares.values()))
    probes = (events.Probe(playback.locate("quay", START_S + 6), (VEHICLE,), (0.4,)),)
    return events.RoundDone(number, 1, f"Looking at {MARKUP}.", probes, belief, number, backward)
