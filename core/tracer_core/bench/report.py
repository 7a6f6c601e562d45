"""How long `tracer report` takes on a long route, from the start of its process to its end."""

import subprocess
import sys
import time
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from tracer_core.footage.stills import jpeg
from tracer_core.model import events
from tracer_core.model.audit import HashedFile, SourcesHashed
from tracer_core.model.clock import Clock
from tracer_core.model.network import Camera, Link, SiteMap
from tracer_core.model.picture import Box, Image
from tracer_core.model.recording import Moment, Recording
from tracer_core.site.database import FILE_NAME
from tracer_core.site.store import Site, write_site
from tracer_core.workflow.cases import case_on

_START_S, _HOP_S = 1_777_885_200.0, 30.0
_WIDTH, _HEIGHT = 1920, 1080
_BOX = Box(700, 400, 1100, 700)
_ROUNDS_A_HOP, _PROBES_A_ROUND, _RUNNERS_UP = 10, 4, 3


@dataclass(frozen=True)
class ReportCost:
    hits: int
    seconds: float
    megabytes: float


def report_cost(hits: int) -> ReportCost:
    """The case is made up: 1080p frames, Chinese camera names, and sources already hashed."""
    with TemporaryDirectory() as scratch:
        case, out = Path(scratch, "long.tracer"), Path(scratch, "long.pdf")
        write_long_case(case, hits)
        program = "from tracer_core.cli.main import main; main()"
        began_s = time.perf_counter()
        command = [sys.executable, "-c", program, "report", str(case), str(out)]
        subprocess.run(command, check=True, capture_output=True)
        return ReportCost(hits, time.perf_counter() - began_s, out.stat().st_size / 1e6)


def write_long_case(path: Path, hits: int) -> None:
    site = _site(path.with_suffix(".site"), hits + 1)
    noise = np.random.default_rng(0).integers(0, 256, (_HEIGHT // 12, _WIDTH // 12, 3), np.uint8)
    scene = np.asarray(cv2.resize(noise, (_WIDTH, _HEIGHT)), np.uint8)
    sources = [(each, Clock(each.camera)) for each in site.recordings]
    with case_on(site, path) as investigation:
        case = investigation.case
        query = events.Query(0, "", _sighting(sources[0][0], 0, scene), "belief", 0, 1, "")
        case.begin(events.SearchStarted(query, jpeg(scene)), *sources[0])
        for hop, source in enumerate(sources[1:], start=1):
            for event in _hop(hop, source[0], np.roll(scene, 16 * hop, axis=1)):
                case.append(1, event, [source])
        hashes = {each.id: HashedFile(each.path, 1, f"{each.id:064x}") for each in site.recordings}
        case.record(SourcesHashed(hashes))


def _site(folder: Path, count: int) -> Site:
    cameras = tuple(
        Camera(f"c{n}", f"彌敦道 Nathan Road {n}", 22.3 + n // 8 * 0.003, 114.17 + n % 8 * 0.004)
        for n in range(count)
    )
    links = tuple(Link(a.id, b.id) for a, b in pairwise(cameras))
    recordings = [
        Recording(n, each.id, str(folder / f"{n}.mp4"), _START_S, count * _HOP_S, _WIDTH, _HEIGHT)
        for n, each in enumerate(cameras, start=1)
    ]
    folder.mkdir()
    write_site(
        folder / FILE_NAME, SiteMap("Long", "Asia/Hong_Kong", cameras, links), recordings, []
    )
    return Site.open(folder)


def _hop(hop: int, recording: Recording, frame: Image) -> list[events.Event]:
    moment = _sighting(recording, hop * _HOP_S, frame).moment
    stream: list[events.Event] = []
    for number in range(_ROUNDS_A_HOP):
        times_s = moment.time_s - 20 + number * 2 + np.arange(_PROBES_A_ROUND) * 3.1
        probes = (
            events.Probe(replace(moment, time_s=t), (_BOX,), (0.1,)) for t in times_s.tolist()
        )
        stream.append(events.RoundDone(number, hop, "", tuple(probes), events.Belief((), 0, 1), 0))
    options = []
    for rank in range(_RUNNERS_UP + 1):
        seen = _sighting(recording, hop * _HOP_S + rank, np.roll(frame, 50 * rank, axis=0))
        candidate = events.Candidate(
            10 * hop + rank, seen, (events.Sighting(seen.moment, _BOX),), 0.5, 20
        )
        options.append(events.Option(candidate.id, 0.8 if rank == 0 else 0.05))
        stream.append(events.CandidateWeighed(candidate))
    return [*stream, events.HitProposed(options[0], tuple(options[1:]), jpeg(frame))]


def _sighting(recording: Recording, after_s: float, frame: Image) -> events.Sighting:
    moment = Moment(recording.camera, recording.id, round(after_s * 1000), _START_S + after_s)
    return events.Sighting(moment, _BOX, jpeg(_BOX.crop(frame)))
