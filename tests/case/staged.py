"""A site of five cameras in a row, and searches on it written by hand, with no footage."""

from itertools import pairwise

from tracer_core.case.store import Case
from tracer_core.model.clock import Clock
from tracer_core.model.events import (
    Candidate,
    CandidateWeighed,
    HitProposed,
    Option,
    Query,
    SearchStarted,
    Sighting,
    TargetFollowed,
)
from tracer_core.model.network import Camera, Link, SiteMap
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment, Recording
from tracer_core.site.store import Site, write_site

NINE_S = 1_777_885_200.0  # 2026-05-04 09:00 UTC
LINKS = tuple(Link(*pair) for a, b in pairwise("abcde") for pair in ((a, b), (b, a)))
SITE_MAP = SiteMap("Row", "UTC", tuple(Camera(id_, id_.upper()) for id_ in "abcde"), LINKS)
RECORDING = Recording(1, "a", "/footage/a.mp4", NINE_S, 600.0, 640, 360)


def new_site(folder, site_map=SITE_MAP):
    folder.mkdir()
    write_site(folder / "site.sqlite", site_map, [], [])
    return Site.open(folder)


def new_case(folder):
    return Case.create(folder / "row.tracer", new_site(folder / "site"))


def sighting(camera, after_s, crop_jpeg=b""):
    moment = Moment(camera, 1, int(after_s * 1000), NINE_S + after_s)
    return Sighting(moment, Box(10.0, 20.0, 110.5, 80.0), crop_jpeg)


def passage(camera, after_s):
    """Four seconds in view."""
    return sighting(camera, after_s - 2), sighting(camera, after_s + 2)


def weighed(id_, camera, after_s, similarity=0.8):
    clearest = sighting(camera, after_s, b"\xff\xd8\0crop")
    return CandidateWeighed(Candidate(id_, clearest, passage(camera, after_s), similarity, 50.0))


def begin(case, name="", camera="a", after_s=10):
    query = Query(0, name, sighting(camera, after_s), "belief", 0, 1, "models")
    return case.begin(SearchStarted(query, b"\xff\xd8frame"), RECORDING, Clock("a")).query.id


def route(case, name="", start="a"):
    """A vehicle that passes a to e, 30 s apart. Each hit's candidate id is its camera's place."""
    times_s = {camera: 10 + 30 * place for place, camera in enumerate("abcde")}
    query = begin(case, name, start, times_s[start])
    case.append(query, TargetFollowed(passage(start, times_s[start])), ())
    for place, camera in enumerate("abcde"):
        if camera != start:
            case.append(query, weighed(place, camera, times_s[camera]), ())
            case.append(query, HitProposed(Option(place, 0.9), ()), ())
    return query
