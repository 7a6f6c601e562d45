"""The row of five cameras, 300 m apart, with footage whose frames carry their number.

Cameras c and d share a recorder. A vehicle passes a to e, 30 s apart.
"""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.case.staged import NINE_S, SITE_MAP
from tests.videos import write_video
from tracer_core.case.store import Case
from tracer_core.model import events
from tracer_core.model.picture import Box
from tracer_core.model.recording import Recording, Span
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site, write_site
from tracer_core.workflow.investigation import Investigation

RATE, LENGTH_S = 2, 150
BOX = Box(10.0, 10.0, 50.0, 40.0)
CAMERAS = tuple(
    replace(camera, latitude=0.0, longitude=place * 0.0027, recorder="Shop" * (camera.id in "cd"))
    for place, camera in enumerate(SITE_MAP.cameras)
)
FILMED_MAP = replace(SITE_MAP, cameras=CAMERAS)


@cache
def _video():
    with TemporaryDirectory() as folder:
        return write_video(Path(folder) / "v.mp4", RATE * LENGTH_S, rate=RATE).read_bytes()


def filmed_case(folder, fast_s=None):
    """`fast_s` says, by camera, how far ahead its clock ran. The case holds the one search."""
    fast_s = fast_s or {}
    recordings = []
    for id_, camera in enumerate("abcde", start=1):
        path = folder / "footage" / f"{camera}.mp4"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_video())
        start_s = NINE_S + fast_s.get(camera, 0)
        recordings.append(Recording(id_, camera, str(path), start_s, float(LENGTH_S), 96, 64))
    (folder / "site").mkdir()
    write_site(folder / "site" / "site.sqlite", FILMED_MAP, recordings, [])
    path = Case.create(folder / "row.tracer", Site.open(folder / "site")).path
    with Investigation.open(path) as investigation:
        search(investigation)
    return path


def seen(site, camera, into_s):
    """That far into the camera's recording."""
    start_s = site.recordings_of(camera)[0].span(site.clocks[camera]).start_s
    with Playback(site) as playback:
        return events.Sighting(playback.require(camera, start_s + into_s + 0.1), BOX)


def source(site, camera):
    return site.recordings_of(camera)[0], site.clocks[camera]


def hit_events(site, id_, camera, into_s):
    """With a runner-up 5 s later, whose id is 10 more."""

    def weighed(id_, into_s):
        path = seen(site, camera, into_s - 2), seen(site, camera, into_s + 2)
        clearest = seen(site, camera, into_s)
        return events.CandidateWeighed(events.Candidate(id_, clearest, path, 0.5, 50.0))

    moment = seen(site, camera, into_s).moment
    bar = events.CameraBelief(camera, 0.7, Span(moment.time_s - 8, moment.time_s + 8), (0.5,))
    probes, belief = (events.Probe(moment, (BOX,), (0.5,)),), events.Belief((bar,), 0.1, 0.2)
    return (
        events.RoundDone(id_, id_, "", probes, belief, id_),
        weighed(id_, into_s),
        weighed(id_ + 10, into_s + 5),
        events.HitProposed(events.Option(id_, 0.8), (events.Option(id_ + 10, 0.1),)),
    )


def search(investigation, cameras="bcde"):
    """Each hit's candidate id is its camera's place."""
    site, case = investigation.site, investigation.case
    query = events.Query(0, "Van", seen(site, "a", 10), "belief", 0, 1, "models")
    id_ = case.begin(events.SearchStarted(query), *source(site, "a")).query.id
    for camera in cameras:
        place = "abcde".index(camera)
        for event in hit_events(site, place, camera, 10 + 30 * place):
            case.append(id_, event, [source(site, camera)])
    case.append(id_, events.SearchEnded(events.Outcome.DONE, "", 4, 1.0), ())
    return id_


def edit(path, script):
    """As someone with an SQLite editor would."""
    with closing(sqlite3.connect(path)) as db:
        for (trigger,) in db.execute(
            "SELECT name FROM sqlite_master WHERE type = 'trigger'"
        ).fetchall():
            db.execute(f"DROP TRIGGER {trigger}")
        db.executescript(script)


def edit_site(case_path, script):
    edit(case_path.parent / "site" / "site.sqlite", script)


def remove_site(case_path):
    shutil.rmtree(case_path.parent / "site")
