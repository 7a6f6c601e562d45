"""Times a step through a search of 5,000 rounds, drawing included."""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from tests.gui import staged
from tests.new_cases import new_case
from tracer_core.model import events
from tracer_core.model.picture import Box
from tracer_core.model.recording import Span
from tracer_core.model.trajectory import Trajectory
from tracer_core.site.create import SiteSources
from tracer_gui.application import forget_opencv_qt_paths
from tracer_gui.case_screen import CaseScreen
from tracer_gui.look import theme
from tracer_gui.session.opening import open_case
from tracer_gui.session.session import Session

ROUNDS, ROUNDS_A_HOP, FRAMES_A_ROUND = 5000, 100, 8
CAMERAS = list(staged.FIRST_NUMBERS)


def long_search(playback):
    """With a hit at the end of each hop."""
    random = np.random.default_rng(0)
    moments = [playback.locate(c, staged.START_S + n / 10) for n in range(100) for c in CAMERAS]
    boxes = tuple(Box(10 + 40 * n, 70, 45 + 40 * n, 100) for n in range(4))
    span = Span(staged.START_S, staged.START_S + 20)
    query = events.Query(1, "Car", events.Sighting(moments[0], boxes[0]), "belief", 0, 1, "")
    trajectory = Trajectory(events.SearchStarted(query))
    for number in range(1, ROUNDS + 1):
        *shares, unseen = random.dirichlet(np.ones(len(CAMERAS) + 1))
        cameras = tuple(
            events.CameraBelief(camera, share, span, tuple(random.random(64)))
            for camera, share in zip(CAMERAS, shares, strict=True)
        )
        probes = tuple(
            events.Probe(moments[n], boxes, tuple(random.random(len(boxes))))
            for n in random.choice(len(moments), FRAMES_A_ROUND, replace=False)
        )
        hop, belief = (number - 1) // ROUNDS_A_HOP + 1, events.Belief(cameras, 0, unseen)
        trajectory.apply(events.RoundDone(number, hop, "Why.", probes, belief, 8 * number))
        if number % ROUNDS_A_HOP == 0:
            seen = events.Sighting(moments[5 * hop], boxes[0])
            trajectory.apply(events.CandidateWeighed(events.Candidate(hop, seen, (seen,), 0.5, 99)))
            trajectory.apply(events.HitProposed(events.Option(hop, 0.9), ()))
    return trajectory


def time_steps(app, screen):
    near_end = range(ROUNDS - 110, ROUNDS)
    anywhere = np.random.default_rng(1).integers(ROUNDS, size=50).tolist()
    for name, places in (("forward", near_end), ("back", near_end[::-1]), ("jumps", anywhere)):
        taken_ms, own_ms = [], []
        screen.session.replay.go_to(places[0])
        for place in places:
            app.processEvents()
            start_s, own_s = time.perf_counter(), time.thread_time()
            screen.session.replay.go_to(place)
            app.processEvents()
            taken_ms.append(1000 * (time.perf_counter() - start_s))
            own_ms.append(1000 * (time.thread_time() - own_s))
        median, slow, worst = np.percentile(taken_ms, (50, 95, 100))
        print(f"{name}: median {median:.0f} ms, 95% within {slow:.0f} ms, worst {worst:.0f} ms")
        print(f"  of the window’s own CPU time: median {np.median(own_ms):.0f} ms")


def main(folder):
    os.environ["TRACER_HOME"] = str(folder / "home")
    staged.write_sources(folder)
    new_case(folder / "a.tracer", SiteSources(folder / "cameras.csv", footage=folder / "footage"))
    forget_opencv_qt_paths()
    app = QApplication([])
    theme.follow_system(app)
    case = open_case(folder / "a.tracer", lambda _: None)
    with case.investigation.playback() as playback:
        session = Session(replace(case, trajectories=[long_search(playback)]))
    screen = CaseScreen(session, [], QAction())
    screen.resize(1366, 700)
    screen.show()
    try:
        time_steps(app, screen)
    finally:
        session.stop()
        session.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
